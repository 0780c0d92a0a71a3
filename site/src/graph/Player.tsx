/** Plays the apply round by round. */
import { ChevronLeft, ChevronRight, Pause, Play, X } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Explorer } from "../plan/explorer.ts";
import type { Plan } from "../plan/plan.ts";
import { IconButton } from "../ui/controls.tsx";
import { plural } from "../ui/plural.ts";
import { useTask } from "../ui/use-task.ts";
import { schedule, statesAt } from "./playback.ts";

/** The real tools' default. */
const defaultParallelism = 10;
const roundMs = 900;

function some(ids: string[]): string {
  return ids.length > 2 ? `${ids[0]} and ${ids.length - 1} more` : ids.join(", ");
}

export function Player({ explorer, plan }: { explorer: Explorer; plan: Plan }) {
  const order = explorer.order.value;
  const refresh = explorer.refresh.value;
  const [parallelism, setParallelism] = useState(defaultParallelism);
  const [position, setPosition] = useState(0);
  const [running, setRunning] = useState(true);
  const result = useTask(() => plan.inOrder(order), [plan, order]).value;

  const run = useMemo(() => {
    const graph = refresh ? result?.refresh : result;
    const findings = result?.order === "real" ? result.findings.filter(({ severity }) => severity !== "info") : [];
    const failing = new Set(findings.flatMap(({ fails_at }) => fails_at));
    const rounds = graph ? schedule(graph, parallelism, failing) : [];
    const failed = rounds.at(-1)?.filter((id) => failing.has(id)) ?? [];
    const finding = findings.find(({ fails_at }) => fails_at.includes(failed[0] ?? ""));
    return { steps: graph?.steps.map(({ id }) => id) ?? [], rounds, failing, failed, finding };
  }, [result, refresh, parallelism]);
  const last = run.finding ? run.rounds.length - 1 : run.rounds.length;
  const at = Math.min(position, last);
  const advancing = running && at < last;

  useEffect(() => {
    const states = statesAt(run.rounds, at, run.failing);
    explorer.frame.value = { order, states, waiting: run.steps.filter((id) => !states.has(id)) };
    return () => {
      explorer.frame.value = undefined;
    };
  }, [explorer, order, run, at]);
  useEffect(() => {
    const timer = advancing ? setTimeout(() => setPosition(at + 1), roundMs) : undefined;
    return () => clearTimeout(timer);
  }, [advancing, at]);

  function go(round: number) {
    setRunning(false);
    setPosition(Math.max(0, round));
  }
  function toggle() {
    if (at === last) setPosition(0);
    setRunning(!advancing);
  }
  function status(): string {
    if (at < last) return `Round ${at + 1}: ${some(run.rounds[at] ?? [])}`;
    if (!run.finding) return `Finished: ${plural(run.rounds.flat().length, "step")} in ${plural(last, "round")}.`;
    const verb = run.finding.severity === "error" ? "is expected to fail" : "may fail";
    return `Round ${at + 1}: ${run.failed[0]} ${verb}. ${run.finding.summary}`;
  }

  return (
    <fieldset class="player" aria-label="Playback">
      <IconButton icon={ChevronLeft} label="Previous round" onClick={() => go(at - 1)} />
      <IconButton icon={advancing ? Pause : Play} label={advancing ? "Pause" : "Resume"} onClick={toggle} />
      <IconButton icon={ChevronRight} label="Next round" onClick={() => go(at + 1)} />
      <input
        type="range"
        aria-label="Round"
        min={0}
        max={last}
        value={at}
        onInput={(event) => go(event.currentTarget.valueAsNumber)}
      />
      <label>
        Parallelism
        <input
          type="number"
          min={1}
          defaultValue={String(defaultParallelism)}
          onInput={(event) => {
            setParallelism(Math.max(1, Math.floor(event.currentTarget.valueAsNumber) || 1));
            go(0);
          }}
        />
      </label>
      <IconButton icon={X} label="Close playback" onClick={() => (explorer.playing.value = false)} />
      <output class={at === last && run.finding ? "failure" : ""}>{status()}</output>
    </fieldset>
  );
}
