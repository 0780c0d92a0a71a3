// Package planfile reads a real plan: "show -json" output, or a file saved by "plan -out".
//
// The saved format is internal to the tools. Both forms are tested with plans from Terraform 1.5.7, 1.9.8
// and 1.15.5, and from OpenTofu 1.9.1 and 1.11.5. Plans saved before Terraform 1.1 are refused.
package planfile

import (
	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/input/state"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/wire"
)

// Plan is what the real tool decided.
type Plan struct {
	// Engine is the tool that wrote the plan, when that can be told, and Version its release.
	Engine  wire.Engine
	Version string
	// Errored says that the real plan stopped with an error.
	Errored bool
	// Changes include no-ops, and are sorted like state.State.Objects.
	Changes []*Change
	// Prior is the state after the real plan refreshed it, applied moves and updated its dependencies. It is never nil.
	Prior *state.State
	// Variables are the root module's variable values.
	Variables map[string]*value.Value
	// Destroy, Targets, Excludes and Replace are the plan's options. Only a saved plan records the first three.
	// Replace holds the instances whose reason is replace_by_request.
	Destroy                    bool
	Targets, Excludes, Replace []addr.Target
	// RefreshOnly says that a saved plan was made with -refresh-only.
	RefreshOnly bool
	// Incomplete says that plan JSON is marked as leaving changes for a later plan. Only Terraform 1.8 and later mark one.
	Incomplete bool
	// Workspace is the workspace of a saved plan.
	Workspace string

	// Files is a saved plan's configuration, laid out relative to the root module as it was on disk,
	// with a .terraform/modules/modules.json for its remote modules. It is nil for plan JSON.
	Files map[string]wire.Content
	// Outline is the configuration as far as plan JSON records it. An argument is either a constant, or a tuple of the
	// references that its expression had, which is enough for ordering but not for evaluation. It has no ranges, locals or
	// lifecycle. It is nil for a saved plan.
	Outline *config.Tree
	// UsesLocals lists, sorted, the blocks of Outline that refer to local values. Plan JSON omits locals, so these blocks
	// may have dependencies that Outline lacks.
	UsesLocals []string
}

// Change is the planned action for one object.
type Change struct {
	Addr, Previous addr.Instance
	Deposed        string
	Action         wire.Action
	// ForgetsOld and UnknownAction are as in change.Change.
	ForgetsOld, UnknownAction bool
	// Reason is the action_reason of plan JSON, such as "replace_because_tainted".
	Reason    string
	Importing bool
	Provider  state.Provider
	// Before and After are null, or objects that have exactly the planned attributes, with their sensitive parts marked.
	// The unknown parts of After are value.AfterApply, with the instance and top-level attribute as their source.
	Before, After *value.Value
	// ReplacePaths are the dotted paths, with no indexes, of the arguments that force replacement.
	ReplacePaths []string
}
