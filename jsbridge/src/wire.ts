// Code generated from engine/wire by `make generate`. DO NOT EDIT.

/** Content is the bytes of a file. In JSON it is a string, or {"base64": "..."}. */
export type Content = string | Uint8Array | { base64: string };

/**
 * Document is the bytes of a file that usually holds a JSON object.
 * In JSON it is written like Content, or as that object itself.
 */
export type Document = Content | object;

/**
 * Question asks about one step or address (A alone), or about the order of two.
 * An address may be that of an instance, a whole resource or a module.
 */
export interface Question {
  a: string;
  b?: string;
  /** Refresh asks about the refresh order. */
  refresh?: boolean;
}

/** Explanation answers a Question. */
export interface Explanation {
  format_version: string;
  /** Outcome is that of the plan. When it is not ok, the answer is about a partial result. */
  outcome: Outcome;
  /** Text is the answer in a sentence. */
  text: string;
  /** Relation answers a question with A and B: a-before-b, b-before-a, both (some steps each way) or unordered. */
  relation?: string;
  /** Chains hold a shortest path for each direction in which the two are ordered. */
  chains: Link[][];
  /** Changes answers a question with A alone: its changes, then the changes that led to them. */
  changes: Change[];
  /** WaitsFor and HoldsUp are the steps directly before A, and directly after it. */
  waits_for: Link[];
  holds_up: Link[];
  /**
   * LeadUp holds, for a single step, the ids of a longest chain that ends at it: the last 30 at most, first step first.
   * It is absent if the chain has fewer than three steps.
   */
  lead_up?: string[];
  /** Unseen is that of the result. When there is any, the answer may lack steps and causes. */
  unseen?: Unseen[];
}

/**
 * Link says that one step, or node of a view, finishes before another starts. It stands for a path of edges
 * that passes only through joins.
 */
export interface Link {
  before: string;
  after: string;
  /** Reasons are the hops from After's end towards Before. */
  reasons: Reason[];
  /** Finding is set when the link exists only in the safe order. */
  finding?: string;
  /** Race marks, with ViewOptions.Races, a link that the real order lacks: After should wait, and does not. */
  race?: boolean;
  /** Dropped marks, with ViewOptions.Dropped, a link that the safe order reverses or removes. */
  dropped?: boolean;
  /** Critical marks, with ViewOptions.Details, a link on the critical path. */
  critical?: boolean;
  /** Hazard marks, with ViewOptions.Details, a link that leads to the failure that a finding expects. */
  hazard?: boolean;
}

/** ViewOptions choose what a drawing shows. */
export interface ViewOptions {
  /** Refresh shows the refresh order. */
  refresh?: boolean;
  /** Focus keeps a step or address, with what it waits for and what it holds up. */
  focus?: string;
  /** Direction narrows Focus to "waits-for" or "holds-up". */
  direction?: string;
  /** Nearest narrows Focus to its direct neighbours, and to theirs in turn while that makes no more steps than this. */
  nearest?: number;
  /** Reveal names a step or address whose groups stay open under MaxNodes. One that the order lacks is ignored. */
  reveal?: string;
  /**
   * Collapse and Expand name groups: module instances, and resources with several instances.
   * A module call with several instances is a group too. In Collapse, "modules" names every module.
   */
  collapse?: string[];
  expand?: string[];
  /** MaxNodes collapses further groups, largest first and never one in Expand, until the view has no more nodes than this. */
  max_nodes?: number;
  /**
   * MaxLinks draws only a few instances of a call or resource, largest first, until the view has no more links than this.
   * One node stands for the others. See ViewNode.Rest.
   */
  max_links?: number;
  /** AllLinks keeps the links that others imply, each with its own reasons. */
  all_links?: boolean;
  /**
   * Details adds what an interactive drawing uses: the Subject, Steps and Addresses of nodes, and the
   * Critical and Hazard marks of links.
   */
  details?: boolean;
  /** Races adds to the real order a link for each race, in an order of up to 300 steps. It may plan the safe order. */
  races?: boolean;
  /**
   * Dropped marks the links of the real order that the safe order lacks. In either order it marks the nodes that differ,
   * and keeps the groups around some of them open. It plans the safe order.
   */
  dropped?: boolean;
  /** Compare draws the real order and the safe one, each in a group of the kind "order", as with Dropped. */
  compare?: boolean;
  /** Cycle draws the first cycles in place of the apply's order, if the outcome is a cycle. DOT and Mermaid always do. */
  cycle?: boolean;
}

/** View is a graph ready to draw. It has no joins, and no links that other links imply. */
export interface View {
  nodes: ViewNode[];
  /** Groups are the open groups, parents first. */
  groups: ViewGroup[];
  links: Link[];
  /** Unseen is that of the result, in a view of the apply. It is what the drawing lacks. */
  unseen?: Unseen[];
  /** Failure says, in a view of the apply, why the real tool would stop while it plans and run none of these steps. */
  failure?: string;
  /** Beyond counts the steps that ViewOptions.Nearest leaves out. */
  beyond?: number;
}

