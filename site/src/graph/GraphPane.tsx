/** The graph with its controls. */
import { Crosshair, Expand, EyeOff, Play, Search, X } from "lucide-preact";
import { useRef } from "preact/hooks";
import type { Explorer } from "../plan/explorer.ts";
import type { Plan } from "../plan/plan.ts";
import { Choice, IconButton } from "../ui/controls.tsx";
import { searchSteps } from "./decorate.ts";
import { OrderGraph } from "./OrderGraph.tsx";
import { Player } from "./Player.tsx";

interface Props {
  explorer: Explorer;
  plan: Plan;
}

function SearchBox({ explorer, plan }: Props) {
  const text = explorer.search.value;
  const matches = searchSteps(plan.result, explorer.refresh.value, text);

  function selectNext(event: Event) {
    event.preventDefault();
    const selection = explorer.selection.peek();
    const at = selection?.kind === "one" ? matches.indexOf(selection.subject) : -1;
    const next = matches[(at + 1) % matches.length];
    if (next) explorer.select(next);
  }

  return (
    <form class="search" onSubmit={selectNext}>
      <Search size={14} aria-hidden />
      <input
        type="search"
        aria-label="Find a step"
        placeholder="Find a step"
        value={text}
        onInput={(event) => (explorer.search.value = event.currentTarget.value)}
      />
      <output>{text.trim() && matches.length.toLocaleString("en")}</output>
    </form>
  );
}

function FocusBar({ explorer }: Pick<Props, "explorer">) {
  const { focus, direction } = explorer.focus.value;
  if (!focus) return null;
  const what = { "waits-for": "waits for", "holds-up": "holds up" }[direction ?? ""] ?? "waits for and holds up";
  return (
    <div class="banner">
      <Crosshair size={15} aria-hidden />
      <p>
        Only what <code>{focus}</code> {what}
      </p>
      <IconButton icon={X} label="Show the whole plan" onClick={() => (explorer.focus.value = {})} />
    </div>
  );
}

function UnseenBar({ plan: { result } }: Pick<Props, "plan">) {
  const [first, ...rest] = result.unseen;
  if (!first) return null;
  return (
    <div class="banner warning unseen">
      <EyeOff size={15} aria-hidden />
      <p>
        The steps of <code>{first.address}</code>
        {rest.length > 0 && ` and ${rest.length.toLocaleString("en")} more`} are unseen, and are not drawn.
      </p>
    </div>
  );
}

export function GraphPane({ explorer, plan }: Props) {
  const orders = explorer.orders.value;
  const pane = useRef<HTMLElement>(null);
  const toggleFullScreen = () =>
    document.fullscreenElement ? document.exitFullscreen() : pane.current?.closest(".results")?.requestFullscreen();
  return (
    <section ref={pane} class="graph" aria-label="Graph">
      <div class="toolbar">
        <Choice
          label="Phase"
          value={explorer.refresh.value ? "refresh" : "apply"}
          options={{ apply: "Apply", refresh: "Refresh" }}
          onChange={(phase) => explorer.show({ refresh: phase === "refresh" })}
        />
        {plan.live && (
          <Choice
            label="Order"
            value={orders}
            options={{ real: "Real order", safe: "Safe order", both: "Compare" }}
            onChange={(chosen) => explorer.show({ orders: chosen })}
          />
        )}
        <button
          type="button"
          aria-pressed={explorer.playing.value}
          onClick={() => (explorer.playing.value = !explorer.playing.value)}
        >
          <Play size={14} aria-hidden /> Play
        </button>
        <SearchBox explorer={explorer} plan={plan} />
        {document.fullscreenEnabled && <IconButton icon={Expand} label="Full screen" onClick={toggleFullScreen} />}
      </div>
      <FocusBar explorer={explorer} />
      <UnseenBar plan={plan} />
      {orders === "both" ? (
        <div class="canvases compared" key="compared">
          <OrderGraph explorer={explorer} plan={plan} order="real" compared />
          <OrderGraph explorer={explorer} plan={plan} order="safe" compared />
        </div>
      ) : (
        <div class="canvases" key="single">
          <OrderGraph explorer={explorer} plan={plan} order={orders} />
        </div>
      )}
      {explorer.playing.value && (
        <Player key={`${explorer.order.value} ${explorer.refresh.value}`} explorer={explorer} plan={plan} />
      )}
    </section>
  );
}
