/** The graph of one order of a plan: asks for the view, has it laid out, and draws it. */
import { ChevronsDownUp, ChevronsUpDown } from "lucide-preact";
import type { Order, View, ViewOptions } from "plangraph";
import { useContext, useRef, useState } from "preact/hooks";
import { linkNamer, subjectOf } from "../plan/addresses.ts";
import type { Explorer } from "../plan/explorer.ts";
import type { Plan } from "../plan/plan.ts";
import { IconButton } from "../ui/controls.tsx";
import { plural } from "../ui/plural.ts";
import { useTask } from "../ui/use-task.ts";
import { Drawing } from "./Drawing.tsx";
import { decorate } from "./decorate.ts";
import { measure } from "./shape.ts";
import { cycleView } from "./stage-view.ts";
import { Surface } from "./surface.ts";
import { roomIn } from "./viewport.ts";

/** Past these, a layout takes seconds and a drawing holds up the page, so the user is asked first. */
const maxNodes = 400;
const maxLinks = 1200;

async function viewOf(plan: Plan, order: Order, options: ViewOptions): Promise<View> {
  const [cycle] = plan.result.cycles;
  return cycle && order === "real" && !options.refresh ? cycleView(cycle) : plan.view(order, options);
}

function emptyText({ result }: Plan, refresh: boolean): string {
  if (result.outcome !== "ok") return "No steps could be planned. The summary says why.";
  return refresh
    ? "Nothing is refreshed: no object exists yet, or refresh is off."
    : "No changes. An apply would do nothing.";
}

interface GroupButtonsProps {
  explorer: Explorer;
  view: View;
  canToggle(group: string): boolean;
}

function GroupButtons({ explorer, view, canToggle }: GroupButtonsProps) {
  return (
    <>
      {view.nodes.some(({ collapsed }) => collapsed && canToggle(collapsed)) && (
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
  title?: string;
}

export function OrderGraph({ explorer, plan, order, title }: Props) {
  const { layout } = useContext(Surface);
  const room = useRef<HTMLDivElement>(null);
  const options = explorer.viewOptions.value;
  const [insisted, setInsisted] = useState<ViewOptions>();

  const task = useTask(
    async (signal) => {
      const safe = title ? await plan.inOrder("safe") : undefined;
      const view = await viewOf(plan, order, options);
      const tooLarge = insisted !== options && (view.nodes.length > maxNodes || view.links.length > maxLinks);
      // The graph of a phone's hidden half has no size yet.
      const size = roomIn(room.current?.clientWidth ? room.current : document.documentElement);
      const geometry = tooLarge || view.nodes.length === 0 ? undefined : await layout.run(measure(view, size), signal);
      return { view, geometry, order, safe, result: plan.result };
    },
    [plan, order, options, insisted, title],
  );

  const drawn = task.value;
  const reset = () => explorer.reset();
  return (
    <div class="canvas" ref={room} data-order={order} aria-busy={task.pending}>
      {title && <h3 class="canvas-title">{title}</h3>}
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
          label={`Steps in the ${order} order. Arrow keys move between them.`}
          scene={{ view: drawn.view, geometry: drawn.geometry }}
          decoration={decorate(explorer, drawn)}
          on={{
            node: (node, pair) => explorer.select(subjectOf(node), { order, pair, range: node.range }),
            link: (link) => explorer.selectLink(linkNamer(drawn.view)(link), order),
            toggle: (group, open) => {
              if (!plan.canToggle(group, options)) return undefined;
              return () => explorer.setOpen(group, !open);
            },
            background: () => explorer.clear(),
          }}
        >
          <GroupButtons explorer={explorer} view={drawn.view} canToggle={(group) => plan.canToggle(group, options)} />
        </Drawing>
      )}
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
