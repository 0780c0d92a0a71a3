/** The editor for the open configuration file. */
import { useMemo } from "preact/hooks";
import { folderOf } from "../workspace/paths.ts";
import { hasAppliedStages } from "../workspace/rollout.ts";
import { fileText, type Side, withFile } from "../workspace/workspace.ts";
import { Editor } from "./Editor.tsx";
import type { Names } from "./language.ts";
import { markers } from "./markers.ts";
import type { AskSchema } from "./schema.ts";
import { editorId, type Workbench } from "./workbench.ts";

/** Gives the markers for a file, or undefined if the file has changed since the newest plan. */
export function useMarkers(
  { session }: Workbench,
  side: Side,
  path: string,
  text: string,
  planned: string | undefined,
) {
  const result = session.latest.value?.plan.result;
  return useMemo(
    () => (result && planned === text ? markers(result, side, path, text) : undefined),
    [result, side, path, text, planned],
  );
}

function names(workbench: Workbench, path: string): Names {
  return {
    async symbols() {
      const symbols = await workbench.session.shown
        .peek()
        ?.plan.symbols()
        .catch(() => []);
      return symbols?.filter(({ module }) => module === folderOf(path)) ?? [];
    },
    goTo: (range) => workbench.reveal(range, true),
  };
}

function schema({ session }: Workbench, path: string): AskSchema {
  return async (query) => {
    const asked = session.shown.peek()?.plan.schema({ ...query, module: folderOf(path) });
    return (await asked?.catch(() => undefined)) ?? {};
  };
}

interface Props {
  workbench: Workbench;
  side: Side;
  /** Sees each edit first. If it returns true, it has dealt with the text, and the file is not edited. */
  intercept?(text: string, pastedOver: boolean): boolean;
  onFormat?(): void;
}

export function FileEditor({ workbench, side, intercept, onFormat }: Props) {
  const { session } = workbench;
  const workspace = session.workspace.value;
  const path = workbench.path.value;
  const text = fileText(workspace[side], path) ?? "";
  const comparing = side === "after" && workspace.before && workbench.showDiff.value;
  const destination = workbench.destination.value;
  const readOnly = side === "before" && hasAppliedStages(workspace);
  return (
    <Editor
      states={workbench.editorStates}
      id={editorId(readOnly ? "applied" : side, path)}
      readOnly={readOnly}
      name={path}
      text={text}
      hint={"Paste a configuration here, or drop a folder,\na zip, a state or a plan on the page."}
      original={comparing ? (fileText(workspace.before, path) ?? "") : undefined}
      markers={useMarkers(workbench, side, path, text, fileText(session.latest.value?.workspace[side], path))}
      names={side === "after" ? names(workbench, path) : undefined}
      schema={side === "after" ? schema(workbench, path) : undefined}
      destination={destination?.range.filename === path ? destination : undefined}
      onArrive={() => (workbench.destination.value = undefined)}
      onChange={(typed, pastedOver) => {
        if (!intercept?.(typed, pastedOver))
          session.edit(withFile(session.workspace.peek(), side, path, typed), pastedOver);
      }}
      onCursor={({ firstLine, lastLine, header }) => workbench.markBlock(side, firstLine, lastLine, header)}
      onFormat={onFormat}
    />
  );
}
