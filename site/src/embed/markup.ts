/** Reads a workspace from a <plan-graph> element's attributes and children. */
import { join, nameOf } from "../workspace/paths.ts";
import { type Files, newWorkspace, type Workspace } from "../workspace/workspace.ts";

/** Takes away the indent that the page's own markup gave the text. */
export function dedent(text: string): string {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indent = Math.min(...lines.filter((line) => line.trim() !== "").map((line) => line.search(/\S/)));
  return `${lines.map((line) => line.slice(indent)).join("\n")}\n`;
}

async function fetchText(url: string): Promise<string> {
  const response = await fetch(url).catch((cause: unknown) => {
    throw new Error(`${url} could not be fetched.`, { cause });
  });
  if (!response.ok) throw new Error(`${url} could not be fetched: HTTP ${response.status}.`);
  return (await response.text()).replaceAll("\r\n", "\n");
}

/** Fetches a list of URLs. A file's path is relative to the first URL's folder, or just its name if outside. */
async function fetchFiles(urls: string[]): Promise<Files> {
  const folder = new URL(".", new URL(urls[0] ?? ".", document.baseURI)).href;
  const pathOf = (url: string) => {
    const { origin, pathname } = new URL(url, document.baseURI);
    const whole = origin + pathname;
    return decodeURIComponent(whole.startsWith(folder) ? whole.slice(folder.length) : nameOf(pathname));
  };
  return Object.fromEntries(await Promise.all(urls.map(async (url) => [pathOf(url), await fetchText(url)])));
}

function writtenFiles(blocks: HTMLElement[]): Files {
  return Object.fromEntries(
    blocks.map((block) => [join(".", block.dataset.file ?? "main.tf"), dedent(block.textContent)]),
  );
}

/** Throws an error for the user if the markup cannot be used. */
export async function readMarkup(element: HTMLElement): Promise<Workspace> {
  const words = (name: string) => element.getAttribute(name)?.match(/(?:[^\s"]|"[^"]*")+/g) ?? [];
  const attachment = async (name: string) => {
    const [url] = words(name);
    return url === undefined ? undefined : { name: nameOf(url), content: await fetchText(url) };
  };
  const engine = element.getAttribute("engine") ?? "terraform";
  if (engine !== "terraform" && engine !== "opentofu")
    throw new Error(`engine must be terraform or opentofu, not "${engine}".`);

  const blocks = [...element.querySelectorAll<HTMLElement>("pre, script[type='text/plain']")];
  const isBefore = (block: HTMLElement) => block.dataset.before !== undefined;
  const bare = blocks.length === 0 && !["src", "state", "plan"].some((name) => element.hasAttribute(name));
  const [after, before, state, plan] = await Promise.all([
    fetchFiles(words("src")),
    fetchFiles(words("before")),
    attachment("state"),
    attachment("plan"),
  ]);
  Object.assign(after, writtenFiles(bare ? [element] : blocks.filter((block) => !isBefore(block))));
  Object.assign(before, writtenFiles(blocks.filter(isBefore)));

  return newWorkspace({
    after,
    before: Object.keys(before).length > 0 ? before : undefined,
    state,
    plan,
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
}
