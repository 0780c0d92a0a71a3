import type { Workspace } from "../workspace/workspace.ts";

export interface Example {
  id: string;
  title: string;
  /** Two sentences. */
  about: string;
  /** The finding that the example shows. One without a rule has no findings. */
  rule?: string;
  /** Opens on the refresh order. */
  refresh?: boolean;
  workspace: Workspace;
}

export interface Section {
  title: string;
  examples: Example[];
}
