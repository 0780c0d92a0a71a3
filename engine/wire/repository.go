package wire

// Repository makes a Request cover every root module in or below the folder Request.Root. The result is then a
// RepositoryResult. Paths in Options are relative to that folder, and the request can have no State and no Plan.
//
// Request.Files must hold, for each folder there, the configuration files, the automatic variables files, the lock file
// and the settings files. The engine asks for any other file with a Need.
type Repository struct {
	// Changed lists, by request path, the files that differ between the two sides and that the request does not hold.
	// A host that sends every file of both sides leaves it out.
	Changed []string `json:"changed,omitempty"`
	// Symlinks maps the request path of each file that is a symbolic link to the request path of the file that it leads to.
	// A folder that only holds files for others to link to is not a root.
	Symlinks map[string]string `json:"symlinks,omitempty"`
}

// SettingsFile is the name of the file that gives a repository's environments, engine and gate.
const SettingsFile = ".plangraph.hcl"

// UnreadFileID is the ID of the warning about edited variables files that no root was planned with.
// A RepositoryResult that has it does not cover the whole change.
const UnreadFileID = "unread-file"

// RootID names one root module in one environment, which is to say one state.
type RootID struct {
	// Path is the root module's folder, relative to Request.Root.
	Path string `json:"path"`
	// Environment is "" for a root that has no named environments.
	Environment string `json:"environment"`
}

// String returns "apps/mail (prod)", or only the path.
func (id RootID) String() string {
	if id.Environment == "" {
		return id.Path
	}
	return id.Path + " (" + id.Environment + ")"
}

// RootStatus says what a change does to a root.
type RootStatus string

// The statuses of a root.
const (
	// RootAdded is a root that the previous configuration lacks. With no previous configuration, every root is added.
	RootAdded RootStatus = "added"
	// RootChanged is a root that reads a file which differs, or that is changed by another root's outputs.
	RootChanged   RootStatus = "changed"
	RootUnchanged RootStatus = "unchanged"
	// RootRemoved is a root that only the previous configuration has. No apply destroys its objects.
	RootRemoved RootStatus = "removed"
)

// RepositoryResult is the plan of many roots. A list without omitempty is never nil.
type RepositoryResult struct {
	FormatVersion string `json:"format_version"`
	// Outcome is the worst of the roots' outcomes. It is also an error when Diagnostics has one.
	Outcome Outcome `json:"outcome"`
	// Roots are sorted by path, and then by environment.
	Roots []Root `json:"roots"`
	// RootEdges say which root to apply before which.
	RootEdges []RootEdge `json:"root_edges"`
	// Findings are those between roots. Each root's own are in its result.
	Findings []Finding `json:"findings"`
	// Diagnostics are the problems that belong to no one root, such as a mistake in the settings file.
	Diagnostics []Diagnostic `json:"diagnostics"`
	// UnreadChanges are the changed files, other than configuration, that no root was planned with. The real run may use them.
	UnreadChanges []string `json:"unread_changes,omitempty"`
	// Needs are those of all the roots.
	Needs []Need `json:"needs"`
	// Gate sums up the roots' gates. It is present when the options or the settings file ask for one.
	Gate *Gate `json:"gate,omitempty"`
	// FailOn is the settings file's fail_on: "error", "warning", "info" or "never".
	FailOn string `json:"fail_on,omitempty"`
}

// Root is one root module in one environment.
type Root struct {
	RootID
	Status RootStatus `json:"status"`
	// PreviousPath is set when the root was moved to another folder and keeps its state.
	PreviousPath string `json:"previous_path,omitempty"`
	// SharesState says that a root in another folder names the same state. The plan takes the two states to be apart.
	SharesState bool `json:"shares_state,omitempty"`
	// VarFiles, Workspace, Engine and EngineVersion are what the settings give this environment. VarFiles start at Path.
	VarFiles      []string `json:"var_files,omitempty"`
	Workspace     string   `json:"workspace,omitempty"`
	Engine        Engine   `json:"engine,omitempty"`
	EngineVersion string   `json:"engine_version,omitempty"`
	// Wave is the length of the longest chain of RootEdges before this root. Apply the roots of a lower wave first.
	Wave int `json:"wave"`
	// ChangedOutputs names the outputs that the apply adds, changes or drops. It is given for a root that is linked to others.
	ChangedOutputs []string `json:"changed_outputs,omitempty"`
	// Unmanaged lists the objects of a removed root. They stay, and no configuration manages them any more.
	Unmanaged []string `json:"unmanaged,omitempty"`
	// Result is the usual result for this root. It is absent for an unchanged root, and for one whose files are gone.
	Result *Result `json:"result,omitempty"`
}

// RootEdge says that the root at the path Before is to be applied before the one at After.
type RootEdge struct {
	Before            string `json:"before"`
	BeforeEnvironment string `json:"before_environment,omitempty"`
	After             string `json:"after"`
	AfterEnvironment  string `json:"after_environment,omitempty"`
	// Reason.Rule is one of the constants below.
	Reason Reason `json:"reason"`
}

// First returns the root that is applied first.
func (e RootEdge) First() RootID { return RootID{e.Before, e.BeforeEnvironment} }

// Second returns the root that waits.
func (e RootEdge) Second() RootID { return RootID{e.After, e.AfterEnvironment} }

// The values of Reason.Rule in a RootEdge.
const (
	// RootReadsOutputs is for a root that reads another's outputs, and so is applied after it.
	RootReadsOutputs = "reads-outputs"
	// RootDependsOn is for an order that the settings state.
	RootDependsOn = "depends-on"
	// RootReleases is for a root that stops using something which another root removes, and so is applied before it.
	RootReleases = "releases"
)
