/** Says what the map of roots knows about the open root that its own plan does not. Each result follows "but". */
import type { RepositoryResult, Result, Root, RootID } from "plangraph";
import { mayDestroy } from "../plan/changes.ts";
import { changeInPassedFile } from "../plan/passed-files.ts";
import { plural } from "../ui/plural.ts";
import { folderOf, isConfiguration } from "../workspace/paths.ts";
import { pathsOf, type Workspace } from "../workspace/workspace.ts";
import { unusedByMap, variableFilesOf } from "./unused.ts";

export function rootName({ path, environment }: RootID): string {
  return environment ? `${path} (${environment})` : path;
}

export const sharedState = "another root names the same state";

export function ofGate(result?: Result): string | undefined {
  return result?.gate?.status === "failed" ? "the gate in .plangraph.hcl fails" : undefined;
}

/** The map does not know which files a root's plan read, so this looks at the blocks in the root's own folder. */
export function ofPassedFiles(workspace: Workspace, root: string, result: Result): string | undefined {
  const paths = pathsOf(workspace).filter((path) => !isConfiguration(path) || folderOf(path) === root);
  return changeInPassedFile({ ...workspace, root }, result, paths);
}

export function ofOtherRoots({ roots, root_edges, findings }: RepositoryResult, root: string): string | undefined {
  if (roots.some(({ path, shares_state }) => path === root && shares_state)) return sharedState;
  const between = findings.filter((finding) => finding.roots?.some(({ path }) => path === root));
  if (between.length > 0) return `the map of roots has ${plural(between.length, "finding")} about this root`;
  const lacksLink = ({ path, result }: Root) =>
    path === root && result?.diagnostics.some(({ id }) => id === "readers-unknown");
  if (roots.some(lacksLink)) return "other roots may read the outputs that change: see the map of roots";
  const changed = new Set(roots.filter(({ status }) => status !== "unchanged").map(rootName));
  const read = root_edges
    .filter(({ after, reason }) => after === root && reason.rule === "reads-outputs")
    .map(({ before, before_environment = "" }) => rootName({ path: before, environment: before_environment }))
    .filter((name) => changed.has(name));
  if (read.length > 0) return `only the map of roots has the outputs of ${[...new Set(read)].join(", ")}`;
  const gone = roots.find(({ unmanaged }) => unmanaged?.length);
  return gone && `${rootName(gone)} is gone, and no apply destroys its objects`;
}

function countRisks({ changes, findings, unseen }: Result): number {
  return changes.filter(mayDestroy).length + findings.length + unseen.length;
}

/** The settings may give a root what its own graph lacks: an environment, -var flags, or another tool. */
export function ofSettings({ roots }: RepositoryResult, workspace: Workspace, own?: Result): string | undefined {
  const { root, variableFiles, options } = workspace;
  const isOpen = (each: Root) =>
    variableFilesOf(each).join() === variableFiles.join() && (each.workspace ?? "") === options.workspace;
  const environments = roots.filter(({ path }) => path === root);
  const open = environments.find(isOpen);
  const isAsOnMap = unusedByMap(workspace, roots).length === 0;
  if (!open && (isAsOnMap || environments.some((each) => each.workspace && !options.workspace)))
    return environments.length > 0 ? "no environment of this root is chosen on the map of roots" : undefined;
  if (open?.engine_version && options.engineVersion.trim() === "" && !workspace.plan)
    return `the settings give this root version ${open.engine_version}: open it on the map of roots`;
  const findsMore = isAsOnMap && own && open?.result && countRisks(open.result) > countRisks(own);
  return findsMore ? "the map of roots finds more, with this root's settings" : ofGate(open?.result);
}
