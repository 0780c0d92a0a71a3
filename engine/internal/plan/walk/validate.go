package walk

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/attrs"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// blankScope knows no value, so an expression that fails in it fails for every input.
type blankScope struct {
	config.Repetition
}

func (s blankScope) Resolve(ref *eval.Ref) (*value.Value, *hcl.Diagnostic) {
	if ref.Kind == eval.Count && s.Count == nil || ref.Kind == eval.Each && s.ForEach == nil {
		return new(Scope).Resolve(ref)
	}
	return value.Failure(), nil
}

// ValidateUnevaluated reports the mistakes in what Walk did not evaluate: provisioners, and blocks that may have no instances.
// Terraform and OpenTofu validate every block before they plan.
func (w *Walker) ValidateUnevaluated() {
	// The host is not asked for files here, because a connection block often reads a private key.
	evaluator := eval.New(eval.Options{Engine: w.plan.Dialect.Engine, Budget: w.plan.Budget, Files: source.New(nil, ".", wire.SideCurrent, nil).Sealed()})
	for _, node := range w.plan.Graph.Order {
		if w.plan.Halted() {
			return
		}
		var bodies []config.Body
		var blank blankScope
		switch unused := !slices.ContainsFunc(w.frames[node.Module], func(f *Frame) bool { return f.presence.IsCertain() }); {
		case node.Kind == refgraph.Resource:
			blank.Repetition, bodies = node.Resource.Repetition, []config.Body{node.Resource.Provisioners}
			if !w.evaluated[node.ID] {
				bodies = append(bodies, node.Resource.Body)
			}
		case unused && node.Value != nil:
			if node.Kind == refgraph.Variable {
				blank.Repetition = node.Module.Call.Repetition
			}
			bodies = []config.Body{{Attributes: []*config.Attribute{node.Value}}}
		case unused && node.Output != nil && node.Output.Value != nil:
			_, diags := evaluator.Expr(node.Output.Value, blank)
			w.plan.Report(diags...)
		}
		for _, body := range bodies {
			_, diags := evaluator.Body(body, blank)
			w.plan.Report(diags...)
		}
	}
}

// checkEphemerals reports an ephemeral value in an argument that state would hold.
// A write-only argument is recognised only by its name, so types that no facts describe are not checked.
func (w *Walker) checkEphemerals(r *attrs.Resource, c *change.Change) {
	if !w.hasEphemerals || w.options.Applied || !r.Type.Listed() {
		return
	}
	for i, name := range c.Args.Keys() {
		if v := c.Args.At(i); v.HasEphemeral() && storesEphemeral(r.Type, name, v) {
			_, rng := change.Locate(r.Resource.Body, name, r.Range)
			w.plan.Report(diag.Errorf("ephemeral-stored", rng, "An ephemeral value would be stored",
				"%s of %s is kept in state, so it cannot use an ephemeral value. Use a write-only argument, or ephemeralasnull().", name, r.Name))
		}
	}
}

func storesEphemeral(t provider.Type, name string, v *value.Value) bool {
	if t.WriteOnly(name) {
		return false
	}
	for i := range v.Len() {
		inner := ""
		if v.IsMapping() {
			inner = v.Keys()[i]
		}
		if storesEphemeral(t, inner, v.At(i)) {
			return true
		}
	}
	// A null, or a choice that is not known offline, may hold nothing ephemeral in the end.
	_, copied := v.Copied()
	return v.IsEphemeral() && !v.IsNull() && (copied || slices.Contains([]value.Kind{value.StringKind, value.NumberKind, value.BoolKind}, v.Kind()))
}
