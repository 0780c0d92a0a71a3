import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
  .find((path) => existsSync(path));

const executablePath = process.env.CHROMIUM ?? onPath;
if (!executablePath) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to its executable.");

export const launchOptions = { executablePath };
