import { readdirSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";

export const siteDir = fileURLToPath(new URL("..", import.meta.url));
export const repositoryDir = join(siteDir, "..");
export const modulePath = join(repositoryDir, "dist", "plangraph.wasm");
export const packsDir = join(repositoryDir, "engine", "packs", "data");
export const outDir = join(repositoryDir, "dist", "site");

export function slashPath(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, "/");
}

/** Lists the files below a folder, as sorted paths with "/". */
export function filesBelow(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => slashPath(folder, join(entry.parentPath, entry.name)))
    .sort();
}
