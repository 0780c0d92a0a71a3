/** Relates the engine's addresses and step ids to the nodes of a view. It decides no order. */
import type { Link, Op, View, ViewNode } from "plangraph";

/** Splits a step id. Anything else is an address, with no op. */
export function parseSubject(subject: string): { op?: Op; address: string } {
  const [, op, address] = /^([a-z]+) (.*?)(?: \(deposed \w+\))?$/s.exec(subject) ?? [];
  return address === undefined ? { address: subject } : { op: op as Op, address };
}

/** Lists an address and the groups that may hold it: its resource, and its modules with and without their keys. */
export function enclosing(address: string): string[] {
  const found = [address];
  for (const { 0: token, index } of address.matchAll(/"(?:[^"\\]|\\.)*"|[.[]/g)) {
    if (!token.startsWith('"')) found.push(address.slice(0, index));
  }
  return found;
}

/** What the engine's questions call a node. */
export function subjectOf(node: ViewNode): string {
  if (node.op !== "module") return node.collapsed ?? node.id;
  return node.parent && !node.label.startsWith("[") ? `${node.parent}.${node.label}` : (node.parent ?? "") + node.label;
}

/** Gives a function that names a link's ends as subjects, in place of the view's own ids. */
export function linkNamer(view: View): (link: Link) => Link {
  const subjects = new Map(view.nodes.map((node) => [node.id, subjectOf(node)]));
  const name = (id: string) => subjects.get(id) ?? id;
  return (link) => ({ ...link, before: name(link.before), after: name(link.after) });
}

/** Gives a function that finds the nodes that show a step, an address or a group. */
export function nodeFinder(view: View): (subject: string) => ViewNode[] {
  const collapsed = new Map<string, ViewNode[]>();
  const within = new Map<string, ViewNode[]>();
  const byId = new Map(view.nodes.map((node) => [node.id, node]));
  const add = (index: Map<string, ViewNode[]>, key: string, node: ViewNode) =>
    index.get(key)?.push(node) ?? index.set(key, [node]);
  for (const node of view.nodes) {
    if (node.collapsed) add(collapsed, node.collapsed, node);
    for (const address of enclosing(parseSubject(subjectOf(node)).address)) add(within, address, node);
  }
  return (subject) => {
    const exact = byId.get(subject);
    if (exact) return [exact];
    const { op, address } = parseSubject(subject);
    const holders = enclosing(address).flatMap((group) => collapsed.get(group) ?? []);
    return op ? holders.filter(({ counts }) => counts[op]) : (within.get(address) ?? holders);
  };
}