/** ViewNode is a step, or a collapsed group of steps. */
export interface ViewNode {
  /** ID is the step's id. For a collapsed group it is opaque. */
  id: string;
  /** Label is the address relative to Parent, such as "aws_vpc.main" or "[0]". */
  label: string;
  /** Parent is the address of the open group that holds the node. */
  parent?: string;
  /** Collapsed is the address of the group that the node stands for. */
  collapsed?: string;
  /** Rest is set on a node that stands for only some instances of the open group Collapsed. It counts them. */
  rest?: number;
  /** Op and Action are set when all the node's steps share them. */
  op?: Op;
  action?: Action;
  /** Counts are the node's steps by operation. */
  counts: Partial<Record<Op, number>>;
  /** Possible counts those among them whose change is only possible. See Change.Possible. */
  possible?: Partial<Record<Op, number>>;
  /** MayReplace counts its updates that may turn out to be replacements. See Change.MayReplace. */
  may_replace?: number;
  /** Unseen says that the node is, or holds, something that changes and could not be looked into. */
  unseen?: boolean;
  /** InCycle marks the nodes of a drawn cycle. See ViewOptions.Cycle. */
  in_cycle?: boolean;
  /** Differs marks, with ViewOptions.Dropped, a node with a step of a finding that the safe order corrects. */
  differs?: boolean;
  /** Wave is that of the node's first step. */
  wave: number;
  critical?: boolean;
  /** Findings are the IDs of the findings that involve the node, and Fails says that one expects it to fail. */
  findings?: string[];
  fails?: boolean;
  range?: Range;
  /**
   * Status is, with a log, that of the node's step. For several it is the first of failed, running, blocked and not-started
   * that any has. Seconds is set for one step alone.
   */
  status?: StepStatus;
  seconds?: number;
  /** Unlogged is that of the step that gives the node its Status. */
  unlogged?: boolean;
  /** Subject is, with ViewOptions.Details, the node's name in a Question or a focus. */
  subject?: string;
  /** Steps are, with ViewOptions.Details, the ids of the steps that the node shows. */
  steps?: string[];
  /** Addresses are, with ViewOptions.Details, those of the node's steps and of the resources and modules around them. */
  addresses?: string[];
}

/** ViewGroup is a module instance, or a resource with several instances. */
export interface ViewGroup {
  address: string;
  label: string;
  /** Kind is "module" or "resource", or "order" in a comparison. */
  kind: string;
  parent?: string;
  steps: number;
}

/** Symbol is a name that a module declares, for an editor. */
export interface Symbol {
  /** Name is written as in a reference: "var.x", "local.y", "aws_vpc.main", "module.m" or "module.m.output". */
  name: string;
  /** Module is the folder of the module in which the name can be used. */
  module: string;
  /** Kind is variable, local, resource, data, ephemeral, module or output. */
  kind: string;
  range: Range;
}

/** Finding is a place where the real order is expected to fail. */
export interface Finding {
  /** ID is unique in a result. The same mistake has the same ID in a later result. */
  id: string;
  rule: string;
  /** Severity is Error when the provider facts say that it fails. */
  severity: Severity;
  /** Summary is one line. Detail says what will happen and why. */
  summary: string;
  detail: string;
  addresses: string[];
  /** Roots is set in a finding between roots: first the root that removes something, and then the one that uses it. */
  roots?: RootID[];
  /** Range is the main place in the source, and Related the others. */
  range?: Range;
  related?: Note[];
  /**
   * EditedAt is the line that is most to blame, of those that were added or changed since the previous configuration.
   * For a deletion it is the line that now stands in its place. It is absent when no edit bears on the finding.
   */
  edited_at?: Range;
  /** Steps are the ids of the steps involved, and FailsAt those among them that are expected to fail. */
  steps: string[];
  fails_at: string[];
  /** Edges are the orderings between those steps that lead to the failure. */
  edges: Edge[];
  /** Confirmed says that an error in the request's log bears the finding out. Its Severity is then Error. */
  confirmed?: boolean;
  /** Facts is, for a confirmed finding that the provider facts did not settle, the text of a facts file that does. */
  facts?: string;
  /** Fixes are sorted best first. With a log, they start from where the apply stopped. */
  fixes: Fix[];
}

/** FixKind says how a fix is carried out. */
export type FixKind = "edit" | "rollout" | "advice";

/** Fix is a way to make the real tool run safely. */
export interface Fix {
  kind: FixKind;
  title: string;
  /**
   * Verified says that the engine planned every stage: the finding is gone, nothing new fails,
   * and the end state is the one asked for.
   * An edit must also hold for other values of the root's variables. A fix that rests on a guess is not verified.
   */
  verified: boolean;
  /** Harm says what even a successful run of the fix costs: an outage, or lost data. Note repeats it. */
  harm?: string;
  /** Note gives caveats, and says why a fix is not verified. */
  note?: string;
  stages: Stage[];
}

/** Stage is one apply of a fix. */
export interface Stage {
  title: string;
  /** Edits turn the request's own files into this stage's. They do not build on an earlier stage's edits. */
  edits: Edit[];
  /** Diff is a unified diff from the previous stage's files, or the request's, to this stage's. */
  diff: string;
  /** Commands are to be run in the root module's folder, and are quoted for a POSIX shell. */
  commands: string[];
  /** Flags are those of the stage's apply, for a request with a Rollout. */
  flags?: ApplyFlags;
  /** Graph is the order of this stage's apply, when it was planned and is small enough to show. */
  graph?: Graph;
}

/**
 * Edit replaces the bytes from Start up to End, counted as in Pos, with Text.
 * The edits of one stage do not overlap. An edit to a file that does not exist creates it.
 */
export interface Edit {
  filename: string;
  start: number;
  end: number;
  text: string;
}

/** GateStatus says whether a change passes Options.FailOnDestroy and Options.FailOnUnseen. */
export type GateStatus = "passed" | "failed" | "undecided";

/** Gate is the answer to Options.FailOnDestroy and Options.FailOnUnseen. */
export interface Gate {
  status: GateStatus;
  /** Reasons say why the gate failed, in one sentence for each pattern or option that it failed on. */
  reasons: string[];
  /**
   * Destroys are the addresses that fail FailOnDestroy, with " (deposed KEY)" for a deposed object.
   * Each is written as an allow-destroy comment must name it.
   */
  destroys: string[];
  /** UnusedPatterns match nothing in the plan, whatever its action. They may be misspelt. */
  unused_patterns: string[];
}

/**
 * Graph is a set of steps and what must finish before what.
 * Steps with no path between them may run in any order.
 */
