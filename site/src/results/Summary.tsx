/** The plan in words, worst first: errors, what a log says failed, hazards, the unseen, time, destroys, other changes, then notes. */
import type { Change, Diagnostic, Finding } from "plangraph";
import { useMemo } from "preact/hooks";
import { actionLooks } from "../graph/actions.ts";
import { mayDestroy, worstFirst } from "../plan/changes.ts";
import type { Explorer } from "../plan/explorer.ts";
import { hasRun } from "../plan/log.ts";
import type { Plan } from "../plan/plan.ts";
import { Some } from "../ui/controls.tsx";
import { FindingCard } from "./FindingCard.tsx";
import { LogCards } from "./LogCards.tsx";
import { NotChecked } from "./NotChecked.tsx";
import { Loops, Place, SeverityIcon, Subject } from "./parts.tsx";
import type { Remedies } from "./remedies.ts";
import { TimeSummary } from "./TimeSummary.tsx";
import { UnseenCard } from "./UnseenCard.tsx";

function DiagnosticCard({ explorer, diagnostic }: { explorer: Explorer; diagnostic: Diagnostic }) {
  return (
    <article class={`card diagnostic ${diagnostic.severity}`}>
      <SeverityIcon severity={diagnostic.severity} />
      <h3>{diagnostic.summary}</h3>
      <p class="detail">
        {diagnostic.detail} <Place explorer={explorer} range={diagnostic.range} />
      </p>
      {diagnostic.snippet && <pre>{diagnostic.snippet}</pre>}
    </article>
  );
}

function remarks(change: Change): string[] {
  return [
    change.possible && "possible",
    change.allowed && "allowed",
    change.deposed && `deposed ${change.deposed}`,
    change.previous_address && `moved from ${change.previous_address}`,
    change.importing && "imported",
    change.may_replace && "may replace",
    change.forgets_old && "forgets the old object",
    change.not_applied && "planned, not applied",
  ].filter((remark) => typeof remark === "string");
}

export function ChangeRow({ explorer, change }: { explorer: Explorer; change: Change }) {
  return (
    <>
      <Subject
        explorer={explorer}
        subject={change.address}
        look={actionLooks[change.action]}
        possible={change.possible}
      />
      {change.holds_data && <span class="badge error">holds data</span>}
      {remarks(change).map((remark) => (
        <span key={remark} class="badge">
          {remark}
        </span>
      ))}
    </>
  );
}

function Cause({ change }: { change: Change }) {
  const text = change.causes?.find(({ kind }) => kind !== "new")?.text;
  return (
    <span class="cause" title={text}>
      {text}
    </span>
  );
}

function ChangeList({ explorer, title, changes }: { explorer: Explorer; title: string; changes: Change[] }) {
  if (changes.length === 0) return null;
  return (
    <>
      <h3 class="heading">{title}</h3>
      <Some class="changes" items={changes} first={12}>
        {(change) => (
          <>
            <ChangeRow explorer={explorer} change={change} />
            <Cause change={change} />
          </>
        )}
      </Some>
    </>
  );
}

interface Props {
  explorer: Explorer;
  plan: Plan;
  /** The diagnostics of the newest text, which may be newer than the result. */
  diagnostics: Diagnostic[];
  remedies: Remedies | undefined;
}

export function Summary({ explorer, plan, diagnostics, remedies }: Props) {
  const { result } = plan;
  const { destroys, others } = useMemo(() => {
    const listed = worstFirst(
      result.changes.filter((change) => change.action !== "no-op" || remarks(change).length > 0),
    );
    return { destroys: listed.filter(mayDestroy), others: listed.filter((change) => !mayDestroy(change)) };
  }, [result]);
  const own = diagnostics.filter(({ finding }) => !result.findings.some(({ id }) => id === finding));
  const diagnosticCards = (items: Diagnostic[]) => (
    <Some class="cards" items={items} first={10}>
      {(diagnostic) => <DiagnosticCard explorer={explorer} diagnostic={diagnostic} />}
    </Some>
  );
  const findingCards = (items: Finding[]) => (
    <Some class="cards" items={items} first={10}>
      {(finding) => (
        <FindingCard key={finding.id} explorer={explorer} plan={plan} finding={finding} remedies={remedies} />
      )}
    </Some>
  );
  return (
    <>
      {diagnosticCards(own.filter(({ severity }) => severity === "error"))}
      {result.log && <LogCards explorer={explorer} result={result} log={result.log} />}
      {findingCards(result.findings.filter(({ severity }) => severity !== "info"))}
      <Some class="cards" items={result.unseen} first={10}>
        {(unseen) => <UnseenCard explorer={explorer} unseen={unseen} />}
      </Some>
      <Loops explorer={explorer} cycles={result.cycles} />
      <TimeSummary explorer={explorer} result={result} />
      <ChangeList explorer={explorer} title="Destroyed or replaced" changes={destroys} />
      <ChangeList explorer={explorer} title={destroys.length > 0 ? "Other changes" : "Changes"} changes={others} />
      {findingCards(result.findings.filter(({ severity }) => severity === "info"))}
      {diagnosticCards(own.filter(({ severity }) => severity !== "error"))}
      {result.outcome === "ok" && !hasRun(result) && <NotChecked />}
    </>
  );
}
