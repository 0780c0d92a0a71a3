package change

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// blankScope knows no value. Whatever fails in it fails for any input.
type blankScope struct {
	config.Repetition
}

func (s blankScope) Resolve(ref *eval.Ref) (*value.Value, *hcl.Diagnostic) {
	if ref.Kind == eval.Count && s.Count == nil || ref.Kind == eval.Each && s.ForEach == nil {
		return new(scope).Resolve(ref)
	}
	return value.Failure(), nil
}

// validateUnused reports the mistakes in what the plan did not evaluate: provisioners, and blocks with no instances.
// The real tools check every block before they plan.
func (p *planner) validateUnused() {
	// No file is asked for: a connection block often names a private key.
	evaluator := eval.New(eval.Options{Engine: p.Dialect.Engine, Budget: p.Budget, Files: source.New(nil, ".", wire.SideCurrent, nil).Sealed()})
	for _, node := range p.Graph.Order {
		if p.halted {
			return
		}
		var bodies []config.Body
		var blank blankScope
		switch unused := len(p.instances[node.Module]) == 0; {
		case node.Kind == refgraph.Resource:
			blank.Repetition, bodies = node.Resource.Repetition, []config.Body{node.Resource.Provisioners}
			if !p.planned[node.ID] {
				bodies = append(bodies, node.Resource.Body)
			}
		case unused && node.Value != nil:
			if node.Kind == refgraph.Variable {
				blank.Repetition = node.Module.Call.Repetition
			}
			bodies = []config.Body{{Attributes: []*config.Attribute{node.Value}}}
		case unused && node.Output != nil && node.Output.Value != nil:
			_, diags := evaluator.Expr(node.Output.Value, blank)
			p.report(diags...)
		}
		for _, body := range bodies {
			_, diags := evaluator.Body(body, blank)
			p.report(diags...)
		}
	}
}

// checkEphemerals reports an ephemeral value in an argument that state would hold.
// A write-only argument is told by its name, so types that no facts describe are not checked.
func (p *planner) checkEphemerals(r *resource, c *Change) {
	if !p.ephemerals || p.outcome != nil || !r.facts.Listed() {
		return
	}
	for i, name := range c.Args.Keys() {
		if v := c.Args.At(i); v.HasEphemeral() && storesEphemeral(name, v) {
			_, rng := Locate(r.Resource.Body, name, r.Range)
			p.report(diag.Errorf("ephemeral-stored", rng, "An ephemeral value would be stored",
				"%s of %s is kept in state, so it cannot use an ephemeral value. Use a write-only argument, or ephemeralasnull().", name, r.Name))
		}
	}
}

func storesEphemeral(name string, v *value.Value) bool {
	if strings.HasSuffix(name, "_wo") {
		return false
	}
	for i := range v.Len() {
		inner := ""
		if v.IsMapping() {
			inner = v.Keys()[i]
		}
		if storesEphemeral(inner, v.At(i)) {
			return true
		}
	}
	// A null, or a choice that is not known offline, may hold nothing ephemeral in the end.
	_, copied := v.Copied()
	return v.IsEphemeral() && !v.IsNull() && (copied || slices.Contains([]value.Kind{value.StringKind, value.NumberKind, value.BoolKind}, v.Kind()))
}
