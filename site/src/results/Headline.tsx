/** The plan in one line. */
import { CircleCheck } from "lucide-preact";
import type { Action, Result, Severity } from "plangraph";
import { actionLooks } from "../graph/actions.ts";
import type { Explorer } from "../plan/explorer.ts";
import { plural } from "../ui/plural.ts";
import { SeverityIcon, Sign } from "./parts.tsx";

function verdict({ outcome, findings, joins }: Result): { severity?: Severity; text: string } {
  if (outcome === "cycle") return { severity: "error", text: "No order exists: there is a cycle" };
  if (outcome === "error") return { severity: "error", text: "The plan stops with an error" };
  const hazards = findings.filter(({ severity }) => severity !== "info");
  const found = plural(hazards.length, "hazard");
  if (hazards.some(({ severity }) => severity === "error"))
    return { severity: "error", text: `${found}: this order is expected to fail` };
  if (hazards.length > 0) return { severity: "warning", text: `${found}: this order may fail` };
  const missing = new Set(joins.flatMap(({ opaque }) => opaque ?? [])).size;
  if (missing > 0)
    return { severity: "info", text: `No hazards found, but ${plural(missing, "module is", "modules are")} missing` };
  if (findings.length > 0) return { severity: "info", text: `No hazards found, ${plural(findings.length, "note")}` };
  return { text: "No hazards found" };
}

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
