import type { Edit } from "./wire.js";

/**
 * Gives a function that turns the engine's byte offsets (`Pos.byte`, `Edit.start`, `Edit.end`) into
 * indexes of `text`, which count UTF-16 code units as editors do. The engine counts UTF-8 with LF
 * line ends and no byte order mark; `text` may have CRLF and the mark. An offset inside a character
 * gives its start, and one past the end gives the length.
 */
export function utf16Offsets(text: string): (byte: number) => number {
  // Each mark pairs a byte offset with an index. From one mark to the next, both advance at the same rate.
  const first = text.startsWith("\uFEFF") ? 1 : 0;
  let last: Mark = { byte: 0, index: first, nextIrregular: text.length };
  const marks = [last];
  for (const { 0: found, index } of text.matchAll(/\r\n|\P{ASCII}/gu)) {
    if (index < first) continue;
    last.nextIrregular = index;
    const byte = last.byte + (index - last.index) + byteLength(found);
    last = { byte, index: index + found.length, nextIrregular: text.length };
    marks.push(last);
  }

  return (byte) => {
    let low = 0;
    for (let high = marks.length; high - low > 1; ) {
      const middle = (low + high) >>> 1;
      if ((marks[middle] as Mark).byte <= byte) low = middle;
      else high = middle;
    }
    const mark = marks[low] as Mark;
    return Math.min(mark.index + Math.max(0, byte - mark.byte), mark.nextIrregular);
  };
}

/** Applies one file's edits from a fix's stage to its text. New lines get the file's line ends. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  const index = utf16Offsets(text);
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  let edited = "";
  let done = 0;
  for (const edit of [...edits].sort((a, b) => a.start - b.start || a.end - b.end)) {
    edited += text.slice(done, index(edit.start)) + edit.text.replaceAll("\n", lineEnd);
    done = index(edit.end);
  }
  return edited + text.slice(done);
}

interface Mark {
  byte: number;
  index: number;
  /** The index of the next CRLF or non-ASCII character. */
  nextIrregular: number;
}

function byteLength(character: string): number {
  if (character === "\r\n") return 1;
  if (character.length === 2) return 4;
  return character < "\u0800" ? 2 : 3;
}
