/** Decides which marks of a drawing stand out: hazards, the selection, search matches and playback. */
import type { Link, Order, Result, View, ViewNode } from "plangraph";
import { linkNamer, nodeFinder, subjectOf } from "../plan/addresses.ts";
import type { Explorer } from "../plan/explorer.ts";
import { classes } from "../ui/classes.ts";
import type { Decoration } from "./Drawing.tsx";
import type { Frame, StepState } from "./playback.ts";

export interface Drawn {
  view: View;
  order: Order;
  /** The result in the real order, which has the findings. */
  result: Result;
  /** The safe result, while the two orders are compared. */
  safe?: Result;
}

type Find = (subject: string) => ViewNode[];

const flags = { error: "fails here", warning: "may fail", info: "note" };

const key = ({ before, after }: Pick<Link, "before" | "after">) => `${before}\n${after}`;

function ids(find: Find, subjects: Iterable<string>): Set<string> {
  return new Set([...subjects].flatMap(find).map(({ id }) => id));
}

/** Finds the links that show some edges. An end that is a join matches any link at the edge's other end. */
function linkMatcher(find: Find, edges: Pick<Link, "before" | "after">[], among: (id: string) => boolean) {
  const ends = (id: string) => {
    const found = find(id).map((node) => node.id);
    return found.length > 0 ? found : [""];
  };
  const keys = new Set(
    edges.flatMap((edge) =>
      ends(edge.before).flatMap((before) => ends(edge.after).map((after) => key({ before, after }))),
    ),
  );
  return (link: Link) =>
    keys.has(key(link)) ||
    (among(link.before) &&
      among(link.after) &&
      (keys.has(key({ ...link, before: "" })) || keys.has(key({ ...link, after: "" }))));
}

/** A collapsed node shows the most telling state among its steps. */
function nodeStates(find: Find, { states, waiting }: Frame): Map<string, StepState> {
  const unfinished = ids(find, waiting);
  const result = new Map<string, StepState>();
  for (const state of ["done", "running", "failed"] as const) {
    const steps = [...states].filter(([, stepState]) => stepState === state).map(([id]) => id);
    for (const id of ids(find, steps)) if (state !== "done" || !unfinished.has(id)) result.set(id, state);
  }
  return result;
}

/** Lists the steps whose id holds the text. */
export function searchSteps(result: Result, refresh: boolean, text: string): string[] {
  const wanted = text.trim().toLowerCase();
  const { steps } = refresh ? result.refresh : result;
  return wanted ? steps.map(({ id }) => id).filter((id) => id.toLowerCase().includes(wanted)) : [];
}

export function decorate(explorer: Explorer, { view, order, result, safe }: Drawn): Decoration {
  const find = nodeFinder(view);
  const named = linkNamer(view);
  const refresh = explorer.refresh.value;
  const selection = explorer.selection.value;
  const frame = explorer.frame.value?.order === order ? explorer.frame.value : undefined;

  const subjects =
    selection?.kind === "link" ? [] : [selection?.subject, selection?.kind === "two" ? selection.other : undefined];
  const selected = ids(
    find,
    subjects.filter((subject) => subject !== undefined),
  );
  const selectedLink = selection?.kind === "link" ? key(selection.link) : undefined;
  const marked = ids(find, explorer.marked.value);
  const searching = explorer.search.value.trim() !== "";
  const matches = ids(find, searchSteps(result, refresh, explorer.search.value));
  const states = frame && nodeStates(find, frame);

  const findings = order === "real" ? result.findings : [];
  const severities = new Map(findings.map(({ id, severity }) => [id, severity]));
  const nodes = new Map(view.nodes.map((node) => [node.id, node]));
  const severity = (node: ViewNode) =>
    (["error", "warning", "info"] as const).find((level) => node.findings?.some((id) => severities.get(id) === level));
  const involved = (id: string) => Boolean(nodes.get(id)?.findings?.length);
  const isHazard = linkMatcher(
    find,
    findings.flatMap(({ edges }) => edges),
    involved,
  );
  const dropped = order === "real" ? (refresh ? safe?.refresh : safe)?.dropped : undefined;
  const isDropped = linkMatcher(find, dropped ?? [], involved);
  const inCycle = !refresh && result.outcome === "cycle" && view.nodes.every(({ fails }) => fails);
  const fails = (node: ViewNode) => inCycle || (order === "real" && node.fails === true);
  // A link that skips a wave joins two steps of the critical path, and is no part of it.
  const isCritical = (link: Link) => {
    const [before, after] = [nodes.get(link.before), nodes.get(link.after)];
    if (!before?.critical || !after?.critical) return false;
    return Boolean(before.collapsed ?? after.collapsed) || after.wave === before.wave + 1;
  };

  return {
    target: [...matches, ...selected, ...marked][0],
    flag(node) {
      if (!fails(node)) return undefined;
      if (inCycle) return "in the cycle";
      return flags[severity(node) ?? "warning"];
    },
    nodeClasses: (node) =>
      classes(severity(node) && `involved-${severity(node)}`, states && (states.get(node.id) ?? "waiting"), {
        fails: fails(node),
        selected: selected.has(node.id),
        marked: marked.has(node.id) || matches.has(node.id),
        faded: searching && !matches.has(node.id) && !subjectOf(node).includes(explorer.search.value.trim()),
      }),
    linkClasses: (link) =>
      classes({
        critical: isCritical(link),
        hazard: isHazard(link) || inCycle,
        dropped: isDropped(link),
        [order === "real" ? "race" : "added"]: link.finding !== undefined,
        selected: key(named(link)) === selectedLink,
        near: selected.has(link.before) || selected.has(link.after),
        faded: searching,
      }),
  };
}
