/** Decides what becomes of the other inputs when a new configuration takes the place of the open one. */
import { blocksIn, livesOn, textsOf } from "./describe.ts";
import { documentKinds } from "./documents.ts";
import { isConfiguration, isVariablesFile } from "./paths.ts";
import { withoutRollouts } from "./rollout.ts";
import {
  earlierBefore,
  earlierOptions,
  environmentValues,
  exampleBefore,
  featureValues,
  oldFolderName,
  optionsInUse,
  privateInputs,
  stillLeftOut,
} from "./share.ts";
import { variableFilesInOrder } from "./variables.ts";
import {
  type Attachment,
  type Files,
  fileText,
  filterFiles,
  hasConfiguration,
  newWorkspace,
  type Settings,
  type Workspace,
} from "./workspace.ts";

function blocksOf(files: Files = {}): Set<string> {
  return new Set(Object.entries(files).flatMap(([path, text]) => (isConfiguration(path) ? blocksIn(text) : [])));
}

/** Takes two configurations for versions of one if they have at least half of their blocks in common. */
function areVersions(a: Files | undefined, b: Files): boolean {
  const [inA, inB] = [blocksOf(a), blocksOf(b)];
  const shared = [...inA].filter((address) => inB.has(address)).length;
  return shared > 0 && 2 * shared >= Math.max(inA.size, inB.size);
}

/** Says whether Before, After or the state has any block of a new configuration. A state is searched as text. */
function hasBlockOf({ before, after, state }: Workspace, next: Files): boolean {
  const known = new Set([...blocksOf(before), ...blocksOf(after)]);
  const text = typeof state?.content === "string" ? state.content : "";
  const isInState = (address: string) => {
    const [type, name] = address.split(".");
    return type === "module" ? text.includes(`"${address}`) : text.includes(`"${type}"`) && text.includes(`"${name}"`);
  };
  // A state may be large, and a few blocks are enough to tell.
  return [...blocksOf(next)].some((address, index) => known.has(address) || (index < 50 && isInState(address)));
}

/** Gives what the user has added to an example, without the example. `next` is the configuration that takes its place. */
export function ownInputs(edited: Workspace, example: Workspace, next: Files): Workspace {
  const current = withoutRollouts(edited);
  const [texts, blocks] = [[...textsOf(example)], blocksOf({ ...example.before, ...example.after })];
  const isOwn = (text: string) =>
    !texts.some((given) => livesOn(given, text)) && !blocksIn(text).some((address) => blocks.has(address));
  const ownFiles = (files: Files = {}) => filterFiles(files, (path) => isOwn(files[path] ?? ""));
  const ownDocument = (document: Attachment | undefined) => {
    const { content = "" } = document ?? {};
    return isOwn(typeof content === "string" ? content : content.base64) ? document : undefined;
  };
  const isChosen = ([key, value]: [string, unknown]) =>
    JSON.stringify(value) !== JSON.stringify(example.options[key as keyof Settings]);
  const isVersion = areVersions(current.before, next);
  // The example's own Before may be what the user's files come from, or may only have the same names.
  const isInDoubt = isVersion && JSON.stringify(current.before) === JSON.stringify(example.before);
  const before = isVersion && !isInDoubt ? current.before : ownFiles(current.before);
  const after = filterFiles(ownFiles(current.after), (path) => !isConfiguration(path));
  return newWorkspace({
    after,
    touched: Object.keys(after),
    options: Object.fromEntries(Object.entries(current.options).filter(isChosen)),
    leftOut: isInDoubt ? [exampleBefore] : [],
    variableFiles: current.variableFiles.filter((path) => Object.hasOwn(after, path)),
    ...(blocksOf(before).size > 0 && { before, unread: current.unread, mayLackLinks: current.mayLackLinks }),
    ...Object.fromEntries(documentKinds.map((kind) => [kind, ownDocument(current[kind])])),
    ...ownFiles({ variables: current.variables, data: current.data, facts: current.facts }),
  });
}

/**
 * Names the inputs that the open workspace has or still lacks, if a new folder may be another version of it.
 * It may as well be another environment, so the page neither uses those inputs nor drops them in silence.
 */
export function leftBehind(current: Workspace, next: Files): string[] {
  const { after, before } = current;
  const lacking = stillLeftOut(current).filter(canBeSupplied);
  if (!hasConfiguration(after)) return [...lacking, ...current.leftOut.filter((entry) => entry === oldFolderName)];
  if (!hasBlockOf(current, next)) return [];
  const used = [
    ...(before ? [earlierBefore] : []),
    ...optionsInUse(current),
    ...privateInputs(current).filter(canBeSupplied),
  ];
  return [...new Set([...lacking, ...used, ...variableFilesInOrder(current)])].filter(
    (input) => !Object.hasOwn(next, input),
  );
}

/** A plan or a log is of the old files, and what a folder lacked says nothing about the next one. */
function canBeSupplied(input: string): boolean {
  const names = [
    earlierBefore,
    exampleBefore,
    "the state",
    "variable values",
    "data source values",
    environmentValues,
    featureValues,
  ];
  return names.includes(input) || input.startsWith(earlierOptions) || isVariablesFile(input);
}

/**
 * Is `ownInputs` for single files that take an example's place. A configuration file that has only the user's own blocks
 * stays beside them. One that has the example's too is listed as left out.
 */
export function ownInputsAndFiles(edited: Workspace, example: Workspace, next: Files): Workspace {
  const inputs = ownInputs(edited, example, next);
  const taken = new Set([example.before, example.after, next].flatMap((files) => [...blocksOf(files)]));
  const written = Object.entries(withoutRollouts(edited).after).filter(
    ([path]) => isConfiguration(path) && fileText(next, path) === undefined,
  );
  const isOwn = ([path, text]: [string, string]) =>
    !blocksIn(text).some((address) => taken.has(address)) &&
    (blocksIn(text).length > 0 || fileText(example.after, path) === undefined);
  const mixed = written.filter((file) => !isOwn(file) && blocksIn(file[1]).some((address) => !taken.has(address)));
  return {
    ...inputs,
    after: { ...inputs.after, ...Object.fromEntries(written.filter(isOwn)) },
    leftOut: [...inputs.leftOut, ...mixed.map(([path]) => path)],
  };
}
