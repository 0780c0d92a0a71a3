/** Colours a block of code in the docs, with the editor's own parsers. */
import { jsonLanguage } from "@codemirror/lang-json";
import { highlightCode, tagHighlighter } from "@lezer/highlight";
import { hcl } from "codemirror-lang-hcl";
import { tokenKinds } from "../src/editor/colours.ts";
import { escapeHtml } from "./pages.ts";

const parsers = new Map([
  ["hcl", hcl().language.parser],
  ["json", jsonLanguage.parser],
]);
const highlighter = tagHighlighter(tokenKinds.map(({ name, tag }) => ({ tag, class: `code-${name}` })));

/** Gives HTML. Code in another language stays plain. */
export function highlight(code: string, language: string): string {
  const tree = parsers.get(language)?.parse(code);
  if (!tree) return escapeHtml(code);
  let html = "";
  const put = (text: string, kind = "") => {
    html += kind ? `<span class="${kind}">${escapeHtml(text)}</span>` : escapeHtml(text);
  };
  highlightCode(code, tree, highlighter, put, () => put("\n"));
  return html;
}
