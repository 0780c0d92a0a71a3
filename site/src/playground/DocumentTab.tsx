/** The state or the plan: typed, pasted or opened from a file. */
import { Trash2 } from "lucide-preact";
import { Editor } from "../editor/Editor.tsx";
import { IconButton } from "../ui/controls.tsx";
import { readAttachment } from "../workspace/intake.ts";
import type { Playground } from "./playground.ts";
import { pick } from "./transfer.ts";

/** A longer document is planned but not shown: nobody edits one by hand. */
const maxShownLength = 1 << 20;

const hints = {
  state:
    "Paste a state here, or open one:\n\n  terraform state pull > state.json\n\nIt stays in this browser, and is never put in a link.",
  plan: "Paste plan JSON here, or open a saved plan:\n\n  terraform plan -out=tfplan\n  terraform show -json tfplan > plan.json\n\nIt stays in this browser, and is never put in a link.",
};

export function DocumentTab({ playground, kind }: { playground: Playground; kind: "state" | "plan" }) {
  const { workspace, workbench } = playground;
  const { name = `${kind}.json`, content = "" } = workspace[kind] ?? {};

  const open = () =>
    playground.attempt(async () => {
      const [file] = await pick("file");
      if (file)
        playground.editWithUndo(
          { ...playground.workspace, [kind]: await readAttachment(file) },
          `Opened ${file.path}.`,
        );
    });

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
            onClick={() => playground.editWithUndo({ ...workspace, [kind]: undefined }, `Removed the ${kind}.`)}
          />
        )}
      </div>
      {typeof content === "string" && content.length <= maxShownLength ? (
        <Editor
          id={kind}
          name={`${kind}.json`}
          text={content}
          hint={hints[kind]}
          onChange={(text) =>
            workbench.session.edit({
              ...playground.workspace,
              [kind]: text === "" ? undefined : { name, content: text },
            })
          }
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
