/** The waves from first to last, with the critical path's step at the top of each. */
import type { Step } from "plangraph";
import type { Explorer } from "../plan/explorer.ts";
import type { Plan } from "../plan/plan.ts";
import { failingSteps } from "../plan/verdict.ts";
import { classes } from "../ui/classes.ts";
import { Some } from "../ui/controls.tsx";
import { plural } from "../ui/plural.ts";
import { useTask } from "../ui/use-task.ts";
import { Subject } from "./parts.tsx";

export function Timeline({ explorer, plan }: { explorer: Explorer; plan: Plan }) {
  const order = explorer.order.value;
  const { value: result, error } = useTask(() => plan.inOrder(order), [plan, order]);
  if (!result) return <p class="muted">{error}</p>;

  const graph = explorer.refresh.value ? result.refresh : result;
  const critical = new Set(graph.critical_path);
  const failing = failingSteps(result);
  const waves: Step[][] = [];
  for (const step of graph.steps) {
    const wave = waves[step.wave] ?? [];
    waves[step.wave] = wave;
    if (critical.has(step.id)) wave.unshift(step);
    else wave.push(step);
  }

  return (
    <>
      <p class="muted">
        {plural(graph.steps.length, "step")} in {plural(waves.length, "wave")}, in the {order} order. Steps in one wave
        do not wait for each other.
      </p>
      <Some class="timeline" items={waves.filter(Boolean)} first={25}>
        {(steps) => (
          <>
            <h3>
              Wave {steps[0]?.wave} <small>{plural(steps.length, "step")}</small>
            </h3>
            <Some items={steps} first={8}>
              {({ id, batch }) => (
                <span class={classes("step", { critical: critical.has(id), fails: failing.has(id) })}>
                  <Subject explorer={explorer} subject={id} />
                  {critical.has(id) && <span class="badge">critical path</span>}
                  {failing.has(id) && <span class="badge error">hazard</span>}
                  {batch && <span class="badge">batch {batch}</span>}
                </span>
              )}
            </Some>
          </>
        )}
      </Some>
    </>
  );
}
