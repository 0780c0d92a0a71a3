import type { Format } from "plangraph";
import { toPng, toSvg } from "../graph/picture.ts";
import { caveatOnScreen } from "../plan/caveat.ts";
import type { MenuItem } from "../ui/Menu.tsx";
import { plural } from "../ui/plural.ts";
import type { Playground } from "./playground.ts";
import { download } from "./transfer.ts";

/** The menu entry of each of the engine's formats, or undefined for one that the menu leaves out. */
const renderings: Record<Format, { label: string; extension: string } | undefined> = {
  dot: { label: "DOT", extension: "dot" },
  mermaid: { label: "Mermaid", extension: "mmd" },
  markdown: { label: "Markdown", extension: "md" },
  json: { label: "JSON", extension: "json" },
  text: undefined,
  sarif: undefined,
  gitlab: undefined,
};

function asEntity(character: string): string {
  return `&#${character.codePointAt(0)};`;
}

/** Pictures are of the graph on screen. The other formats are the engine's own renderings. */
export function exportItems(playground: Playground): MenuItem[] {
  const { explorer, session } = playground.workbench;

  const picture = (convert: (pane: Element, notes: string[]) => Blob | Promise<Blob>) => () => {
    const pane = document.querySelector(".graph");
    if (!pane) throw new Error("There is no graph on screen to export.");
    const unseen = session.shown.peek()?.plan.result.unseen.length;
    return convert(pane, unseen ? [`Not drawn: ${plural(unseen, "unseen change")}`] : []);
  };
  const rendering = (format: Format) => async () => {
    if (playground.repository.isOpen.peek()) throw new Error("An export is of one root. Open one from the map first.");
    const plan = session.shown.peek()?.plan;
    if (!plan) throw new Error("There is no plan to export yet.");
    // This notice stays until it is closed, since a dialog for saving the file may cover the page.
    const onWarning = (text: string) => (playground.notice.value = { text, failed: true });
    const compare = explorer.orders.peek() === "both";
    const options = { view: { ...explorer.viewOptions.peek(), races: !compare, compare }, onWarning };
    const caveat = format === "markdown" && caveatOnScreen(session, playground.repository.caveat.peek());
    const note = caveat ? `> **Not the whole answer:** ${caveat.replace(/[^\p{L}\p{N} ,]/gu, asEntity)}.\n\n` : "";
    return new Blob([note, await plan.render(explorer.order.peek(), format, options)]);
  };
  const item = (label: string, extension: string, make: () => Blob | Promise<Blob>): MenuItem => ({
    label,
    hint: `.${extension}`,
    run: () => playground.attempt(async () => download(`plangraph.${extension}`, await make())),
  });

  return [
    item("SVG", "svg", picture(toSvg)),
    item("PNG", "png", picture(toPng)),
    ...Object.entries(renderings).flatMap(([format, entry]) =>
      entry ? item(entry.label, entry.extension, rendering(format as Format)) : [],
    ),
  ];
}
