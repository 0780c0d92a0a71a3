/** Publishes README.md and docs/ under docs/ in the site. */
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { publishedName, renderMarkdown } from "./markdown.ts";
import { escapeHtml, icon, type SitePage, sitePage } from "./pages.ts";
import { outDir, repositoryDir } from "./paths.ts";

interface Doc {
  path: string;
  name: string;
  title: string;
  markdown: string;
}

function readDoc(path: string): Doc {
  const markdown = existsSync(join(repositoryDir, path)) ? readFileSync(join(repositoryDir, path), "utf8") : "";
  const name = publishedName(path) ?? path;
  const heading = /^# (.+)/m.exec(markdown)?.[1]?.replaceAll("`", "") ?? name;
  return { path, name, title: name === "index.html" ? "Overview" : heading, markdown };
}

function body(doc: Doc, all: Doc[]): string {
  const html = renderMarkdown(doc.path, doc.markdown);
  const sections = [...html.matchAll(/<(h[23]) id="([^"]+)">(.*?)<\/h[23]>/g)].map(
    ([, level, id, text = ""]) => `<li class="${level}"><a href="#${id}">${text.replace(/<[^>]+>/g, "")}</a></li>`,
  );
  const entries = all.map(({ name, title }) =>
    name === doc.name
      ? `<li><a href="${name}" aria-current="page">${escapeHtml(title)}</a><ul>${sections.join("")}</ul></li>`
      : `<li><a href="${name}">${escapeHtml(title)}</a></li>`,
  );
  return `<header class="top">
<a class="brand" href="index.html"><img src="${icon}" alt="" width="24" height="24">plangraph docs</a>
<span class="grow"></span>
<button type="button" class="quiet" id="theme" aria-label="Theme: switch between light and dark">Theme</button>
<a class="button primary" href="../">Playground</a>
</header>
<div class="docs">
<nav class="contents" aria-label="Pages"><details open><summary>Pages</summary><ul>${entries.join("\n")}</ul></details></nav>
<main>${html}</main>
</div>`;
}

export function writeDocs(scripts: Pick<SitePage, "firstPaint" | "entries">): void {
  const paths = readdirSync(join(repositoryDir, "docs"), { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => `docs/${name}`);
  mkdirSync(join(outDir, "docs"));
  for (const path of paths.filter((path) => !path.endsWith(".md")))
    copyFileSync(join(repositoryDir, path), join(outDir, path));

  // Pages are listed in the order in which the README's table links to them.
  const readme = readDoc("README.md");
  const rank = ({ path }: Doc) => readme.markdown.lastIndexOf(`(${path})`) + 1 || readme.markdown.length;
  const pages = paths
    .filter((path) => path.endsWith(".md"))
    .sort()
    .map(readDoc);
  const docs = [readme, ...pages.sort((a, b) => rank(a) - rank(b))];
  for (const doc of docs) {
    const html = sitePage({ ...scripts, title: `${doc.title} · plangraph`, top: "../", body: body(doc, docs) });
    writeFileSync(join(outDir, "docs", doc.name), html);
  }
}