export interface Graph {
  /** Steps are sorted by wave, then by address. */
  steps: Step[];
  joins: Join[];
  edges: Edge[];
  /** CriticalPath is a longest chain of steps, first step first. Where steps have a Timing, it is the longest in time. */
  critical_path: string[];
  /** Dropped holds, in the safe order, the edges of the real order that it reverses or removes. */
  dropped?: Edge[];
  /** Unavoided holds, in the safe order of the apply, the IDs of the errors and warnings that it does not avoid. */
  unavoided?: string[];
}

/** Op is what a step does. */
export type Op = "create" | "update" | "destroy" | "read" | "forget" | "refresh" | "unlink" | "module";

/** Step is one operation on one object. */
export interface Step {
  /** ID is "OP ADDRESS", with " (deposed KEY)" for an object that is already deposed. */
  id: string;
  op: Op;
  address: string;
  deposed?: string;
  /** Wave is the length of the longest chain of steps before this one. */
  wave: number;
  /** Batch names, in the safe refresh order, a group of reads that one provider could make together. */
  batch?: string;
  /** Status is set when the request has a log. Seconds is how long the step took, or had taken, where the log says. */
  status?: StepStatus;
  seconds?: number;
  /** BlockedBy is the id of a failed step that a blocked one waits for. */
  blocked_by?: string;
  /** Unlogged marks a StepNotStarted that may have run in a part of the apply that the log lacks. */
  unlogged?: boolean;
  timing?: Timing;
}

/**
 * Join is a node that only passes order on, such as a local value. It does no work. When N steps wait for
 * M others, a join between them takes N + M edges, and not N x M.
 */
export interface Join {
  id: string;
  /** Label says what the join stands for, such as "local.subnets". */
  label: string;
  /** Opaque is the address of a module whose source is missing, on the join that stands for that module. */
  opaque?: string;
}

/** Edge says that Before finishes before After starts. Each is a step or join id. */
export interface Edge {
  before: string;
  after: string;
  reason: Reason;
  /** Via holds the further hops of an edge that passes through values, from After's end towards Before. */
  via?: Reason[];
  /** Finding is set on an edge of the safe order that differs from the real order. It is the finding's ID. */
  finding?: string;
}

/** Reason is why one thing waits for another. */
export interface Reason {
  /** Rule is an id from docs/reference/ordering.md. */
  rule: string;
  text: string;
  range?: Range;
  /** State is the address of the state entry behind the reason. */
  state?: string;
}

/** Cycle is a shortest loop in an order. */
export interface Cycle {
  /** Graph is "plan" for a loop of references, and "apply" for one that appears only among the steps. */
  graph: string;
  /** Addresses are the resources or instances on the loop. */
  addresses: string[];
  /**
   * Possible says that a step on the loop happens only for some of the values that are not known offline.
   * Such a loop leaves the outcome ok.
   */
  possible?: boolean;
  /** Hops go once round the loop: each After is the next Before. Their ends are step ids, or names of blocks and values. */
  hops: Edge[];
}

/** StepStatus is what became of a step, by the log of an apply. */
export type StepStatus = "done" | "failed" | "running" | "blocked" | "not-started";

/** Timing places a step on a timeline. Times are in seconds, counted from the start of the first step. */
export interface Timing {
  start: number;
  end: number;
  /** Inexact says that the log does not give the step's end. End is then the last sign of the step. */
  inexact?: boolean;
  /** Estimated says that the times come from Request.Durations, and not from a log of this apply. */
  estimated?: boolean;
  /** Slack is how much longer the step could take before the critical path grows. It is absent when the order is not known. */
  slack?: number;
  /** SlotWait is how long the step was ready to start while every parallel slot was taken. */
  slot_wait?: number;
}

/** ApplyStatus is how an apply in a log ends. */
export type ApplyStatus = "complete" | "failed" | "unfinished" | "planned";

/** ApplyLog is what Request.Log says, beside each step's status and time. Of the log's text it holds only errors' summaries. */
export interface ApplyLog {
  status: ApplyStatus;
  /** Applies lists the applies in the log. Apply is the number of the one that was read, counted from 1. */
  applies: LoggedApply[];
  apply: number;
  /** Alone says that there is no configuration, state or plan for this log, so the order of its steps is not known. */
  alone?: boolean;
  failures: Failure[];
  half_done: HalfDone[];
  /** SecondApply is present when the apply failed. */
  second_apply?: SecondApply;
  /** Contradictions are predicted orderings that the log did not keep: After started before Before was done. */
  contradictions: Edge[];
  /** Time is present when the log times some step. */
  time?: Time;
}

/** LoggedApply is one of the applies, or plans, in a log. */
export interface LoggedApply {
  /** Line is the line of the log where it starts. */
  line: number;
  /** Unit is the name that Terragrunt puts before its lines, if there is one. */
  unit?: string;
  status: ApplyStatus;
  steps: number;
}

/** Symptom is the kind of complaint that an error makes, judged by its words. */
export type Symptom = "in-use" | "not-found" | "already-exists" | "busy" | "denied" | "credentials" | "quota" | "invalid" | "timeout" | "unreachable" | "unavailable" | "provisioner" | "condition" | "provider-bug" | "state-lock" | "canceled" | "cycle" | "unknown-keys" | "other";

/** Blame says whether the order of the apply caused a failure. */
export type Blame = "order" | "other" | "unknown";

/** Failure is one error in a log, or a failed step whose error the log lacks. */
export interface Failure {
  /** Summary is the error's first line, with credentials masked. Line is its line in the log. */
  summary?: string;
  line?: number;
  symptom: Symptom;
  /** Step is the id of the step that failed, if the log shows which. Address and Range are the object that the error is about. */
  step?: string;
  address?: string;
  range?: Range;
  /** Blame is explained by Text. When it is BlameOrder, Finding is the ID of the finding that the error confirms. */
  blame: Blame;
  text: string;
  finding?: string;
}

