/** Looks things up in a view that the engine made with `details`. */
import type { Link, View, ViewNode } from "plangraph";

/** Gives the name by which a question to the engine asks about a node. */
export function subjectOf(node: ViewNode): string {
  return node.subject ?? node.id;
}

/** Gives a function that replaces the node ids at a link's ends with the nodes' subjects. */
export function linkNamer(view: View): (link: Link) => Link {
  const subjects = new Map(view.nodes.map((node) => [node.id, subjectOf(node)]));
  const name = (id: string) => subjects.get(id) ?? id;
  return (link) => ({ ...link, before: name(link.before), after: name(link.after) });
}

const indexes = new WeakMap<View, Map<string, ViewNode[]>>();

/** Finds the nodes that show a step, or any step at or below an address. */
export function nodesFor(view: View, subject: string): ViewNode[] {
  let index = indexes.get(view);
  if (!index) {
    index = new Map();
    for (const node of view.nodes) {
      for (const name of [node.steps ?? [], node.addresses ?? []].flat()) {
        index.get(name)?.push(node) ?? index.set(name, [node]);
      }
    }
    indexes.set(view, index);
  }
  return index.get(subject) ?? [];
}

/** Lists an open group's address, and those of the open groups inside it. */
export function groupsWithin({ groups }: View, group: string): string[] {
  const found = new Set([group]);
  // Parents come first.
  for (const { address, parent } of groups) if (parent && found.has(parent)) found.add(address);
  return [...found];
}
