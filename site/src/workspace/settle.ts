/** Turns a value typed beside an assumption into an edit of the workspace. */
import type { Input } from "plangraph";
import { relative } from "./paths.ts";
import { type Workspace, withFile, withSettings } from "./workspace.ts";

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
  const added = input.attribute ? { [input.attribute]: value } : value;
  if (!isObject(added)) throw new Error(`Give the attributes of ${input.name} as a JSON object.`);
  const known = data[input.name];
  return `${JSON.stringify({ ...data, [input.name]: { ...(isObject(known) ? known : {}), ...added } }, null, 2)}\n`;
}

export function canSettle(input: Input): boolean {
  return ["variable", "data", "module", "file"].includes(input.kind);
}

/** For a module, the text is a folder of the workspace. Throws an error for the user if it cannot be used. */
export function settle(workspace: Workspace, input: Input, text: string): Workspace {
  switch (input.kind) {
    case "variable": {
      const lines = [workspace.variables.trimEnd(), `${input.name} = ${asHcl(text.trim())}`];
      return { ...workspace, variables: `${lines.filter(Boolean).join("\n")}\n` };
    }
    case "data":
      return { ...workspace, data: withData(workspace.data, input, typedValue(text.trim())) };
    case "module":
      return withSettings(workspace, {
        modules: { ...workspace.options.modules, [input.name]: relative(workspace.root, text.trim()) },
      });
    case "file":
      return withFile(workspace, "after", input.name, text);
    default:
      throw new Error(`${input.name} cannot be typed in.`);
  }
}
