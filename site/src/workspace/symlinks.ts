/**
 * Follows symbolic links. A zip holds one as a file whose text is the path that it leads to, and so does a git checkout
 * on Windows. In a dropped folder the browser leaves real links out, and no page can see that they were there.
 */
import { folderOf, isConfiguration, isOutside, isVariablesFile, join } from "./paths.ts";
import type { Files } from "./workspace.ts";

/** A link to a link needs one more pass, and a link to its own folder would need them without end. */
const maxPasses = 4;

/** No valid configuration or variables file is one word like this. */
const onlyAPath = /^[\w.@~/-]{1,1000}$/;

/**
 * Gives the files with each link replaced by what it leads to, the path that each such copy is from,
 * and the links to inputs that are not among the files.
 */
export function followSymlinks(files: Files): { files: Files; targets: Files; broken: string[] } {
  const targets = new Map<string, string>();
  const followed = new Map(Object.entries(files));
  const links = new Set([...followed].filter(([path, text]) => mayBeLink(path, text)).map(([path]) => path));
  for (let pass = 0; pass < maxPasses; pass++) {
    for (const link of links) {
      const target = join(folderOf(link), followed.get(link) ?? "");
      const isWithin = (path: string) => path === target || path.startsWith(`${target}/`);
      // The last pass follows a folder even if it holds a link that leads nowhere.
      const waiting = (pass < maxPasses - 1 ? [...links] : links.has(target) ? [target] : []).some(isWithin);
      const found = waiting || isOutside(target) ? [] : [...followed].filter(([path]) => isWithin(path));
      if (found.length === 0) continue;
      links.delete(link);
      followed.delete(link);
      for (const [path, text] of found) {
        const copy = link + path.slice(target.length);
        followed.set(copy, text);
        targets.set(copy, targets.get(path) ?? path);
      }
    }
  }
  const broken = [...links].filter(isConfigurationOrVariables);
  for (const link of broken) followed.delete(link);
  return { files: Object.fromEntries(followed), targets: Object.fromEntries(targets), broken };
}

function isConfigurationOrVariables(path: string): boolean {
  return isConfiguration(path) || isVariablesFile(path);
}

/** Any other file may hold one word of its own, such as a version, so its text must also start as a relative path does. */
function mayBeLink(path: string, text: string): boolean {
  return onlyAPath.test(text) && (isConfigurationOrVariables(path) ? /[./]/.test(text) : text.startsWith("../"));
}
