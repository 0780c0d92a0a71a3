/** Share links: "#v1=" and the deflated JSON of a workspace's configuration, in URL-safe base64. */
import { strFromU8, strToU8, zlibSync } from "fflate";
import type { Request } from "plangraph";
import * as v from "valibot";
import { documentKinds } from "./documents.ts";
import { hasFeatures } from "./features.ts";
import {
  isAutomaticVariablesFile,
  isConfiguration,
  isLockFile,
  isModuleManifest,
  isVariablesFile,
  join,
} from "./paths.ts";
import {
  type Files,
  fileText,
  filterFiles,
  hasEnvironment,
  isUnit,
  newWorkspace,
  nonBlank,
  type Workspace,
  workspaceSchema,
} from "./workspace.ts";

const version = 1;
const maxUnpackedBytes = 8 << 20;
const maxFragmentLength = 1 << 20;

export interface Share {
  fragment: string;
  /** The paths of the files in the link, from either side. */
  files: string[];
  /** What the plan reads and the link does not have, in words. */
  leftOut: string[];
}

export interface Shared {
  workspace: Workspace;
  leftOut: string[];
}

/** A link can set no other field. A rollout, for one, could show its reader any command as verified. */
const sharedSchema = v.pick(workspaceSchema, ["after", "before", "root", "options", "facts", "mayLackLinks"]);
const payloadSchema = v.object({ workspace: sharedSchema, leftOut: v.array(v.string()) });

// Only these kinds of file go into a link. Any other file could hold a key or a state.
function isShared(path: string): boolean {
  return (
    isConfiguration(path) || isModuleManifest(path) || isLockFile(path) || /\.(tftpl|tpl)$|(^|\/)root\.hcl$/.test(path)
  );
}

export const environmentValues = "environment variables";
export const featureValues = "feature flags";

/** Names the inputs that the workspace has and that no link holds, apart from files. */
export function privateInputs(workspace: Workspace): string[] {
  return [
    ...documentKinds.filter((kind) => workspace[kind]).map((kind) => `the ${kind}`),
    ...(workspace.durations.length > 0 ? ["earlier logs"] : []),
    ...(workspace.variables.trim() ? ["variable values"] : []),
    ...(workspace.data.trim() ? ["data source values"] : []),
    ...(hasEnvironment(workspace) ? [environmentValues] : []),
    ...(hasFeatures(workspace.options) ? [featureValues] : []),
  ];
}

/** What `leftOut` calls a Before that did not come along to a new folder. */
export const earlierBefore = "the Before of your earlier work";
export const exampleBefore = "the example's Before";

/** What it calls the name of a folder that was opened as Before. Both sides are planned in the folder of After. */
export const oldFolderName = "the name of Before's folder, which the configuration reads";

/** What it puts after the path of a file of Before. */
const ofBefore = " of Before";

/** What it calls an option or the provider facts that did not begins with this. Saved work may have it alone, for any of them. */
export const earlierOptions = "your earlier Options";

/** Gives that name for each option that the user has set, and that bears on the result. */
export function optionsInUse({ options, facts }: Workspace): string[] {
  const isSet = {
    Engine: options.engine,
    "Engine version": options.engineVersion.trim(),
    "-destroy": options.destroy,
    "-refresh=false": !options.refresh,
    Targets: nonBlank(options.targets).length,
    Exclude: nonBlank(options.excludes).length,
    Replace: nonBlank(options.replace).length,
    Workspace: options.workspace.trim(),
    "provider facts": facts.trim(),
  };
  return Object.entries(isSet).flatMap(([name, value]) => (value ? `${earlierOptions} (${name})` : []));
}

