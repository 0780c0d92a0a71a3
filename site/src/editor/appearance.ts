/** The editor's look. Colours are the page's own, so one theme serves light and dark. */
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tokenKinds } from "./colours.ts";

const highlight = HighlightStyle.define(tokenKinds.map(({ name, tag }) => ({ tag, color: `var(--code-${name})` })));

const tint = (colour: string, percent: number) => `color-mix(in srgb, var(${colour}) ${percent}%, transparent)`;

const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "13px", color: "var(--text)", background: "var(--surface)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontVariantLigatures: "none", lineHeight: "1.6" },
  ".cm-content": { padding: "10px 0", caretColor: "var(--text)" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "40px", paddingRight: "8px" },
  ".cm-activeLine": { background: "transparent" },
  "&.cm-focused .cm-activeLine": { background: tint("--accent", 6) },
  "&.cm-focused .cm-matchingBracket, .cm-searchMatch": { background: tint("--accent", 20) },
  ".cm-revealed": { background: tint("--accent", 18), borderRadius: "3px" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-tooltip, .cm-panels": { background: "var(--raised)", color: "var(--text)", border: "1px solid var(--line)" },
  ".cm-tooltip": { borderRadius: "8px", overflow: "hidden", boxShadow: "var(--shadow)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: tint("--accent", 20), color: "var(--text)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)" },
  ".cm-diagnostic, .cm-effect": { maxWidth: "440px", padding: "8px 10px", font: "13px/1.45 var(--sans)" },
  ".cm-textfield, .cm-button": { background: "var(--surface)", color: "var(--text)", border: "1px solid var(--line)" },
  ".cm-deletedChunk": { background: tint("--destroy", 9), paddingLeft: "0" },
  // As in a unified diff, so that colour is not the only sign.
  ".cm-line, .cm-deletedLine": { position: "relative", paddingLeft: "16px" },
  ".cm-deletedLine::before, .cm-changedLine::before": { position: "absolute", left: "4px" },
  ".cm-deletedLine::before": { content: '"−"', color: "var(--destroy)" },
  ".cm-changedLine::before": { content: '"+"', color: "var(--create)" },
  "&.cm-merge-b .cm-changedLine": { background: tint("--create", 10) },
  "&.cm-merge-b .cm-changedText": { background: tint("--create", 14) },
  "&.cm-merge-b .cm-deletedText, .cm-deletedChunk .cm-deletedText": { background: "none" },
});

export const appearance = [theme, syntaxHighlighting(highlight)];
