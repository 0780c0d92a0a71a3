/** Lists the files of a drop, a file picker or a zip, without reading those that no plan needs. */
import { unzipSync } from "fflate";
import { folderOf } from "./paths.ts";

export interface Picked {
  path: string;
  blob: Blob;
}

const maxFiles = 20_000;
export const maxBytes = 128 << 20;

function isWanted(path: string): boolean {
  if (/(^|\/)(\.git|node_modules|__MACOSX|\.terragrunt-cache)(\/|$)/.test(path)) return false;
  return !/(^|\/)\.terraform\/(?!modules(\/|$)|environment$)./.test(path);
}

/** Gives an empty entry for each node_modules folder that the paths lead through. */
function skippedFolders(paths: string[]): Picked[] {
  const folders = paths.flatMap((path) => /^(.*?\/)??node_modules\//.exec(path)?.[0] ?? []);
  return [...new Set(folders)]
    .filter((path) => isWanted(folderOf(path.slice(0, -1))))
    .map((path) => ({ path, blob: new Blob() }));
}

function checkCount(count: number): void {
  if (count > maxFiles)
    throw new Error(`That is more than ${maxFiles.toLocaleString("en")} files. Pick a smaller folder.`);
}

function fromPicker(files: Iterable<File>): Picked[] {
  const all = [...files].map((file) => ({ path: file.webkitRelativePath || file.name, blob: file }));
  const picked = all.filter(({ path }) => isWanted(path));
  checkCount(picked.length);
  return [...picked, ...skippedFolders(all.map(({ path }) => path))];
}

/** Opens a file picker. The promise never settles if the user cancels. */
export function pick(kind: "file" | "files" | "folder"): Promise<Picked[]> {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    multiple: kind === "files",
    webkitdirectory: kind === "folder",
  });
  const chosen = new Promise((resolve) => input.addEventListener("change", resolve));
  input.click();
  return chosen.then(() => fromPicker(input.files ?? []));
}

/** Must be called during the drop event: the browser empties the transfer afterwards. */
export async function fromDrop(transfer: DataTransfer): Promise<Picked[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return fromPicker(transfer.files);
  const picked: Picked[] = [];
  for (const entry of entries) await walk(entry, picked);
  return picked;
}

async function walk(entry: FileSystemEntry, picked: Picked[]): Promise<void> {
  const path = entry.fullPath.slice(1);
  if (!isWanted(path)) {
    picked.push(...skippedFolders([`${path}/`]));
    return;
  }
  if (entry.isFile) {
    const blob = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    checkCount(picked.push({ path, blob }));
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await next(); batch.length > 0; batch = await next()) {
    for (const child of batch) await walk(child, picked);
  }
}

/** Lists a zip's entries with their unpacked sizes, without unpacking any. */
export function zipEntries(zip: Uint8Array): Map<string, number> {
  const sizes = new Map<string, number>();
  unzipSync(zip, {
    filter({ name, originalSize }) {
      sizes.set(name, originalSize);
      return false;
    },
  });
  return sizes;
}

export function fromZip(zip: Uint8Array): Picked[] {
  const pathOf = (name: string) => name.replaceAll("\\", "/");
  const isTaken = (name: string) => isWanted(pathOf(name)) && !/\/$|(^|\/)\.\.\//.test(pathOf(name));
  const entries = zipEntries(zip);
  const sizes = [...entries].filter(([name]) => isTaken(name)).map(([, size]) => size);
  checkCount(sizes.length);
  if (sizes.reduce((sum, size) => sum + size, 0) > maxBytes) {
    throw new Error(`That zip unpacks to more than ${maxBytes >> 20} MB.`);
  }
  const picked = Object.entries(unzipSync(zip, { filter: ({ name }) => isTaken(name) })).map(([name, bytes]) => ({
    path: pathOf(name),
    blob: new Blob([bytes as Uint8Array<ArrayBuffer>]),
  }));
  return [...picked, ...skippedFolders([...entries.keys()].map(pathOf))];
}
