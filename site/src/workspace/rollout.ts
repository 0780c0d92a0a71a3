/** Steps a workspace through the stages of a fix. The progress is part of the workspace, so it is saved with it. */
import { applyEdits, type Fix, type Request, type Stage } from "plangraph";
import { mergeFiles } from "./merge.ts";
import { type Files, fileText, type Rollout, type Workspace } from "./workspace.ts";

/** The stage before the first: the workspace as it was before the fix. */
export const beforeFix = -1;

export interface Moved {
  workspace: Workspace;
  /** The files in which a stage changed lines that the user had edited too. */
  overwritten: string[];
}

/** Makes a stage's edits to the files that the fix was offered for. */
export function stageFiles(start: Files, stage: Stage | undefined): Files {
  const result = { ...start };
  const edits = stage?.edits ?? [];
  for (const path of new Set(edits.map(({ filename }) => filename))) {
    const inFile = edits.filter(({ filename }) => filename === path);
    result[path] = applyEdits(fileText(start, path) ?? "", inFile);
  }
  return result;
}

export function currentRollout({ rollouts }: Workspace): Rollout | undefined {
  return rollouts.at(-1);
}

/** Gives the index of the stage that is in the editor. */
export function stageOf({ befores }: Rollout): number {
  return befores.length;
}

export function hasStagesLeft(rollout: Rollout): boolean {
  return stageOf(rollout) < rollout.fix.stages.length - 1;
}

/** Says whether Before holds a stage of a rollout, and not the user's own previous configuration. */
export function hasAppliedStages({ rollouts }: Workspace): boolean {
  return rollouts.some((rollout) => stageOf(rollout) > 0);
}

/**
 * Says whether a fix is only an edit of the files. Beside a plan or a log even an edit is followed as a rollout,
 * because their changes are those of the files without it.
 */
export function isPlainEdit(workspace: Workspace, fix: Fix): boolean {
  return fix.kind === "edit" && (!(workspace.plan || workspace.log) || workspace.rollouts.length > 0);
}

/** A file that only a saved plan holds cannot be edited, and one rollout must reach its last stage before another starts. */
export function canApply(workspace: Workspace, fix: Fix): boolean {
  const edits = fix.stages.flatMap((stage) => stage.edits);
  const rollout = currentRollout(workspace);
  return (
    fix.stages.length > 0 &&
    edits.every(({ filename, end }) => end === 0 || fileText(workspace.after, filename) !== undefined) &&
    (isPlainEdit(workspace, fix) || !rollout || !hasStagesLeft(rollout))
  );
}

/** Gives the workspace at the first stage of a fix. */
export function startRollout(workspace: Workspace, fix: Fix, unseen: number): Workspace {
  const rollout = { fix, start: workspace.after, befores: [], unseen };
  return { ...workspace, after: stageFiles(rollout.start, fix.stages[0]), rollouts: [...workspace.rollouts, rollout] };
}

/** Goes one stage forward or back, and keeps the user's edits. */
function step(workspace: Workspace, rollout: Rollout, by: 1 | -1): Moved {
  const { fix, start, befores } = rollout;
  const from = stageOf(rollout);
  const filesAt = (index: number) => stageFiles(start, fix.stages[index]);
  const { files: after, overwritten } = mergeFiles(filesAt(from), workspace.after, filesAt(from + by));
  const earlier = workspace.rollouts.slice(0, -1);
  if (from + by === beforeFix) return { workspace: { ...workspace, after, rollouts: earlier }, overwritten };
  const before = by > 0 ? workspace.after : befores.at(-1);
  const moved = {
    ...rollout,
    befores: by > 0 ? [...befores, workspace.before] : befores.slice(0, -1),
    unsafeStage: rollout.unsafeStage === from + by ? undefined : rollout.unsafeStage,
  };
  return { workspace: { ...workspace, before, after, rollouts: [...earlier, moved] }, overwritten };
}

/** Goes to a stage of the current rollout. Going to `beforeFix` ends the rollout. */
export function atStage(workspace: Workspace, index: number): Moved {
  const rollout = currentRollout(workspace);
  if (!rollout || stageOf(rollout) === index) return { workspace, overwritten: [] };
  const near = step(workspace, rollout, index > stageOf(rollout) ? 1 : -1);
  if (near.workspace.rollouts.length < workspace.rollouts.length) return near;
  const far = atStage(near.workspace, index);
  return { workspace: far.workspace, overwritten: [...new Set([...near.overwritten, ...far.overwritten])] };
}

/** Takes the present stage as applied. `isSafe` says that its plan has no hazard and no error. */
export function atNextStage(workspace: Workspace, rollout: Rollout, isSafe: boolean): Moved {
  const unsafeStage = rollout.unsafeStage ?? (isSafe ? undefined : stageOf(rollout));
  return step(workspace, { ...rollout, unsafeStage }, 1);
}

/** Goes back to before every rollout. */
export function withoutRollouts(workspace: Workspace): Workspace {
  return workspace.rollouts.reduce((left) => atStage(left, beforeFix).workspace, workspace);
}

/** Gives the fields of the request that say what has been applied. A log is of the files that the first fix was offered for. */
export function appliedSoFar(workspace: Workspace, hasLog = false): Pick<Request, "before" | "rollout"> {
  const { rollouts } = workspace;
  const current = currentRollout(workspace);
  if (!current) return { before: workspace.before };
  const [before, ...appliedFiles] = [...rollouts.flatMap(({ befores }) => befores), workspace.before];
  const applied = rollouts
    .flatMap((rollout) => rollout.fix.stages.slice(0, stageOf(rollout)))
    .map(({ flags }, index) => ({ files: appliedFiles[index], flags }));
  const logged = hasLog && { logged_files: rollouts[0]?.start };
  return { before, rollout: { applied, ...logged, flags: current.fix.stages[stageOf(current)]?.flags } };
}
