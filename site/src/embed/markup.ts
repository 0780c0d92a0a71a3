/** Reads a workspace from a <plan-graph> element's attributes and children. */
import { readAttachment } from "../workspace/intake.ts";
import { join, nameOf, relative, segments } from "../workspace/paths.ts";
import type { Picked } from "../workspace/picked.ts";
import { withRootState } from "../workspace/root-state.ts";
import { isSource, misencodedAmong, readFile } from "../workspace/text.ts";
import { type Files, newWorkspace, type Workspace } from "../workspace/workspace.ts";
import { fileElements, ignoredMarkup } from "./ignored.ts";

/** A file's text, with its path from the root module. */
type Source = [path: string, text: string];

/** Takes away the indent that the page's own markup gave the text. */
function dedent(text: string): string {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indent = Math.min(...lines.filter((line) => line.trim() !== "").map((line) => line.search(/\S/)));
  return `${lines.map((line) => line.slice(indent)).join("\n")}\n`;
}

async function fetchBlob(url: string): Promise<Blob> {
  const response = await fetch(url).catch((cause: unknown) => {
    throw new Error(`${url} could not be fetched.`, { cause });
  });
  if (!response.ok) throw new Error(`${url} could not be fetched: HTTP ${response.status}.`);
  return response.blob();
}

/** Gives the path of a URL on its server, or of the folder that it is in. */
function pathOf(url: string, part: "" | "." = ""): string {
  return decodeURIComponent(new URL(part, new URL(url, document.baseURI)).pathname);
}

/** Fetches a list of URLs. The first one's folder is the root module, and a file from another origin joins it. */
function fetchFiles(urls: string[]): Promise<Picked[]> {
  const [first = "."] = urls;
  const originOf = (url: string) => new URL(url, document.baseURI).origin;
  return Promise.all(
    urls.map(async (url): Promise<Picked> => {
      const path = originOf(url) === originOf(first) ? relative(pathOf(first, "."), pathOf(url)) : nameOf(pathOf(url));
      return { path, blob: await fetchBlob(url) };
    }),
  );
}

function readSources(files: Picked[]): Promise<Source[]> {
  return Promise.all(files.map(async (file): Promise<Source> => [file.path, (await readFile(file)).content]));
}

/** Names each file for a function such as filemd5 that lost bytes when it was read as text. */
function lostBytes(sources: Source[]): string[] {
  const paths = sources.flatMap(([path, text]) => (!isSource(path) && text.includes("\ufffd") ? path : []));
  return [...new Set(paths)].map((path) => `the bytes of ${path} that are not UTF-8`);
}

/** Gives the files that are written in the element: its own text, if it has any, and one for each child. */
function writtenSources(element: HTMLElement): { before: Source[]; after: Source[] } {
  const blocks = [...element.querySelectorAll<HTMLElement>(fileElements)];
  // A highlighter or a Markdown renderer may put a block's attributes on the code in it, or on a wrapper.
  const setting = (block: HTMLElement, name: string) =>
    (block.closest(`plan-graph [${name}]`) ?? block.querySelector(`[${name}]`))?.getAttribute(name) ?? undefined;
  const sources = (isBefore: boolean) =>
    blocks
      .filter((block) => (setting(block, "data-before") !== undefined) === isBefore)
      .map((block): Source => [join(".", setting(block, "data-file") ?? "main.tf"), dedent(block.textContent)]);
  const rest = document.createElement("div");
  rest.append(...[...element.childNodes].map((child) => child.cloneNode(true)));
  for (const block of rest.querySelectorAll(fileElements)) block.remove();
  const own: Source[] = rest.textContent.trim() === "" ? [] : [["main.tf", dedent(rest.textContent)]];
  return { before: sources(true), after: [...own, ...sources(false)] };
}

/** Names the root module's folder, deep enough that no path leads out of the workspace: envs/prod for ../../modules/app. */
function rootFor(sources: Source[], firstUrl = "."): string {
  const depth = Math.max(0, ...sources.map(([path]) => segments(path).lastIndexOf("..") + 1));
  const folders = [...Array<string>(depth).fill("root"), ...segments(pathOf(firstUrl, "."))];
  return folders.slice(folders.length - depth).join("/") || ".";
}

/** Texts with the same path become one file, so that none is dropped. */
function toFiles(root: string, sources: Source[]): Files {
  const files = new Map<string, string>();
  for (const [path, text] of sources) {
    const earlier = files.get(join(root, path));
    files.set(join(root, path), earlier === undefined ? text : `${earlier}\n${text}`);
  }
  return Object.fromEntries(files);
}

/** Throws an error for the user if the markup cannot be used. */
export async function readMarkup(element: HTMLElement): Promise<Workspace> {
  const words = (name: string) => element.getAttribute(name)?.match(/(?:[^\s"]|"[^"]*")+/g) ?? [];
  const attachment = async (name: string) => {
    const [url] = words(name);
    return url === undefined ? undefined : readAttachment({ path: nameOf(pathOf(url)), blob: await fetchBlob(url) });
  };
  const engine = element.getAttribute("engine") ?? undefined;
  if (engine !== undefined && engine !== "terraform" && engine !== "opentofu")
    throw new Error(`engine must be terraform or opentofu, not "${engine}".`);

  const [afterFiles, beforeFiles, state, plan] = await Promise.all([
    fetchFiles(words("src")),
    fetchFiles(words("before")),
    attachment("state"),
    attachment("plan"),
  ]);
  const [after, before] = await Promise.all([readSources(afterFiles), readSources(beforeFiles)]);
  const misencoded = await misencodedAmong(afterFiles);
  const written = writtenSources(element);
  after.push(...written.after);
  before.push(...written.before);
  const root = rootFor([...after, ...before], words("src")[0]);

  const workspace = newWorkspace({
    root,
    after: toFiles(root, after.length > 0 || state || plan ? after : [["main.tf", ""]]),
    before: before.length > 0 ? toFiles(root, before) : undefined,
    state,
    plan,
    leftOut: [...ignoredMarkup(element), ...lostBytes([...after, ...before])],
    ...(misencoded.length > 0 && { misencoded: misencoded.map((path) => join(root, path)) }),
    options: {
      engine,
      engineVersion: element.getAttribute("engine-version") ?? "",
      destroy: element.hasAttribute("destroy") && element.getAttribute("destroy") !== "false",
      refresh: element.getAttribute("refresh") !== "false",
      targets: words("target"),
      excludes: words("exclude"),
      replace: words("replace"),
    },
  });
  return withRootState(workspace);
}
