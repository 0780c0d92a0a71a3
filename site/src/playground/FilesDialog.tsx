/** Asks which folder single files are for, when several could be meant. */
import { Some } from "../ui/controls.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { plural } from "../ui/plural.ts";
import { looseNames } from "../workspace/intake.ts";
import { join } from "../workspace/paths.ts";
import { fileText } from "../workspace/workspace.ts";
import type { Playground } from "./playground.ts";

export function FilesDialog({ playground }: { playground: Playground }) {
  const unplaced = playground.unplacedFiles.value;
  if (!unplaced) return null;
  const { intake, side, folders } = unplaced;
  const names = looseNames(intake);
  const close = () => {
    playground.unplacedFiles.value = undefined;
  };
  const choose = (folder: string) => () => {
    close();
    playground.place({ ...intake, folder }, side);
  };
  const replaced = (folder: string) =>
    names.filter((name) => fileText(playground.workspace[side], join(folder, name)) !== undefined);
  return (
    <Dialog title={`Which folder ${names.length > 1 ? "are these files" : `is ${names[0]}`} for?`} onClose={close}>
      <Some class="answers" items={folders} first={8}>
        {(folder) => (
          <button type="button" onClick={choose(folder)}>
            {folder === "." ? "The top folder" : <code>{folder}</code>}
            {replaced(folder).length > 0 && <small> replaces {plural(replaced(folder).length, "file")}</small>}
          </button>
        )}
      </Some>
    </Dialog>
  );
}
