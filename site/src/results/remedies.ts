import type { Fix, Input } from "plangraph";

/** What the results can do to the workspace. A report, which has none, goes without. */
export interface Remedies {
  /** False while the results on screen are for older text, to which a fix's edits would not apply. */
  current: boolean;
  applyStage(fix: Fix, stage: number): void;
  /** Throws a sentence if the value cannot be taken. */
  settle(input: Input, value: string): void;
  /** The folders that could supply a missing module. */
  moduleFolders: string[];
}