/** Leftover is a way in which an object is left half done. */
export type Leftover = "tainted" | "deposed" | "destroyed";

/** HalfDone is an object that an apply left between two states. */
export interface HalfDone {
  address: string;
  kind: Leftover;
  /** Possible says that the log does not settle it. */
  possible?: boolean;
  text: string;
}

/** Prospect is how a second apply is expected to end. */
export type Prospect = "succeeds" | "fails" | "unknown";

/** SecondApply says what the same apply would do if it were run again from where it stopped. */
export interface SecondApply {
  outcome: Prospect;
  text: string;
}

/** Time says where the time of an apply goes, in seconds. */
export interface Time {
  /** Seconds runs from the start of the first step to the end of the last. */
  seconds: number;
  /** CriticalSeconds is the time of the critical path, which no parallelism can beat. */
  critical_seconds: number;
  /** Parallelism is Options.Parallelism, or else what the log shows, or else 10. */
  parallelism: number;
  /** SlotWaitSeconds is the sum of the steps' Timing.SlotWait. */
  slot_wait_seconds: number;
  /** Replays and Savings are empty when the order is not known, or does not account for the measured time. */
  replays: Replay[];
  savings: Saving[];
}

/** Replay is the time that the same steps would take with some -parallelism. */
export interface Replay {
  parallelism: number;
  seconds: number;
}

/** SavingKind says what a Saving changes. */
export type SavingKind = "parallelism" | "depends-on";

/** Saving is one change that would shorten an apply. Each is measured by itself, so savings do not add up. */
export interface Saving {
  kind: SavingKind;
  seconds: number;
  /** Title says what to change, and Note what to check first. */
  title: string;
  note: string;
  /** Parallelism is set for SaveByParallelism. Range is the entry of depends_on, for SaveByDependsOn. */
  parallelism?: number;
  range?: Range;
}

/** Estimate is how long a plan will take, by the times that Request.Durations have for each resource type. */
export interface Estimate {
  /** Time is absent when no step has a measurement. It is a lower bound when Unmeasured is not empty. */
  time?: Time;
  /** Unmeasured lists the operations that no log times, such as "create aws_db_instance". */
  unmeasured: string[];
  absences: Absence[];
}

/** Absence is the time for which a replaced object is not there: from the start of its destroy to the end of its create. */
export interface Absence {
  address: string;
  seconds: number;
  /** AtLeast says that a step in that time has no measurement. */
  at_least?: boolean;
}

/** PlaybackOptions set up a Playback. */
export interface PlaybackOptions {
  /** Refresh plays the refresh order, and not that of the apply. */
  refresh?: boolean;
  /** Parallelism is how many steps run at once. The default is 10, as in the real tools. */
  parallelism?: number;
}

/**
 * Playback is one way in which an order can run, if every step takes equally long.
 * It shows the worst case: each race is lost, and a step that is expected to fail starts as soon as it can.
 */
export interface Playback {
  /**
   * Rounds hold the steps that run together, as indexes into the Steps of the graph that is played.
   * They end with the first round in which a step fails.
   */
  rounds: number[][];
  /** Failed are the steps of the last round that are expected to fail, as indexes too. */
  failed: number[];
  /** Finding is the ID of the most severe finding that expects the first of Failed to fail. */
  finding?: string;
  /** PlanFails says that there are no rounds because the real tool stops while it plans. */
  plan_fails?: boolean;
  /**
   * Spans play the steps that have a Timing in real time, the earliest first. At the parallelism of the result's Time,
   * or with none asked for, they are those timings. At another, they are a replay of the same durations, if the order is known.
   */
  spans?: Span[];
}

/** Span is the time for which a step runs, in seconds. Step is an index, as in Playback.Rounds. */
export interface Span {
  step: number;
  start: number;
  end: number;
}

/** Operation is what a Call asks for. */
export type Operation = "plan" | "check" | "fix" | "why" | "view" | "view-graph" | "playback" | "symbols" | "schema" | "packs" | "init" | "format" | "version";

/** Format is an output format. The function engine.Formats lists those of each operation. */
export type Format = "json" | "text" | "dot" | "mermaid" | "markdown" | "sarif" | "gitlab";

/** Call is one message to the engine. */
export interface Call {
  protocol: number;
  op: Operation;
  /** Request may be absent after a call with Keep: the operation then uses the kept result. */
  request?: Request;
  /**
   * Keep keeps parsed files, and the result for each Order, for later calls.
   * A call with a request and without Keep leaves nothing behind.
   */
  keep?: boolean;
  /** SameFiles and SameBefore name files that Request leaves out, because they are as the kept request has them. */
  same_files?: string[];
  same_before?: string[];
  /** Gather says that the host will supply needs and ask again. While the Request has any, the reply has them and no body. */
  gather?: boolean;
  /**
   * DeferFixes lets a kept result go without its fixes for now, if they would take long to find. The reply then has
   * FixesDeferred. The next plan, check or fix of that result without DeferFixes has them.
   */
  defer_fixes?: boolean;
  /** Order picks the kept result when there is no Request. The default is the real order. */
  order?: Order;
  /** Root picks one root of a request that has a Repository. The operation then works as it does on that root alone. */
  root?: RootID;
  /** Format defaults to JSON, or to Text for CallFormat. */
  format?: Format;
  /** Color allows terminal escapes in text. */
  color?: boolean;
  /** AllAssumptions lists every assumption in text and Markdown, and not only those that bear on the change. */
  all_assumptions?: boolean;
  question?: Question;
  view?: ViewOptions;
  playback?: PlaybackOptions;
  schema?: SchemaQuery;
  /** Packs is the input of CallPacks: provider packs by file name. Empty content says that the host cannot get that pack. */
  packs?: Record<string, Content>;
  /** Graph is the input of CallViewGraph: a graph from an earlier result, such as that of a fix's stage. */
  graph?: Graph;
  /** Text is the input of CallFormat. */
  text?: string;
  /** Limits are set by the host, such as a server. Where the request sets a limit too, the lower one applies. */
  limits?: Limits;
  /**
   * RaisedLimits take the place of the engine's own, where they are higher. They are for a host that trusts its input.
   * Limits, and those of the request, can still lower them.
   */
  raised_limits?: Limits;
  /**
   * RepositoryPath is put before each file name in SARIF and GitLab, which want paths from the repository's top.
   * With Options.NamesFromRoot it is the root module's folder.
   */
  repository_path?: string;
  /**
   * Symlinks maps such a path, if it goes through a symbolic link, to the file that it leads to. SARIF names that file,
   * because a pull request shows its lines.
   */
  symlinks?: Record<string, string>;
}

