package wire

// The constants in this file are untyped, because the fields that hold them are plain strings.

// The values of Cause.Kind.
const (
	// CauseNew is an instance with no object in state.
	CauseNew = "new"
	// CauseArgument is an argument whose value changes.
	CauseArgument = "argument"
	// CauseTainted is an object that state marks as tainted.
	CauseTainted = "tainted"
	// CauseRequested is a replacement that -replace asks for.
	CauseRequested = "requested"
	// CauseTriggered is a replacement that replace_triggered_by asks for.
	CauseTriggered = "triggered"
	// CauseOrphan is an object whose instance is no longer in the configuration.
	CauseOrphan = "orphan"
	// CauseDeposed is an object left over from a replacement that did not finish.
	CauseDeposed = "deposed"
	// CauseDestroyMode is any object in a plan with -destroy.
	CauseDestroyMode = "destroy-mode"
	// CauseRemovedBlock is an object that a removed block takes out of state.
	CauseRemovedBlock = "removed-block"
	// CauseSkipDestroy is an object that is forgotten because it has, or was last applied with, lifecycle.destroy = false.
	CauseSkipDestroy = "skip-destroy"
	// CauseDeferred is a data source that is read during the apply.
	CauseDeferred = "deferred"
	// CausePlan is a change that the request's plan has, for no reason that the engine can find.
	CausePlan = "plan"
	// CauseLog is a change that the request's log has, for no reason that the engine can find.
	CauseLog = "log"
)

// The values of Cause.Replaces.
const (
	ReplacesAlways    = "always"
	ReplacesSometimes = "sometimes"
	ReplacesNever     = "never"
	ReplacesUnknown   = "unknown"
)

// The values of Assumption.Kind.
const (
	// AssumedCount and AssumedForEach are about the instances of a block whose count or for_each is not known offline.
	AssumedCount   = "count"
	AssumedForEach = "for-each"
	// AssumedDefaults is about an edited block that has no instances with the defaults of variables that the real run may set.
	AssumedDefaults = "defaults"
	// AssumedNoValue takes the real run to set the required variables that the request gives no value, and to override no default.
	AssumedNoValue = "no-value"
	// AssumedWorkspace takes terraform.workspace to be "default", because the configuration reads it and the request names none.
	AssumedWorkspace = "workspace"
	// AssumedNoOverlap is about a key that joins or leaves the known entries of a for_each map, and may be among the others too.
	AssumedNoOverlap = "no-overlap"
	// AssumedPreviousInstances is about which instances the previous configuration made.
	AssumedPreviousInstances = "previous-instances"
	// AssumedUnchanged and AssumedChanged are about an argument that cannot be compared with its previous value.
	AssumedUnchanged = "unchanged"
	AssumedChanged   = "changed"
	// AssumedNotStored is about an argument that state does not hold.
	AssumedNotStored = "not-stored"
	// AssumedNotDefault is about an argument that is not set, and for which state holds something other than its default.
	AssumedNotDefault = "not-default"
	// AssumedZeroIsUnset takes a zero value to be the same as an argument that is not set.
	AssumedZeroIsUnset = "zero-is-unset"
	// AssumedReordered is about a list whose elements differ only in their order.
	AssumedReordered = "reordered"
	// AssumedKept is about an argument that is no longer set, and whose value the provider keeps.
	AssumedKept = "kept"
	// AssumedMayReplace is about an argument that may force replacement.
	AssumedMayReplace = "may-replace"
	// AssumedImport is about an object that is imported, and so cannot be read offline.
	AssumedImport = "import"
	// AssumedDataFromState takes data sources to return what state holds.
	AssumedDataFromState = "data-from-state"
	// AssumedDataFiles takes the local files that data sources read to be unchanged.
	AssumedDataFiles = "data-files"
	// AssumedUnknownPath takes a file to be unchanged, because its path is not known offline.
	AssumedUnknownPath = "unknown-path"
	// AssumedUnreadFile takes a file or a folder that a function reads to be unchanged, because it is not at hand.
	AssumedUnreadFile = "unread-file"
	// AssumedCondition takes a condition to hold that is decided only during the apply.
	AssumedCondition = "condition"
	// AssumedModule is about a module whose source is missing.
	AssumedModule = "module"
	// AssumedStoredFlags is about create_before_destroy, which the output of "show -json" leaves out of a state.
	AssumedStoredFlags = "stored-flags"
	// AssumedProviderDefaults takes a value in state that no argument sets to be the provider's default.
	AssumedProviderDefaults = "provider-defaults"
	// AssumedProviderSettings is about objects whose provider has other settings than before.
	AssumedProviderSettings = "provider-settings"
	// AssumedProviderRelease is about a provider whose pack is of another release than the one in use, or could not be loaded.
	AssumedProviderRelease = "provider-release"
	// AssumedProviderLoop is about steps that are left unordered because of a loop through a provider.
	AssumedProviderLoop = "provider-loop"
	// AssumedPlanOutline is about the parts of the configuration that plan JSON leaves out.
	AssumedPlanOutline = "plan-outline"
	// AssumedSavedFiles takes a saved plan's copy of the configuration, where the request's files differ from it.
	AssumedSavedFiles = "saved-files"
	// AssumedPartialPlan is about an imported plan that was made with -target, -exclude or -refresh-only.
	AssumedPartialPlan = "partial-plan"
	// AssumedNoConfiguration takes a state with no configuration to be a destroy.
	AssumedNoConfiguration = "no-configuration"
	// AssumedEngine takes the tool to be OpenTofu, because none was named and the inputs have something that only it has.
	AssumedEngine = "engine"
	// AssumedTerragrunt is about a Terragrunt unit that is skipped, has a hook that is not run or variables for only one command, or whose source or generated files are not known.
	AssumedTerragrunt = "terragrunt"
	// AssumedModuleVersion takes a registry module of the previous configuration to be the newest release that its constraint allows.
	AssumedModuleVersion = "module-version"
	// AssumedFromLog takes the objects that existed from a log, because there is no state or previous configuration.
	AssumedFromLog = "from-log"
)

// The values of Input.Kind.
const (
	InputVariable = "variable"
	InputData     = "data"
	InputModule   = "module"
	InputFile     = "file"
	InputState    = "state"
	// InputEnvironment is an environment variable that a Terragrunt unit reads.
	InputEnvironment = "environment"
	InputOther       = "other"
)

// LimitPrefix starts the ID of each Diagnostic that names an exhausted limit.
const LimitPrefix = "limit-"

// The values of Cycle.Graph.
const (
	CycleInPlan  = "plan"
	CycleInApply = "apply"
)

// The values of Explanation.Relation.
const (
	ABeforeB        = "a-before-b"
	BBeforeA        = "b-before-a"
	OrderedBothWays = "both"
	Unordered       = "unordered"
)

// The values of ViewOptions.Direction.
const (
	WaitsFor = "waits-for"
	HoldsUp  = "holds-up"
)

// AllModules, in ViewOptions.Collapse, names every module.
const AllModules = "modules"

// The values of ViewGroup.Kind.
const (
	GroupModule   = "module"
	GroupOrder    = "order"
	GroupResource = "resource"
)

// The values of Symbol.Kind.
const (
	SymbolVariable  = "variable"
	SymbolLocal     = "local"
	SymbolResource  = "resource"
	SymbolData      = "data"
	SymbolEphemeral = "ephemeral"
	SymbolModule    = "module"
	SymbolOutput    = "output"
)
