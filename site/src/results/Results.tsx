/** Everything about a plan: the headline, the graph, and the panels under it. */
import type { Diagnostic } from "plangraph";
import type { ComponentChildren } from "preact";
import { GraphPane } from "../graph/GraphPane.tsx";
import { engineNames } from "../plan/engine-names.ts";
import type { Explorer } from "../plan/explorer.ts";
import type { Plan } from "../plan/plan.ts";
import { classes } from "../ui/classes.ts";
import { Choice } from "../ui/controls.tsx";
import { Splitter } from "../ui/Splitter.tsx";
import { Assumptions } from "./Assumptions.tsx";
import { Headline } from "./Headline.tsx";
import { Inspector } from "./Inspector.tsx";
import type { Remedies } from "./remedies.ts";
import { Summary } from "./Summary.tsx";
import { Timeline } from "./Timeline.tsx";

/** A graph with more steps than this gets a larger share of the height. */
const fewSteps = 6;

interface Props {
  explorer: Explorer;
  plan: Plan;
  diagnostics?: Diagnostic[];
  remedies?: Remedies;
  /** Why the plan can give no all-clear, if the result does not say. */
  caveat?: string;
  /** What an all-clear is limited to, such as "in the given plan". */
  scope?: string;
  /** Says that the newest change has an error or got no plan, so that this plan is of earlier inputs. */
  isOutdated?: boolean;
  /** Banners, which go under the headline. */
  children?: ComponentChildren;
}

export function Results(props: Props) {
  const { explorer, plan, diagnostics = plan.result.diagnostics, remedies, caveat, scope, children } = props;
  const { result } = plan;
  const panel = explorer.panel.value;
  const large = result.steps.length > fewSteps;
  const crowded = explorer.orders.value === "both" || explorer.playing.value;
  return (
    <div class={classes("results", { large })}>
      <Headline explorer={explorer} result={result} caveat={caveat} scope={scope} isOutdated={props.isOutdated} />
      {children}
      <div class="stack">
        <GraphPane explorer={explorer} plan={plan} />
        <Splitter label="Resize the graph" orientation="horizontal" share={large ? 70 : crowded ? 58 : 48} />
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
              <Summary explorer={explorer} plan={plan} diagnostics={diagnostics} remedies={remedies} />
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
