/** Everything about a plan: the headline, the graph, and the panels under it. */
import type { Diagnostic } from "plangraph";
import type { ComponentChildren } from "preact";
import { GraphPane } from "../graph/GraphPane.tsx";
import type { Explorer } from "../plan/explorer.ts";
import type { Plan } from "../plan/plan.ts";
import { Choice } from "../ui/controls.tsx";
import { Splitter } from "../ui/Splitter.tsx";
import { Headline } from "./Headline.tsx";
import { Inspector } from "./Inspector.tsx";
import type { Remedies } from "./remedies.ts";
import { Summary } from "./Summary.tsx";
import { Timeline } from "./Timeline.tsx";

const engineNames = { terraform: "Terraform", opentofu: "OpenTofu" };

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
      <Headline result={result} />
      {children}
      <div class="stack">
        <GraphPane explorer={explorer} plan={plan} />
        <Splitter label="Resize the graph" orientation="horizontal" initial={56} />
        <section class="panels" aria-label="Details">
          <div class="tab-bar">
            <Choice
              label="Panel"
              look="tabs"
              value={panel}
              options={{ summary: "Summary", timeline: "Timeline", selection: "Why" }}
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
            {panel === "timeline" && <Timeline explorer={explorer} plan={plan} />}
            {panel === "selection" && <Inspector explorer={explorer} plan={plan} />}
          </section>
        </section>
      </div>
    </div>
  );
}
