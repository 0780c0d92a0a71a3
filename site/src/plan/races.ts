/** Races: pairs of steps that the safe order puts in sequence, and the real order leaves to chance. */
import type { Link, View } from "plangraph";
import { nodeFinder } from "./addresses.ts";
import type { Plan } from "./plan.ts";

/** Finding races takes a second plan, which a larger one is spared. */
const maxSteps = 300;

/** Gives the safe order's links for the findings that no edge of the real order is to blame for. */
export async function findRaces(plan: Plan, refresh: boolean): Promise<Link[]> {
  const { findings, outcome } = plan.result;
  const steps = new Set((refresh ? plan.result.refresh : plan.result).steps.map(({ id }) => id));
  const racing = new Set(
    findings
      .filter(
        ({ edges, severity, fails_at }) =>
          edges.length === 0 && (refresh || (severity !== "info" && fails_at.length > 0)),
      )
      .map(({ id }) => id),
  );
  if (!plan.live || outcome !== "ok" || racing.size === 0 || steps.size > maxSteps) return [];
  const { links } = await plan.view("safe", { refresh });
  return links.filter(
    ({ finding = "", before, after }) => racing.has(finding) && steps.has(before) && steps.has(after),
  );
}

/** Adds a link for each race whose two ends the view shows apart. Only these links have a finding. */
export function withRaces(view: View, races: Link[]): View {
  const find = nodeFinder(view);
  const links = new Map(view.links.map((link) => [`${link.before}\n${link.after}`, link]));
  for (const race of races) {
    const [before, after] = [find(race.before)[0]?.id, find(race.after)[0]?.id];
    const key = `${before}\n${after}`;
    if (before && after && before !== after && !links.has(key)) links.set(key, { ...race, before, after });
  }
  return { ...view, links: [...links.values()] };
}
