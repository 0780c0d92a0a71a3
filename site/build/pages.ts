/** The HTML around the playground, the docs and the report. */
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Bundle } from "./bundle.ts";
import { siteDir } from "./paths.ts";

export const icon = `data:image/svg+xml,${encodeURIComponent(readFileSync(join(siteDir, "src/ui/icon.svg"), "utf8").trim())}`;

const forbidden = "default-src 'none'; base-uri 'none'; form-action 'none'";
const sitePolicy = `${forbidden}; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; connect-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' data: blob:`;

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function page(title: string, policy: string, head: string[], body: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${escapeHtml(title)}</title>
<link rel="icon" href="${icon}">
${head.join("\n")}
</head>
<body>
${body}
</body>
</html>
`;
}

export interface SitePage {
  title: string;
  /** The way from the page to the site's top folder. */
  top: string;
  firstPaint: Bundle;
  entries: Bundle[];
  body: string;
}

export function sitePage({ title, top, firstPaint, entries, body }: SitePage): string {
  const head = entries.flatMap(({ script, style, imports }) => [
    ...(style ? [`<link rel="stylesheet" href="${top}${style}">`] : []),
    ...imports.map((chunk) => `<link rel="modulepreload" href="${top}${chunk}">`),
    `<script type="module" src="${top}${script}"></script>`,
  ]);
  const description = "What a Terraform or OpenTofu apply will do, in what order, and where that order will fail.";
  return page(
    title,
    sitePolicy,
    [
      `<meta name="description" content="${description}">`,
      `<script src="${top}${firstPaint.script}"></script>`,
      ...head,
    ],
    body,
  );
}

export const appBody = `<div id="app"></div>\n<noscript>plangraph draws in your browser, so it needs JavaScript.</noscript>`;

/** The command line puts a report's JSON in place of the marker. */
export function reportTemplate({ script, style }: { script: string; style: string }): string {
  // Inside a script, either of these would change where the element ends.
  if (/<!--|<\/script/i.test(script)) throw new Error("the report's script cannot be put inside a <script> element");
  const digest = (text: string) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const policy = `${forbidden}; script-src ${digest(script)} 'wasm-unsafe-eval'; worker-src blob:; style-src ${digest(style)}; font-src data:; img-src data:`;
  const data = `<script id="data" type="application/json">__PLANGRAPH_DATA__</script>`;
  return page(
    "plangraph report",
    policy,
    [`<style>${style}</style>`],
    `${appBody}\n${data}\n<script>${script}</script>`,
  );
}
