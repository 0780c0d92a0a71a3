/** What a log says: what failed and why, what is left half done, and what a second apply would do. */
import type { ApplyLog, Failure, Prospect, Result, Severity } from "plangraph";
import type { ComponentChildren } from "preact";
import type { Explorer } from "../plan/explorer.ts";
import { Some } from "../ui/controls.tsx";
import { Prose } from "../ui/Prose.tsx";
import { Chain, Place, SeverityIcon, Subject } from "./parts.tsx";

const blames = { order: "caused by the order", other: "not about order", unknown: "cause not known" };

const prospects: Record<Prospect, [Severity, string]> = {
  succeeds: ["info", "A second apply should succeed"],
  fails: ["error", "A second apply would fail"],
  unknown: ["warning", "A second apply may or may not succeed"],
};

function Card({
  severity,
  title,
  children,
}: {
  severity: Severity;
  title: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <article class={`card logged ${severity}`}>
      <SeverityIcon severity={severity} />
      <h3>{title}</h3>
      {children}
    </article>
  );
}

function FailureCard({ explorer, result, failure }: { explorer: Explorer; result: Result; failure: Failure }) {
  const { step, address, summary, line, text, range, blame } = failure;
  const subject = step ?? address;
  const blocked = result.steps.filter(({ blocked_by }) => step && blocked_by === step);
  const title = (
    <>
      {subject ? <Subject explorer={explorer} subject={subject} /> : "The apply"} failed{" "}
      <span class="badge">{blames[blame]}</span>
    </>
  );
  return (
    <Card severity="error" title={title}>
      {summary && (
        <p>
          <code>Error: {summary}</code> <span class="place">log line {line}</span>
        </p>
      )}
      <p class="detail">
        <Prose text={text} /> <Place explorer={explorer} range={range} />
      </p>
      {blocked.length > 0 && <p class="detail">It blocked:</p>}
      <Some items={blocked} first={4}>
        {({ id }) => <Subject explorer={explorer} subject={id} />}
      </Some>
    </Card>
  );
}

export function LogCards({ explorer, result, log }: { explorer: Explorer; result: Result; log: ApplyLog }) {
  const { failures, half_done, second_apply, contradictions, applies, apply } = log;
  return (
    <div class="cards">
      <Some class="cards" items={failures} first={5}>
        {(failure) => <FailureCard explorer={explorer} result={result} failure={failure} />}
      </Some>
      {half_done.length > 0 && (
        <Card severity="warning" title="Left half done">
          <Some items={half_done} first={8}>
            {({ text }) => <Prose text={text} />}
          </Some>
        </Card>
      )}
      {second_apply && (
        <Card severity={prospects[second_apply.outcome][0]} title={prospects[second_apply.outcome][1]}>
          <p class="detail">
            <Prose text={second_apply.text} />
          </p>
        </Card>
      )}
      {contradictions.length > 0 && (
        <Card severity="warning" title="In the log, the second of these started before the first was done">
          <Some items={contradictions} first={2}>
            {(edge) => <Chain explorer={explorer} links={[{ ...edge, reasons: [edge.reason, ...(edge.via ?? [])] }]} />}
          </Some>
        </Card>
      )}
      {applies.length > 1 && (
        <p class="muted">
          The log has {applies.length} runs. This is number {apply}
          {applies[apply - 1]?.unit && `, of ${applies[apply - 1]?.unit}`}, from line {applies[apply - 1]?.line}.
        </p>
      )}
    </div>
  );
}
