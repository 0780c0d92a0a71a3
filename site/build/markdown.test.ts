import assert from "node:assert/strict";
import { test } from "node:test";
import { renderMarkdown } from "./markdown.ts";

const fenced = (info: string, text: string) => `\`\`\`${info}\n${text}\n\`\`\`\n\n`;

test("a live block and the before block above it become one embed", () => {
  const html = renderMarkdown(
    "docs/a.md",
    fenced("hcl before", "old") + fenced("hcl live engine=opentofu destroy", "a < b\n# file: m/main.tf\nc"),
  );
  assert.equal(
    html,
    '<plan-graph engine="opentofu" destroy=""><pre tabindex="0" data-file="main.tf" data-before>old</pre>' +
      '<pre tabindex="0" data-file="main.tf">a &#60; b\n</pre><pre tabindex="0" data-file="m/main.tf">c</pre></plan-graph>\n',
  );
});

test("other blocks stay code", () => {
  assert.doesNotMatch(
    renderMarkdown("docs/a.md", fenced("hcl before", "old") + fenced("html", "<plan-graph>")),
    /<plan-graph/,
  );
});

test("links lead to published pages, and one to source code becomes text", () => {
  assert.equal(
    renderMarkdown("docs/guide/a.md", "[b](../reference/b.md#x) [g](README.md) [r](../../README.md) [c](../../a.go)"),
    '<p><a href="b.html#x">b</a> <a href="guide.html">g</a> <a href="index.html">r</a> c</p>\n',
  );
});

test("highlighted code stays text", () => {
  assert.match(
    renderMarkdown("docs/a.md", fenced("hcl", 'a = "<b>"')),
    /<span class="code-string">[^<]*&#60;b&#62;[^<]*<\/span>/,
  );
});
