/** One line that says what is being planned. Each input can be looked at and removed there. */
import { X } from "lucide-preact";
import type { Result } from "plangraph";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { engineNames } from "../plan/engine-names.ts";
import { classes } from "../ui/classes.ts";
import { IconButton } from "../ui/controls.tsx";
import { ownPaths } from "../workspace/modules.ts";
import { moduleFolders } from "../workspace/paths.ts";
import { type Workspace, withSettings } from "../workspace/workspace.ts";
import { type Input, listInputs, listInputsOfAllRoots } from "./inputs.ts";
import type { Workbench } from "./workbench.ts";

interface Props {
  workbench: Workbench;
  /** False where the page has no tabs for the inputs, as in an embed. */
  hasTabs?: boolean;
}

function Root({ workbench }: Props) {
  const workspace = workbench.session.workspace.value;
  const { root, name } = workspace;
  const paths = ownPaths(workspace);
  const roots = useMemo(() => [...new Set([...moduleFolders(paths), root])], [paths.join(), root]);
  const nameOf = (folder: string) => (folder === "." ? (name ?? "the top folder") : folder);
  return (
    <li>
      <span class="kind">Root</span>
      {roots.length > 1 ? (
        <select
          aria-label="Root module"
          value={root}
          onChange={(event) => workbench.pickRoot(event.currentTarget.value)}
        >
          {roots.map((folder) => (
            <option key={folder} value={folder}>
              {nameOf(folder)}
            </option>
          ))}
        </select>
      ) : (
        <span class="name">{nameOf(root)}</span>
      )}
    </li>
  );
}

/** Offers the inputs that are at hand and not in use. A repository may have dozens of them. */
function Unused({ workbench, inputs }: Props & { inputs: Input[] }) {
  const [first] = inputs;
  if (!first) return null;
  const use = (input: Input | undefined) =>
    input?.use && workbench.session.replace(input.use(), `Using ${input.name}.`);
  return (
    <li class="unused">
      <span class="kind">Not used</span>
      {inputs.length === 1 ? (
        <button type="button" class="name text" onClick={() => use(first)}>
          Use {first.name}
        </button>
      ) : (
        <select
          aria-label="Use a file"
          value=""
          onChange={(event) => use(inputs[event.currentTarget.selectedIndex - 1])}
        >
          <option value="">
            {first.name} and {inputs.length - 1} more
          </option>
          {inputs.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
    </li>
  );
}

function Used({ workbench, hasTabs, input: { label, name, warning, tab, file, remove } }: Props & { input: Input }) {
  return (
    <li class={classes({ warning: Boolean(warning) })} title={`${label}: ${name}`}>
      <span class="kind">{label}</span>
      {tab && hasTabs ? (
        <button type="button" class="name plain" onClick={() => workbench.showInput(tab, file)}>
          {name}
        </button>
      ) : (
        <span class="name">{name}</span>
      )}
      {remove && (
        <IconButton
          icon={X}
          label={`Remove ${label}: ${name}`}
          onClick={() => workbench.session.replace(remove(), `Removed ${label}: ${name}.`)}
        />
      )}
    </li>
  );
}

/** Lists what the engine says it planned with. A tool that the user chose can be removed, which leaves the choice to the engine. */
function engineInputs(workspace: Workspace, result: Result | undefined): Input[] {
  if (!result) return [];
  const { engine, engineVersion } = workspace.options;
  const remove = () => withSettings(workspace, { engine: undefined, engineVersion: "" });
  const packs = result.packs?.map(({ source, release }) => `${source} ${release}`).join(", ");
  return [
    {
      label: "Engine",
      name: `${engineNames[result.engine]} ${result.engine_version}`,
      tab: "options",
      remove: engine || engineVersion ? remove : undefined,
    },
    ...(packs ? [{ label: "Packs", name: packs }] : []),
  ];
}

interface LineProps extends Props {
  /** True while the map of roots is on screen. */
  ofAllRoots?: boolean;
  children?: ComponentChildren;
}

export function InputsLine({ workbench, hasTabs = true, ofAllRoots, children }: LineProps) {
  const { session } = workbench;
  const workspace = session.workspace.value;
  const latest = session.latest.value;
  // The paths in a result start at the root that it was planned for.
  const ofRoot = latest?.workspace.root === workspace.root ? latest.plan.result : undefined;
  const inputs = ofAllRoots ? listInputsOfAllRoots(workspace) : listInputs(workspace, ofRoot);
  const used = (input: Input) => (
    <Used key={input.label + input.name} workbench={workbench} hasTabs={hasTabs} input={input} />
  );
  return (
    <ul class="inputs-line" aria-label="What is planned">
      {children}
      <Root workbench={workbench} />
      {inputs.filter(({ use }) => !use).map(used)}
      <Unused workbench={workbench} inputs={inputs.filter(({ use }) => use)} />
      {!ofAllRoots && engineInputs(workspace, latest?.plan.result).map(used)}
    </ul>
  );
}
