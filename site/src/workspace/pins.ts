/** Finds the release of Terraform or OpenTofu that a version file, a workflow or a script runs a root with. The plan reads none of those. */
import type { Result } from "plangraph";
import { folderOf, foldersAround, nameOf, namesRoots } from "./paths.ts";
import { remembered } from "./remember.ts";
import { mayRun, scriptsIn } from "./scripts.ts";
import type { Files, Workspace } from "./workspace.ts";

interface Pin {
  path: string;
  isForOpenTofu: boolean;
  version: string;
}

/** Matches a line of .tool-versions, a setting such as terraform_version or TF_VERSION, and the tag of an image. */
const pinPattern =
  /(?:^(terraform|opentofu)[ \t]+|\b(terraform|(?:open)?tofu|tf)(?:[_-]version)?["']?[ \t]*[:?]?[:=][ \t]*)["']?[v~^]?([01]\.\d+(?:\.\d+)?)/gim;

/** Matches a file that a version manager reads in the folder of a run, or else in the nearest one above it. */
const versionFile = /^\.((terraform|opentofu)-version|tool-versions)$/;

const pinsIn = remembered((files: Files): Pin[] =>
  scriptsIn(files).flatMap(([path, text]) => {
    // The engine reads a repository's settings, and gives each root its own version.
    if (namesRoots(path)) return [];
    const ofFile = versionFile.exec(nameOf(path))?.[2];
    const pins = (ofFile ? `${ofFile} ${text.trim()}` : text).matchAll(pinPattern);
    return [...pins].map(([, listed, tool = listed ?? "", version = ""]) => ({
      path,
      isForOpenTofu: /tofu/i.test(tool),
      version,
    }));
  }),
);

function seriesOf(version: string): string {
  return version.split(".", 2).join(".");
}

/** Finds a pin of the planned tool to another series of releases than the planned one. */
export function otherPin(workspace: Workspace, root: string, { engine, engine_version }: Result): Pin | undefined {
  const pins = pinsIn(workspace.after).filter(({ isForOpenTofu }) => isForOpenTofu === (engine === "opentofu"));
  const isInVersionFile = ({ path }: Pin) => versionFile.test(nameOf(path));
  const nearest = foldersAround(root)
    .flatMap((folder) => pins.filter((pin) => isInVersionFile(pin) && folderOf(pin.path) === folder))
    .at(-1);
  const applies = (pin: Pin) => (isInVersionFile(pin) ? pin === nearest : mayRun(workspace, pin.path, root));
  return pins.find((pin) => seriesOf(pin.version) !== seriesOf(engine_version) && applies(pin));
}
