package cause

import (
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// namedValue is a variable, local or output in one module instance.
type namedValue struct {
	module *change.ModuleInstance
	node   *refgraph.Node
}

// maxTrace bounds the named values through which an edit is traced.
const maxTrace = 12

// editsBehind follows references through the variables, locals and outputs whose values differ from the previous
// configuration's, and returns them, nearest first. The last is where the edit was made.
func (x *Finder) editsBehind(f *change.ModuleInstance, refs []eval.Ref) []diag.Note {
	first, found := x.firstEdited(f, refs)
	if !found {
		return nil
	}
	notes, done := x.edits[first]
	for at := first; !done && found && len(notes) < maxTrace; {
		f, node := at.module, at.node
		note := diag.Note{Text: "The value of " + node.Name + " changes.", Range: node.Range}
		var expr config.Expr
		switch {
		case node.Output != nil:
			expr = node.Output.Value
		case node.Kind == refgraph.Local:
			expr = node.Value.Expr
		case node.Value != nil:
			expr, f = node.Value.Expr, f.Parent
		case f.Parent == nil && x.plan.Variables[node.Variable.Name].From != "":
			given := x.plan.Variables[node.Variable.Name]
			if note.Text = "The value of " + node.Name + ", from " + given.From + ", changes."; given.Range.Filename != "" {
				note.Range = given.Range
			}
		}
		notes, refs = append(notes, note), nil
		if expr != nil {
			refs, _ = eval.Refs(expr)
		}
		at, found = x.firstEdited(f, refs)
	}
	x.edits[first] = notes
	return notes
}

// firstEdited returns the first named value among refs whose value differs from the previous configuration's.
func (x *Finder) firstEdited(f *change.ModuleInstance, refs []eval.Ref) (namedValue, bool) {
	for i := range refs {
		ref := &refs[i]
		node, owner := f.Module.Target(ref), f
		if node == nil || node.Kind != refgraph.Variable && node.Kind != refgraph.Local && node.Kind != refgraph.Output {
			continue
		}
		if node.Kind == refgraph.Output {
			owner = x.plan.Modules[f.Addr.Child(ref.Name, ref.Key)]
		}
		if owner == nil || owner.Values[node.Slot] == nil {
			continue
		}
		old := x.plan.Prior.Previous.Modules[f.Addr]
		if old == nil || old.Module.Opaque != nil {
			continue
		}
		oldNode := old.Module.Target(ref)
		if old = x.plan.Prior.Previous.Modules[owner.Addr]; old == nil || oldNode == nil || old.Values[oldNode.Slot] == nil ||
			!value.Same(old.Values[oldNode.Slot], owner.Values[node.Slot]) {
			return namedValue{owner, node}, true
		}
	}
	return namedValue{}, false
}
