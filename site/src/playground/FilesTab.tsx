/** The files of one side, and the editor for the open one. */
import { FilePlus, FolderTree, GitCompare, Pencil, Trash2, WandSparkles } from "lucide-preact";
import { useState } from "preact/hooks";
import { FileEditor } from "../editor/FileEditor.tsx";
import { IconButton } from "../ui/controls.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { folderOf, join, segments } from "../workspace/paths.ts";
import { pick } from "../workspace/picked.ts";
import { hasAppliedStages } from "../workspace/rollout.ts";
import { fileText, type Side, withFile, withoutFile } from "../workspace/workspace.ts";
import { FileTree } from "./FileTree.tsx";
import type { Playground } from "./playground.ts";

interface Props {
  playground: Playground;
  side: Side;
}

function NameDialog({ playground, side, renaming, onClose }: Props & { renaming: boolean; onClose(): void }) {
  const { workbench, workspace } = playground;
  const current = workbench.path.value;

  function check(input: HTMLInputElement): void {
    const parts = segments(input.value);
    const taken = fileText(workspace[side], parts.join("/")) !== undefined;
    if (parts.length === 0 || parts.includes("..") || /\/$|\\/.test(input.value))
      input.setCustomValidity("Give a path inside the workspace, such as modules/app/main.tf.");
    else input.setCustomValidity(taken ? "There is already a file at this path." : "");
  }

  function submit(event: Event & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const input = event.currentTarget.elements[0] as HTMLInputElement;
    check(input);
    if (!input.reportValidity()) return;
    const path = join(".", input.value);
    if (renaming) {
      workbench.renameFile(side, path);
    } else {
      workbench.session.edit(withFile(workspace, side, path, ""));
      workbench.openFile(path);
    }
    onClose();
  }

  return (
    <Dialog title={renaming ? "Rename the file" : "New file"} onClose={onClose}>
      <form class="row unbroken" onSubmit={submit}>
        <input
          class="grow"
          aria-label="Path"
          autofocus
          defaultValue={renaming ? current : join(folderOf(current), "new.tf")}
          onFocus={({ currentTarget: input }) =>
            input.setSelectionRange(input.value.lastIndexOf("/") + 1, input.value.length)
          }
          onInput={(event) => check(event.currentTarget)}
        />
        <button type="submit" class="primary">
          {renaming ? "Rename" : "Create"}
        </button>
      </form>
      <p class="muted">Slashes make folders, as in modules/app/main.tf.</p>
    </Dialog>
  );
}

function NoBefore({ playground }: Pick<Props, "playground">) {
  const { workbench, workspace } = playground;
  function copyAfter() {
    workbench.session.edit({ ...workspace, before: workspace.after });
    workbench.tab.value = "after";
  }
  return (
    <div class="empty">
      <h2>No previous configuration</h2>
      <p>Before is the configuration as it was last applied. Without it, a state or a plan, everything is new.</p>
      <div class="row">
        <button type="button" class="primary" onClick={copyAfter}>
          Take After as applied
        </button>
        <button type="button" onClick={() => playground.openFiles(pick("folder"), "before")}>
          Open a folder…
        </button>
        <button type="button" onClick={() => playground.openFiles(pick("files"), "before")}>
          Open files or a zip…
        </button>
      </div>
    </div>
  );
}

export function FilesTab({ playground, side }: Props) {
  const { workbench, workspace } = playground;
  const [treeChoice, setTreeChoice] = useState<boolean>();
  const [naming, setNaming] = useState<"new" | "rename">();
  if (!workspace[side]) return <NoBefore playground={playground} />;

  const path = workbench.path.value;
  const paths = workbench.paths.value;
  const showTree = treeChoice ?? (paths.length > 1 && innerWidth > 600);
  const isApplied = side === "before" && hasAppliedStages(workspace);
  const canChange = !isApplied && fileText(workspace[side], path) !== undefined;
  const format = canChange && /\.(tf|tofu|tfvars)$/.test(path) ? () => playground.format(side) : undefined;
  const showDiff = workbench.showDiff.value;
  return (
    <>
      <div class="toolbar">
        <IconButton icon={FolderTree} label="Files" pressed={showTree} onClick={() => setTreeChoice(!showTree)} />
        <code class="grow path">{path}</code>
        {side === "after" && workspace.before && (
          <button
            type="button"
            class="quiet"
            aria-pressed={showDiff}
            onClick={() => (workbench.showDiff.value = !showDiff)}
          >
            <GitCompare size={15} aria-hidden /> Diff
          </button>
        )}
        {format && <IconButton icon={WandSparkles} label="Format" onClick={format} />}
        {isApplied ? (
          <small class="muted">Applied, so read-only</small>
        ) : (
          <IconButton icon={FilePlus} label="New file" onClick={() => setNaming("new")} />
        )}
        {canChange && <IconButton icon={Pencil} label="Rename the file" onClick={() => setNaming("rename")} />}
        {canChange && (
          <IconButton
            icon={Trash2}
            label="Delete the file"
            onClick={() => workbench.session.replace(withoutFile(workspace, side, path), `Deleted ${path}.`)}
          />
        )}
      </div>
      <div class="files">
        {showTree && (
          <nav class="tree" aria-label="Files">
            <FileTree workbench={workbench} prefix="" paths={paths} />
          </nav>
        )}
        <FileEditor
          workbench={workbench}
          side={side}
          onFormat={format}
          intercept={(text, pastedOver) => side === "after" && playground.takeOverExample(text, pastedOver)}
        />
      </div>
      {naming && (
        <NameDialog
          playground={playground}
          side={side}
          renaming={naming === "rename"}
          onClose={() => setNaming(undefined)}
        />
      )}
    </>
  );
}
