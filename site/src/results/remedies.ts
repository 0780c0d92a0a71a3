import type { Fix, Input } from "plangraph";
import type { MissingModule } from "../workspace/modules.ts";

/** The edits that the results can make to the workspace. A report has no workspace, and so no remedies. */
export interface Remedies {
  /** Gives a function that applies a stage in the editor, or undefined if that is not possible. */
  stager(fix: Fix, stage: number): (() => void) | undefined;
  /** True while the results are for older text, to which a fix's edits no longer fit. */
  stale: boolean;
  /** Supplies a value that an assumption lacks. Throws an error for the user if it cannot be used. */
  settle(input: Input, value: string): void;
  /** What is typed for such a value and not yet set, by its name. */
  drafts: Map<string, string>;
  missingModules: MissingModule[];
  /** The folders that could supply a missing module. */
  moduleFolders: string[];
  chooseModule(module: MissingModule, folder: string): void;
  /** Asks the user for the module's folder on their disk. Rejects with an error for the user if it cannot be used. */
  openModule(module: MissingModule): Promise<void>;
}
