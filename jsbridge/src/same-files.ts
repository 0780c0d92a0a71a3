/** Leaves out of a call the files that the engine has kept, since an edit changes few of them. */
import type { RawCall } from "./protocol.js";
import type { Request } from "./wire.js";

type Files = NonNullable<Request["files"]>;

/** The files of both sides of a request. */
export type SentFiles = Pick<Request, "files" | "before">;

/** Copies the lists of a request's files, which its owner may change later. */
export function filesOf({ files, before }: Request): SentFiles {
  return { files: { ...files }, before: { ...before } };
}

/** Only text counts as the same, because bytes may have been changed in place. */
function split(files: Files = {}, kept: Files = {}): { same: string[]; others: Files } {
  const entries = Object.entries(files);
  const isSame = ([path, content]: (typeof entries)[number]) => typeof content === "string" && kept[path] === content;
  return {
    same: entries.filter(isSame).map(([path]) => path),
    others: Object.fromEntries(entries.filter((entry) => !isSame(entry))),
  };
}

export function withoutSameFiles(request: Request, kept: SentFiles): Partial<RawCall> {
  const [files, before] = [split(request.files, kept.files), split(request.before, kept.before)];
  return {
    request: {
      ...request,
      ...(request.files && { files: files.others }),
      ...(request.before && { before: before.others }),
    },
    same_files: files.same,
    same_before: before.same,
  };
}
