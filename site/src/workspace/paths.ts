/** Paths in a workspace are relative and use "/". The top folder is ".". */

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

export function join(folder: string, path: string): string {
  return segments(`${folder}/${path}`).join("/");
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

export function isConfiguration(path: string): boolean {
  return /\.(tf|tofu)(\.json)?$/.test(path);
}

export function isVariablesFile(path: string): boolean {
  return /\.tfvars(\.json)?$/.test(path);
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
export function moduleFolders(paths: string[]): string[] {
  const folders = new Set(paths.filter(isConfiguration).map(folderOf));
  return [...folders].sort((a, b) => segments(a).length - segments(b).length || a.localeCompare(b));
}

/** Picks the likeliest root module: the shallowest folder that is not kept among modules. */
export function likelyRoot(paths: string[]): string {
  const folders = moduleFolders(paths);
  return folders.find((folder) => !/(^|\/)(modules|vendor)(\/|$)/.test(folder)) ?? folders[0] ?? ".";
}

/** Picks the file to show first. */
export function mainFile(paths: string[], root: string): string | undefined {
  const inRoot = paths.filter((path) => folderOf(path) === root && isConfiguration(path));
  return inRoot.find((path) => nameOf(path) === "main.tf") ?? inRoot[0] ?? paths[0];
}
