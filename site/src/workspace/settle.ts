/** Turns a value typed beside an assumption into an edit of the workspace. */
import type { Input } from "plangraph";
import { isOutside, join } from "./paths.ts";
import { withVariable } from "./tfvars.ts";
import { fileText, type Workspace, withFile, withSettings } from "./workspace.ts";

/** Reads JSON where that loses nothing ("1.10" is not the number 1.1), and takes anything else as a string. */
function typedValue(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "number" && String(value) !== text ? text : value;
  } catch {
    return text;
  }
}

function asHcl(text: string): string {
  if (/^[[{"]/.test(text)) return text;
  return JSON.stringify(typedValue(text)).replace(/([$%])\{/g, "$1$1{");
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function withData(json: string, input: Input, value: unknown): string {
  const data = typedValue(json.trim() || "{}");
  if (!isObject(data)) throw new Error("The data source values are not a JSON object. Mend them under Values first.");
  if (/[:,[]\s*-?[\d.]{16,}/.test(json.replace(/"(\\.|[^"\\])*"/g, "")))
    throw new Error("The data source values have a long number, which this would round. Add the value under Values.");
  const added = input.attribute ? { [input.attribute]: value } : value;
  if (!isObject(added)) throw new Error(`Give the attributes of ${input.name} as a JSON object.`);
  const known = data[input.name];
  return `${JSON.stringify({ ...data, [input.name]: { ...(isObject(known) ? known : {}), ...added } }, null, 2)}\n`;
}

/** Sets a file that the engine names from the root module, on each side that lacks it. */
function withMissingFile(workspace: Workspace, name: string, text: string): Workspace {
  const path = join(workspace.root, name);
  if (isOutside(path) || /^([/~\\]|\w:)/.test(name))
    throw new Error(`${name} is outside the folder that is open, so it cannot be set here.`);
  const lacking = (["after", "before"] as const).filter(
    (side) => workspace[side] && fileText(workspace[side], path) === undefined,
  );
  const noted =
    lacking.length > 1 ? { ...workspace, setOnBothSides: [...(workspace.setOnBothSides ?? []), path] } : workspace;
  return lacking.reduce((next, side) => withFile(next, side, path, text), noted);
}

export function canSettle(input: Input): boolean {
  return ["variable", "data", "file", "environment"].includes(input.kind);
}

/** Throws an error for the user if the text cannot be used. */
export function settle(workspace: Workspace, input: Input, text: string): Workspace {
  switch (input.kind) {
    case "variable":
      return { ...workspace, variables: withVariable(workspace.variables, input.name, asHcl(text.trim())) };
    case "data":
      return { ...workspace, data: withData(workspace.data, input, typedValue(text.trim())) };
    case "environment":
      return withSettings(workspace, { env: { ...workspace.options.env, [input.name]: text } });
    case "file":
      return withMissingFile(workspace, input.name, text);
    default:
      throw new Error(`${input.name} cannot be typed in.`);
  }
}
