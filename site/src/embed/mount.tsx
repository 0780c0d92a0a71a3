/** Renders a <plan-graph>. Every one on a page shares an engine, a layout worker and a stylesheet. */
import { signal } from "@preact/signals";
import { render } from "preact";
import { Workbench } from "../editor/workbench.ts";
import { Layout } from "../graph/layout.ts";
import { Surface } from "../graph/surface.ts";
import { Engine } from "../plan/engine.ts";
import { inEmbedWords } from "../plan/wording.ts";
import css from "../styles/embed.css?text";
import { keepFocus } from "../ui/keep-focus.ts";
import { messageOf } from "../ui/use-task.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Embed } from "./Embed.tsx";
import { Edits } from "./edits.ts";
import { readMarkup } from "./markup.ts";

const sheet = new CSSStyleSheet();
sheet.replaceSync(css);

let shared: { engine: Engine; layout: Layout } | undefined;

export async function mount(element: HTMLElement, site: URL): Promise<void> {
  const [read] = await Promise.allSettled([readMarkup(element)]);
  if (element.shadowRoot) return;
  const root = element.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  keepFocus(root);
  if (read.status === "rejected") {
    render(
      <p class="embed banner error" role="alert">
        This graph cannot be shown: {messageOf(read.reason)}
      </p>,
      root,
    );
    return;
  }

  shared ??= { engine: new Engine(site, inEmbedWords), layout: new Layout(new URL(ASSETS.layoutWorker, site)) };
  const [edits, areEditsKept] = [new Edits(element, read.value), signal(true)];
  const kept = edits.load();
  const workbench = new Workbench(shared.engine, kept?.workspace ?? read.value, (workspace) => keep(workspace));
  const { session } = workbench;
  const keep = (workspace: Workspace) => {
    areEditsKept.value = edits.keep(workspace, session.drafts);
  };
  for (const [name, text] of kept?.drafts ?? []) session.drafts.set(name, text);
  // A draft is not in the workspace. Typing in its form changes it, and submitting that ends it.
  for (const type of ["input", "submit"])
    root.addEventListener(type, ({ target }) => (target as Element).closest("form") && keep(session.workspace.peek()));
  const order = element.getAttribute("order");
  workbench.explorer.show({
    refresh: element.getAttribute("view") === "refresh",
    orders: order === "safe" || order === "both" ? order : "real",
  });
  render(
    <Surface value={{ layout: shared.layout, site, inScrollingPage: true }}>
      <Embed workbench={workbench} original={read.value} areEditsKept={areEditsKept} site={site} />
    </Surface>,
    root,
  );
}
