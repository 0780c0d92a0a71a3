// Package wire holds the plain data that goes into and out of the engine.
//
// The JSON form of these types is the format of every host: the command line,
// the WebAssembly module and the HTTP endpoints. Fields may be added in a later
// release; none is removed or changes its meaning.
package wire

// Request is everything the engine may read. One of Files, State, Plan and Log is required.
type Request struct {
	// Files maps relative, slash-separated paths to their content.
	Files map[string]Content `json:"files,omitzero"`
	// Root is the root module's folder among Files. The default is ".".
	Root string `json:"root,omitempty"`
	// Before holds the files of the previous configuration, taken as fully applied.
	// An empty map that is not nil says that there was no configuration.
	Before map[string]Content `json:"before,omitzero"`
	// BeforeRoot is the root module's folder among Before. The default is Root.
	BeforeRoot string `json:"before_root,omitempty"`
	// State is a version 4 state, or the output of "show -json" for one.
	State Document `json:"state,omitzero"`
	// Plan is the output of "show -json" for a plan, or a file saved by "plan -out".
	Plan Document `json:"plan,omitzero"`
	// Log is what an apply or a plan printed, as text or with -json. Before and State describe the time before that apply.
	Log Content `json:"log,omitzero"`
	// Durations are logs of earlier applies, from which the time of this one is estimated.
	Durations []Content `json:"durations,omitempty"`
	// Rollout is set to plan one stage of a fix.
	Rollout *Rollout `json:"rollout,omitempty"`
	// Answers reply to the needs of an earlier result that adding a file cannot meet, such as a path that does not exist.
	Answers []Answer `json:"answers,omitempty"`
	Options Options  `json:"options,omitzero"`
	// Repository, when present, asks for a plan of every root module in or below Root.
	Repository *Repository `json:"repository,omitempty"`
}

// Engine names the tool whose order is predicted.
type Engine string

// The engines.
const (
	Terraform Engine = "terraform"
	OpenTofu  Engine = "opentofu"
)

// Order selects the order in a result.
type Order string

// The orders.
const (
	// RealOrder is the order that the chosen tool would use.
	RealOrder Order = "real"
	// SafeOrder is the real order, corrected for every finding.
	SafeOrder Order = "safe"
)

// Options are the settings of one plan. The zero value is a plain plan by current Terraform,
// or by OpenTofu if the inputs can only be its own.
type Options struct {
	Engine        Engine `json:"engine,omitempty"`
	EngineVersion string `json:"engine_version,omitempty"`
	Order         Order  `json:"order,omitempty"`

	Destroy bool `json:"destroy,omitempty"`
	// Refresh is true when absent.
	Refresh *bool    `json:"refresh,omitempty"`
	Targets []string `json:"targets,omitempty"`
	Replace []string `json:"replace,omitempty"`
	// Excludes are OpenTofu's -exclude flags. They cannot be used with Targets.
	Excludes []string `json:"excludes,omitempty"`
	// Workspace is the value of terraform.workspace. The default is "default".
	Workspace string `json:"workspace,omitempty"`

	// Parallelism is the apply's -parallelism, for Request.Log and Request.Durations.
	Parallelism int `json:"parallelism,omitempty"`
	// LogApply chooses among the applies in Request.Log, counted from 1. The default is the last that fits the configuration.
	LogApply int `json:"log_apply,omitempty"`

	// EnvVars holds the TF_VAR_ values by variable name. Every other source overrides them.
	EnvVars map[string]string `json:"env_vars,omitempty"`
	// VarFlags are the -var and -var-file flags, in order. They override terraform.tfvars and *.auto.tfvars.
	VarFlags []VarFlag `json:"var_flags,omitempty"`
	// Variables is a JSON object of values by variable name. It overrides VarFlags.
	Variables Document `json:"variables,omitzero"`
	// BeforeVarFlags override all of the above for the previous configuration.
	BeforeVarFlags []VarFlag `json:"before_var_flags,omitempty"`

	// Modules maps a registry or git source to its folder, relative to the root module.
	// A key of the form SOURCE@VERSION is for that release alone, and SOURCE@CONSTRAINT for the calls with that very constraint.
	Modules map[string]string `json:"modules,omitempty"`
	// AskForRemote makes a need of each remote module that is neither in Modules nor installed.
	// Only a host that knows the need "remote" sets it.
	AskForRemote bool `json:"ask_for_remote,omitempty"`
	// Data is a JSON object: address -> attribute values.
	Data Document `json:"data,omitzero"`
	// Facts are files of provider knowledge. A later one overrides an earlier one.
	Facts []Document `json:"facts,omitempty"`
	// NoPacks plans without the provider packs, as a host does that supplies none.
	NoPacks bool `json:"no_packs,omitempty"`

	// Terragrunt holds the settings for a root that is a Terragrunt unit.
	Terragrunt Terragrunt `json:"terragrunt,omitzero"`

	// FailOnDestroy fails Result.Gate when an object whose type or address matches one of these patterns is, or may be,
	// deleted or replaced. In a pattern, * stands for any text and ? for one character. Brackets stand for themselves.
	FailOnDestroy []string `json:"fail_on_destroy,omitempty"`
	// FailOnUnseen fails Result.Gate when Result.Unseen is not empty.
	FailOnUnseen bool `json:"fail_on_unseen,omitempty"`

	// NamesFromRoot names files in the result relative to the root module, as the real tools do,
	// and not by their paths in the request. Needs always use request paths.
	NamesFromRoot bool   `json:"names_from_root,omitempty"`
	Limits        Limits `json:"limits,omitzero"`
}

