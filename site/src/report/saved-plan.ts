/** A plan that answers from what a report holds: the result, and the engine's views of it. */
import type { Explanation, Link, Question, Result, View } from "plangraph";
import { enclosing, nodeFinder, parseSubject } from "../plan/addresses.ts";
import { openNodes } from "../plan/explorer.ts";
import type { Plan } from "../plan/plan.ts";

export interface Report {
  result: Result;
  /** A huge plan has only the collapsed view. */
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
  const { format_version, outcome } = result;
  const { address } = parseSubject(a);
  const answer = { format_version, outcome, chains: [], changes: [], waits_for: [], holds_up: [] };
  if (!view) throw new Error("This plan is too large for a report to hold its steps' reasons. Ask plangraph why.");

  const find = nodeFinder(view);
  const [first, second] = [a, b].map((subject) => new Set(find(subject ?? "").map(({ id }) => id))) as [
    Set<string>,
    Set<string>,
  ];
  if (b === undefined) {
    return {
      ...answer,
      text: a,
      changes: result.changes.filter(
        (change) => change.action !== "no-op" && enclosing(change.address).includes(address),
      ),
      waits_for: view.links.filter(({ before, after }) => first.has(after) && !first.has(before)),
      holds_up: view.links.filter(({ before, after }) => first.has(before) && !first.has(after)),
    };
  }
  if ([...first].some((id) => second.has(id)))
    return { ...answer, text: `${a} and ${b} share steps. Pick two that do not.` };
  const [forward, backward] = [chain(view, first, second), chain(view, second, first)];
  const sentences = [forward.length > 0 && `${b} waits for ${a}.`, backward.length > 0 && `${a} waits for ${b}.`];
  const text = sentences.filter(Boolean).join(" ") || `Nothing orders ${a} and ${b}.`;
  return { ...answer, text, chains: [forward, backward].filter((links) => links.length > 0) };
}

export function savedPlan({ result, views }: Report): Plan {
  return {
    result,
    live: false,
    inOrder: async () => result,
    async view(_, { refresh, collapse = [], expand = [] }) {
      const small = views.apply !== undefined && views.apply.nodes.length <= openNodes;
      const open = expand.length > 0 || (small && collapse.length === 0);
      const view = refresh ? views.refresh : open ? views.apply : (views.collapsed ?? views.apply);
      if (!view) throw new Error("the plan is too large for a report to hold this view.");
      return view;
    },
    why: async (_, question) => explain(result, question.refresh ? views.refresh : views.apply, question),
  };
}
