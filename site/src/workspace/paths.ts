/** Paths in a workspace are relative and use "/". The top folder is ".". */
import { remembered } from "./remember.ts";

export function folderOf(path: string): string {
  const slash = path.lastIndexOf("/");
  return slash < 0 ? "." : path.slice(0, slash);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function segments(path: string): string[] {
  return path.split("/").filter((part) => part !== "" && part !== ".");
}

/** Joins two paths. The result has ".." only at its start, and only if it leads out of the workspace. */
export function join(folder: string, path: string): string {
  const parts: string[] = [];
  for (const part of segments(`${folder}/${path}`)) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else parts.push(part);
  }
  return parts.join("/") || ".";
}

export function isOutside(path: string): boolean {
  return segments(path)[0] === "..";
}

/** Lists a folder and those that it is in, from the top: ".", "envs" and "envs/prod". */
export function foldersAround(folder: string): string[] {
  return [".", ...segments(folder).map((_, index, parts) => parts.slice(0, index + 1).join("/"))];
}

/** Gives the path that leads from one folder to another. */
export function relative(from: string, to: string): string {
  const [start, end] = [segments(from), segments(to)];
  while (start.length > 0 && start[0] === end[0]) {
    start.shift();
    end.shift();
  }
  return [...start.map(() => ".."), ...end].join("/") || ".";
}

/** A Terragrunt unit's file and a stack file count too: each makes its folder something to plan. */
export function isConfiguration(path: string): boolean {
  return /\.(tf|tofu)(\.json)?$|(^|\/)terragrunt(\.stack)?\.hcl$/.test(path);
}

/** Says whether only OpenTofu reads a configuration file. */
export function isTofuFile(path: string): boolean {
  return /\.tofu(\.json)?$/.test(path);
}

/** Says whether a path names a node_modules folder. Such a folder is too large to read, but a plan may list its files. */
export function isSkippedFolder(path: string): boolean {
  return segments(path).at(-1) === "node_modules";
}

export function isTerragruntFile(path: string): boolean {
  return isConfiguration(path) && path.endsWith(".hcl");
}

export function isStackFile(path: string): boolean {
  return nameOf(path) === "terragrunt.stack.hcl";
}

/** Says whether a file lists the roots of a repository. */
export function namesRoots(path: string): boolean {
  return isStackFile(path) || /^(\.plangraph\.hcl|atlantis\.ya?ml)$/.test(path);
}

/** Gives the folder that has a root's files. For a unit of a Terragrunt stack, that is the folder of the stack file. */
export function homeOf(root: string): string {
  return root.replace(/(^|\/)\.terragrunt-stack\/.*/, "") || ".";
}

export function isVariablesFile(path: string): boolean {
  return /\.tfvars(\.json)?$/.test(path);
}

/** Says whether the real tools read a variables file in the root module without being told to. */
export function isAutomaticVariablesFile(path: string): boolean {
  return /(^terraform|\.auto)\.tfvars(\.json)?$/.test(nameOf(path));
}

export function isOverrideFile(path: string): boolean {
  return /(^|_)override\.(tf|tofu)(\.json)?$/.test(nameOf(path));
}

export function isLockFile(path: string): boolean {
  return nameOf(path) === ".terraform.lock.hcl";
}

export function isModuleManifest(path: string): boolean {
  return /(^|\/)\.terraform\/modules\/modules\.json$/.test(path);
}

/** Gives the path at which a root module keeps its state when it has no backend. */
export function localState(root: string): string {
  return join(root, "terraform.tfstate");
}

/** Lists the folders that hold configuration, shallowest first. */
export const moduleFolders = remembered((paths: readonly string[]): readonly string[] => {
  const folders = new Set(paths.filter(isConfiguration).map(folderOf));
  return [...folders]
    .map((folder) => ({ folder, depth: segments(folder).length }))
    .sort((a, b) => a.depth - b.depth || a.folder.localeCompare(b.folder))
    .map(({ folder }) => folder);
});

/** Gives the nearest of some modules' folders that a file is in or below. */
export function moduleAround(modules: readonly string[], path: string): string | undefined {
  return foldersAround(folderOf(path)).findLast((folder) => modules.includes(folder));
}

/** Lists the folders that hold configuration and are not kept among modules, shallowest first. */
export function likelyRoots(paths: string[]): string[] {
  return moduleFolders(paths).filter((folder) => !/(^|\/)(modules|vendor)(\/|$)/.test(folder));
}

export function likelyRoot(paths: string[]): string {
  return likelyRoots(paths)[0] ?? moduleFolders(paths)[0] ?? ".";
}

/** Picks the file to show first. */
export function mainFile(paths: readonly string[], root: string): string | undefined {
  const home = homeOf(root);
  const inRoot = paths.filter((path) => folderOf(path) === home && isConfiguration(path));
  return inRoot.find((path) => nameOf(path) === "main.tf") ?? inRoot[0] ?? paths[0];
}
