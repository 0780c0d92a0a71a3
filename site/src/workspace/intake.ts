/** Works out what picked files are, and where they belong in a workspace. */
import {
  isConfiguration,
  isLockFile,
  isModuleManifest,
  isVariablesFile,
  join,
  likelyRoot,
  localState,
  nameOf,
  segments,
} from "./paths.ts";
import { fromZip, maxBytes, type Picked, zipEntries } from "./picked.ts";
import { type Attachment, type Files, newWorkspace, type Side, type Workspace } from "./workspace.ts";

/** Templates and other files that a configuration may read are taken up to this size. */
const maxOtherFileBytes = 256 << 10;

export interface Intake {
  /** A folder or a zip: a whole configuration. */
  tree?: Files;
  /** Single files, which join the configuration that is open. */
  loose?: Files;
  state?: Attachment;
  plan?: Attachment;
  variables?: string;
  /** Paths of binary and large files that were not taken. */
  skipped: string[];
}

function read(blob: Blob, method: "readAsText" | "readAsDataURL"): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader[method](blob);
  });
}

/** FileReader decodes by the byte order mark, UTF-16 included. Source gets LF line ends, as in the editor. */
async function readText({ path, blob }: Picked): Promise<string> {
  const text = await read(blob, "readAsText");
  return isConfiguration(path) || isVariablesFile(path) ? text.replaceAll("\r\n", "\n") : text;
}

function isBinary(text: string): boolean {
  return text.includes("\0") || text.includes("\ufffd");
}

function isZip(text: string): boolean {
  return text.startsWith("PK\x03\x04");
}

function checkSize(picked: Picked[]): void {
  if (picked.reduce((sum, { blob }) => sum + blob.size, 0) > maxBytes) {
    throw new Error(`That is more than ${maxBytes >> 20} MB, which is the most that the playground opens.`);
  }
}

/** Reads a state or a plan. A saved plan stays as its bytes. */
export async function readAttachment(file: Picked): Promise<Attachment> {
  checkSize([file]);
  const name = nameOf(file.path);
  const text = await readText(file);
  if (!isZip(text)) return { name, content: text };
  const url = await read(file.blob, "readAsDataURL");
  return { name, content: { base64: url.slice(url.indexOf(",") + 1) } };
}

/** Tells a plan from a state by its keys. The engine says what is wrong with either. */
function documentKind(path: string, text: string): "plan" | "state" | undefined {
  if (isConfiguration(path) || isVariablesFile(path)) return undefined;
  if (/\.tfstate(\.backup)?$/.test(path)) return "state";
  if (/\.tfplan$|^tfplan$/.test(path)) return "plan";
  if (!/^\s*\{/.test(text)) return undefined;
  if (/"(planned_values|resource_changes)"\s*:/.test(text)) return "plan";
  if (/"(lineage|terraform_version)"\s*:/.test(text)) return "state";
  return /"encrypted_data"\s*:/.test(text) ? "plan" : undefined;
}

function withoutCommonFolder(picked: Picked[]): Picked[] {
  const top = `${segments(picked[0]?.path ?? "")[0]}/`;
  if (!picked.every(({ path }) => path.startsWith(top))) return picked;
  return picked.map(({ path, blob }) => ({ path: path.slice(top.length), blob }));
}

async function readTree(picked: Picked[]): Promise<Intake> {
  const all = withoutCommonFolder(picked);
  const paths = all.map(({ path }) => path);
  if (!paths.some(isConfiguration)) throw new Error("There are no .tf or .tofu files in it, so nothing was opened.");
  const statePath = localState(likelyRoot(paths));
  const isSource = (path: string) =>
    isConfiguration(path) || isVariablesFile(path) || isModuleManifest(path) || isLockFile(path);
  const wanted = all.filter(
    ({ path, blob }) => isSource(path) || nameOf(path) === "terraform.tfstate" || blob.size <= maxOtherFileBytes,
  );
  checkSize(wanted);
  const texts = await Promise.all(wanted.map(async (file) => [file.path, await readText(file)] as const));
  const taken = new Map(texts.filter(([path, text]) => isSource(path) || !isBinary(text)));
  const skipped = paths.filter((path) => !taken.has(path));
  const state = taken.get(statePath);
  taken.delete(statePath);
  return {
    tree: Object.fromEntries(taken),
    state: state ? { name: statePath, content: state } : undefined,
    skipped,
  };
}

async function readZip(file: Picked): Promise<Partial<Intake>> {
  const zip = new Uint8Array(await file.blob.arrayBuffer());
  try {
    return zipEntries(zip).has("tfplan") ? { plan: await readAttachment(file) } : await readTree(fromZip(zip));
  } catch (cause) {
    throw new Error(`${file.path} could not be opened: ${(cause as Error).message}`, { cause });
  }
}

/** Throws an error for the user if there is nothing to plan among the files. */
export async function readIntake(picked: Picked[]): Promise<Intake> {
  if (picked.length === 0) throw new Error("There are no files in it, so nothing was opened.");
  const inFolders = picked.some(({ path }) => path.includes("/"));
  if (inFolders) return readTree(picked);
  checkSize(picked);
  const intake: Intake = { skipped: [] };
  for (const file of picked) {
    const text = await readText(file);
    const kind = documentKind(file.path, text);
    if (isZip(text)) Object.assign(intake, await readZip(file));
    else if (kind) intake[kind] = { name: file.path, content: text };
    else if (/(?<!^terraform|\.auto)\.tfvars$/.test(file.path)) intake.variables = text;
    else if (isConfiguration(file.path) || !isBinary(text)) intake.loose = { ...intake.loose, [file.path]: text };
    else throw new Error(`${file.path} is not a configuration, a zip, a state or a plan, so nothing was opened.`);
  }
  return intake;
}

/**
 * Puts an intake into a workspace. A whole configuration starts a new workspace, unless it is the previous side.
 * While an example is open, anything that can be planned by itself starts a new workspace too.
 */
export function place(current: Workspace, intake: Intake, side: Side): { workspace: Workspace; startsOver: boolean } {
  const { tree, loose = {}, state, plan, variables } = intake;
  const standsAlone = Boolean(state ?? plan) || Object.keys(loose).some(isConfiguration);
  const startsOver = side === "after" && (tree !== undefined || (standsAlone && current.example !== undefined));
  // A configuration joins a state or a plan that was opened without one.
  const waiting = current.example === undefined && Object.values(current.after).every((text) => text === "");
  const root = likelyRoot(Object.keys(tree ?? {}));
  const base = startsOver ? { ...(waiting ? current : newWorkspace({})), root } : current;
  const added = Object.entries(loose).map(([path, text]) => [join(base.root, path), text]);
  const files = tree ?? base[side];
  const workspace = {
    ...base,
    [side]: added.length > 0 ? { ...files, ...Object.fromEntries(added) } : files,
    state: state ?? base.state,
    plan: plan ?? base.plan,
    variables: variables ?? base.variables,
  };
  return { workspace, startsOver };
}
