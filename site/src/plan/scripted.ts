/** Finds what the scripts among the files say about a root's real run, and its plan does not have. */
import type { Result } from "plangraph";
import { otherPin } from "../workspace/pins.ts";
import { flagOfScript, runsOpenTofu, setByScript, writtenByScript } from "../workspace/scripts.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Gives the file, and the rest of a sentence about it. */
export function doubtOfScripts(
  workspace: Workspace,
  root: string,
  result?: Result,
): { path: string; says: string } | undefined {
  const { engine, engineVersion } = workspace.options;
  const tofu = engine === undefined && result?.engine === "terraform" && runsOpenTofu(workspace, root);
  if (tofu) return { path: tofu, says: "is for OpenTofu: choose the engine under Options" };
  const setting = setByScript(workspace, root);
  if (setting) return { path: setting.path, says: `may set var.${setting.name}, and is not used` };
  const given = flagOfScript(workspace, root);
  if (given) return { path: given.path, says: `gives ${given.flag}, and is not used` };
  const written = writtenByScript(workspace, root);
  if (written) return { path: written.path, says: `writes ${written.name}, and is not run` };
  const pin = result && engineVersion.trim() === "" ? otherPin(workspace, root, result) : undefined;
  return pin && { path: pin.path, says: `names version ${pin.version}: give it under Options` };
}
