import type { ReadonlySignal } from "@preact/signals";
import { ExternalLink, RotateCcw } from "lucide-preact";
import { FileEditor } from "../editor/FileEditor.tsx";
import { InputsLine } from "../editor/InputsLine.tsx";
import { viewOf } from "../editor/view.ts";
import type { Workbench } from "../editor/workbench.ts";
import { LiveResults } from "../results/LiveResults.tsx";
import { Choice, IconButton } from "../ui/controls.tsx";
import { withoutRollouts } from "../workspace/rollout.ts";
import { listLeftOut, pack, withView } from "../workspace/share.ts";
import type { Workspace } from "../workspace/workspace.ts";

interface Props {
  workbench: Workbench;
  /** The workspace as the page wrote it. */
  original: Workspace;
  /** False if the browser refuses to store the edits. */
  areEditsKept: ReadonlySignal<boolean>;
  site: URL;
}

export function Embed({ workbench, original, areEditsKept, site }: Props) {
  const { session, explorer } = workbench;
  const workspace = session.workspace.value;
  const side = workspace.before && workbench.tab.value === "before" ? "before" : "after";
  const paths = workbench.paths.value;
  const undoable = session.undoable.value;
  const staysHere = listLeftOut({ ...workspace, leftOut: [] });
  const link = () => withView(pack(withoutRollouts(workspace)), viewOf(workbench)).fragment;
  return (
    <div class="embed">
      <div class="inputs">
        <div class="toolbar">
          {workspace.before && (
            <Choice
              label="Side"
              value={side}
              options={{ before: "Before", after: "After" }}
              onChange={(chosen) => (workbench.tab.value = chosen)}
            />
          )}
          {paths.length > 1 ? (
            <select
              aria-label="File"
              value={workbench.path.value}
              onChange={(event) => workbench.openFile(event.currentTarget.value)}
            >
              {paths.map((path) => (
                <option key={path}>{path}</option>
              ))}
            </select>
          ) : (
            <code class="path">{workbench.path.value}</code>
          )}
          <span class="grow" />
          {workspace !== original && (
            <IconButton
              icon={RotateCcw}
              label="Reset the example"
              onClick={() => session.replace(original, "The example was reset.")}
            />
          )}
          <IconButton
            icon={ExternalLink}
            label="Open in the playground"
            onClick={() => open(new URL(link(), site), "_blank", "noopener")}
          />
        </div>
        <FileEditor workbench={workbench} side={side} />
        {undoable?.kind === "replace" && (
          <p class="edits-note" role="status">
            {undoable.text}{" "}
            <button type="button" class="text" onClick={() => session.undo()}>
              Undo
            </button>{" "}
            is offered until your next edit or a reload.
          </p>
        )}
        {workspace !== original && (
          <p class="edits-note">
            Your edits last until you {areEditsKept.value ? "close this tab" : "leave this page"}. To keep them, open
            them in the playground.{staysHere.length > 0 && ` That leaves out ${staysHere.join(", ")}.`}
          </p>
        )}
      </div>
      <InputsLine workbench={workbench} hasTabs={false} />
      <LiveResults session={session} explorer={explorer} />
    </div>
  );
}
