/** Everything about a plan: the headline, the graph, and the panels under it. */
import type { Diagnostic, Result } from "plangraph";
import type { ComponentChildren } from "preact";
import { GraphPane } from "../graph/GraphPane.tsx";
import type { Explorer } from "../plan/explorer.ts";
import type { Plan } from "../plan/plan.ts";
import { Choice } from "../ui/controls.tsx";
import { Splitter } from "../ui/Splitter.tsx";
import { Assumptions } from "./Assumptions.tsx";
import { Headline } from "./Headline.tsx";
import { Inspector } from "./Inspector.tsx";
import type { Remedies } from "./remedies.ts";
import { Summary } from "./Summary.tsx";
import { Timeline } from "./Timeline.tsx";

const engineNames = { terraform: "Terraform", opentofu: "OpenTofu" };

/** The graph's part of the height, in percent. A few steps need little, and leave the rest to the findings. */
function graphShare({ steps }: Result, { orders, playing }: Explorer): number {
  if (steps.length > 6) return 66;
  return orders.value === "both" || playing.value ? 58 : 48;
}

interface Props {
  explorer: Explorer;
  plan: Plan;
  diagnostics?: Diagnostic[];
  remedies?: Remedies;
  /** Banners, which go under the headline. */
  children?: ComponentChildren;
}

export function Results({ explorer, plan, diagnostics = plan.result.diagnostics, remedies, children }: Props) {
  const { result } = plan;
  const panel = explorer.panel.value;
  return (
    <div class="results">
      <Headline explorer={explorer} result={result} />
      {children}
      <div class="stack">
        <GraphPane explorer={explorer} plan={plan} />
        <Splitter label="Resize the graph" orientation="horizontal" share={graphShare(result, explorer)} />
        <section class="panels" aria-label="Details">
          <div class="tab-bar">
            <Choice
              label="Panel"
              look="tabs"
              value={panel}
              options={{
                summary: "Summary",
                timeline: "Timeline",
                selection: "Why",
                assumptions: (
                  <>
                    Assumptions{" "}
                    {result.assumptions.length > 0 && <span class="badge">{result.assumptions.length}</span>}
                  </>
                ),
              }}
              onChange={(chosen) => (explorer.panel.value = chosen)}
            />
            <small class="muted">
              {engineNames[result.engine]} {result.engine_version}
            </small>
          </div>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it. */}
          <section class="panel" key={panel} aria-label={panel} tabIndex={0}>
            {panel === "summary" && (
              <Summary explorer={explorer} result={result} diagnostics={diagnostics} remedies={remedies} />
            )}
            {panel === "assumptions" && <Assumptions explorer={explorer} result={result} remedies={remedies} />}
            {panel === "timeline" && <Timeline explorer={explorer} plan={plan} />}
            {panel === "selection" && <Inspector explorer={explorer} plan={plan} />}
          </section>
        </section>
      </div>
    </div>
  );
}
