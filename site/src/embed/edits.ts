/** Keeps what a reader has changed in an embed for as long as the tab is open, so that a reload or a step back loses nothing. */
import * as v from "valibot";
import { type Workspace, workspaceSchema } from "../workspace/workspace.ts";

const editsSchema = v.object({ version: v.literal(1), original: v.string(), workspace: workspaceSchema });

/** The edits of one element. They are of the inputs that its markup gave, and do not apply once the page has others. */
export class Edits {
  readonly #key: string;
  readonly #original: string;

  constructor(element: Element, original: Workspace) {
    const index = [...document.querySelectorAll(element.localName)].indexOf(element);
    this.#key = `plangraph-embed:${location.pathname}${location.search}:${index}`;
    this.#original = JSON.stringify(original);
  }

  load(): Workspace | undefined {
    try {
      const saved = v.parse(v.nullable(editsSchema), JSON.parse(sessionStorage.getItem(this.#key) ?? "null"));
      return saved?.original === this.#original ? saved.workspace : undefined;
    } catch {
      return undefined;
    }
  }

  /** Keeps a workspace, or with none forgets the edits. It gives false if the browser refuses. */
  keep(workspace: Workspace | undefined): boolean {
    try {
      const edits = { version: 1, original: this.#original, workspace };
      if (workspace) sessionStorage.setItem(this.#key, JSON.stringify(edits));
      else sessionStorage.removeItem(this.#key);
      return true;
    } catch {
      return false;
    }
  }
}
