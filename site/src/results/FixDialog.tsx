/** One fix in full: for each stage, its diff, its commands and its graph. */
import type { Fix, Graph } from "plangraph";
import { useContext, useState } from "preact/hooks";
import { Drawing } from "../graph/Drawing.tsx";
import { measure } from "../graph/shape.ts";
import { stageView } from "../graph/stage-view.ts";
import { Surface } from "../graph/surface.ts";
import { Choice, CopyButton } from "../ui/controls.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { useTask } from "../ui/use-task.ts";
import { Diff } from "./Diff.tsx";

function StageGraph({ graph }: { graph: Graph }) {
  const { layout } = useContext(Surface);
  const scene = useTask(
    async (signal) => {
      const view = stageView(graph);
      return {
        view,
        geometry: await layout.run(measure(view, { width: Math.min(innerWidth, 820), height: 200 }), signal),
      };
    },
    [graph],
  );
  return (
    <div class="canvas stage">
      {scene.value && <Drawing label="Steps of this stage" scene={scene.value} />}
      {scene.error && <p class="placeholder">The graph could not be drawn: {scene.error}</p>}
    </div>
  );
}

export function Verdict({ fix }: { fix: Fix }) {
  return fix.verified ? (
    <span class="badge good" title="Every stage was planned: the finding is gone, and nothing new fails.">
      verified
    </span>
  ) : (
    <span class="badge">not verified</span>
  );
}

interface Props {
  fix: Fix;
  firstStage?: number;
  /** Absent where the edits cannot be made. */
  onApply: ((stage: number) => void) | undefined;
  onClose(): void;
}

export function FixDialog({ fix, firstStage = 0, onApply, onClose }: Props) {
  const [at, setAt] = useState(firstStage);
  const stage = fix.stages[at];
  const staged = fix.stages.length > 1;
  const commands = stage?.commands.join("\n");

  function apply() {
    onApply?.(at);
    onClose();
  }

  return (
    <Dialog title={fix.title} wide onClose={onClose}>
      <p class="muted">
        <Verdict fix={fix} /> {fix.note}
      </p>
      {staged && (
        <Choice
          label="Stage"
          look="tabs"
          value={String(at)}
          options={Object.fromEntries(fix.stages.map((_, index) => [index, `Stage ${index + 1}`]))}
          onChange={(index) => setAt(Number(index))}
        />
      )}
      {stage && stage.title !== fix.title && <h3>{stage.title}</h3>}
      {stage?.diff && <Diff key={at} text={stage.diff} />}
      {commands && (
        <div class="commands">
          <pre>{commands}</pre>
          <CopyButton text={commands} label="Copy the commands" />
        </div>
      )}
      {stage?.graph && stage.graph.steps.length > 0 && <StageGraph graph={stage.graph} />}
      {onApply && stage && stage.edits.length > 0 && (
        <div class="row end">
          <button type="button" class="primary" onClick={apply}>
            {staged ? `Apply the edits of stage ${at + 1}` : "Apply fix"}
          </button>
        </div>
      )}
    </Dialog>
  );
}
