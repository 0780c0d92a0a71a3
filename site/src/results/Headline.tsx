/** The plan in one line. */
import { CircleCheck } from "lucide-preact";
import type { Action, Result } from "plangraph";
import { actionLooks } from "../graph/actions.ts";
import type { Explorer } from "../plan/explorer.ts";
import { verdict } from "../plan/verdict.ts";
import { plural } from "../ui/plural.ts";
import { SeverityIcon, Sign } from "./parts.tsx";

export function Headline({ explorer, result }: { explorer: Explorer; result: Result }) {
  const { severity, text } = verdict(result);
  const counts = (Object.keys(actionLooks) as Action[])
    .map((action) => ({ action, count: result.changes.filter((change) => change.action === action).length }))
    .filter(({ action, count }) => count > 0 && action !== "no-op");
  return (
    <div class="headline" role="status">
      <h2 class={severity ?? "good"}>
        {severity ? <SeverityIcon severity={severity} /> : <CircleCheck size={17} aria-hidden />} {text}
      </h2>
      <ul>
        {counts.map(({ action, count }) => (
          <li key={action}>
            <span aria-hidden="true">
              <Sign look={actionLooks[action]} />
            </span>{" "}
            <b>{count.toLocaleString("en")}</b> {actionLooks[action].word}
          </li>
        ))}
        {counts.length === 0 && result.outcome === "ok" && <li>No changes</li>}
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
