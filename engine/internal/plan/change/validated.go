package change

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/dialect"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/provider"
)

// Validated holds the modules that the root module calls and in which the last plan's validation found no mistake.
// Validation sees no value of the plan, so an edit elsewhere cannot change its verdict.
type Validated map[*config.Module]*Validation

// Validation is all that validating the calls of one module depends on, and the fuel that it takes.
type Validation struct {
	Settings ValidationSettings
	// Nodes are those of the calls and of the modules below them, in order.
	Nodes []ValidatedNode
	Fuel  int64
}

// ValidationSettings is the part of a Validation that is the same for every module of a plan.
type ValidationSettings struct {
	Dialect                     dialect.Dialect
	Limits                      limit.Budget
	Workspace                   string
	AnyWorkspace, HasEphemerals bool
	// OnlyWarns says that a failed condition is no error.
	OnlyWarns bool
}

// ValidatedNode is a node of the reference graph, in terms that outlast the graph.
type ValidatedNode struct {
	Name, PathModule string
	Module           *config.Module
	Type             provider.Type
	// Wanted says that the node is validated, and Evaluated that the plan has evaluated an instance of it.
	Wanted, Evaluated, ModuleHasInstance bool
}

// Repeats reports whether a validation is sure to go as an earlier one went. That may be nil.
func (v *Validation) Repeats(earlier *Validation) bool {
	return earlier != nil && v.Settings == earlier.Settings && slices.Equal(v.Nodes, earlier.Nodes)
}
