import { Some } from "../ui/controls.tsx";

const kinds: Record<string, string> = { "+": "added", "-": "removed", "@": "gap" };

/** Shows a unified diff. */
export function Diff({ text }: { text: string }) {
  const lines = text.trimEnd().split("\n");
  const rows = lines.flatMap((line, index) => {
    const [previous = "", next = ""] = [lines[index - 1], lines[index + 1]];
    if (line.startsWith("--- ") && next.startsWith("+++ ")) return [];
    if (!(line.startsWith("+++ ") && previous.startsWith("--- "))) return { kind: kinds[line[0] ?? ""] ?? "", line };
    return { kind: "file", line: (line.endsWith("/dev/null") ? previous : line).replace(/^.{4}([ab]\/)?/, "") };
  });
  return (
    <Some class="diff" items={rows} first={200}>
      {({ kind, line }) => <code class={kind}>{line}</code>}
    </Some>
  );
}
