/** The results of a workspace that is being edited, with what the engine is doing about it. */
import { caveatOnScreen, isOutdated, scopeOf } from "../plan/caveat.ts";
import type { Explorer } from "../plan/explorer.ts";
import { inputErrors, type Planned, type Session } from "../plan/session.ts";
import { readIntake } from "../workspace/intake.ts";
import { type MissingModule, missingModules, withChosenModule, withOpenedModule } from "../workspace/modules.ts";
import { moduleFolders } from "../workspace/paths.ts";
import { pick } from "../workspace/picked.ts";
import { withLinksOf } from "../workspace/place.ts";
import { canApply } from "../workspace/rollout.ts";
import { settle } from "../workspace/settle.ts";
import { FixBanner } from "./FixBanner.tsx";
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

/** Says why a prepared plan answers no questions yet. */
function LoadingBehind({ session }: Pick<Props, "session">) {
  if (!session.shown.value?.prepared || session.failure.value) return null;
  return (
    <p class="loading-behind">
      Loading the engine <progress aria-label="Loading the engine" value={session.engine.progress.value ?? 1} />
    </p>
  );
}

function Failure({ session }: Pick<Props, "session">) {
  if (!session.failure.value) return null;
  return (
    <div class="banner error" role="alert">
      <SeverityIcon severity="error" />
      <p>
        {session.failure.value} {session.shown.value && !session.shown.value.prepared && "The graph is from before."}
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

function remediesFor(session: Session, shown: Planned): Remedies {
  const { workspace, plan } = shown;
  const openModule = async (module: MissingModule) => {
    const { tree } = await readIntake(await pick("folder"));
    if (!tree) throw new Error("There are no .tf or .tofu files in that folder.");
    const supplied = withOpenedModule(session.workspace.peek(), module, tree.name, tree.files);
    session.replace(withLinksOf(supplied, tree), `Opened ${tree.name} as ${module.label}.`);
  };
  const missing = missingModules(plan.result, workspace.root);
  const folders = missing.length > 0 ? moduleFolders(Object.keys(workspace.after)) : [];
  return {
    stager: (fix, stage) => (canApply(workspace, fix) ? () => session.applyFix(fix, stage, shown) : undefined),
    stale: workspace !== session.workspace.value,
    settle: (input, value) => session.edit(settle(session.workspace.peek(), input, value)),
    drafts: session.drafts,
    missingModules: missing,
    moduleFolders: folders.filter((folder) => folder !== workspace.root),
    chooseModule: (module, folder) => session.replace(withChosenModule(session.workspace.peek(), module, folder)),
    openModule,
  };
}

/** `amongRoots` is the caveat that the map of roots has for this root. */
export function LiveResults({ session, explorer, amongRoots }: Props & { amongRoots?: string }) {
  const shown = session.shown.value;
  if (!shown)
    return (
      <div class="results">{session.failure.value ? <Failure session={session} /> : <Loading session={session} />}</div>
    );

  return (
    <Results
      explorer={explorer}
      plan={shown.plan}
      diagnostics={session.latest.value?.plan.result.diagnostics}
      remedies={remediesFor(session, shown)}
      isOutdated={isOutdated(session)}
      scope={scopeOf(shown.workspace)}
      caveat={caveatOnScreen(session, amongRoots)}
    >
      {session.busy.value && !shown.prepared && <div class="working" />}
      <LoadingBehind session={session} />
      <Failure session={session} />
      <Stale session={session} explorer={explorer} />
      <FixBanner session={session} plan={shown.plan} />
    </Results>
  );
}
