/** The roots of a repository: what the change does to each, their order, and the findings between them. */
import type { Diagnostic, Finding, RepositoryResult, Result, Root, RootEdge } from "plangraph";
import { useState } from "preact/hooks";
import { actionLooks } from "../graph/actions.ts";
import { countChanges } from "../plan/changes.ts";
import { keepsNothing, onOneSide } from "../plan/deployed.ts";
import type { Explorer } from "../plan/explorer.ts";
import { ofTerragruntOptions } from "../plan/unused.ts";
import { verdict } from "../plan/verdict.ts";
import { inPageWords } from "../plan/wording.ts";
import { NotChecked } from "../results/NotChecked.tsx";
import { Place, Reasons, SeverityIcon, Sign } from "../results/parts.tsx";
import { classes } from "../ui/classes.ts";
import { Prose } from "../ui/Prose.tsx";
import { plural } from "../ui/plural.ts";
import { ofGate, ofPassedFiles, rootName, sharedState } from "./caveat.ts";
import { caveatOfNeeds, type Repository } from "./repository.ts";

/** The size of a root's box in the drawing, and the room around it, in pixels. */
const box = { width: 220, height: 122, across: 56, down: 12 };

interface Props {
  repository: Repository;
  explorer: Explorer;
}

function ends(edge: RootEdge): [string, string] {
  return [
    rootName({ path: edge.before, environment: edge.before_environment ?? "" }),
    rootName({ path: edge.after, environment: edge.after_environment ?? "" }),
  ];
}

function caveatOfBox({ planned, unused }: Repository, root: Root, result: Result): string | undefined {
  const workspace = planned.value?.workspace;
  if (root.shares_state) return sharedState;
  const input = unused.value?.ofAll[0] ?? unused.value?.ofOne(root);
  if (input) return `the map does not use ${input}`;
  if (root.status === "added" && workspace?.before) return "Before does not have this root";
  if (keepsNothing(result.changes)) return "everything in Before is destroyed";
  return (
    workspace &&
    (ofGate(result) ??
      onOneSide(workspace, root.path, result) ??
      ofTerragruntOptions(workspace) ??
      caveatOfNeeds(workspace, result.needs) ??
      ofPassedFiles(workspace, root.path, result))
  );
}

function Outcome({ repository, root }: { repository: Repository; root: Root }) {
  const { result, unmanaged } = root;
  const planned = repository.planned.value;
  const between = planned?.result?.findings.filter(({ roots }) => roots?.map(rootName).includes(rootName(root))) ?? [];
  const [worst] = between;
  const own = result && verdict(result, caveatOfBox(repository, root, result));
  const said =
    worst && own?.severity !== "error"
      ? { severity: worst.severity, text: `${plural(between.length, "finding")} between roots` }
      : own;
  return (
    <>
      <span class="counts">
        {countChanges(result?.changes ?? []).map(({ action, possible, count }) => (
          <span key={`${action} ${possible}`}>
            <Sign look={actionLooks[action]} possible={possible} /> {count}
          </span>
        ))}
        {result && result.unseen.length > 0 && <span>{result.unseen.length} unseen</span>}
        {unmanaged && <span title={unmanaged.join("\n")}>{plural(unmanaged.length, "object")} left unmanaged</span>}
      </span>
      {said && (
        <span class={classes("said", said.severity ?? "good")} title={said.text}>
          {said.text}
        </span>
      )}
    </>
  );
}

function RootBox({ repository, root, at }: { repository: Repository; root: Root; at?: { x: number; y: number } }) {
  const name = rootName(root);
  return (
    <button
      type="button"
      class={classes("root-box", root.status)}
      style={`height: ${box.height}px; ${at ? `position: absolute; left: ${at.x}px; top: ${at.y}px; width: ${box.width}px` : ""}`}
      data-root={name}
      disabled={root.status === "removed"}
      onClick={() => repository.openRoot(root)}
    >
      <code title={root.path}>
        <bdi>{root.path.replaceAll(".terragrunt-stack/", "")}</bdi>
      </code>
      <span class="badges">
        {root.environment && <span class="badge">{root.environment}</span>}
        <span class="status">{root.previous_path ? `moved from ${root.previous_path}` : root.status}</span>
      </span>
      <Outcome repository={repository} root={root} />
    </button>
  );
}

/** Draws the roots that wait for each other, with one column for each wave. */
function Waves({ repository, roots, edges }: { repository: Repository; roots: Root[]; edges: RootEdge[] }) {
  const columns = [...Map.groupBy(roots, ({ wave }) => wave)].sort(([a], [b]) => a - b).map(([, column]) => column);
  const places = new Map(
    columns.flatMap((column, across) =>
      column.map((root, down) => {
        const at = { x: across * (box.width + box.across), y: down * (box.height + box.down) };
        return [rootName(root), at] as const;
      }),
    ),
  );
  const width = columns.length * (box.width + box.across) - box.across;
  const height = Math.max(...columns.map(({ length }) => length)) * (box.height + box.down);
  const curve = (edge: RootEdge) => {
    const [from, to] = ends(edge).map((name) => places.get(name));
    if (!from || !to) return undefined;
    const [x1, y1, x2, y2] = [from.x + box.width, from.y + box.height / 2, to.x, to.y + box.height / 2];
    return `M${x1} ${y1}C${x1 + box.across / 2} ${y1} ${x2 - box.across / 2} ${y2} ${x2} ${y2}m-7 -4l7 4l-7 4`;
  };
  return (
    <div class="waves">
      <div style={`width: ${width}px; height: ${height}px`}>
        <svg width={width} height={height} aria-hidden="true">
          {edges.map((edge) => (
            <path key={ends(edge).join()} class={edge.reason.rule} d={curve(edge)} />
          ))}
        </svg>
        {columns.flat().map((root) => (
          <RootBox key={rootName(root)} repository={repository} root={root} at={places.get(rootName(root))} />
        ))}
      </div>
    </div>
  );
}

