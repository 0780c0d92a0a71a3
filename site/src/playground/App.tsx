import { X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { InputsLine } from "../editor/InputsLine.tsx";
import { LiveResults } from "../results/LiveResults.tsx";
import { MapButton } from "../roots/MapButton.tsx";
import { RootMap } from "../roots/RootMap.tsx";
import { Choice, IconButton } from "../ui/controls.tsx";
import { Splitter } from "../ui/Splitter.tsx";
import { fromDrop } from "../workspace/picked.ts";
import { examples } from "./examples.ts";
import { FilesDialog } from "./FilesDialog.tsx";
import { FolderDialog } from "./FolderDialog.tsx";
import { Header } from "./Header.tsx";
import { Inputs } from "./Inputs.tsx";
import type { Playground } from "./playground.ts";

const noticeMs = 10_000;
/** A plan with more steps than this takes width from the editor. */
const fewSteps = 20;

interface Props {
  playground: Playground;
}

function Story({ playground }: Props) {
  const at = examples.findIndex(({ id }) => id === playground.workspace.example);
  const [example, next] = [examples[at], examples[(at + 1) % examples.length]];
  if (!example || !next || playground.storyHidden.value) return null;
  return (
    <aside class="story" aria-label="About this example">
      <p>
        <b>{example.title}.</b> {example.about}
      </p>
      <button type="button" class="text" onClick={() => playground.open(next.workspace)}>
        Next example
      </button>
      <IconButton icon={X} label="Hide the explanation" onClick={() => (playground.storyHidden.value = true)} />
    </aside>
  );
}

function Toast({ playground }: Props) {
  const notice = playground.notice.value;
  const close = () => {
    playground.notice.value = undefined;
  };
  useEffect(() => {
    const timer = notice && !notice.failed ? setTimeout(close, noticeMs) : undefined;
    return () => clearTimeout(timer);
  }, [notice]);
  if (!notice) return null;
  return (
    <div class={notice.failed ? "toast error" : "toast"} role={notice.failed ? "alert" : "status"}>
      <p>{notice.text}</p>
      {notice.undo && (
        <button type="button" onClick={notice.undo}>
          Undo
        </button>
      )}
      <IconButton icon={X} label="Dismiss" onClick={close} />
    </div>
  );
}

function NotSaved({ playground }: Props) {
  const failure = playground.saved.failure.value;
  if (!failure) return null;
  return (
    <li class="error" title={failure}>
      <span class="kind">Not saved</span>
      <span class="name" role="alert">
        This browser's storage is full or turned off, so your work lasts only until you close or reload this tab. Make
        room under Open &gt; Earlier work, or copy your text.
      </span>
    </li>
  );
}

/** Takes files dropped anywhere on the page. They become the previous configuration while its tab is open. */
function DropTarget({ playground }: Props) {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (
      type: "dragover" | "dragleave" | "drop",
      handle: (event: DragEvent, transfer: DataTransfer) => void,
    ) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        handle(event, event.dataTransfer);
      };
      addEventListener(type, listener, { signal: listening.signal });
    };
    on("dragover", () => setOver(true));
    on("dragleave", (event) => event.relatedTarget ?? setOver(false));
    on("drop", (_, transfer) => {
      setOver(false);
      void playground.openFiles(fromDrop(transfer));
    });
    return () => listening.abort();
  }, [playground]);
  return over ? (
    <div class="drop">
      {playground.side === "before" ? "Drop the previous configuration" : "Drop a folder, a zip, a state or a plan"}
    </div>
  ) : null;
}

export function App({ playground }: Props) {
  const { session, explorer, half } = playground.workbench;
  const steps = explorer.plan.value?.result.steps.length ?? 0;
  return (
    <>
      <Header playground={playground} />
      <Story playground={playground} />
      <InputsLine workbench={playground.workbench} ofAllRoots={playground.repository.isOpen.value}>
        <NotSaved playground={playground} />
        <MapButton repository={playground.repository} workspace={playground.workspace} />
      </InputsLine>
      <main class="halves" data-half={half.value}>
        <Inputs playground={playground} />
        <Splitter label="Resize the editor" orientation="vertical" share={steps > fewSteps ? 32 : 41} />
        {playground.repository.isOpen.value ? (
          <RootMap repository={playground.repository} explorer={explorer} />
        ) : (
          <LiveResults session={session} explorer={explorer} amongRoots={playground.repository.caveat.value} />
        )}
        <Toast playground={playground} />
      </main>
      <nav class="half-switch" aria-label="Half of the page">
        <Choice
          label="Show"
          value={half.value}
          options={{ source: "Configuration", results: "Results" }}
          onChange={(chosen) => (half.value = chosen)}
        />
      </nav>
      <FolderDialog playground={playground} />
      <FilesDialog playground={playground} />
      <DropTarget playground={playground} />
    </>
  );
}
