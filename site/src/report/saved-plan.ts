/** A plan that answers from what a report holds: the result, and the engine's views of it. */
import type { Explanation, Link, Question, Result, View } from "plangraph";
import { enclosing, linkNamer, nodeFinder, parseSubject } from "../plan/addresses.ts";
import type { Plan } from "../plan/plan.ts";

export interface Report {
  result: Result;
  /** A huge plan may lack any of them, or have collapsed groups in all. */
  views: { apply?: View; refresh?: View; collapsed?: View };
}

/** Finds a shortest way along the view's links. */
function chain(view: View, from: Set<string>, to: Set<string>): Link[] {
  const outgoing = new Map<string, Link[]>();
  for (const link of view.links) outgoing.get(link.before)?.push(link) ?? outgoing.set(link.before, [link]);
  const reachedBy = new Map<string, Link | undefined>([...from].map((id) => [id, undefined]));
  for (const [id, last] of reachedBy) {
    if (last && to.has(id)) {
      const links = [];
      for (let link: Link | undefined = last; link; link = reachedBy.get(link.before)) links.unshift(link);
      return links;
    }
    for (const link of outgoing.get(id) ?? []) if (!reachedBy.has(link.after)) reachedBy.set(link.after, link);
  }
  return [];
}

function explain(result: Result, view: View | undefined, { a, b }: Question): Explanation {
  // A way into and out of a collapsed group need not be an order between steps, so such a view answers nothing.
  if (!view || view.nodes.some(({ collapsed }) => collapsed)) {
    throw new Error("This plan is too large for a report to explain each step. Select an edge, or ask plangraph why.");
  }
  const { format_version, outcome } = result;
  const answer = { format_version, outcome, chains: [], changes: [], waits_for: [], holds_up: [] };
  const [find, named] = [nodeFinder(view), linkNamer(view)];
  const nodesOf = (subject: string) => new Set(find(subject).map(({ id }) => id));
  const first = nodesOf(a);
  if (b === undefined) {
    const { address } = parseSubject(a);
    return {
      ...answer,
      text: a,
      changes: result.changes.filter(
        (change) => change.action !== "no-op" && enclosing(change.address).includes(address),
      ),
      waits_for: view.links.filter(({ before, after }) => first.has(after) && !first.has(before)).map(named),
      holds_up: view.links.filter(({ before, after }) => first.has(before) && !first.has(after)).map(named),
    };
  }
  const second = nodesOf(b);
  if ([...first].some((id) => second.has(id))) throw new Error(`${a} and ${b} share steps. Pick two that do not.`);
  const [forward, backward] = [chain(view, first, second), chain(view, second, first)];
  const sentences = [forward.length > 0 && `${b} waits for ${a}.`, backward.length > 0 && `${a} waits for ${b}.`];
  return {
    ...answer,
    text: sentences.filter(Boolean).join(" ") || `Nothing orders ${a} and ${b}.`,
    chains: [forward, backward].filter((links) => links.length > 0).map((links) => links.map(named)),
  };
}

export function savedPlan({ result, views }: Report): Plan {
  const isOpen = (view: View | undefined, group: string) => view?.groups.some(({ address }) => address === group);
  return {
    result,
    live: false,
    inOrder: async () => result,
    async view(_, { refresh, max_nodes }) {
      const apply = max_nodes ? (views.collapsed ?? views.apply) : views.apply;
      const view = refresh ? views.refresh : apply;
      if (!view) throw new Error("the plan is too large for a report to hold this view.");
      return view;
    },
    canToggle: (group, { refresh }) =>
      !refresh && isOpen(views.apply, group) === true && isOpen(views.collapsed, group) === false,
    why: async (_, question) => explain(result, question.refresh ? views.refresh : views.apply, question),
  };
}
