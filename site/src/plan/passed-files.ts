/**
 * Finds a changed file whose path a block passes to its provider. The provider reads it itself, so it may act on more of the
 * file than a function such as yamldecode gave to the plan.
 */
import type { Result } from "plangraph";
import { folderOf, isConfiguration, join, relative } from "../workspace/paths.ts";
import { fileText, isChanged, type Workspace } from "../workspace/workspace.ts";

/** Matches a resource or data block, up to the next line that starts a block. */
const blockText = /^(?:resource|(data))\s+"([\w-]+)"\s+"([\w-]+)"(.*(?:\r?\n(?![a-z]+\s+(?:"|\{)).*)*)/gm;
/** Matches a string that is an argument or an element, and not the first argument of a function. */
const quotedPath = /[=[,]\s*"(?:\$\{path\.(module|root)\}\/)?([^"$\n]+)"/g;

/** Lists the addresses, without their modules, of the blocks in a file, each with a path that it may name. */
function namedPaths({ after, root }: Workspace, file: string): [address: string, path: string][] {
  return [...(fileText(after, file) ?? "").matchAll(blockText)].flatMap(([, data, type, name, body = ""]) =>
    [...body.matchAll(quotedPath)].map(([, start, path = ""]): [string, string] => [
      `${data ? "data." : ""}${type}.${name}`,
      join(start === "module" ? folderOf(file) : root, path),
    ]),
  );
}

/** The result follows "but". `read` has the files that the plan may have read. A block that changes anyway does not count. */
export function changeInPassedFile(workspace: Workspace, { changes }: Result, read: string[]): string | undefined {
  const changed = read.filter((path) => !isConfiguration(path) && isChanged(workspace, path));
  if (changed.length === 0) return undefined;
  const configuration = read.filter(isConfiguration);
  const changing = changes
    .filter(({ action }) => action !== "no-op")
    .map(({ address }) => `.${address.replace(/\[.*?\]/g, "")}`);
  for (const [address, named] of configuration.flatMap((file) => namedPaths(workspace, file))) {
    const file = changed.find((path) => path === named || path.startsWith(`${named}/`));
    const isModule = file && configuration.some((path) => path.startsWith(`${named}/`));
    if (file && !isModule && !changing.some((each) => each.endsWith(`.${address}`)))
      return `${relative(workspace.root, file)} changes, and the provider of ${address} may read it`;
  }
  return undefined;
}
