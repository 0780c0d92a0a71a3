/** What the editor knows from provider packs: types and arguments to complete, and whether an edit replaces. */
import type { CompletionSource } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { hclLanguage } from "codemirror-lang-hcl";
import type { Schema, SchemaAttribute, SchemaQuery } from "plangraph";

export type AskSchema = (query: SchemaQuery) => Promise<Schema>;

type SyntaxNode = ReturnType<typeof syntaxTree>["topNode"];

/** Gives the query for the arguments of a block or of its body. It is undefined outside a resource or data block. */
function queryInside(inner: SyntaxNode | null, text: string): SchemaQuery | undefined {
  const textOf = (node: SyntaxNode | null | undefined) => (node ? text.slice(node.from, node.to) : "");
  const blocks: SyntaxNode[] = [];
  for (let node = inner; node?.parent; node = node.parent) {
    if (node.name === "Block") blocks.unshift(node);
    else if (node.name !== "Body") return undefined;
  }
  const [top, ...nested] = blocks.map((block) => ({
    kind: textOf(block.getChild("BlockType")),
    label: textOf(block.getChild("BlockLabel")).replaceAll('"', ""),
  }));
  if (!top || !["resource", "data"].includes(top.kind) || nested.at(-1)?.kind === "dynamic") return undefined;
  const path = nested
    .filter((_, index) => nested[index - 1]?.kind !== "dynamic")
    .map(({ kind, label }) => (kind === "dynamic" ? label : kind));
  const provider = blocks[0]
    ?.getChild("Body")
    ?.getChildren("Attribute")
    .map((attribute) => /^provider\s*=\s*"?([\w-]+)/.exec(textOf(attribute))?.[1])
    .find(Boolean);
  return { provider, type: top.label, data: top.kind === "data", path: path.join(".") };
}

/** Gives the query for an argument whose name is being typed between two offsets. */
export function queryAround(text: string, from: number, to: number): SchemaQuery | undefined {
  // The parser would take half a name as the start of a block, and misread what follows it.
  const without = text.slice(0, from) + text.slice(to);
  return queryInside(hclLanguage.parser.parse(without).resolveInner(from), without);
}

function describeEffect({ replaces, block }: SchemaAttribute): string {
  const edit = block ? "Adding or removing this block" : "Changing this argument";
  if (replaces === "always") return `${edit} replaces the object.`;
  if (replaces === "sometimes") return `${edit} may replace the object, depending on the values.`;
  if (replaces === "never") return `${edit} updates the object in place.`;
  return `It is not known whether ${edit.toLowerCase()} replaces the object.`;
}

export function schemaSupport(ask: AskSchema): Extension {
  const completeType: CompletionSource = async (context) => {
    const header = context.matchBefore(/^\s*(resource|data)\s+"[a-z0-9-]+_[\w-]*/);
    if (!header) return null;
    const [kind = "", typed = ""] = header.text.split('"');
    const [provider] = typed.split("_");
    const { types = [] } = await ask({ provider, data: kind.trim() === "data" });
    return {
      from: context.pos - typed.length,
      options: types.map((label) => ({ label })),
      validFor: (text) => text.startsWith(`${provider}_`) && /^[\w-]*$/.test(text),
    };
  };

  const completeArgument: CompletionSource = async ({ state, pos, explicit }) => {
    const line = state.doc.lineAt(pos);
    const typed = /^\s*([\w-]*)$/.exec(line.text)?.[1];
    if (typed === undefined || pos !== line.to || !(typed || explicit)) return null;
    const from = pos - typed.length;
    const query = queryAround(state.doc.toString(), from, pos);
    if (!query) return null;
    const { attributes = [] } = await ask(query);
    const options = attributes
      .filter(({ read_only }) => !read_only)
      .map(({ name, kind, block, required }) => ({
        label: name,
        apply: block ? `${name} ` : `${name} = `,
        detail: [required && "required", block ? "block" : kind].filter(Boolean).join(" "),
        boost: required ? 1 : 0,
      }));
    return { from, options, validFor: /^[\w-]*$/ };
  };

  const hover = hoverTooltip(async ({ state }, position, side) => {
    const name = syntaxTree(state).resolveInner(position, side);
    const item = name.parent?.name === "BlockType" ? name.parent.parent : name.parent;
    if (name.name !== "Identifier" || !item || !["Attribute", "Block"].includes(item.name)) return null;
    const query = queryInside(item.parent, state.doc.toString());
    if (!query || query.data) return null;
    const { attributes, source, release } = await ask(query);
    const attribute = attributes?.find((attribute) => attribute.name === state.sliceDoc(name.from, name.to));
    if (!attribute || attribute.read_only) return null;
    const dom = document.createElement("div");
    dom.className = "cm-effect";
    dom.textContent = describeEffect(attribute) + (release ? ` (${source} ${release})` : "");
    return { pos: name.from, end: name.to, above: true, create: () => ({ dom }) };
  });

  return [
    EditorState.languageData.of(() => [{ autocomplete: completeType }, { autocomplete: completeArgument }]),
    hover,
  ];
}