/** Status says whether a call was answered. */
export type Status = "ok" | "bad_request" | "limit" | "internal";

/** Reply answers a Call. As bytes it is one line of JSON, then the body. */
export interface Reply {
  protocol: number;
  status: Status;
  /** Message names the cause of a status other than ok. */
  message?: string;
  media_type?: string;
  /** Outcome and Needs are copied from the result, so that a host can act on them without parsing the body. */
  outcome?: Outcome;
  needs?: Need[];
  /**
   * Packs names the provider packs that the call must have first. The reply then has nothing else.
   * The host supplies them with CallPacks, and sends the same call again.
   */
  packs?: string[];
  /** FixesDeferred says that each finding in the body lacks its fixes. See Call.DeferFixes. */
  fixes_deferred?: boolean;
  /** Worst is the highest severity among the findings. */
  worst?: Severity;
  /** Warnings are about the body, and for the host to show beside it: for example, that Mermaid will refuse a diagram this large. */
  warnings?: string[];
  /** Gate and GateReasons are copied from Result.Gate, if there is one. */
  gate?: GateStatus;
  gate_reasons?: string[];
  /** FailOn is copied from RepositoryResult.FailOn. */
  fail_on?: string;
}

/**
 * Package answers a need for a remote module. It says where the host put the package, which is the whole repository or
 * archive that the source names. The host adds the package's files at once, or as further needs ask for them.
 */
export interface Package {
  /** Folder is the package's top among the request's files. Each release of a package needs a folder of its own. */
  folder: string;
  /** Subfolder is where in the package a registry says that the module is. A subfolder in the call's source starts there. */
  subfolder?: string;
  /** Version is the release that the host chose for a registry module. */
  version?: string;
}

/**
 * Repository makes a Request cover every root module in or below the folder Request.Root. The result is then a
 * RepositoryResult. Paths in Options are relative to that folder, and the request can have no State and no Plan.
 * 
 * Request.Files must hold, for each folder there, the configuration files, the automatic variables files, the lock file
 * and the settings files. The engine asks for any other file with a Need.
 */
export interface Repository {
  /**
   * Changed lists, by request path, the files that differ between the two sides and that the request does not hold.
   * A host that sends every file of both sides leaves it out.
   */
  changed?: string[];
  /**
   * Symlinks maps the request path of each file that is a symbolic link to the request path of the file that it leads to.
   * A folder that only holds files for others to link to is not a root.
   */
  symlinks?: Record<string, string>;
}

/** RootID names one root module in one environment, which is to say one state. */
export interface RootID {
  /** Path is the root module's folder, relative to Request.Root. */
  path: string;
  /** Environment is "" for a root that has no named environments. */
  environment: string;
}

/** RootStatus says what a change does to a root. */
export type RootStatus = "added" | "changed" | "unchanged" | "removed";

/** RepositoryResult is the plan of many roots. A list without omitempty is never nil. */
export interface RepositoryResult {
  format_version: string;
  /** Outcome is the worst of the roots' outcomes. It is also an error when Diagnostics has one. */
  outcome: Outcome;
  /** Roots are sorted by path, and then by environment. */
  roots: Root[];
  /** RootEdges say which root to apply before which. */
  root_edges: RootEdge[];
  /** Findings are those between roots. Each root's own are in its result. */
  findings: Finding[];
  /** Diagnostics are the problems that belong to no one root, such as a mistake in the settings file. */
  diagnostics: Diagnostic[];
  /** UnreadChanges are the changed files, other than configuration, that no root was planned with. The real run may use them. */
  unread_changes?: string[];
  /** Needs are those of all the roots. */
  needs: Need[];
  /** Gate sums up the roots' gates. It is present when the options or the settings file ask for one. */
  gate?: Gate;
  /** FailOn is the settings file's fail_on: "error", "warning", "info" or "never". */
  fail_on?: string;
}

/** Root is one root module in one environment. */
export interface Root extends RootID {
  status: RootStatus;
  /** PreviousPath is set when the root was moved to another folder and keeps its state. */
  previous_path?: string;
  /** SharesState says that a root in another folder names the same state. The plan takes the two states to be apart. */
  shares_state?: boolean;
  /** VarFiles, Workspace, Engine and EngineVersion are what the settings give this environment. VarFiles start at Path. */
  var_files?: string[];
  workspace?: string;
  engine?: Engine;
  engine_version?: string;
  /** Wave is the length of the longest chain of RootEdges before this root. Apply the roots of a lower wave first. */
  wave: number;
  /** ChangedOutputs names the outputs that the apply adds, changes or drops. It is given for a root that is linked to others. */
  changed_outputs?: string[];
  /** Unmanaged lists the objects of a removed root. They stay, and no configuration manages them any more. */
  unmanaged?: string[];
  /** Result is the usual result for this root. It is absent for an unchanged root, and for one whose files are gone. */
  result?: Result;
}

/** RootEdge says that the root at the path Before is to be applied before the one at After. */
export interface RootEdge {
  before: string;
  before_environment?: string;
  after: string;
  after_environment?: string;
  /** Reason.Rule is one of the constants below. */
  reason: Reason;
}

