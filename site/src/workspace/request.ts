import type { Request } from "plangraph";
import type { Attachment, Workspace } from "./workspace.ts";

/** The name under which the engine reads, and reports on, the workspace's variables. */
export const variablesFile = "(variables).tfvars";

function given(text: string): string | undefined {
  return text.trim() === "" ? undefined : text;
}

function content(attachment: Attachment | undefined): Attachment["content"] | undefined {
  return typeof attachment?.content === "string" ? given(attachment.content) : attachment?.content;
}

function nonBlank(lines: string[]): string[] {
  return lines.map((line) => line.trim()).filter(Boolean);
}

/** Builds the engine's request. A blank input is left out. */
export function toRequest(workspace: Workspace): Request {
  const { options, after } = workspace;
  const [state, plan] = [content(workspace.state), content(workspace.plan)];
  const blank = Object.values(after).every((text) => !given(text));
  // An empty editor beside a plan or a state means "no configuration", as an omitted folder does on the command line.
  const noConfiguration = blank && !workspace.before && Boolean(state ?? plan);
  return {
    files: noConfiguration ? undefined : after,
    root: noConfiguration ? undefined : workspace.root,
    before: workspace.before,
    state,
    plan,
    options: {
      engine: options.engine,
      engine_version: given(options.engineVersion.trim()),
      workspace: given(options.workspace.trim()),
      destroy: options.destroy,
      refresh: options.refresh,
      targets: nonBlank(options.targets),
      excludes: nonBlank(options.excludes),
      replace: nonBlank(options.replace),
      modules: options.modules,
      var_flags: given(workspace.variables) ? [{ file: variablesFile, content: workspace.variables }] : undefined,
      data: given(workspace.data),
      facts: given(workspace.facts) ? [workspace.facts] : undefined,
    },
  };
}
