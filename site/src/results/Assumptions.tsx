/** What the engine could not know offline, each with a field for the value that would settle it. */
import type { Assumption, Input, Result } from "plangraph";
import { useState } from "preact/hooks";
import type { Explorer } from "../plan/explorer.ts";
import { Some } from "../ui/controls.tsx";
import { Prose } from "../ui/Prose.tsx";
import { messageOf } from "../ui/use-task.ts";
import { canSettle } from "../workspace/settle.ts";
import { Place, SeverityIcon } from "./parts.tsx";
import type { Remedies } from "./remedies.ts";

function inputLabel({ kind, name, attribute }: Input): string {
  if (kind === "variable") return `var.${name}`;
  return attribute ? `${name}.${attribute}` : name;
}

function Settle({ input, remedies }: { input: Input; remedies: Remedies }) {
  const [problem, setProblem] = useState<string>();

  function submit(event: Event & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    try {
      remedies.settle(input, String(new FormData(event.currentTarget).get("value")));
    } catch (error) {
      setProblem(messageOf(error));
    }
  }

  const field = { name: "value", "aria-label": `Value of ${inputLabel(input)}`, required: true };
  return (
    <form class="settle" onSubmit={submit}>
      <code>{inputLabel(input)} =</code>
      {input.kind === "module" && (
        <select {...field}>
          <option value="">Choose its folder</option>
          {remedies.moduleFolders.map((folder) => (
            <option key={folder}>{folder}</option>
          ))}
        </select>
      )}
      {input.kind === "file" && <textarea {...field} rows={2} placeholder="the file's content" />}
      {(input.kind === "variable" || input.kind === "data") && (
        <input {...field} autocomplete="off" placeholder={'text, 3 or ["a", "b"]'} />
      )}
      <button type="submit">Set</button>
      {problem && (
        <p class="failure" role="alert">
          {problem}
        </p>
      )}
    </form>
  );
}

interface Props {
  explorer: Explorer;
  remedies: Remedies | undefined;
}

function AssumptionCard({ explorer, assumption, remedies }: Props & { assumption: Assumption }) {
  const hasFolders = (remedies?.moduleFolders.length ?? 0) > 0;
  const fields = remedies
    ? assumption.inputs.filter((input) => canSettle(input) && (input.kind !== "module" || hasFolders))
    : [];
  return (
    <article class="card assumption info">
      <SeverityIcon severity="info" />
      <p>
        <Prose text={assumption.text} /> <Place explorer={explorer} range={assumption.range} />
      </p>
      {fields.length < Math.max(1, assumption.inputs.length) && (
        <p class="detail">
          <Prose text={assumption.remedy} />
        </p>
      )}
      {remedies && fields.map((input) => <Settle key={inputLabel(input)} input={input} remedies={remedies} />)}
    </article>
  );
}

export function Assumptions({ explorer, result, remedies }: Props & { result: Result }) {
  if (result.assumptions.length === 0) return <p class="muted">The plan rests on no assumption.</p>;
  return (
    <Some class="cards" items={result.assumptions} first={10}>
      {(assumption) => (
        <AssumptionCard key={assumption.text} explorer={explorer} assumption={assumption} remedies={remedies} />
      )}
    </Some>
  );
}
