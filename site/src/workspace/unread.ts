/** Binary and large files stay out of a workspace. It keeps their digests, to tell whether leaving one out hides a change. */
import type { Need } from "plangraph";
import { isOutside, isSkippedFolder, join, relative, segments } from "./paths.ts";
import { maxBytes, type Picked } from "./picked.ts";
import { type Files, fileText, type Workspace } from "./workspace.ts";

/** Gives the digest of each file by its path. It is "" past the limit of a drop, and on a page without HTTPS. */
export async function digestsOf(files: Picked[]): Promise<Files> {
  const digests: [string, string][] = [];
  let bytes = 0;
  for (const { path, blob } of files.toSorted((a, b) => a.blob.size - b.blob.size)) {
    bytes += blob.size;
    const digest = bytes <= maxBytes && (await crypto.subtle?.digest("SHA-256", await blob.arrayBuffer()));
    digests.push([path, digest ? btoa(String.fromCharCode(...new Uint8Array(digest))) : ""]);
  }
  return Object.fromEntries(digests);
}

/** Lists the unread files that may differ between Before and After. */
export function unreadChanges(workspace: Workspace): string[] {
  const { before, unread = {} } = workspace;
  const mayDiffer = (path: string) =>
    !fileText(unread.after, path) || fileText(unread.after, path) !== fileText(unread.before, path);
  return before ? unreadPaths(workspace).filter(mayDiffer) : [];
}

/** Lists the unread files of both sides. */
export function unreadPaths({ unread }: Workspace): string[] {
  return Object.keys({ ...unread?.before, ...unread?.after });
}

/** Says whether a listing's pattern may match a file in a folder. */
export function listsFilesIn({ path, pattern }: Need, folder: string): boolean {
  const parts = segments(join(path, pattern || "**"));
  for (const [index, name] of segments(folder).entries()) {
    const part = parts[index] ?? "";
    if (part.includes("**") || (part.includes("{") && index < parts.length - 1)) return true;
    if (index >= parts.length - 1 || (part !== name && !/[*?[]/.test(part))) return false;
  }
  return true;
}

/** Lists the unread files that a plan has asked for, and that may differ from what is deployed. */
export function unreadInputs(workspace: Workspace, needs: Need[]): string[] {
  // A real plan has read them, and a state says nothing about what they held.
  if (workspace.plan) return [];
  const doubted = workspace.state ? Object.keys(workspace.unread?.after ?? {}) : unreadChanges(workspace);
  const asksFor = (path: string) => (need: Need) => {
    if (need.kind !== "listing") return need.kind === "file" && need.path === path;
    return isSkippedFolder(path) ? listsFilesIn(need, path) : !isOutside(relative(need.path, path));
  };
  return doubted.filter((path) => needs.some(asksFor(path)));
}