/** Request is everything the engine may read. One of Files, State, Plan and Log is required. */
export interface Request {
  /** Files maps relative, slash-separated paths to their content. */
  files?: Record<string, Content>;
  /** Root is the root module's folder among Files. The default is ".". */
  root?: string;
  /**
   * Before holds the files of the previous configuration, taken as fully applied.
   * An empty map that is not nil says that there was no configuration.
   */
  before?: Record<string, Content>;
  /** BeforeRoot is the root module's folder among Before. The default is Root. */
  before_root?: string;
  /** State is a version 4 state, or the output of "show -json" for one. */
  state?: Document;
  /** Plan is the output of "show -json" for a plan, or a file saved by "plan -out". */
  plan?: Document;
  /** Log is what an apply or a plan printed, as text or with -json. Before and State describe the time before that apply. */
  log?: Content;
  /** Durations are logs of earlier applies, from which the time of this one is estimated. */
  durations?: Content[];
  /** Rollout is set to plan one stage of a fix. */
  rollout?: Rollout;
  /** Answers reply to the needs of an earlier result that adding a file cannot meet, such as a path that does not exist. */
  answers?: Answer[];
  options?: Options;
  /** Repository, when present, asks for a plan of every root module in or below Root. */
  repository?: Repository;
}

/** Engine names the tool whose order is predicted. */
export type Engine = "terraform" | "opentofu";

/** Order selects the order in a result. */
export type Order = "real" | "safe";

/**
 * Options are the settings of one plan. The zero value is a plain plan by current Terraform,
 * or by OpenTofu if the inputs can only be its own.
 */
export interface Options {
  engine?: Engine;
  engine_version?: string;
  order?: Order;
  destroy?: boolean;
  /** Refresh is true when absent. */
  refresh?: boolean;
  targets?: string[];
  replace?: string[];
  /** Excludes are OpenTofu's -exclude flags. They cannot be used with Targets. */
  excludes?: string[];
  /** Workspace is the value of terraform.workspace. The default is "default". */
  workspace?: string;
  /** Parallelism is the apply's -parallelism, for Request.Log and Request.Durations. */
  parallelism?: number;
  /** LogApply chooses among the applies in Request.Log, counted from 1. The default is the last that fits the configuration. */
  log_apply?: number;
  /** EnvVars holds the TF_VAR_ values by variable name. Every other source overrides them. */
  env_vars?: Record<string, string>;
  /** VarFlags are the -var and -var-file flags, in order. They override terraform.tfvars and *.auto.tfvars. */
  var_flags?: VarFlag[];
  /** Variables is a JSON object of values by variable name. It overrides VarFlags. */
  variables?: Document;
  /** BeforeVarFlags override all of the above for the previous configuration. */
  before_var_flags?: VarFlag[];
  /**
   * Modules maps a registry or git source to its folder, relative to the root module.
   * A key of the form SOURCE@VERSION is for that release alone, and SOURCE@CONSTRAINT for the calls with that very constraint.
   */
  modules?: Record<string, string>;
  /**
   * AskForRemote makes a need of each remote module that is neither in Modules nor installed.
   * Only a host that knows the need "remote" sets it.
   */
  ask_for_remote?: boolean;
  /** Data is a JSON object: address -> attribute values. */
  data?: Document;
  /** Facts are files of provider knowledge. A later one overrides an earlier one. */
  facts?: Document[];
  /** NoPacks plans without the provider packs, as a host does that supplies none. */
  no_packs?: boolean;
  /** Terragrunt holds the settings for a root that is a Terragrunt unit. */
  terragrunt?: Terragrunt;
  /**
   * FailOnDestroy fails Result.Gate when an object whose type or address matches one of these patterns is, or may be,
   * deleted or replaced. In a pattern, * stands for any text and ? for one character. Brackets stand for themselves.
   */
  fail_on_destroy?: string[];
  /** FailOnUnseen fails Result.Gate when Result.Unseen is not empty. */
  fail_on_unseen?: boolean;
  /**
   * NamesFromRoot names files in the result relative to the root module, as the real tools do,
   * and not by their paths in the request. Needs always use request paths.
   */
  names_from_root?: boolean;
  limits?: Limits;
}

/** VarFlag is one -var or -var-file flag: either Var, or File with its Content. */
export interface VarFlag {
  /** Var is "NAME=VALUE". */
  var?: string;
  /**
   * File names a variables file. A name that ends in ".json" selects JSON syntax.
   * OpenTofu also takes JSON under any name that does not end in ".tfvars".
   */
  file?: string;
  /** Content is the file's content. When absent, File is looked up relative to the root module. */
  content?: Content;
}

/** Limits lowers the engine's limits. A field that is zero, or above the limit in force, has no effect. See Call.RaisedLimits. */
export interface Limits {
  source_bytes?: number;
  tokens?: number;
  document_bytes?: number;
  files?: number;
  nesting?: number;
  operator_chain?: number;
  module_depth?: number;
  module_calls?: number;
  instances?: number;
  value_size?: number;
  exponent?: number;
  expression_steps?: number;
  total_steps?: number;
}

/** Side tells the two configurations of a request apart. */
export type Side = "" | "before";

/** NeedKind says what a host should supply for a need. */
export type NeedKind = "file" | "module" | "listing" | "remote";

/**
 * Need is a path or a remote module that evaluation reached and the request lacked.
 * A host adds the files or an Answer, and asks again.
 */
export interface Need {
  path: string;
  kind: NeedKind;
  side?: Side;
  pattern?: string;
  /**
   * Source is the address of a remote package, without the call's subfolder. A registry address always has its host.
   * Credentials in it are masked, except in the reply to a call with Gather.
   */
  source?: string;
  /** Version is the call's version constraint, for a registry module. */
  version?: string;
}