// VarFlag is one -var or -var-file flag: either Var, or File with its Content.
type VarFlag struct {
	// Var is "NAME=VALUE".
	Var string `json:"var,omitempty"`
	// File names a variables file. A name that ends in ".json" selects JSON syntax.
	// OpenTofu also takes JSON under any name that does not end in ".tfvars".
	File string `json:"file,omitempty"`
	// Content is the file's content. When absent, File is looked up relative to the root module.
	Content Content `json:"content,omitzero"`
}

// Limits lowers the engine's limits. A field that is zero, or above the limit in force, has no effect. See Call.RaisedLimits.
type Limits struct {
	SourceBytes     int64 `json:"source_bytes,omitempty"`
	Tokens          int64 `json:"tokens,omitempty"`
	DocumentBytes   int64 `json:"document_bytes,omitempty"`
	Files           int64 `json:"files,omitempty"`
	Nesting         int64 `json:"nesting,omitempty"`
	OperatorChain   int64 `json:"operator_chain,omitempty"`
	ModuleDepth     int64 `json:"module_depth,omitempty"`
	ModuleCalls     int64 `json:"module_calls,omitempty"`
	Instances       int64 `json:"instances,omitempty"`
	ValueSize       int64 `json:"value_size,omitempty"`
	Exponent        int64 `json:"exponent,omitempty"`
	ExpressionSteps int64 `json:"expression_steps,omitempty"`
	TotalSteps      int64 `json:"total_steps,omitempty"`
}

// Side tells the two configurations of a request apart.
type Side string

// The sides.
const (
	SideCurrent Side = ""
	SideBefore  Side = "before"
)

// NeedKind says what a host should supply for a need.
type NeedKind string

// The kinds of need.
const (
	// NeedFile asks for one file.
	NeedFile NeedKind = "file"
	// NeedModule asks for the configuration files directly in a folder.
	NeedModule NeedKind = "module"
	// NeedListing asks for the names of the files below a folder that may match Pattern.
	NeedListing NeedKind = "listing"
	// NeedRemote asks for the package of a remote module, by Source and Version. It has no Path.
	NeedRemote NeedKind = "remote"
)

// Need is a path or a remote module that evaluation reached and the request lacked.
// A host adds the files or an Answer, and asks again.
type Need struct {
	Path    string   `json:"path"`
	Kind    NeedKind `json:"kind"`
	Side    Side     `json:"side,omitempty"`
	Pattern string   `json:"pattern,omitempty"`
	// Source is the address of a remote package, without the call's subfolder. A registry address always has its host.
	// Credentials in it are masked, except in the reply to a call with Gather.
	Source string `json:"source,omitempty"`
	// Version is the call's version constraint, for a registry module.
	Version string `json:"version,omitempty"`
}

// Answer replies to a need without adding a file.
type Answer struct {
	Need
	// Missing says that the path does not exist.
	Missing bool `json:"missing,omitempty"`
	// Ignored says of a missing file that version control ignores it. A build step probably writes it, so to read it is no error.
	Ignored bool `json:"ignored,omitempty"`
	// Refused says why the host will not read the path. Its content is then not known offline.
	Refused string `json:"refused,omitempty"`
	// Entries answers a listing: slash-separated file paths relative to Path.
	Entries []string `json:"entries,omitempty"`
	// Package answers a need for a remote module.
	Package *Package `json:"package,omitempty"`
}
