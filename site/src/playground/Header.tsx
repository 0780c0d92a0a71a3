import { BookOpen, Download, FolderOpen, LayoutGrid, Link, SunMoon } from "lucide-preact";
import { useState } from "preact/hooks";
import { Brand } from "../ui/Brand.tsx";
import { IconButton } from "../ui/controls.tsx";
import { Menu, type MenuItem } from "../ui/Menu.tsx";
import { plural } from "../ui/plural.ts";
import { toggleTheme } from "../ui/theme.ts";
import type { Share } from "../workspace/share.ts";
import { newWorkspace, type Workspace } from "../workspace/workspace.ts";
import { exportItems } from "./exports.ts";
import { GalleryDialog } from "./GalleryDialog.tsx";
import { exampleOf, type Playground } from "./playground.ts";
import { ShareDialog } from "./ShareDialog.tsx";
import { pick } from "./transfer.ts";

function hintFor(workspace: Workspace): string {
  const files = plural(Object.keys(workspace.after).length, "file");
  return exampleOf(workspace)?.title ?? (workspace.plan ?? workspace.state)?.name ?? files;
}

function openItems(playground: Playground): MenuItem[] {
  return [
    { label: "Empty workspace", run: () => playground.open(newWorkspace({})) },
    { label: "Folder…", run: () => playground.openFiles(pick("folder")) },
    { label: "Files…", hint: ".tf, zip, state, plan", run: () => playground.openFiles(pick("files")) },
    ...playground.earlier.value.map((workspace) => ({
      label: "Earlier work",
      hint: hintFor(workspace),
      run: () => playground.open(workspace),
    })),
  ];
}

export function Header({ playground }: { playground: Playground }) {
  const [browsing, setBrowsing] = useState(false);
  const [share, setShare] = useState<Share>();
  return (
    <header class="top">
      <Brand />
      <button type="button" class="quiet" aria-label="Examples" onClick={() => setBrowsing(true)}>
        <LayoutGrid size={16} aria-hidden /> <span class="roomy">Examples</span>
      </button>
      <Menu icon={FolderOpen} label="Open" items={openItems(playground)} />
      <p class="tagline">What an apply will do, in what order, and where it will fail. Nothing leaves your browser.</p>
      <button
        type="button"
        class="quiet"
        aria-label="Share"
        onClick={() => playground.attempt(() => setShare(playground.share()))}
      >
        <Link size={16} aria-hidden /> <span class="roomy">Share</span>
      </button>
      <Menu icon={Download} label="Export" items={exportItems(playground)} />
      <a class="button quiet" href="docs/index.html" aria-label="Docs">
        <BookOpen size={16} aria-hidden /> <span class="roomy">Docs</span>
      </a>
      <IconButton icon={SunMoon} label="Switch between light and dark" onClick={toggleTheme} />
      {browsing && (
        <GalleryDialog
          onOpen={({ workspace }) => {
            playground.open(workspace);
            setBrowsing(false);
          }}
          onClose={() => setBrowsing(false)}
        />
      )}
      {share && <ShareDialog share={share} onClose={() => setShare(undefined)} />}
    </header>
  );
}
