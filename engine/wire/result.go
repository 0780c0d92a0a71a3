package wire

// FormatVersion is the version of Result's JSON form.
const FormatVersion = "1.1"

// Outcome is what the real tool's plan would do.
type Outcome string

// The outcomes. With a cycle or an error, the result still holds whatever could be planned.
const (
	OutcomeOK    Outcome = "ok"
	OutcomeCycle Outcome = "cycle"
	OutcomeError Outcome = "error"
)

// Result is a plan, its order and its hazards. It names arguments, and never holds their values.
// A list without omitempty is never nil.
type Result struct {
	FormatVersion string  `json:"format_version"`
	Outcome       Outcome `json:"outcome"`
	Engine        Engine  `json:"engine"`
	// EngineVersion is the release that was modelled.
	EngineVersion string `json:"engine_version"`
	Order         Order  `json:"order"`
	// Changes are sorted by address, and include no-ops.
	Changes []Change `json:"changes"`
	// Unseen is sorted by address. When it is empty, the result covers the whole change.
	Unseen []Unseen `json:"unseen"`
	// Graph is the order of the apply.
	Graph
	// Refresh is the order in which plan reads the objects that exist.
	Refresh     Graph        `json:"refresh"`
	Cycles      []Cycle      `json:"cycles"`
	Findings    []Finding    `json:"findings"`
	Assumptions []Assumption `json:"assumptions"`
	Needs       []Need       `json:"needs"`
	Diagnostics []Diagnostic `json:"diagnostics"`
	// Packs are the provider packs that the plan used, sorted by source.
	Packs []UsedPack `json:"packs,omitempty"`
	// TerragruntVarFiles are the variables files that a unit's extra_arguments give, in order, by their paths from the unit.
	TerragruntVarFiles []string `json:"terragrunt_var_files,omitempty"`
	// Gate is present when the request has Options.FailOnDestroy or Options.FailOnUnseen.
	Gate *Gate `json:"gate,omitempty"`
	// Log is present when the request has a log that could be read, and Estimate when it has Durations and no such log.
	Log      *ApplyLog `json:"log,omitempty"`
	Estimate *Estimate `json:"estimate,omitempty"`
}

// UsedPack names a provider pack.
type UsedPack struct {
	// Source is the provider's address, such as "hashicorp/aws", and Release the version that the pack describes.
	Source  string `json:"source"`
	Release string `json:"release"`
}

// Action is what an apply does to one instance.
type Action string

// The actions.
const (
	NoOp               Action = "no-op"
	Create             Action = "create"
	Update             Action = "update"
	Replace            Action = "replace"
	ReplaceCreateFirst Action = "replace-create-first"
	Delete             Action = "delete"
	Read               Action = "read"
	Forget             Action = "forget"
)

// Change is the planned action for one object.
type Change struct {
	// Address is the instance's address. The key [*] stands for instances whose keys are not known offline.
	Address string `json:"address"`
	Action  Action `json:"action"`
	// Deposed is the key of an object that is already deposed in state.
	Deposed string `json:"deposed,omitempty"`
	// PreviousAddress is set when the object moves.
	PreviousAddress string `json:"previous_address,omitempty"`
	Importing       bool   `json:"importing,omitempty"`
	// Possible marks a change that happens only for some of the values that are not known offline. Without it, the change
	// happens whatever they are. On a [*] address it speaks of every instance that the key stands for.
	// An address has one entry for each action that is possible for it.
	Possible bool `json:"possible,omitempty"`
	// DecidedBy lists the missing values that decide whether a Possible change happens.
	DecidedBy []Input `json:"decided_by,omitempty"`
	// MayReplace marks an update of an argument that the provider may not be able to change in place.
	MayReplace bool `json:"may_replace,omitempty"`
	// HoldsData marks a change that may destroy an object with data in it, such as a database or a bucket.
	HoldsData bool `json:"holds_data,omitempty"`
	// Allowed is the reason and the place of the allow-destroy comment that lets this change pass Options.FailOnDestroy.
	Allowed *Note `json:"allowed,omitempty"`
	// ForgetsOld marks a create that replaces an object without destroying it, as OpenTofu does for lifecycle.destroy = false.
	// The change then has two steps: a forget, and then the create.
	ForgetsOld bool `json:"forgets_old,omitempty"`
	// NotApplied marks a change that -target or -exclude plans and then leaves out of the apply.
	NotApplied bool `json:"not_applied,omitempty"`
	// Range is the block's header. It is absent when there is no block.
	Range  *Range  `json:"range,omitempty"`
	Causes []Cause `json:"causes,omitempty"`
	// EditedAt is as in Finding. Only a change that destroys an object, or may replace one, has it.
	EditedAt *Range `json:"edited_at,omitempty"`
}

