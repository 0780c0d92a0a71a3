import { Dialog } from "../ui/Dialog.tsx";
import type { Playground } from "./playground.ts";

/** Asks what a folder is, when it could be a module that the plan lacks or a new version of a folder that is open. */
export function FolderDialog({ playground }: { playground: Playground }) {
  const unplaced = playground.unplaced.value;
  if (!unplaced) return null;
  const { intake, tree, modules, folders } = unplaced;
  const close = () => {
    playground.unplaced.value = undefined;
  };
  const answer = (run: () => unknown) => () => {
    close();
    run();
  };
  return (
    <Dialog title={`What is ${tree.name}?`} onClose={close}>
      <div class="answers">
        {modules.map((module) => (
          <button key={module.label} type="button" onClick={answer(() => playground.placeModule(tree, module))}>
            The missing module <code>{module.label}</code> {module.side === "before" && "as it was before"}
          </button>
        ))}
        {folders.map((folder) => (
          <button key={folder} type="button" onClick={answer(() => playground.placeNewVersion(intake, tree, folder))}>
            A new version of <code>{folder}</code>
          </button>
        ))}
        <button type="button" onClick={answer(() => playground.place(intake, "before"))}>
          The previous configuration
        </button>
        <button type="button" onClick={answer(() => playground.place(intake, "after"))}>
          Another configuration, to plan instead
        </button>
      </div>
    </Dialog>
  );
}
