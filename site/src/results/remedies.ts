import type { Fix, Input } from "plangraph";

/** What the results can do to the workspace. A report, which has none, goes without. */
export interface Remedies {
  /** Gives what puts a stage in the editor, if the editor can hold it. */
  stager(fix: Fix, stage: number): (() => void) | undefined;
  /** True while the results are for older text, to which a fix's edits no longer fit. */
  stale: boolean;
  /** Throws a sentence if the value cannot be taken. */
  settle(input: Input, value: string): void;
  /** The folders that could supply a missing module. */
  moduleFolders: string[];
}
