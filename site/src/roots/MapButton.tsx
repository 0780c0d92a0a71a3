import { useMemo } from "preact/hooks";
import type { Workspace } from "../workspace/workspace.ts";
import { mayHaveManyRoots, type Repository } from "./repository.ts";

/** Switches between the map of the roots and the graph of one, in the line of inputs. */
export function MapButton({ repository, workspace }: { repository: Repository; workspace: Workspace }) {
  const isOpen = repository.isOpen.value;
  const isOffered = useMemo(() => mayHaveManyRoots(workspace), [Object.keys(workspace.after).join()]);
  if (!isOffered && !isOpen) return null;
  const toggle = () => {
    if (isOpen) repository.isOpen.value = false;
    else repository.open();
  };
  return (
    <li>
      <button type="button" class="name text" onClick={toggle}>
        {isOpen ? "Close the map" : "Map of roots"}
      </button>
    </li>
  );
}
