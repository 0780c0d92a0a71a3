/** What the engine could not know offline, each with a field for the value that would settle it. */
import type { Assumption, Input, Result } from "plangraph";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Explorer } from "../plan/explorer.ts";
import { Some } from "../ui/controls.tsx";
import { Prose } from "../ui/Prose.tsx";
import { messageOf } from "../ui/use-task.ts";
import { isModuleOf, type MissingModule } from "../workspace/modules.ts";
import { canSettle } from "../workspace/settle.ts";
import { Place, SeverityIcon } from "./parts.tsx";
import type { Remedies } from "./remedies.ts";

function inputLabel({ kind, name, attribute }: Input): string {
  if (kind === "variable") return `var.${name}`;
  return attribute ? `${name}.${attribute}` : name;
}

interface FormProps {
  label: string;
  /** Takes the form's field. It may throw an error for the user. */
  onSubmit(value: string): unknown;
  children: ComponentChildren;
}

function SettleForm({ label, onSubmit, children }: FormProps) {
  const [problem, setProblem] = useState<string>();

  async function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    setProblem(undefined);
    try {
      await onSubmit(String(new FormData(event.currentTarget, event.submitter).getAll("value").at(-1)));
    } catch (error) {
      setProblem(messageOf(error));
    }
  }

  return (
    <form class="settle" onSubmit={submit}>
      <code>{label} =</code>
      {children}
      {problem && (
        <p class="failure" role="alert">
          {problem}
        </p>
      )}
    </form>
  );
}

function field(label: string) {
  return { name: "value", "aria-label": `Value of ${label}`, required: true };
}

function SettleValue({ input, remedies }: { input: Input; remedies: Remedies }) {
  const label = inputLabel(input);
  const typed = {
    ...field(label),
    defaultValue: remedies.drafts.get(label),
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      remedies.drafts.set(label, currentTarget.value),
  };
  const set = (value: string) => {
    remedies.settle(input, value);
    remedies.drafts.delete(label);
  };
  return (
    <SettleForm label={label} onSubmit={set}>
      {input.kind === "file" ? (
        <textarea {...typed} rows={2} placeholder="the file's content" />
      ) : (
        <input {...typed} autocomplete="off" placeholder={'text, 3 or ["a", "b"]'} />
      )}
      <button type="submit">Set</button>
    </SettleForm>
  );
}

/** The button that opens a folder from disk submits no folder of the workspace. */
function SettleModule({ module, remedies }: { module: MissingModule; remedies: Remedies }) {
  const supply = (folder: string) => (folder ? remedies.chooseModule(module, folder) : remedies.openModule(module));
  return (
    <SettleForm label={module.label} onSubmit={supply}>
      {remedies.moduleFolders.length > 0 && (
        <>
          <select {...field(module.label)}>
            <option value="">Choose its folder</option>
            {remedies.moduleFolders.map((folder) => (
              <option key={folder}>{folder}</option>
            ))}
          </select>
          <button type="submit">Set</button>
        </>
      )}
      <button type="submit" name="value" value="" formNoValidate>
        Open its folder…
      </button>
    </SettleForm>
  );
}

function fieldFor(input: Input, remedies: Remedies) {
  const modules = remedies.missingModules.filter((module) => isModuleOf(input, module));
  if (modules.length > 0)
    return modules.map((module) => <SettleModule key={module.label} module={module} remedies={remedies} />);
  return canSettle(input) ? <SettleValue key={inputLabel(input)} input={input} remedies={remedies} /> : [];
}

interface Props {
  explorer: Explorer;
  remedies: Remedies | undefined;
}

function AssumptionCard({ explorer, assumption, remedies }: Props & { assumption: Assumption }) {
  const fields = remedies ? assumption.inputs.flatMap((input) => fieldFor(input, remedies)) : [];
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
      {fields}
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