/** Answer replies to a need without adding a file. */
export interface Answer extends Need {
  /** Missing says that the path does not exist. */
  missing?: boolean;
  /** Ignored says of a missing file that version control ignores it. A build step probably writes it, so to read it is no error. */
  ignored?: boolean;
  /** Refused says why the host will not read the path. Its content is then not known offline. */
  refused?: string;
  /** Entries answers a listing: slash-separated file paths relative to Path. */
  entries?: string[];
  /** Package answers a need for a remote module. */
  package?: Package;
}

/** Outcome is what the real tool's plan would do. */
export type Outcome = "ok" | "cycle" | "error";

/**
 * Result is a plan, its order and its hazards. It names arguments, and never holds their values.
 * A list without omitempty is never nil.
 */
export interface Result extends Graph {
  format_version: string;
  outcome: Outcome;
  engine: Engine;
  /** EngineVersion is the release that was modelled. */
  engine_version: string;
  order: Order;
  /** Changes are sorted by address, and include no-ops. */
  changes: Change[];
  /** Unseen is sorted by address. When it is empty, the result covers the whole change. */
  unseen: Unseen[];
  /** Refresh is the order in which plan reads the objects that exist. */
  refresh: Graph;
  cycles: Cycle[];
  findings: Finding[];
  assumptions: Assumption[];
  needs: Need[];
  diagnostics: Diagnostic[];
  /** Packs are the provider packs that the plan used, sorted by source. */
  packs?: UsedPack[];
  /** TerragruntVarFiles are the variables files that a unit's extra_arguments give, in order, by their paths from the unit. */
  terragrunt_var_files?: string[];
  /** Gate is present when the request has Options.FailOnDestroy or Options.FailOnUnseen. */
  gate?: Gate;
  /** Log is present when the request has a log that could be read, and Estimate when it has Durations and no such log. */
  log?: ApplyLog;
  estimate?: Estimate;
}

/** UsedPack names a provider pack. */
export interface UsedPack {
  /** Source is the provider's address, such as "hashicorp/aws", and Release the version that the pack describes. */
  source: string;
  release: string;
}

/** Action is what an apply does to one instance. */
export type Action = "no-op" | "create" | "update" | "replace" | "replace-create-first" | "delete" | "read" | "forget";

/** Change is the planned action for one object. */
export interface Change {
  /** Address is the instance's address. The key [*] stands for instances whose keys are not known offline. */
  address: string;
  action: Action;
  /** Deposed is the key of an object that is already deposed in state. */
  deposed?: string;
  /** PreviousAddress is set when the object moves. */
  previous_address?: string;
  importing?: boolean;
  /**
   * Possible marks a change that happens only for some of the values that are not known offline. Without it, the change
   * happens whatever they are. On a [*] address it speaks of every instance that the key stands for.
   * An address has one entry for each action that is possible for it.
   */
  possible?: boolean;
  /** DecidedBy lists the missing values that decide whether a Possible change happens. */
  decided_by?: Input[];
  /** MayReplace marks an update of an argument that the provider may not be able to change in place. */
  may_replace?: boolean;
  /** HoldsData marks a change that may destroy an object with data in it, such as a database or a bucket. */
  holds_data?: boolean;
  /** Allowed is the reason and the place of the allow-destroy comment that lets this change pass Options.FailOnDestroy. */
  allowed?: Note;
  /**
   * ForgetsOld marks a create that replaces an object without destroying it, as OpenTofu does for lifecycle.destroy = false.
   * The change then has two steps: a forget, and then the create.
   */
  forgets_old?: boolean;
  /** NotApplied marks a change that -target or -exclude plans and then leaves out of the apply. */
  not_applied?: boolean;
  /** Range is the block's header. It is absent when there is no block. */
  range?: Range;
  causes?: Cause[];
  /** EditedAt is as in Finding. Only a change that destroys an object, or may replace one, has it. */
  edited_at?: Range;
}

/** Cause is one reason for a change. */
export interface Cause {
  /**
   * Kind is a stable id: new, argument, tainted, requested, triggered, orphan, deposed, destroy-mode,
   * removed-block, skip-destroy, deferred, plan or log.
   */
  kind: string;
  text: string;
  /** Argument is the path of the argument that differs, such as "version.instance_template". */
  argument?: string;
  /** Replaces says whether the argument forces replacement: always, sometimes, never or unknown. */
  replaces?: string;
  range?: Range;
  /** From lists the instances whose own changes lead to this one. */
  from?: string[];
  /** Edits are the variables and locals whose edits reach the argument, nearest to the argument first. */
  edits?: Note[];
}

/** Assumption is something that the engine could not know offline, and what it did about it. */
export interface Assumption {
  /** Kind is a stable id, such as count, for-each, unchanged, may-replace or module. */
  kind: string;
  /** Text says what was assumed, and Remedy what the user can supply to make it certain. */
  text: string;
  remedy: string;
  addresses: string[];
  range?: Range;
  /** Inputs are the missing values that made the assumption necessary. */
  inputs: Input[];
  /** Unrelated marks an assumption that holds for the previous configuration too, and is about nothing that changes. */
  unrelated?: boolean;
}

/** Input is a value that the real tool would have and the request lacks. */
export interface Input {
  /**
   * Kind is variable (Name is its name), data (Name is an address for Options.Data), module (Name is a
   * source for Options.Modules), file (Name is its path), state (Name is an instance's address),
   * environment (Name is a variable for Terragrunt.Env) or other.
   */
  kind: string;
  name: string;
  /** Attribute is the attribute that was read, for data and state. */
  attribute?: string;
  /**
   * Key is set in the assumption that a remote module is missing. It is the key of Options.Modules that supplies
   * the release that the call asks for, and no other. Version is the call's version constraint, if it has one.
   */
  key?: string;
  version?: string;
}

