/** Asks the browser for files, and hands it files to save. */
import { fromPicker, type Picked } from "../workspace/picked.ts";

/** Opens a file picker. The promise never settles if the user cancels. */
export function pick(kind: "file" | "files" | "folder"): Promise<Picked[]> {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    multiple: kind === "files",
    webkitdirectory: kind === "folder",
  });
  const chosen = new Promise((resolve) => input.addEventListener("change", resolve));
  input.click();
  return chosen.then(() => fromPicker(input.files ?? []));
}

export function download(name: string, blob: Blob): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