/** Lists what the workspace's own link or zip left out, unless the user has supplied it since. */
export function stillLeftOut(workspace: Workspace): string[] {
  const supplied = [
    ...privateInputs(workspace),
    ...(workspace.before || workspace.state || workspace.plan ? [earlierBefore, exampleBefore] : []),
    ...optionsInUse(workspace).flatMap((option) => [option, earlierOptions]),
  ];
  const isAtHand = (entry: string) =>
    entry.endsWith(ofBefore)
      ? fileText(workspace.before, entry.slice(0, -ofBefore.length)) !== undefined
      : fileText(workspace.after, entry) !== undefined;
  return workspace.leftOut.filter((entry) => !supplied.includes(entry) && !isAtHand(entry));
}

/** Lists, in words, what a link to the workspace would not have. */
export function listLeftOut(workspace: Workspace): string[] {
  const unshared = (files: Files = {}) => Object.keys(files).filter((path) => !isShared(path));
  const others = [...unshared(workspace.after), ...unshared(workspace.before).map((path) => path + ofBefore)];
  const named = others.slice(0, 10);
  const more =
    others.length > named.length ? [`${others.length - named.length} more files that are not configuration`] : [];
  return [...stillLeftOut(workspace), ...privateInputs(workspace), ...named, ...more];
}

/** Keeps the files of a workspace that its plan reads. `read` is its request, as the gatherer has narrowed it. */
export function onlyWhatIsRead(workspace: Workspace, read: Request): Workspace {
  // Terragrunt may read any variables file, on either side, and says nothing if an optional one is missing.
  const mayBeGiven = (path: string) => workspace.variableFiles.includes(path) || isUnit(workspace, workspace.root);
  const isUnused = (path: string) => isVariablesFile(path) && !isAutomaticVariablesFile(path) && !mayBeGiven(path);
  const kept = (files: Files, inRequest: Request["files"] = {}) =>
    filterFiles(files, (path) => Object.hasOwn(inRequest, path) && !isUnused(path));
  const [after, before] = [kept(workspace.after, read.files), workspace.before && kept(workspace.before, read.before)];
  // A function such as fileset would find fewer files in the link than it does here.
  const isInLink = (path: string) => isShared(path) && fileText({ ...before, ...after }, path) !== undefined;
  const listings = (read.answers ?? [])
    .filter(({ path, entries = [] }) => entries.some((entry) => !isInLink(join(path, entry))))
    .map(({ path }) => `the list of files in ${path === "." ? "the top folder" : path}`);
  return { ...workspace, after, before, leftOut: [...workspace.leftOut, ...new Set(listings)] };
}

/** Packs a workspace into a URL fragment. Throws if the result would be too large to open. */
export function pack(workspace: Workspace): Share {
  const { after, before, root, options, facts, mayLackLinks } = workspace;
  const leftOut = listLeftOut(workspace);
  const shared = {
    after: filterFiles(after, isShared),
    before: before && filterFiles(before, isShared),
    root,
    options: { ...options, env: undefined, features: undefined },
    facts,
    mayLackLinks,
  };
  const json = strToU8(JSON.stringify({ workspace: shared, leftOut }));
  const base64 = btoa(strFromU8(zlibSync(json), true));
  const fragment = `#v${version}=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  if (json.length > maxUnpackedBytes || fragment.length > maxFragmentLength) {
    throw new Error("This configuration is too large for a link: the limit is 8 MB of text, and 1 MB once packed.");
  }
  return { fragment, files: Object.keys({ ...shared.before, ...shared.after }).sort(), leftOut };
}

/** Adds a view's parameters to a link. An instance's key may be a value that was left out, so no view then names one. */
export function withView(share: Share, view: URLSearchParams): Share {
  const kept = [...view].filter(([, value]) => share.leftOut.length === 0 || !value.includes('["'));
  return kept.length > 0 ? { ...share, fragment: `${share.fragment}&${new URLSearchParams(kept)}` } : share;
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
    const { workspace, leftOut } = v.parse(payloadSchema, await new Response(unpacked).json());
    return { workspace: newWorkspace(workspace), leftOut };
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
