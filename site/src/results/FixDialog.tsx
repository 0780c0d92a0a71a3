/** One fix in full: for each stage, its diff, its commands and its graph. */
import type { Fix, Graph, Stage } from "plangraph";
import { useContext, useState } from "preact/hooks";
import { Drawing } from "../graph/Drawing.tsx";
import { measure } from "../graph/shape.ts";
import { Surface } from "../graph/surface.ts";
import type { Plan } from "../plan/plan.ts";
import { Choice, CopyButton } from "../ui/controls.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Prose } from "../ui/Prose.tsx";
import { useTask } from "../ui/use-task.ts";
import { variablesFile } from "../workspace/request.ts";
import { Diff } from "./Diff.tsx";

function StageGraph({ plan, graph }: { plan: Plan; graph: Graph }) {
  const surface = useContext(Surface);
  const scene = useTask(
    async (signal) => {
      const view = await plan.viewStage(graph);
      return {
        view,
        geometry: await surface.layout.run(
          measure(view, { width: Math.min(innerWidth - 100, 860), height: 220 }),
          signal,
        ),
      };
    },
    [graph],
  );
  return (
    <div class="canvas stage">
      <Surface value={{ ...surface, inScrollingPage: true }}>
        {scene.value && <Drawing label="Steps of this stage" scene={scene.value} />}
      </Surface>
      {scene.error && <p class="placeholder">The graph could not be drawn: {scene.error}</p>}
    </div>
  );
}

const verifiedMeans = "Each stage was planned: the finding is gone, and nothing new fails.";

export function Verdict({ fix }: { fix: Fix }) {
  return fix.verified ? (
    <span class="badge good" title={verifiedMeans}>
      verified
    </span>
  ) : (
    <span class="badge">not verified</span>
  );
}

function StageParts({ plan, stage: { diff, commands, graph } }: { plan: Plan; stage: Stage }) {
  const script = commands.join("\n");
  return (
    <>
      {diff && (
        <section>
          <h3 class="heading">Edit</h3>
          <Diff text={diff} />
        </section>
      )}
      {script && (
        <section>
          <h3 class="heading">Run</h3>
          <div class="commands">
            <pre>{script}</pre>
            <CopyButton text={script} label="Copy the commands" />
          </div>
          {script.includes(variablesFile) && (
            <small class="muted">
              <code>{variablesFile}</code> stands for your own file of the variables under Values.
            </small>
          )}
        </section>
      )}
      {graph && (
        <section>
          <h3 class="heading">What it does</h3>
          {graph.steps.length > 0 ? (
            <StageGraph plan={plan} graph={graph} />
          ) : (
            <p>It creates, updates and destroys nothing{plan.result.unseen.length > 0 && " that can be seen"}.</p>
          )}
        </section>
      )}
    </>
  );
}

interface Props {
  plan: Plan;
  fix: Fix;
  firstStage?: number;
  /** Gives a function that applies a stage in the editor, or undefined if that is not possible. */
  stager(stage: number): (() => void) | undefined;
  onClose(): void;
}

export function FixDialog({ plan, fix, firstStage = 0, stager, onClose }: Props) {
  const [at, setAt] = useState(firstStage);
  const stage = fix.stages[at];
  const staged = fix.stages.length > 1;
  const apply = stager(at);
  return (
    <Dialog title={fix.title} wide onClose={onClose}>
      <p class="muted">
        <Verdict fix={fix} /> {fix.verified && verifiedMeans} <Prose text={fix.note} />
      </p>
      {staged && (
        <>
          <Choice
            label="Stage"
            look="tabs"
            value={String(at)}
            options={Object.fromEntries(fix.stages.map((_, index) => [index, `Stage ${index + 1}`]))}
            onChange={(index) => setAt(Number(index))}
          />
          <h3>
            <Prose text={stage?.title} />
          </h3>
        </>
      )}
      {stage && <StageParts key={at} plan={plan} stage={stage} />}
      {apply && (
        <div class="row end">
          <button
            type="button"
            class="primary"
            onClick={() => {
              apply();
              onClose();
            }}
          >
            {staged ? `Apply stage ${at + 1}` : "Apply fix"}
          </button>
        </div>
      )}
    </Dialog>
  );
}
