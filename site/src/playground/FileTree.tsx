import { useState } from "preact/hooks";
import type { Workbench } from "../editor/workbench.ts";
import { classes } from "../ui/classes.ts";
import { Some } from "../ui/controls.tsx";
import { isConfiguration, nameOf } from "../workspace/paths.ts";
import { fileStatus } from "../workspace/workspace.ts";

const statusSigns = { added: "+", removed: "−", changed: "~" };
/** A tree of more files than this starts with its folders closed. */
const fewFiles = 16;

interface Props {
  workbench: Workbench;
  /** The folder, with its final "/". */
  prefix: string;
  paths: string[];
}

function Folder({ workbench, prefix, paths }: Props) {
  const [toggled, setToggled] = useState<boolean>();
  const open = toggled ?? (workbench.paths.value.length <= fewFiles || workbench.path.value.startsWith(prefix));
  return (
    <details open={open} onToggle={(event) => event.currentTarget.open !== open && setToggled(!open)}>
      <summary title={prefix}>{nameOf(prefix.slice(0, -1))}</summary>
      {open && <FileTree workbench={workbench} prefix={prefix} paths={paths} />}
    </details>
  );
}

function File({ workbench, path }: { workbench: Workbench; path: string }) {
  const status = fileStatus(workbench.session.workspace.value, path);
  return (
    <button
      type="button"
      class={classes("file", status)}
      title={path}
      aria-current={path === workbench.path.value}
      onClick={() => workbench.openFile(path)}
    >
      <span>{nameOf(path)}</span>
      {status && (
        <b role="img" aria-label={status}>
          {statusSigns[status]}
        </b>
      )}
    </button>
  );
}

export function FileTree({ workbench, prefix, paths }: Props) {
  const files = paths
    .filter((path) => !path.includes("/", prefix.length))
    .sort((a, b) => Number(isConfiguration(b)) - Number(isConfiguration(a)));
  const folders = new Map<string, string[]>();
  for (const path of paths) {
    const folder = path.slice(0, path.indexOf("/", prefix.length) + 1);
    if (folder !== "") folders.get(folder)?.push(path) ?? folders.set(folder, [path]);
  }
  return (
    <Some items={[...files, ...folders.keys()]} first={100}>
      {(entry) => {
        const inside = folders.get(entry);
        return inside ? (
          <Folder key={entry} workbench={workbench} prefix={entry} paths={inside} />
        ) : (
          <File workbench={workbench} path={entry} />
        );
      }}
    </Some>
  );
}