/** Severity ranks diagnostics and findings. */
export type Severity = "error" | "warning" | "info";

/** Diagnostic is a problem in the input. */
export interface Diagnostic {
  /** ID is stable. One that starts with "limit-" names an exhausted limit. */
  id: string;
  severity: Severity;
  summary: string;
  detail: string;
  range?: Range;
  /** Snippet is the source line where Range starts. It is absent where that line may hold a sensitive value. */
  snippet?: string;
  related?: Note[];
  /** Finding is the ID of the finding that explains this problem and has its fixes, if there is one. */
  finding?: string;
  /** EditedAt is as in Finding. Only an error that is not on both sides has it. */
  edited_at?: Range;
}

/** Note is a sentence about a place in the source. */
export interface Note {
  text: string;
  range?: Range;
}

/** Range is a span of a source file. */
export interface Range {
  filename: string;
  side?: Side;
  start: Pos;
  end: Pos;
}

/**
 * Pos is a place in a file's text, taken as UTF-8 with LF line ends and no byte order mark.
 * Line and Column count from 1, and Column counts grapheme clusters. Byte counts from 0.
 */
export interface Pos {
  line: number;
  column: number;
  byte: number;
}

/**
 * Rollout makes a request plan one stage of a fix. The request's Files are that stage's files. Its State, Before and Plan say
 * what existed before the first stage, and the changes in a Plan are not used.
 */
export interface Rollout {
  /** Applied are the stages before this one, in order. Each is taken as applied, and the last is then the previous configuration. */
  applied?: AppliedStage[];
  /**
   * LoggedFiles goes with Request.Log: all the files of the apply that it logs. The first stage starts where that apply stopped.
   * Needs for them have no side.
   */
  logged_files?: Record<string, Content>;
  /** Flags are this stage's. They take the place of the same settings in Options. */
  flags?: ApplyFlags;
}

/** AppliedStage is an apply that has run. */
export interface AppliedStage {
  /** Files holds all the files of the stage, with the root module in Request.Root. Needs for them have the side "before". */
  files?: Record<string, Content>;
  flags?: ApplyFlags;
}

/** ApplyFlags are the flags of one apply. The zero value is a plain apply. */
export interface ApplyFlags {
  destroy?: boolean;
  refresh_only?: boolean;
  /** SkipRefresh is -refresh=false. */
  skip_refresh?: boolean;
  targets?: string[];
  excludes?: string[];
  replace?: string[];
}

/**
 * SchemaQuery is the input of CallSchema. The call's request decides each provider's source and release.
 * 
 * With Type it asks for that type's arguments. With Provider alone it asks for that provider's types.
 * With neither it asks for the providers, and loads no pack.
 */
export interface SchemaQuery {
  /** Provider is a local name, such as "aws". The default is the first word of Type. */
  provider?: string;
  type?: string;
  /** Data asks about data sources, and not resources. */
  data?: boolean;
  /** Path names a nested block of Type. It is dotted and has no indexes, as in "ingress" or "spec.template". */
  path?: string;
  /** Module is the folder of the module that is being edited, as in Symbol.Module. The default is the root module. */
  module?: string;
}

/** Schema answers a SchemaQuery. A list is absent when nothing is known. */
export interface Schema {
  /** Source and Release say which provider pack answered. */
  source?: string;
  release?: string;
  /** Providers lists the local names that have a pack. */
  providers?: string[];
  types?: string[];
  attributes?: SchemaAttribute[];
  /** Complete says that Types or Attributes has every name of that release. */
  complete?: boolean;
}

/** SchemaAttribute is an argument, a nested block, or an attribute that only the provider sets. */
export interface SchemaAttribute {
  name: string;
  /** Kind is string, number, bool, list, set, map or object. It is absent when it is not known. */
  kind?: string;
  /** Block says that it is written as a nested block. */
  block?: boolean;
  required?: boolean;
  /** ReadOnly says that a configuration can read it, but not set it. */
  read_only?: boolean;
  sensitive?: boolean;
  /** Default is the provider's default as JSON text, such as "\"gp3\"". */
  default?: string;
  /**
   * Replaces says whether an edit replaces the object: always, sometimes or never. It is absent when that is not known.
   * For a block it is the effect of adding or removing one.
   */
  replaces?: string;
}

/** Terragrunt holds the settings that only a Terragrunt unit uses. */
export interface Terragrunt {
  /**
   * Repository is the folder among the request's files that get_repo_root() gives, and in which find_in_parent_folders() stops.
   * The default is the top of the request.
   */
  repository?: string;
  /**
   * Env holds the environment variables that get_env() may read, and UnsetEnv names those that are known not to be set.
   * Any other is not known offline.
   */
  env?: Record<string, string>;
  unset_env?: string[];
  /** Features override the defaults of feature blocks, as Terragrunt's --feature does. */
  features?: Record<string, string>;
}

/**
 * Unseen is something that is new, differs or goes, and that could not be looked into.
 * What it does to real objects is missing from the result's changes, steps and findings.
 */
export interface Unseen {
  /**
   * Address is a module instance whose source is not at hand, a resource that gets another provider configuration,
   * a data source whose files are edited, a provider, such as "provider.aws", or a part of a Terragrunt unit:
   * "terraform.source", "generate.NAME" or "remote_state".
   */
  address: string;
  /** Action is create for what is new, delete for a module instance that is destroyed with all it holds, and otherwise update. */
  action: Action;
  /** Range is the block's header. It is absent when there is no block. */
  range?: Range;
  /** EditedAt is as in Finding. */
  edited_at?: Range;
  /** Causes say what changed. There is at least one. */
  causes: Cause[];
  /** Remedy says how to let the engine look into it. */
  remedy: string;
  /** Allowed is the reason and the place of the allow-destroy comment that lets this module pass Options.FailOnDestroy. */
  allowed?: Note;
}
