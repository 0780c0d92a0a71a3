import assert from "node:assert/strict";
import { test } from "node:test";
import { applyEdits, utf16Offsets } from "./text.js";

/** Where the engine finds `part`: in UTF-8 with LF line ends and no byte order mark. */
function engineOffset(text: string, part: string): number {
  return Buffer.from(text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n")).indexOf(part);
}

test("a byte offset becomes the index of the same character", () => {
  const pieces = ["", "a", "é", "日本", "🚀", "e\u0301", "\r\n", "\r", "\n", "\uFEFF", "\uD800"];
  for (const first of pieces) {
    for (const second of pieces) {
      for (const third of pieces) {
        const text = `${first}${second}${third}HERE${first}`;
        assert.equal(utf16Offsets(text)(engineOffset(text, "HERE")), text.indexOf("HERE"), JSON.stringify(text));
      }
    }
  }
});

test("an offset inside a character or outside the text is clamped", () => {
  assert.deepEqual([-1, 0, 1, 2, 4, 5, 6, 99].map(utf16Offsets("a🚀b")), [0, 0, 1, 1, 1, 3, 4, 4]);
});

test("edits apply in any order, and keep the mark and the line ends", () => {
  const text = '\uFEFFa = "é"\r\nb = 1\r\n';
  const end = engineOffset(text, "1");
  const edits = [
    { filename: "main.tf", start: end, end: end + 1, text: "2\nc = 3" },
    { filename: "main.tf", start: 0, end: 1, text: "z" },
  ];
  assert.equal(applyEdits(text, edits), '\uFEFFz = "é"\r\nb = 2\r\nc = 3\r\n');
});
