/** Reads and edits the text of a variables file. The engine evaluates the values, and reports any error in them. */
import { hclLanguage } from "codemirror-lang-hcl";

interface Assignment {
  name: string;
  from: number;
  to: number;
}

/** Lists the top-level assignments. One with a syntax error may seem to take in those after it, so it ends with its first line. */
function assignmentsIn(text: string): Assignment[] {
  const attributes = hclLanguage.parser.parse(text).topNode.getChild("Body")?.getChildren("Attribute") ?? [];
  return attributes.map((attribute) => {
    const { from, to } = attribute;
    let isBroken = false;
    for (const cursor = attribute.toTree().cursor(); cursor.next(); ) isBroken ||= cursor.type.isError;
    const [firstLine = ""] = text.slice(from, to).split(/\r?\n/, 1);
    return { name: text.slice(from, attribute.firstChild?.to), from, to: isBroken ? from + firstLine.length : to };
  });
}

function readValues(text: string): Map<string, string> {
  if (!/^\s*\{/.test(text))
    return new Map(
      assignmentsIn(text).map(({ name, from, to }) => [name, text.slice(from, to).replace(/^.*?=\s*/, "")]),
    );
  try {
    return new Map(Object.entries(JSON.parse(text)).map(([name, value]) => [name, JSON.stringify(value)]));
  } catch {
    return new Map();
  }
}

/** The same few files are read several times at each key, and a large one is slow to parse. */
const recent = new Map<string, ReadonlyMap<string, string>>();
const maxRecent = 50;

/** Gives the text of each value that a .tfvars or .tfvars.json file sets, by the variable's name. */
export function valuesIn(text: string): ReadonlyMap<string, string> {
  const values = recent.get(text) ?? readValues(text);
  if (recent.size >= maxRecent) recent.clear();
  recent.set(text, values);
  return values;
}

export function namesIn(text: string): string[] {
  return [...valuesIn(text).keys()];
}

/** Sets a variable in the text of a .tfvars file, in place of any value that it has. */
export function withVariable(tfvars: string, name: string, value: string): string {
  const line = `${name} = ${value}`;
  const old = assignmentsIn(tfvars).find((assignment) => assignment.name === name);
  if (old) return tfvars.slice(0, old.from) + line + tfvars.slice(old.to);
  return `${[tfvars.trimEnd(), line].filter(Boolean).join("\n")}\n`;
}
