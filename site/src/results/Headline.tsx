/** The plan in one line. */
import { CircleCheck } from "lucide-preact";
import type { Result } from "plangraph";
import { actionLooks } from "../graph/actions.ts";
import { countChanges } from "../plan/changes.ts";
import type { Explorer } from "../plan/explorer.ts";
import { countStatuses, hasRun, totalTime } from "../plan/log.ts";
import { verdict } from "../plan/verdict.ts";
import { plural } from "../ui/plural.ts";
import { SeverityIcon, Sign } from "./parts.tsx";

interface Props {
  explorer: Explorer;
  result: Result;
  caveat?: string;
  scope?: string;
  isOutdated?: boolean;
}

const noVerdict = { severity: "warning", text: "No verdict: your last change is not planned" } as const;

export function Headline({ explorer, result, caveat, scope, isOutdated }: Props) {
  const { severity, text } = isOutdated ? noVerdict : verdict(result, caveat, scope);
  // After an apply, what became of the steps matters more than what was planned.
  const statuses = hasRun(result) ? countStatuses(result) : [];
  const counts = statuses.length > 0 ? [] : countChanges(result.changes);
  const time = totalTime(result);
  return (
    <div class="headline" role="status">
      <h2 class={severity ?? "good"}>
        {severity ? <SeverityIcon severity={severity} /> : <CircleCheck size={17} aria-hidden />} {text}
      </h2>
      <ul>
        {statuses.map(([name, count]) => (
          <li key={name}>
            <b>{count.toLocaleString("en")}</b> {name}
          </li>
        ))}
        {counts.map(({ action, possible, count }) => (
          <li key={`${action} ${possible}`}>
            <span aria-hidden="true">
              <Sign look={actionLooks[action]} possible={possible} />
            </span>{" "}
            <b>{count.toLocaleString("en")}</b> {possible && "possible "}
            {actionLooks[action].word}
          </li>
        ))}
        {result.unseen.length > 0 && (
          <li>
            <button type="button" class="text" onClick={() => (explorer.panel.value = "summary")}>
              {plural(result.unseen.length, "unseen change")}
            </button>
          </li>
        )}
        {time && (
          <li>
            <button type="button" class="text" onClick={() => (explorer.panel.value = "timeline")}>
              {time}
            </button>
          </li>
        )}
        {counts.length + statuses.length === 0 &&
          !result.log?.alone &&
          result.unseen.length === 0 &&
          result.outcome === "ok" && <li>No changes to resources</li>}
        {result.assumptions.length > 0 && (
          <li>
            <button type="button" class="text" onClick={() => (explorer.panel.value = "assumptions")}>
              {plural(result.assumptions.length, "assumption")}
            </button>
          </li>
        )}
      </ul>
    </div>
  );
}
