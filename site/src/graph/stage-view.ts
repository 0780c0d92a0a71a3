/** Makes a view of the small graphs that come inside a result: a fix's stage, and a cycle. */
import type { Cycle, Edge, Graph, Link, View } from "plangraph";
import { parseSubject } from "../plan/addresses.ts";

/** Follows edges through joins, so that only steps are drawn. */
export function stageView({ steps, edges, critical_path }: Graph): View {
  const isStep = new Set(steps.map(({ id }) => id));
  const outgoing = new Map<string, Edge[]>();
  for (const edge of edges) outgoing.get(edge.before)?.push(edge) ?? outgoing.set(edge.before, [edge]);

  const links = steps.flatMap(({ id }) => {
    const reached = new Map<string, Link["reasons"]>([[id, []]]);
    for (const [at, reasons] of reached) {
      if (at !== id && isStep.has(at)) continue;
      for (const { after, reason, via = [] } of outgoing.get(at) ?? []) {
        if (!reached.has(after)) reached.set(after, [reason, ...via, ...reasons]);
      }
    }
    return [...reached]
      .filter(([after]) => after !== id && isStep.has(after))
      .map(([after, reasons]) => ({ before: id, after, reasons }));
  });
  const nodes = steps.map(({ id, op, address, wave }) => ({
    id,
    label: address,
    op,
    counts: { [op]: 1 },
    wave,
    critical: critical_path.includes(id),
  }));
  return { nodes, groups: [], links };
}

export function cycleView({ hops }: Cycle): View {
  return {
    nodes: hops.map(({ before }, wave) => {
      const { op, address } = parseSubject(before);
      return { id: before, label: address, op, counts: {}, wave, fails: true };
    }),
    groups: [],
    links: hops.map(({ before, after, reason, via = [] }) => ({ before, after, reasons: [reason, ...via] })),
  };
}
