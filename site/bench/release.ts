/** Builds the site of an earlier release, to measure beside today's. */
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { repositoryDir } from "../build/paths.ts";

/** Builds below a folder, and gives the folder of the site. */
export function buildRelease(commit: string, folder: string): string {
  const [archive, clone] = [join(folder, "release.tar"), join(folder, "release")];
  execFileSync("git", ["archive", "--prefix=release/", "--output", archive, "--end-of-options", commit], {
    cwd: repositoryDir,
  });
  execFileSync("tar", ["-xf", archive, "-C", folder]);
  execFileSync("make", ["site"], { cwd: clone });
  return join(clone, "dist", "site");
}
