/** Keeps what a reader has changed in an embed for as long as the tab is open, so that a reload or a step back loses nothing. */
import * as v from "valibot";
import { draftsSchema } from "../workspace/storage.ts";
import { type Workspace, workspaceSchema } from "../workspace/workspace.ts";

const editsSchema = v.object({ version: v.literal(1), workspace: v.optional(workspaceSchema), drafts: draftsSchema });

/** The edits of one element. They are kept under the inputs that its markup gave, since one address may show many pages. */
export class Edits {
  readonly #key: string;
  readonly #original: Workspace;

  constructor(element: Element, original: Workspace) {
    const index = [...document.querySelectorAll(element.localName)].indexOf(element);
    this.#key = `plangraph-embed:${location.pathname}:${index}:${JSON.stringify(original)}`;
    this.#original = original;
  }

  load(): v.InferOutput<typeof editsSchema> | undefined {
    try {
      return v.parse(editsSchema, JSON.parse(sessionStorage.getItem(this.#key) ?? "null"));
    } catch {
      return undefined;
    }
  }

  /** Keeps a workspace and what is typed under Assumptions. It gives false if the browser refuses. */
  keep(current: Workspace, drafts: ReadonlyMap<string, string>): boolean {
    const workspace = current === this.#original ? undefined : current;
    try {
      const edits = { version: 1, workspace, drafts: [...drafts] };
      if (workspace || drafts.size > 0) sessionStorage.setItem(this.#key, JSON.stringify(edits));
      else sessionStorage.removeItem(this.#key);
      return true;
    } catch {
      return false;
    }
  }
}
