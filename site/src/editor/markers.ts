/** Puts a result's diagnostics and findings at their places in a file. */
import type { Diagnostic as Marker } from "@codemirror/lint";
import { type Range, type Result, type Severity, utf16Offsets } from "plangraph";
import type { Side } from "../workspace/workspace.ts";
import { sideOf } from "./workbench.ts";

/** `text` must be the text that was planned. */
export function markers(result: Result, side: Side, path: string, text: string): Marker[] {
  const offset = utf16Offsets(text.replaceAll("\r\n", "\n"));
  const at = (range: Range | undefined, severity: Severity, source: string, message: string): Marker[] =>
    range?.filename === path && sideOf(range) === side
      ? [{ from: offset(range.start.byte), to: offset(range.end.byte), severity, source, message }]
      : [];
  return [
    ...result.diagnostics.flatMap(({ range, severity, id, summary, detail }) =>
      at(range, severity, id, `${summary}\n${detail}`),
    ),
    ...result.findings.flatMap(({ range, related = [], severity, rule, summary, detail }) => [
      ...at(range, severity, rule, `${summary}\n${detail}`),
      ...related.flatMap((note) => at(note.range, severity, rule, `${summary}\n${note.text}`)),
    ]),
  ];
}
