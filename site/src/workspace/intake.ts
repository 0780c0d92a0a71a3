/** Reads picked files, and works out what each one is. */
import { type DocumentKind, documentKindOf } from "./documents.ts";
import {
  folderOf,
  isConfiguration,
  isSkippedFolder,
  join,
  moduleAround,
  moduleFolders,
  nameOf,
  segments,
} from "./paths.ts";
import { fromZip, maxBytes, type Picked, zipEntries } from "./picked.ts";
import { followSymlinks } from "./symlinks.ts";
import { isBinary, isSource, misencodedAmong, read, readFile, readText } from "./text.ts";
import { digestsOf } from "./unread.ts";
import type { Attachment, Files, FoundDocument } from "./workspace.ts";

/** Templates and other files that a configuration may read are taken up to this size. */
const maxOtherFileBytes = 256 << 10;

/** A folder or a zip that holds a configuration. */
export interface Tree {
  name: string;
  files: Files;
  /** The documents in it, each with its path as its name. */
  documents: FoundDocument[];
  /** The digests of the binary and large files that were not taken, by path. */
  unread: Files;
  /** Paths of the files that the real tools refuse for their encoding. */
  misencoded: string[];
  /** The path that each followed symbolic link leads to. */
  symlinks: Files;
  /** Paths of symbolic links to files that it does not hold. */
  brokenLinks: string[];
  zipped: boolean;
}

export interface Intake {
  tree?: Tree;
  /** Single files. They join `folder`, or else the root module. */
  loose: Files;
  /** The digests of the single files that are not text, by name. */
  unread?: Files;
  /** The names of the single files that the real tools refuse for their encoding. */
  misencoded?: string[];
  folder?: string;
  /** Documents that were picked by themselves. */
  documents: FoundDocument[];
}

async function bytesOf({ blob }: Picked): Promise<Uint8Array> {
  return new Uint8Array(await blob.arrayBuffer());
}

function isZip(text: string): boolean {
  return text.startsWith("PK\x03\x04");
}

function checkSize(picked: Picked[]): void {
  if (picked.reduce((sum, { blob }) => sum + blob.size, 0) > maxBytes) {
    throw new Error(`That is more than ${maxBytes >> 20} MB, which is the most that the playground opens.`);
  }
}

/** Reads a document. A saved plan stays as its bytes. */
export async function readAttachment(file: Picked): Promise<Attachment> {
  checkSize([file]);
  const text = await readText(file);
  if (text.trim() === "") throw new Error(`${file.path} is empty, so nothing was opened.`);
  if (!isZip(text)) return { name: file.path, content: text };
  const url = await read(file.blob, "readAsDataURL");
  return { name: file.path, content: { base64: url.slice(url.indexOf(",") + 1) } };
}

/** A saved plan is a zip with these entries. A zip of a folder may have a file named tfplan too. */
async function isSavedPlan(zip: Picked): Promise<boolean> {
  const entries = zipEntries(await bytesOf(zip));
  return entries.has("tfplan") && entries.has("tfstate");
}

async function kindOf(file: Picked, text: string): Promise<DocumentKind | undefined> {
  if (!isZip(text)) return documentKindOf(file.path, text);
  // A damaged zip in a folder is just another binary file.
  return (await isSavedPlan(file).catch(() => false)) ? "plan" : undefined;
}

