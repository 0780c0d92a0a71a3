/** Turns a Markdown page of the repository into the HTML of a docs page. */
import { posix } from "node:path";
import { Marked, type Token, type Tokens } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import { highlight } from "./highlight.ts";
import { escapeHtml } from "./pages.ts";

/**
 * Gives the name under docs/ at which a file of the repository is published, if it is. A page's folder is no part of
 * its name, so that it keeps its address when it moves: docs/guide/ci.md is ci.html. docs/guide/README.md is guide.html.
 */
export function publishedName(path: string): string | undefined {
  if (path === "README.md") return "index.html";
  if (path === "CONTRIBUTING.md") return "how-to-contribute.html";
  if (!path.startsWith("docs/")) return undefined;
  return posix.basename(path.replace(/\/README\.md$/, ".md")).replace(/\.md$/, ".html");
}

function fence(token: Token | undefined, kind: "live" | "before"): token is Tokens.Code {
  return token?.type === "code" && new RegExp(`^hcl ${kind}( |$)`).test(token.lang ?? "");
}

/** A block is main.tf, until a line "# file: PATH" starts another file. */
function fileBlocks(text: string, attributes: string): string {
  const [first = "", ...named] = text.split(/^# file: (\S+)\n/m);
  const parts = first.trim() === "" ? named : ["main.tf", first, ...named];
  return parts
    .map((part, index) =>
      index % 2 === 0 ? `<pre tabindex="0" data-file="${escapeHtml(part)}"${attributes}>` : `${escapeHtml(part)}</pre>`,
    )
    .join("");
}

function embed(live: Tokens.Code, before: Tokens.Code | undefined): Tokens.HTML {
  const attributes = [...(live.lang ?? "").replace("hcl live", "").matchAll(/([\w-]+)(?:=(\S+))?/g)]
    .map(([, name, value = ""]) => ` ${name}="${escapeHtml(value.replace(/^"(.*)"$/, "$1"))}"`)
    .join("");
  const text = `<plan-graph${attributes}>${before ? fileBlocks(before.text, " data-before") : ""}${fileBlocks(live.text, "")}</plan-graph>\n`;
  return { type: "html", raw: text, text, pre: false, block: true };
}

/** Makes an embed of each "hcl live" block, with the "hcl before" block that comes just before it. */
function withEmbeds(tokens: Token[]): Token[] {
  const blocks = tokens.filter(({ type }) => type !== "space");
  return blocks.flatMap((token, index) => {
    const previous = blocks[index - 1];
    if (fence(token, "live")) return embed(token, fence(previous, "before") ? previous : undefined);
    return fence(token, "before") && fence(blocks[index + 1], "live") ? [] : token;
  });
}

/** `path` is the page's own, from the top of the repository. */
export function renderMarkdown(path: string, markdown: string): string {
  const target = (href: string) => {
    if (/^([a-z]+:|#)/.test(href)) return href;
    const [file = "", fragment] = href.split("#");
    const name = publishedName(posix.join(posix.dirname(path), file));
    return name && fragment ? `${name}#${fragment}` : name;
  };
  const marked = new Marked(gfmHeadingId(), {
    hooks: { processAllTokens: withEmbeds },
    renderer: {
      // A link to source code has nowhere to go on the site, and becomes its text.
      link({ href, tokens }) {
        const [to, text] = [target(href), this.parser.parseInline(tokens)];
        return to ? `<a href="${escapeHtml(to)}">${text}</a>` : text;
      },
      image: ({ href, text }) => `<img src="${escapeHtml(target(href) ?? href)}" alt="${escapeHtml(text)}">`,
      // A "text" block shows what a command prints, and is styled apart from the command.
      code: ({ text, lang = "" }) =>
        `<pre tabindex="0"${lang === "text" ? ' class="output"' : ""}><code>${highlight(text, lang.split(" ")[0] ?? "")}</code></pre>\n`,
    },
  });
  return marked.parse(markdown, { async: false }).replaceAll("<table>", '<table tabindex="0">');
}
