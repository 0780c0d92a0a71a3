package walk

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// part is some of the graph's nodes, in order, whose validation reads no other node's value.
type part struct {
	// called is the module whose calls in the root module the part holds. It is nil for the root module's own part.
	called *config.Module
	nodes  []*refgraph.Node
}

// separateParts splits the graph for validation. A call with no instance stays in the root module's part,
// because its arguments are validated with it.
func (w *Walker) separateParts() []*part {
	parts := []*part{{}}
	byCalled, byModule := map[*config.Module]*part{nil: parts[0]}, map[*refgraph.Module]*part{w.plan.Graph.Root: parts[0]}
	partOf := func(top *refgraph.Module) *part {
		for top.Parent.Parent != nil {
			top = top.Parent
		}
		if !w.hasInstance(top) {
			return parts[0]
		}
		if byCalled[top.Module] == nil {
			byCalled[top.Module] = &part{called: top.Module}
			parts = append(parts, byCalled[top.Module])
		}
		return byCalled[top.Module]
	}
	for _, node := range w.plan.Graph.Order {
		p := byModule[node.Module]
		if p == nil {
			p = partOf(node.Module)
			byModule[node.Module] = p
		}
		p.nodes = append(p.nodes, node)
	}
	return parts
}

// validateUnlessKept validates a part, or only pays for that if an earlier plan has done it. It returns nil unless the part passes.
func (w *Walker) validateUnlessKept(p *part, wanted []bool) *change.Validation {
	validation, earlier := w.describeValidation(p, wanted), (*w.plan.Validated)[p.called]
	if !w.plan.Halted() && validation.Repeats(earlier) && w.plan.Budget.SpendAgain(earlier.Fuel) {
		return earlier
	}
	reports, measured := w.plan.Reports(), w.plan.Budget.Measure()
	w.validateNodes(p.nodes, wanted)
	validation.Fuel = measured()
	if w.plan.Halted() || w.plan.Reports() > reports || w.hasEphemerals != validation.Settings.HasEphemerals {
		return nil
	}
	return validation
}

func (w *Walker) describeValidation(p *part, wanted []bool) *change.Validation {
	plan := w.plan
	validation := &change.Validation{
		Settings: change.ValidationSettings{
			Dialect: plan.Dialect, Limits: plan.Budget.Unspent(), Workspace: plan.Workspace, AnyWorkspace: plan.AnyWorkspace,
			HasEphemerals: w.hasEphemerals, OnlyWarns: w.conditionSeverity() == hcl.DiagWarning,
		},
		Nodes: make([]change.ValidatedNode, len(p.nodes)),
	}
	modules := map[*refgraph.Module]change.ValidatedNode{}
	for i, node := range p.nodes {
		described, found := modules[node.Module]
		if m := node.Module; !found && m.Opaque == nil {
			described = change.ValidatedNode{Module: m.Module, PathModule: m.PathModule(), ModuleHasInstance: w.hasInstance(m)}
			modules[m] = described
		}
		described.Name, described.Type, described.Wanted, described.Evaluated = node.Name, node.Type, wanted[node.ID], w.evaluated[node.ID]
		validation.Nodes[i] = described
	}
	return validation
}
