/** Share links: "#v1=" and the deflated JSON of a workspace's configuration, in URL-safe base64. */
import { strFromU8, strToU8, zlibSync } from "fflate";
import * as v from "valibot";
import { isConfiguration, isModuleManifest } from "./paths.ts";
import { type Files, type Workspace, workspaceSchema } from "./workspace.ts";

const version = 1;
const maxUnpackedBytes = 8 << 20;
const maxFragmentLength = 1 << 20;

export interface Share {
  fragment: string;
  /** What the workspace has and the link does not, in words. */
  leftOut: string[];
}

export interface Shared {
  workspace: Workspace;
  leftOut: string[];
}

const payloadSchema = v.object({ workspace: workspaceSchema, leftOut: v.array(v.string()) });

// Only these kinds of file go into a link. Any other file could hold a key or a state.
function isShared(path: string): boolean {
  return isConfiguration(path) || isModuleManifest(path) || /\.(tftpl|tpl)$/.test(path);
}

function sharedFiles(files: Files): Files {
  return Object.fromEntries(Object.entries(files).filter(([path]) => isShared(path)));
}

function listLeftOut(workspace: Workspace): string[] {
  const others = Object.keys({ ...workspace.before, ...workspace.after }).filter((path) => !isShared(path));
  const named = others.slice(0, 5);
  return [
    workspace.state && "the state",
    workspace.plan && "the plan",
    workspace.variables.trim() && "variable values",
    workspace.data.trim() && "data source values",
    ...named,
    others.length > named.length && `${others.length - named.length} more files that are not configuration`,
  ].filter((entry): entry is string => Boolean(entry));
}

/** Packs a workspace into a URL fragment. Throws if the result would be too large to open. */
export function pack(workspace: Workspace): Share {
  const { after, before, root, options, facts } = workspace;
  const leftOut = listLeftOut(workspace);
  const shared = { after: sharedFiles(after), before: before && sharedFiles(before), root, options, facts };
  const json = strToU8(JSON.stringify({ workspace: shared, leftOut }));
  const base64 = btoa(strFromU8(zlibSync(json), true));
  const fragment = `#v${version}=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  if (json.length > maxUnpackedBytes || fragment.length > maxFragmentLength) {
    throw new Error("This configuration is too large for a link: the limit is 8 MB of text, and 1 MB once packed.");
  }
  return { fragment, leftOut };
}

/** Opens a share link. Gives undefined for any other fragment, and throws an error for the user if it is damaged. */
export async function unpack(fragment: string): Promise<Shared | undefined> {
  const [, linkVersion, packed = ""] = /^#v(\d+)=(.*)$/s.exec(fragment) ?? [];
  if (linkVersion === undefined) return undefined;
  if (Number(linkVersion) !== version) {
    throw new Error(`This link has format ${linkVersion}, which needs a newer plangraph.`);
  }
  try {
    const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
    const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit());
    return v.parse(payloadSchema, await new Response(unpacked).json());
  } catch (cause) {
    throw new Error("This link is damaged, cut short or over the limit of 8 MB, so it was not opened.", { cause });
  }
}

function limit(): TransformStream<Uint8Array, Uint8Array> {
  let total = 0;
  return new TransformStream({
    transform(chunk, output) {
      total += chunk.length;
      if (total > maxUnpackedBytes) throw new RangeError("too large");
      output.enqueue(chunk);
    },
  });
}