// Cause is one reason for a change.
type Cause struct {
	// Kind is a stable id: new, argument, tainted, requested, triggered, orphan, deposed, destroy-mode,
	// removed-block, skip-destroy, deferred, plan or log.
	Kind string `json:"kind"`
	Text string `json:"text"`
	// Argument is the path of the argument that differs, such as "version.instance_template".
	Argument string `json:"argument,omitempty"`
	// Replaces says whether the argument forces replacement: always, sometimes, never or unknown.
	Replaces string `json:"replaces,omitempty"`
	Range    *Range `json:"range,omitempty"`
	// From lists the instances whose own changes lead to this one.
	From []string `json:"from,omitempty"`
	// Edits are the variables and locals whose edits reach the argument, nearest to the argument first.
	Edits []Note `json:"edits,omitempty"`
}

// Assumption is something that the engine could not know offline, and what it did about it.
type Assumption struct {
	// Kind is a stable id, such as count, for-each, unchanged, may-replace or module.
	Kind string `json:"kind"`
	// Text says what was assumed, and Remedy what the user can supply to make it certain.
	Text      string   `json:"text"`
	Remedy    string   `json:"remedy"`
	Addresses []string `json:"addresses"`
	Range     *Range   `json:"range,omitempty"`
	// Inputs are the missing values that made the assumption necessary.
	Inputs []Input `json:"inputs"`
	// Unrelated marks an assumption that holds for the previous configuration too, and is about nothing that changes.
	Unrelated bool `json:"unrelated,omitempty"`
}

// Input is a value that the real tool would have and the request lacks.
type Input struct {
	// Kind is variable (Name is its name), data (Name is an address for Options.Data), module (Name is a
	// source for Options.Modules), file (Name is its path), state (Name is an instance's address),
	// environment (Name is a variable for Terragrunt.Env) or other.
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Attribute is the attribute that was read, for data and state.
	Attribute string `json:"attribute,omitempty"`
	// Key is set in the assumption that a remote module is missing. It is the key of Options.Modules that supplies
	// the release that the call asks for, and no other. Version is the call's version constraint, if it has one.
	Key     string `json:"key,omitempty"`
	Version string `json:"version,omitempty"`
}

// Severity ranks diagnostics and findings.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Diagnostic is a problem in the input.
type Diagnostic struct {
	// ID is stable. One that starts with "limit-" names an exhausted limit.
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	Summary  string   `json:"summary"`
	Detail   string   `json:"detail"`
	Range    *Range   `json:"range,omitempty"`
	// Snippet is the source line where Range starts. It is absent where that line may hold a sensitive value.
	Snippet string `json:"snippet,omitempty"`
	Related []Note `json:"related,omitempty"`
	// Finding is the ID of the finding that explains this problem and has its fixes, if there is one.
	Finding string `json:"finding,omitempty"`
	// EditedAt is as in Finding. Only an error that is not on both sides has it.
	EditedAt *Range `json:"edited_at,omitempty"`
}

// Note is a sentence about a place in the source.
type Note struct {
	Text  string `json:"text"`
	Range *Range `json:"range,omitempty"`
}

// Range is a span of a source file.
type Range struct {
	Filename string `json:"filename"`
	Side     Side   `json:"side,omitempty"`
	Start    Pos    `json:"start"`
	End      Pos    `json:"end"`
}

// Pos is a place in a file's text, taken as UTF-8 with LF line ends and no byte order mark.
// Line and Column count from 1, and Column counts grapheme clusters. Byte counts from 0.
type Pos struct {
	Line   int `json:"line"`
	Column int `json:"column"`
	Byte   int `json:"byte"`
}
