/** What each kind of link means, by its CSS class. */
const meanings = {
  plain: "finishes before",
  critical: "critical path",
  hazard: "leads to the hazard",
  race: "should wait, and does not",
  dropped: "only in the real order",
  added: "only in the safe order",
};

export type LinkKind = keyof typeof meanings;

/** Gives the kind that a link is drawn as. If it has several, the last in `meanings` wins. */
export function kindOf(classes: string): LinkKind {
  const names = classes.split(" ");
  return (Object.keys(meanings) as LinkKind[]).findLast((kind) => names.includes(kind)) ?? "plain";
}

/** Names the kinds of link that are drawn, and the box of a possible step if there is one. */
export function Legend({ kinds, possible }: { kinds: Set<LinkKind>; possible: boolean }) {
  const shown = (Object.keys(meanings) as LinkKind[]).filter((kind) => kinds.has(kind));
  if (shown.length === 0 && !possible) return null;
  return (
    <ul class="legend" aria-label="Legend">
      {shown.map((kind) => (
        <li key={kind} class={kind}>
          {meanings[kind]}
        </li>
      ))}
      {possible && <li class="possible">possible: depends on a missing value</li>}
    </ul>
  );
}