function Problem({ explorer, problem }: { explorer: Explorer; problem: Finding | Diagnostic }) {
  const advice = "fixes" in problem ? problem.fixes : [];
  return (
    <article class={classes("card", problem.severity)} data-rule={"fixes" in problem ? problem.rule : undefined}>
      <SeverityIcon severity={problem.severity} />
      <h4>
        <Prose text={problem.summary} />
      </h4>
      <p>
        <Prose text={inPageWords(problem.detail)} /> <Place explorer={explorer} range={problem.range} />
      </p>
      {advice.map(({ title, note }) => (
        <p key={title}>
          <b>Fix:</b> <Prose text={`${title}. ${note ?? ""}`} />
        </p>
      ))}
    </article>
  );
}

function Roots({ repository, explorer, result }: Props & { result: RepositoryResult }) {
  const [all, setAll] = useState(false);
  const inFindings = new Set(result.findings.flatMap(({ roots = [] }) => roots.map(rootName)));
  const matters = (root: Root) => root.status !== "unchanged" || inFindings.has(rootName(root));
  const unchanged = result.roots.filter((root) => !matters(root)).length;
  const roots = all || unchanged === result.roots.length ? result.roots : result.roots.filter(matters);
  const shown = new Set(roots.map(rootName));
  const edges = result.root_edges.filter((edge) => ends(edge).every((name) => shown.has(name)));
  const ordered = new Set(edges.flatMap(ends));
  const apart = roots.filter((root) => !ordered.has(rootName(root)));
  return (
    <section class="panel" aria-label="Roots">
      <div class="cards">
        {[...result.diagnostics, ...result.findings].map((problem, index) => (
          <Problem key={index} explorer={explorer} problem={problem} />
        ))}
      </div>
      {unchanged > 0 && unchanged < result.roots.length && (
        <label class="show-all">
          <input type="checkbox" checked={all} onChange={() => setAll(!all)} /> Show{" "}
          {plural(unchanged, "unchanged root")}
        </label>
      )}
      {edges.length > 0 && (
        <>
          <h3 class="heading">Apply from left to right</h3>
          <Waves repository={repository} roots={roots.filter((root) => ordered.has(rootName(root)))} edges={edges} />
        </>
      )}
      {edges.length > 0 && apart.length > 0 && <h3 class="heading">No order among these is known</h3>}
      <div class="root-grid">
        {apart.map((root) => (
          <RootBox key={rootName(root)} repository={repository} root={root} />
        ))}
      </div>
      {edges.length > 0 && <h3 class="heading">Why this order</h3>}
      {edges.map((edge) => (
        <div key={ends(edge).join()} class="root-edge">
          <code>{ends(edge).join(" → ")}</code>
          <Reasons explorer={explorer} reasons={[edge.reason]} />
        </div>
      ))}
      <NotChecked />
    </section>
  );
}

const list = new Intl.ListFormat("en", { type: "disjunction" });

/** Lists what the map does not use. A root with no plan has no verdict to say so itself. */
function listUnused({ unused }: Repository, roots: Root[]): string[] {
  const { ofAll = [], ofOne } = unused.value ?? {};
  const silent = roots.filter(({ result }) => !result).flatMap((root) => ofOne?.(root) ?? []);
  const named = [...new Set(silent)];
  return [...ofAll, ...named.slice(0, 3), ...(named.length > 3 ? [plural(named.length - 3, "more file")] : [])];
}

export function RootMap({ repository, explorer }: Props) {
  const { workspace, result, failure } = repository.planned.value ?? {};
  const hasUnchanged = result?.roots.some(({ status }) => status === "unchanged");
  const caveat = workspace && result && hasUnchanged && caveatOfNeeds(workspace, result.needs);
  const failing = result?.roots.filter((root) => root.result && verdict(root.result).severity === "error").length ?? 0;
  const unused = result ? listUnused(repository, result.roots) : [];
  return (
    <div class="results root-map">
      <div class="headline" role="status">
        <h2>{result ? plural(result.roots.length, "root") : failure ? "No map" : "Finding the roots…"}</h2>
        <ul>
          {[...Map.groupBy(result?.roots ?? [], ({ status }) => status)].map(([status, { length }]) => (
            <li key={status}>
              <b>{length}</b> {status}
            </li>
          ))}
          {failing > 0 && (
            <li>
              <SeverityIcon severity="error" /> <b>{failing}</b> expected to fail
            </li>
          )}
        </ul>
      </div>
      {repository.busy.value && <div class="working" />}
      {caveat && (
        <div class="banner warning" role="status">
          <SeverityIcon severity="warning" />
          <p>Some roots look unchanged, but {caveat}.</p>
        </div>
      )}
      {unused.length > 0 && (
        <div class="banner warning" role="status">
          <SeverityIcon severity="warning" />
          <p>The map does not use {list.format(unused)}. Open a root to see which of those its own plan uses.</p>
        </div>
      )}
      {failure && (
        <div class="banner error" role="alert">
          <SeverityIcon severity="error" />
          <p>The roots could not be planned: {failure}</p>
        </div>
      )}
      {result && <Roots repository={repository} explorer={explorer} result={result} />}
    </div>
  );
}
