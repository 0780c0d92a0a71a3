/** The graph of one order of a plan: asks for the view, has it laid out, and draws it. */
import { ChevronsDownUp, ChevronsUpDown } from "lucide-preact";
import type { Order, Result, View, ViewOptions } from "plangraph";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import type { Explorer } from "../plan/explorer.ts";
import type { Plan } from "../plan/plan.ts";
import { IconButton } from "../ui/controls.tsx";
import { plural } from "../ui/plural.ts";
import { useTask } from "../ui/use-task.ts";
import { isPossible } from "./actions.ts";
import { type Decoration, Drawing } from "./Drawing.tsx";
import { decorate } from "./decorate.ts";
import { kindOf, Legend, type MarkKind } from "./Legend.tsx";
import { groupsWithin, linkNamer, subjectOf } from "./lookup.ts";
import { forDrawing, measure } from "./shape.ts";
import { Surface } from "./surface.ts";
import { roomIn } from "./viewport.ts";

/** A larger view takes seconds to lay out and slows the page, so the user is asked before it is drawn. */
const maxNodes = 400;
const maxLinks = 1200;

/** Gives a note for a safe order that is the same as the real one, and undefined for one that differs. */
function sameness(safe: Result | undefined, refresh: boolean): string | undefined {
  const graph = refresh ? safe?.refresh : safe;
  if (!graph || graph.dropped?.length || graph.edges.some(({ finding }) => finding)) return undefined;
  return graph.unavoided?.length ? "is the same: no order avoids the hazard" : "is the same";
}

function emptyText({ result }: Plan, refresh: boolean): string {
  if (result.outcome !== "ok") return "No steps could be planned. The summary says why.";
  if (result.unseen.length > 0) return "No step could be seen. The summary says what is unseen.";
  return refresh
    ? "Nothing is refreshed: no object exists yet, or refresh is off."
    : "No changes to resources were found.";
}

/** Lists what the legend has to explain. In a comparison, that is only what sets the two orders apart. */
function markKinds({ nodes, links }: View, decoration: Decoration, compared: boolean): Set<MarkKind> {
  const kinds = new Set<MarkKind>(links.map((link) => kindOf(decoration.linkClasses(link))));
  if (compared) for (const shared of ["plain", "critical"] as const) kinds.delete(shared);
  else if (kinds.size > 0) kinds.add("plain");
  if (nodes.some(isPossible)) kinds.add("possible");
  if (nodes.some(({ unseen }) => unseen)) kinds.add("unseen");
  return kinds;
}

interface GroupButtonsProps {
  explorer: Explorer;
  view: View;
  canToggle(group: string): boolean;
}

function GroupButtons({ explorer, view, canToggle }: GroupButtonsProps) {
  return (
    <>
      {view.nodes.some(({ collapsed, rest }) => collapsed && !rest && canToggle(collapsed)) && (
        <IconButton icon={ChevronsUpDown} label="Expand all groups" onClick={() => explorer.expandAll(true)} />
      )}
      {view.groups.some(({ address }) => canToggle(address)) && (
        <IconButton icon={ChevronsDownUp} label="Collapse all groups" onClick={() => explorer.expandAll(false)} />
      )}
    </>
  );
}

interface Props {
  explorer: Explorer;
  plan: Plan;
  order: Order;
  /** Set while the two orders stand side by side. */
  compared?: boolean;
  /** Is told how many steps a focus leaves out for being too far away. */
  onBeyond?(count: number): void;
}

export function OrderGraph({ explorer, plan, order, compared = false, onBeyond }: Props) {
  const { layout } = useContext(Surface);
  const room = useRef<HTMLDivElement>(null);
  const options = explorer.viewOptions.value;
  const [insisted, setInsisted] = useState<ViewOptions>();

  const task = useTask(
    async (signal) => {
      const safe = compared ? await plan.inOrder("safe") : undefined;
      const view = await plan.view(order, forDrawing(options, compared));
      const tooLarge = insisted !== options && (view.nodes.length > maxNodes || view.links.length > maxLinks);
      // On a phone the graph may be hidden behind the editor, and then has no size.
      const size = roomIn(room.current?.clientWidth ? room.current : document.documentElement);
      const shape = { ...measure(view, size), downward: compared };
      const geometry = tooLarge || view.nodes.length === 0 ? undefined : await layout.run(shape, signal);
      return { view, geometry, order, safe, result: plan.result, focus: options.focus };
    },
    [plan, order, options, insisted, compared],
  );

  const drawn = task.value;
  const decoration = drawn && decorate(explorer, drawn);
  const beyond = drawn?.view.beyond ?? 0;
  useEffect(() => onBeyond?.(beyond), [beyond]);
  const reset = () => explorer.reset();
  return (
    <div class="canvas" ref={room} data-order={order} data-failure={drawn?.view.failure} aria-busy={task.pending}>
      {compared && (
        <h3 class="canvas-title">
          {order === "real" ? "Real order" : "Safe order"}{" "}
          {order === "safe" && <span class="muted">{sameness(drawn?.safe, options.refresh === true)}</span>}
        </h3>
      )}
      {task.error !== undefined && (
        <div class="placeholder" role="alert">
          <p>The graph could not be drawn: {task.error}</p>
          <button type="button" onClick={reset}>
            Show the whole plan
          </button>
        </div>
      )}
      {drawn?.geometry && (
        <Drawing
          about={drawn.focus}
          label={`Steps in the ${order} order. Arrow keys move between them.`}
          scene={{ view: drawn.view, geometry: drawn.geometry }}
          decoration={decoration}
          on={{
            node: (node, pair) => explorer.select(subjectOf(node), { order, pair, node }),
            focus: (node) => explorer.focusOn(subjectOf(node)),
            link: (link) => explorer.selectLink(linkNamer(drawn.view)(link), order),
            toggle: (group, open) => {
              // The rest of a group that the user has opened stays closed, because it has too many links.
              const thinned = !open && drawn.view.groups.some(({ address }) => address === group);
              if (!plan.canToggle(group, options) || (thinned && options.expand?.includes(group))) return undefined;
              return () => explorer.setOpen(group, !open, groupsWithin(drawn.view, group));
            },
            background: () => explorer.clear(),
          }}
        >
          <GroupButtons explorer={explorer} view={drawn.view} canToggle={(group) => plan.canToggle(group, options)} />
        </Drawing>
      )}
      {drawn?.geometry && decoration && <Legend kinds={markKinds(drawn.view, decoration, compared)} />}
      {drawn?.view.nodes.length === 0 && <p class="placeholder">{emptyText(plan, options.refresh === true)}</p>}
      {drawn && !drawn.geometry && drawn.view.nodes.length > 0 && (
        <div class="placeholder">
          <p>
            This view has {plural(drawn.view.nodes.length, "box", "boxes")} and{" "}
            {plural(drawn.view.links.length, "edge")}, which is slow to draw. Search for a step or pick one from the
            timeline, to see what is around it.
          </p>
          <div class="row">
            {options.expand?.length || !options.max_nodes ? (
              <button type="button" onClick={reset}>
                Collapse again
              </button>
            ) : null}
            <button type="button" onClick={() => setInsisted(options)}>
              Draw it anyway
            </button>
          </div>
        </div>
      )}
    </div>
  );
}
