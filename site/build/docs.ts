/** Publishes README.md, CONTRIBUTING.md and docs/ under docs/ in the site. */
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { publishedName, renderMarkdown } from "./markdown.ts";
import { escapeHtml, icon, type SitePage, sitePage } from "./pages.ts";
import { filesBelow, outDir, repositoryDir } from "./paths.ts";

interface Doc {
  /** The Markdown file, from the top of the repository. */
  path: string;
  /** The published file, under docs/ in the site. */
  name: string;
  title: string;
  markdown: string;
  html: string;
}

/** A section is a README, and the pages that its table lists. */
interface Section {
  index: Doc;
  pages: Doc[];
}

function readDoc(path: string): Doc {
  const markdown = readFileSync(join(repositoryDir, path), "utf8");
  const name = publishedName(path) ?? path;
  const heading = /^# (.+)/m.exec(markdown)?.[1]?.replaceAll("`", "") ?? name;
  const title = name === "index.html" ? "Overview" : heading;
  return { path, name, title, markdown, html: renderMarkdown(path, markdown) };
}

function readSection(folder: string): Section {
  const index = readDoc(`docs/${folder}/README.md`);
  const rows = [...index.markdown.matchAll(/^\| \[.+?\]\((.+?)\)/gm)];
  return { index, pages: rows.map(([, href = ""]) => readDoc(posix.join("docs", folder, href))) };
}

/** Reads the pages, in the order of the navigation, and lists the other files that are published with them. */
export function readDocs(): { sections: Section[]; docs: Doc[]; assets: string[] } {
  const sections = [
    { index: readDoc("README.md"), pages: [] },
    ...["guide", "reference", "contributing"].map(readSection),
  ];
  const assets = filesBelow(join(repositoryDir, "docs"))
    .filter((path) => !path.endsWith(".md"))
    .map((path) => `docs/${path}`);
  return { sections, docs: sections.flatMap(({ index, pages }) => [index, ...pages]), assets };
}

function navigation(current: Doc, sections: Section[]): string {
  const headings = [...current.html.matchAll(/<(h[23]) id="([^"]+)">(.*?)<\/h[23]>/g)].map(
    ([, level, id, text = ""]) => `<li class="${level}"><a href="#${id}">${text.replace(/<[^>]+>/g, "")}</a></li>`,
  );
  const link = (doc: Doc) =>
    `<a href="${doc.name}"${doc === current ? ' aria-current="page"' : ""}>${escapeHtml(doc.title)}</a>`;
  const page = (doc: Doc) => `<li>${link(doc)}${doc === current ? `<ul>${headings.join("")}</ul>` : ""}</li>`;
  const section = ({ index, pages }: Section) => `<li class="section">${link(index)}</li>${pages.map(page).join("")}`;
  return `<ul>${sections.map(section).join("\n")}</ul>`;
}

function body(doc: Doc, sections: Section[]): string {
  return `<header class="top">
<a class="brand" href="index.html"><img src="${icon}" alt="" width="24" height="24">plangraph docs</a>
<span class="grow"></span>
<button type="button" class="quiet" id="theme" aria-label="Theme: switch between light and dark">Theme</button>
<a class="button primary" href="../">Playground</a>
</header>
<div class="docs">
<nav class="contents" aria-label="Pages"><details open><summary>Pages</summary>${navigation(doc, sections)}</details></nav>
<main>${doc.html}</main>
</div>`;
}

export function writeDocs(scripts: Pick<SitePage, "firstPaint" | "entries">): void {
  const { sections, docs, assets } = readDocs();
  mkdirSync(join(outDir, "docs"));
  for (const path of assets) copyFileSync(join(repositoryDir, path), join(outDir, "docs", posix.basename(path)));
  for (const doc of docs) {
    const html = sitePage({ ...scripts, title: `${doc.title} · plangraph`, top: "../", body: body(doc, sections) });
    writeFileSync(join(outDir, "docs", doc.name), html);
  }
}