/** A large file is read only if it starts as a state, plan JSON or a saved plan does. */
async function isWorthReading({ path, blob }: Picked): Promise<boolean> {
  if (isSource(path) || blob.size <= maxOtherFileBytes || /\.(tfstate|log)$/.test(path)) return true;
  if (path.endsWith(".backup")) return false;
  const start = await read(blob.slice(0, 200), "readAsText");
  return isZip(start) ? start.includes("tfplan") : /^\s*\{\s*"(format_)?version"/.test(start);
}

/** Gives the name of the one folder that holds all the files. */
function commonFolder(picked: Picked[]): string | undefined {
  const [top] = segments(picked[0]?.path ?? "");
  return picked.every(({ path }) => path.startsWith(`${top}/`)) ? top : undefined;
}

async function readTree(picked: Picked[], zipName?: string): Promise<Tree> {
  const top = commonFolder(picked);
  const entries = picked.map(({ path, blob }) => ({ path: top ? path.slice(top.length + 1) : path, blob }));
  const all = entries.filter(({ path }) => !isSkippedFolder(path));
  const skipped = entries.filter(({ path }) => isSkippedFolder(path)).map(({ path }) => [join(".", path), ""]);
  const worthReading = await Promise.all(all.map(isWorthReading));
  const wanted = all.filter((_, index) => worthReading[index]);
  checkSize(wanted);

  const modules = moduleFolders(all.map(({ path }) => path));
  const texts: [string, string][] = [];
  const documents: FoundDocument[] = [];
  const opened = await Promise.all(wanted.map(async (file) => ({ file, ...(await readFile(file)) })));
  for (const { file, text, content } of opened) {
    const { path } = file;
    if (isSource(path) || !isBinary(content)) texts.push([path, content]);
    // A module's terraform.tfstate stays among the files, where other root modules may read it.
    const isLocalState = nameOf(path) === "terraform.tfstate" && modules.includes(folderOf(path));
    const isPassedOver = isLocalState || text.trim() === "" || /\.backup$|(^|\/)\.terraform\//.test(path);
    const kind = isPassedOver ? undefined : await kindOf(file, text);
    if (kind)
      documents.push({ kind, attachment: { ...(await readAttachment(file)), root: moduleAround(modules, path) } });
  }
  const taken = new Set([...texts.map(([path]) => path), ...documents.map(({ attachment }) => attachment.name)]);
  const { files, targets, broken } = followSymlinks(Object.fromEntries(texts));
  return {
    name: top ?? zipName?.replace(/\.zip$/i, "") ?? "files",
    files,
    documents: documents.sort((a, b) => a.attachment.name.localeCompare(b.attachment.name)),
    unread: { ...(await digestsOf(all.filter(({ path }) => !taken.has(path)))), ...Object.fromEntries(skipped) },
    misencoded: await misencodedAmong(wanted),
    symlinks: targets,
    brokenLinks: broken,
    zipped: zipName !== undefined,
  };
}

async function readZip(file: Picked): Promise<Tree> {
  try {
    return await readTree(fromZip(await bytesOf(file)), file.path);
  } catch (cause) {
    throw new Error(`${file.path} could not be opened: ${(cause as Error).message}`, { cause });
  }
}

/** Adds a folder or a zip. One that holds only documents, such as the zip of a CI job's plan, gives just those. */
function addTree(intake: Intake, tree: Tree): void {
  if (!Object.keys(tree.files).some(isConfiguration)) {
    if (tree.documents.length === 0)
      throw new Error(`There are no .tf or .tofu files in ${tree.name}, so nothing was opened.`);
    intake.documents.push(...tree.documents);
  } else if (intake.tree) {
    throw new Error("Nothing was opened. Open one folder or zip at a time: one on After, and the older one on Before.");
  } else {
    intake.tree = tree;
  }
}

export function looseNames({ loose, unread }: Intake): string[] {
  return Object.keys({ ...loose, ...unread });
}

/** Adds a single file. One that is not text, a document or a zip to plan is refused, unless `mayBeBinary`. */
async function addFile(intake: Intake, file: Picked, mayBeBinary: boolean): Promise<void> {
  const { path } = file;
  const { text, content } = await readFile(file);
  const kind = await kindOf(file, text);
  const tree = !kind && isZip(text) ? await readZip(file) : undefined;
  const hasNothingToPlan = tree?.documents.length === 0 && !Object.keys(tree.files).some(isConfiguration);
  if (kind) intake.documents.push({ kind, attachment: await readAttachment(file) });
  else if (tree && !(mayBeBinary && hasNothingToPlan)) addTree(intake, tree);
  else if (looseNames(intake).includes(path))
    throw new Error(`Two of the files are named ${path}, so nothing was opened. Open them one at a time.`);
  else if (isSource(path) || !isBinary(content)) intake.loose = { ...intake.loose, [path]: content };
  else if (mayBeBinary) intake.unread = { ...intake.unread, ...(await digestsOf([file])) };
  else if (!isBinary(text)) throw new Error(`${path} is saved as UTF-16, so nothing was opened. Save it as UTF-8.`);
  else throw new Error(`${path} is not a configuration, a zip, a state, a plan or a log, so nothing was opened.`);
}

/**
 * Throws an error for the user if there is nothing to plan among the files. A single file that is not text is taken only if
 * its name is among `binaryNames`.
 */
export async function readIntake(picked: Picked[], binaryNames: string[] = []): Promise<Intake> {
  if (picked.length === 0) throw new Error("There are no files in it, so nothing was opened.");
  const intake: Intake = { loose: {}, documents: [] };
  const nested = picked.filter(({ path }) => path.includes("/"));
  let single = picked.filter(({ path }) => !path.includes("/"));
  if (nested.length > 0) {
    // Several folders, or a folder beside .tf files, are the content of one folder. Other files just come with a folder.
    const together = !commonFolder(nested) || single.some(({ path }) => isConfiguration(path));
    addTree(intake, await readTree(together ? picked : nested));
    if (together) single = [];
  }
  checkSize(single);
  // A state's backup comes last, so that the state itself is the one in use.
  const isBackup = ({ path }: Picked) => Number(path.endsWith(".backup"));
  for (const file of single.toSorted((a, b) => isBackup(a) - isBackup(b)))
    await addFile(intake, file, binaryNames.includes(file.path));
  return { ...intake, misencoded: await misencodedAmong(single) };
}
