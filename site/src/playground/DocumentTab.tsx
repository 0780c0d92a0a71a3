/** A document, such as the state: typed, pasted or opened from a file. */
import { Trash2 } from "lucide-preact";
import { Editor } from "../editor/Editor.tsx";
import { IconButton } from "../ui/controls.tsx";
import { type DocumentKind, documents } from "../workspace/documents.ts";
import { readAttachment } from "../workspace/intake.ts";
import { pick } from "../workspace/picked.ts";
import { withoutRollouts } from "../workspace/rollout.ts";
import { withLaterStateOffered } from "../workspace/root-state.ts";
import { newWorkspace, withDocument } from "../workspace/workspace.ts";
import { isUneditedExample } from "./examples.ts";
import type { Playground } from "./playground.ts";

/** A longer document is planned but not shown: nobody edits one by hand. */
const maxShownLength = 1 << 20;

export function DocumentTab({ playground, kind }: { playground: Playground; kind: DocumentKind }) {
  const { workspace, workbench } = playground;
  const { session } = workbench;
  const { pastedName, hint } = documents[kind];
  const { name = pastedName, content = "" } = workspace[kind] ?? {};

  const open = () =>
    playground.attempt(async () => {
      const [file] = await pick("file");
      const attachment = file && (await readAttachment(file));
      if (!attachment) return;
      session.replace(
        withLaterStateOffered(
          withDocument(withoutRollouts(playground.workspace), kind, attachment),
          playground.workspace.state,
        ),
        `Opened ${attachment.name}.`,
      );
    });

  function edit(text: string, pastedOver: boolean) {
    const current = playground.workspace;
    // The user's own log is not of an apply of the example.
    if (kind === "log" && isUneditedExample(current) && (pastedOver || !current.log)) {
      const own = newWorkspace({ log: { name: pastedName, content: text } });
      session.replace(own, "This is your own log now. The example was removed.");
    } else {
      const edited = withDocument(current, kind, text.trim() === "" ? undefined : { name, content: text });
      session.edit(pastedOver ? withLaterStateOffered(edited, current.state) : edited, pastedOver);
    }
  }

  return (
    <>
      <div class="toolbar">
        <code class="grow path">{name}</code>
        <button type="button" onClick={open}>
          Open a {kind}…
        </button>
        {workspace[kind] && (
          <IconButton
            icon={Trash2}
            label={`Remove the ${kind}`}
            onClick={() => session.replace(withDocument(workspace, kind, undefined), `Removed the ${kind}.`)}
          />
        )}
      </div>
      {typeof content === "string" && content.length <= maxShownLength ? (
        <Editor
          id={kind}
          states={workbench.editorStates}
          name={pastedName}
          text={content}
          hint={`${hint}\n\nIt stays in this browser, and is never put in a link.`}
          onChange={edit}
        />
      ) : (
        <div class="empty">
          <h2>{name} is in use</h2>
          <p>
            {typeof content === "string"
              ? "It is too large to show here."
              : "A saved plan holds its own configuration, state and changes."}
          </p>
        </div>
      )}
    </>
  );
}
