/** What the user is looking at in a plan: which order, which groups, and what is selected. */
import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Link, Order, Range, ViewOptions } from "plangraph";
import type { Frame } from "../graph/frame.ts";
import type { Plan } from "./plan.ts";

type Groups = Required<Pick<ViewOptions, "max_nodes" | "collapse" | "expand">>;

/** A plan of more than `max_nodes` steps opens with its largest groups collapsed. */
const openingGroups: Groups = { max_nodes: 20, collapse: [], expand: [] };

export type Selection =
  | { kind: "one"; order: Order; subject: string }
  | { kind: "two"; order: Order; subject: string; other: string }
  | { kind: "link"; order: Order; link: Link };

export type Panel = "summary" | "timeline" | "selection" | "assumptions";

/** Lets the results show a place in the editor. A report has no editor. */
export interface Source {
  has(range: Range): boolean;
  reveal(range: Range, focus: boolean): void;
}

export class Explorer {
  readonly plan: ReadonlySignal<Plan | undefined>;
  readonly source: Source | undefined;
  readonly refresh = signal(false);
  readonly orders = signal<Order | "both">("real");
  /** The one order that the timeline, playback and exports are about. */
  readonly order = computed<Order>(() => (this.orders.value === "safe" ? "safe" : "real"));
  readonly focus = signal<Pick<ViewOptions, "focus" | "direction">>({});
  readonly groups = signal<Groups>(openingGroups);
  readonly viewOptions = computed<ViewOptions>(() => ({
    refresh: this.refresh.value,
    ...this.focus.value,
    ...this.groups.value,
  }));
  readonly selection = signal<Selection | undefined>(undefined);
  /** Steps or addresses to highlight without selecting them: the block under the cursor, or a finding's steps. */
  readonly marked = signal<string[]>([]);
  readonly search = signal("");
  /** True while the next step chosen is to be compared with the selected one. */
  readonly pairing = signal(false);
  readonly playing = signal(false);
  readonly frame = signal<Frame | undefined>(undefined);
  readonly panel = signal<Panel>("summary");

  constructor(plan: ReadonlySignal<Plan | undefined>, source?: Source) {
    this.plan = plan;
    this.source = source;
  }

  reset(): void {
    batch(() => {
      this.show({ refresh: false, orders: "real" });
      this.groups.value = openingGroups;
      this.search.value = "";
      this.playing.value = false;
      this.panel.value = "summary";
    });
  }

  /** Switches graphs. Steps differ between them, so nothing stays selected or in focus. */
  show({ refresh = this.refresh.peek(), orders = this.orders.peek() }): void {
    batch(() => {
      this.refresh.value = refresh;
      this.orders.value = orders;
      this.focus.value = {};
      this.clear();
    });
  }

  /** Selects a step or an address. With `pair`, it is compared with the one already selected. */
  select(subject: string, { order = this.order.peek(), pair = false, range }: SelectOptions = {}): void {
    const first = this.selection.peek();
    const paired = (pair || this.pairing.peek()) && first && first.kind !== "link" && first.subject !== subject;
    this.#set(
      paired ? { kind: "two", order, subject: first.subject, other: subject } : { kind: "one", order, subject },
    );
    const plan = this.plan.peek();
    const address = plan?.step(subject)?.address ?? subject;
    const place = range ?? plan?.result.changes.find((change) => change.address === address)?.range;
    if (!paired) this.#reveal(place);
  }

  selectLink(link: Link, order: Order): void {
    this.#set({ kind: "link", order, link });
    this.#reveal(link.reasons.find(({ range }) => range)?.range);
  }

  clear(): void {
    this.#set(undefined);
  }

  /** Opens or closes every group. */
  expandAll(open: boolean): void {
    this.groups.value = { max_nodes: open ? 0 : 1, collapse: [], expand: [] };
  }

  /**
   * Opens or closes a group. Closing it also closes the groups in `within`.
   * A report has only an open and a collapsed view, so there this opens or closes every group.
   */
  setOpen(group: string, open: boolean, within: string[]): void {
    const { max_nodes, collapse, expand } = this.groups.peek();
    if (!this.plan.peek()?.live) this.expandAll(open);
    else if (open)
      this.groups.value = {
        max_nodes,
        collapse: collapse.filter((other) => other !== group),
        expand: [...expand, group],
      };
    else
      this.groups.value = {
        max_nodes,
        collapse: [...collapse, group],
        expand: expand.filter((other) => !within.includes(other)),
      };
  }

  #set(selection: Selection | undefined): void {
    batch(() => {
      this.selection.value = selection;
      this.pairing.value = false;
      this.marked.value = [];
      if (selection) this.panel.value = "selection";
      else if (this.panel.peek() === "selection") this.panel.value = "summary";
    });
  }

  #reveal(range: Range | undefined): void {
    if (range && this.source?.has(range)) this.source.reveal(range, false);
  }
}

interface SelectOptions {
  order?: Order;
  pair?: boolean;
  range?: Range;
}
