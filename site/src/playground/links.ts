/** Makes and opens the playground's links. A fragment names a workspace, and then says what to look at in it. */

import { viewOf } from "../editor/view.ts";
import type { Workbench } from "../editor/workbench.ts";
import { changeElsewhere } from "../plan/unread-files.ts";
import { unusedInput } from "../plan/unused.ts";
import type { Repository } from "../roots/repository.ts";
import { toRequest } from "../workspace/request.ts";
import { withoutRollouts } from "../workspace/rollout.ts";
import { listLeftOut, onlyWhatIsRead, pack, type Share, unpack, withView } from "../workspace/share.ts";
import { unreadInputs } from "../workspace/unread.ts";
import { stillLeftOver, stillNotGivenForBefore, type Workspace } from "../workspace/workspace.ts";
import { exampleNamed, isUneditedExample } from "./examples.ts";

export interface Link {
  workspace: Workspace;
  view: string;
}

/** Reads the link in the address bar, and removes it from there. Throws an error for the user if it is damaged. */
export async function takeLink(): Promise<Link | undefined> {
  const { hash, pathname, search } = location;
  if (hash === "") return undefined;
  // A reload should bring back later edits, not the link again.
  history.replaceState(null, "", pathname + search);
  const [content = "", ...rest] = hash.split("&");
  const view = rest.join("&");
  const [, id] = /^#example=(.*)/.exec(content) ?? [];
  if (id !== undefined) {
    const example = exampleNamed(id);
    if (!example) throw new Error(`There is no example named "${id}", so this link was not opened.`);
    return { workspace: example.workspace, view };
  }
  const shared = await unpack(content);
  if (!shared) throw new Error("This link is damaged or cut short, so it was not opened.");
  return { workspace: { ...shared.workspace, leftOut: shared.leftOut }, view };
}

/**
 * Makes a link to the files that the plan reads. An unedited example is shared by its name, so that the link has even its state.
 * A link opens before any rollout: its reader should see the finding, and commands that their own engine has verified.
 */
export async function makeLink(workbench: Workbench, repository: Repository): Promise<Share> {
  const { session } = workbench;
  const workspace = withoutRollouts(session.workspace.peek());
  const view = viewOf(workbench);
  if (isUneditedExample(workspace)) {
    if (exampleNamed(workspace.example)?.refresh && !view.has("graph")) view.set("graph", "apply");
    if (repository.isOpen.peek()) view.set("map", "");
    return withView({ fragment: `#example=${workspace.example}`, files: [], leftOut: [] }, view);
  }
  // A saved plan has its own copy of the modules, and would need none of them.
  const read = await session.engine.narrow(toRequest({ ...workspace, plan: undefined }));
  const leftOut = [
    ...workspace.leftOut,
    ...unreadInputs(workspace, session.latest.peek()?.plan.result.needs ?? []),
    ...stillLeftOver(workspace).map((path) => `whether the new version still has ${path}`),
    ...stillNotGivenForBefore(workspace).map((path) => `any previous version of ${path}`),
    ...(repository.isOpen.peek() || repository.caveat.peek() ? ["the other roots"] : []),
  ];
  const shared = onlyWhatIsRead({ ...workspace, leftOut }, read);
  // The reader gets only what the plan reads, and would not be told of the rest as the user is.
  const planned = session.latest.peek()?.plan;
  const isInDoubt =
    listLeftOut(shared).length === 0 && (unusedInput(workspace, planned) ?? changeElsewhere(workspace, planned));
  return withView(pack(isInDoubt ? { ...shared, leftOut: ["files that the plan did not use"] } : shared), view);
}
