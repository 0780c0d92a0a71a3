/** Plays the apply round by round. */
import { ChevronLeft, ChevronRight, Pause, Play, X } from "lucide-preact";
import type { Link, Result } from "plangraph";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Explorer } from "../plan/explorer.ts";
import type { Plan } from "../plan/plan.ts";
import { findRaces } from "../plan/races.ts";
import { failingSteps, stopsThePlan } from "../plan/verdict.ts";
import { IconButton } from "../ui/controls.tsx";
import { Prose } from "../ui/Prose.tsx";
import { plural } from "../ui/plural.ts";
import { useTask } from "../ui/use-task.ts";
import { schedule, statesAt } from "./playback.ts";

/** The real tools' default. */
const defaultParallelism = 10;
const roundMs = 900;

function some(ids: string[]): string {
  return ids.length > 2 ? `${ids[0]} and ${ids.length - 1} more` : ids.join(", ");
}

interface Run {
  steps: string[];
  rounds: string[][];
  failing: Set<string>;
  /** What is said once the last round is reached, and whether that round fails. */
  ending: string;
  fails: boolean;
}

const noRun: Run = { steps: [], rounds: [], failing: new Set(), ending: "", fails: false };

function toRun({ result, races }: { result: Result; races: Link[] }, refresh: boolean, parallelism: number): Run {
  const graph = refresh ? result.refresh : result;
  const steps = graph.steps.map(({ id }) => id);
  const real = result.order === "real";
  if (!refresh && (result.outcome !== "ok" || (real && stopsThePlan(result))))
    return { ...noRun, steps, ending: "No step runs: the tool stops while it plans.", fails: true };

  const hazards = failingSteps(result);
  const failing = new Set(hazards.keys());
  const rounds = schedule(graph, parallelism, failing, races);
  const failed = rounds.at(-1)?.find((id) => failing.has(id));
  const finding = hazards.get(failed ?? "");
  const ending = finding
    ? `Round ${rounds.length}: ${failed} ${finding.severity === "error" ? "is expected to fail" : "may fail"}.`
    : `Finished: ${plural(rounds.flat().length, "step")} in ${plural(rounds.length, "round")}.`;
  return { steps, rounds, failing, ending, fails: finding !== undefined };
}

export function Player({ explorer, plan }: { explorer: Explorer; plan: Plan }) {
  const order = explorer.order.value;
  const refresh = explorer.refresh.value;
  const [parallelism, setParallelism] = useState(defaultParallelism);
  const [position, setPosition] = useState(0);
  const [running, setRunning] = useState(true);
  const { value: played } = useTask(
    async () => ({ result: await plan.inOrder(order), races: order === "real" ? await findRaces(plan, refresh) : [] }),
    [plan, order, refresh],
  );
  const run = useMemo(() => played && toRun(played, refresh, parallelism), [played, refresh, parallelism]) ?? noRun;
  const last = run.fails ? Math.max(0, run.rounds.length - 1) : run.rounds.length;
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
  const status = at < last ? `Round ${at + 1}: ${some(run.rounds[at] ?? [])}` : run.ending;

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
      <output class={at === last && run.fails ? "failure" : ""}>
        <Prose text={status} />
      </output>
    </fieldset>
  );
}
