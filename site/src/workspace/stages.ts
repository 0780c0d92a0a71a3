/** Makes the workspace for a stage of a fix. */
import { applyEdits, type Fix, type Stage } from "plangraph";
import { type Files, fileText, type Workspace } from "./workspace.ts";

function edited(files: Files, { edits }: Stage): Files {
  const result = { ...files };
  for (const path of new Set(edits.map(({ filename }) => filename))) {
    const inFile = edits.filter(({ filename }) => filename === path);
    result[path] = applyEdits(fileText(files, path) ?? "", inFile);
  }
  return result;
}

/** Says whether a stage leaves its files fully applied, so that they can be the next stage's Before. */
function appliesAll({ commands }: Stage): boolean {
  return (
    commands.length === 1 && /^\S+ apply(?!.* -(target|exclude|replace|destroy|refresh-only))/.test(commands[0] ?? "")
  );
}

/**
 * Gives undefined for a stage that a workspace cannot hold: a first one with no edits,
 * or a later one that would need the state which the stage before it leaves.
 */
export function atStage(original: Workspace, { stages }: Fix, index: number): Workspace | undefined {
  const [previous, stage] = [stages[index - 1], stages[index]];
  if (!stage) return undefined;
  // A file that only a saved plan holds cannot be edited.
  const edits = stages.flatMap((each) => each.edits);
  if (edits.some(({ filename, end }) => end > 0 && fileText(original.after, filename) === undefined)) return undefined;
  const after = edited(original.after, stage);
  if (!previous) return stage.edits.length > 0 ? { ...original, after } : undefined;
  if (original.state || original.plan || !appliesAll(previous) || !appliesAll(stage)) return undefined;
  return { ...original, before: edited(original.after, previous), after };
}
