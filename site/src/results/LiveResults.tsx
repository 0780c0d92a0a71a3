/** The results of a workspace that is being edited, with what the engine is doing about it. */
import { CircleCheck } from "lucide-preact";
import type { Fix } from "plangraph";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Explorer } from "../plan/explorer.ts";
import type { Plan } from "../plan/plan.ts";
import { type AppliedFix, inputErrors, type Session } from "../plan/session.ts";
import { Prose } from "../ui/Prose.tsx";
import { moduleFolders } from "../workspace/paths.ts";
import { settle } from "../workspace/settle.ts";
import { atStage } from "../workspace/stages.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { FixDialog } from "./FixDialog.tsx";
import { Place, SeverityIcon } from "./parts.tsx";
import { Results } from "./Results.tsx";
import type { Remedies } from "./remedies.ts";

interface Props {
  session: Session;
  explorer: Explorer;
}

function Loading({ session }: Pick<Props, "session">) {
  const progress = session.engine.progress.value;
  return (
    <div class="loading">
      {progress === undefined ? (
        <progress aria-label="Planning" />
      ) : (
        <progress aria-label="Loading the engine" value={progress} />
      )}
      <p>{progress === undefined ? "Planning…" : "Loading the engine…"}</p>
      <p class="muted">It runs in your browser. Nothing is uploaded.</p>
    </div>
  );
}

function Failure({ session }: Pick<Props, "session">) {
  if (!session.failure.value) return null;
  return (
    <div class="banner error" role="alert">
      <SeverityIcon severity="error" />
      <p>
        {session.failure.value} {session.shown.value && "The graph is from before."}
      </p>
      <button type="button" onClick={() => session.replan()}>
        Try again
      </button>
    </div>
  );
}

function Stale({ session, explorer }: Props) {
  const latest = session.latest.value;
  const [error] = latest && latest !== session.shown.value ? inputErrors(latest.plan.result) : [];
  if (!error) return null;
  return (
    <div class="banner warning floating" role="status">
      <SeverityIcon severity="warning" />
      <p>
        This is the last good graph. {error.summary} <Place explorer={explorer} range={error.range} />
      </p>
      <button type="button" onClick={() => session.showLatest()}>
        Show the partial plan
      </button>
    </div>
  );
}

function stager(session: Session, original: Workspace, fix: Fix, stage: number) {
  return atStage(original, fix, stage) && (() => session.applyStage(fix, stage, original));
}

interface AppliedProps {
  session: Session;
  plan: Plan;
  applied: AppliedFix;
}

function Applied({ session, plan, applied: { fix, stage, original } }: AppliedProps) {
  const [open, setOpen] = useState(false);
  const stages = fix.stages.length;
  const next = stager(session, original, fix, stage + 1);
  // The button that applied the fix disappears with its finding, so keyboard focus moves to this banner.
  const banner = useRef<HTMLDivElement>(null);
  useEffect(() => banner.current?.focus(), [fix, stage]);
  return (
    <div ref={banner} class="banner good" role="status" tabIndex={-1}>
      <CircleCheck size={17} aria-hidden />
      <p>
        <b>{stages > 1 ? `Stage ${stage + 1} of ${stages}:` : "Applied:"}</b>{" "}
        <Prose text={stages > 1 ? fix.stages[stage]?.title : fix.title} />
      </p>
      <div class="row">
        {next && (
          <button type="button" title="Takes this stage as applied" onClick={next}>
            Next stage
          </button>
        )}
        {fix.kind === "rollout" && (
          <button type="button" onClick={() => setOpen(true)}>
            Show the rollout
          </button>
        )}
        <button type="button" onClick={() => session.undoFix()}>
          Undo
        </button>
      </div>
      {open && (
        <FixDialog
          plan={plan}
          fix={fix}
          firstStage={stage}
          stager={(other) => (other === stage ? undefined : stager(session, original, fix, other))}
          onClose={() => setOpen(false)}
        />
      )}
    </div>
  );
}

export function LiveResults({ session, explorer }: Props) {
  const shown = session.shown.value;
  if (!shown)
    return (
      <div class="results">{session.failure.value ? <Failure session={session} /> : <Loading session={session} />}</div>
    );

  const { workspace } = shown;
  const applied = session.applied.value;
  const remedies: Remedies = {
    stager: (fix, stage) => stager(session, workspace, fix, stage),
    stale: workspace !== session.workspace.value,
    settle: (input, value) => session.edit(settle(session.workspace.peek(), input, value)),
    moduleFolders: moduleFolders(Object.keys(workspace.after)).filter((folder) => folder !== workspace.root),
  };
  return (
    <Results
      explorer={explorer}
      plan={shown.plan}
      diagnostics={session.latest.value?.plan.result.diagnostics}
      remedies={remedies}
    >
      {session.busy.value && <div class="working" />}
      <Failure session={session} />
      <Stale session={session} explorer={explorer} />
      {applied && <Applied session={session} plan={shown.plan} applied={applied} />}
    </Results>
  );
}
