/**
 * Documents are the inputs that stand beside the configuration, one of each kind. None is ever put in a link.
 * An entry here and a field of the same name in the workspace give a kind its tab, its place in the line of inputs,
 * its handling when dropped, and its field in the engine's request.
 */
import { isConfiguration, isVariablesFile, nameOf } from "./paths.ts";

interface DocumentType {
  label: string;
  /** The name of one that is pasted. Its extension picks the editor's language. */
  pastedName: string;
  /** What its empty tab says. */
  hint: string;
  /** Says whether a file is of this kind. The engine says what is wrong with it. */
  matches(name: string, text: string): boolean;
}

function hasKey(text: string, ...keys: string[]): boolean {
  return /^\s*\{/.test(text) && new RegExp(`"(${keys.join("|")})"\\s*:`).test(text);
}

function isPlanJson(text: string): boolean {
  return hasKey(text, "planned_values", "resource_changes");
}

/** Looks for a line that only a plan or an apply prints. */
function isLog(text: string): boolean {
  const progress =
    /: (Creating|Destroying|Modifying|Refreshing state)\.\.\.|(Creation|Destruction|Modifications) complete after/;
  return (
    progress.test(text) ||
    /will perform the following actions|│.{0,40}Error: |"@module": ?"(terraform|tofu)\.ui"/.test(text)
  );
}

export const documents = {
  state: {
    label: "State",
    pastedName: "state.json",
    hint: "Paste a state here, or open one:\n\n  terraform state pull > state.json",
    matches: (name, text) =>
      /\.tfstate(\.backup)?$/.test(name) ||
      (!isPlanJson(text) &&
        (hasKey(text, "lineage") || (hasKey(text, "terraform_version") && hasKey(text, "resources", "values")))),
  },
  plan: {
    label: "Plan",
    pastedName: "plan.json",
    hint: "Paste plan JSON here, or open a saved plan:\n\n  terraform plan -out=tfplan\n  terraform show -json tfplan > plan.json",
    matches: (name, text) => /(^|\.)tfplan$/.test(name) || isPlanJson(text) || hasKey(text, "encrypted_data"),
  },
  log: {
    label: "Log",
    pastedName: "apply.log",
    hint: "Paste what an apply printed, or open a CI job's log:\n\n  terraform apply 2>&1 | tee apply.log\n  terraform apply -json\n\nBefore or State is then what there was before that apply.",
    matches: (name, text) => name.endsWith(".log") || (!/\.(md|tftpl|tpl|sh|ya?ml)$/.test(name) && isLog(text)),
  },
} satisfies Record<string, DocumentType>;

export type DocumentKind = keyof typeof documents;
export const documentKinds = Object.keys(documents) as DocumentKind[];

export function isDocumentKind(name: string): name is DocumentKind {
  return Object.hasOwn(documents, name);
}

/** Gives the first kind that a text file matches. */
export function documentKindOf(path: string, content: string): DocumentKind | undefined {
  if (isConfiguration(path) || isVariablesFile(path)) return undefined;
  // A CI job may print lines of its own before the JSON. The file is still meant as that document.
  const text = path.endsWith(".json") ? content.slice(Math.max(0, content.search(/^\s?\{/m))) : content;
  return documentKinds.find((kind) => documents[kind].matches(nameOf(path), text));
}
