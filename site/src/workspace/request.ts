import { documentKinds } from "./documents.ts";
import { featuresOf } from "./features.ts";
import type { WholeRequest } from "./gather.ts";
import { relative } from "./paths.ts";
import { appliedSoFar } from "./rollout.ts";
import { type Attachment, hasConfiguration, nonBlank, type Workspace } from "./workspace.ts";

/** The name under which the engine reads, and reports on, the workspace's variables. */
export const variablesFile = "(variables).tfvars";

function given(text: string): string | undefined {
  return text.trim() === "" ? undefined : text;
}

function content(attachment: Attachment | undefined): Attachment["content"] | undefined {
  return typeof attachment?.content === "string" ? given(attachment.content) : attachment?.content;
}

/** Builds the engine's request. A blank input is left out. */
export function toRequest(workspace: Workspace): WholeRequest {
  const { options, after, root, variables } = workspace;
  const documents = documentKinds.map((kind) => [kind, content(workspace[kind])] as const);
  const durations = workspace.durations.flatMap((log) => content(log) ?? []);
  const applied = appliedSoFar(workspace, content(workspace.log) !== undefined);
  // An empty editor beside a document means "no configuration", as an omitted folder does on the command line.
  const noConfiguration = !hasConfiguration(after) && !applied.before && documents.some(([, text]) => text);
  const flagsOf = (files: WholeRequest["files"] = {}) => [
    ...workspace.variableFiles
      .filter((path) => Object.hasOwn(files, path))
      .map((path) => ({ file: relative(root, path) })),
    ...(given(variables) ? [{ file: variablesFile, content: variables }] : []),
  ];
  const variableFlags = flagsOf(noConfiguration ? {} : after);
  // The flags of Before come on top of the others. They are needed only for a file that After lacks.
  const isOnlyInBefore = (path: string) => !Object.hasOwn(after, path);
  const beforeFlags = workspace.variableFiles.some(isOnlyInBefore) ? flagsOf(applied.before) : [];
  return {
    files: noConfiguration ? undefined : after,
    root: noConfiguration ? undefined : root,
    ...applied,
    unread: workspace.unread,
    ...Object.fromEntries(documents),
    durations: durations.length > 0 ? durations : undefined,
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
      terragrunt: (options.env || options.features) && { env: options.env, features: featuresOf(options) },
      parallelism: options.parallelism,
      log_apply: workspace.log?.run,
      var_flags: variableFlags.length > 0 ? variableFlags : undefined,
      before_var_flags: applied.before && beforeFlags.length > 0 ? beforeFlags : undefined,
      data: given(workspace.data),
      facts: given(workspace.facts) ? [workspace.facts] : undefined,
    },
  };
}
