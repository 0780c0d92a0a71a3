import type { Fix, Input } from "plangraph";

/** What the results can do to the workspace. A report, which has none, goes without. */
export interface Remedies {
  /** False while the results are for older text, and for edits to files that are inside a saved plan. */
  canApply(fix: Fix): boolean;
  applyStage(fix: Fix, stage: number): void;
  /** Throws a sentence if the value cannot be taken. */
  settle(input: Input, value: string): void;
  /** The folders that could supply a missing module. */
  moduleFolders: string[];
}
