package fix

import (
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/fix/draft"
	"github.com/plangraph/plangraph/engine/internal/fix/edit"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// maxRestored bounds the blocks that one stage brings back.
const maxRestored = 64

// restorer brings blocks of the previous configuration back into the current one.
type restorer struct {
	*Session
	edits *draft.Draft
	done  map[*refgraph.Node]bool
	// installs says that a module call is among them.
	installs bool
}

// Restore returns a stage that puts back the blocks of some objects, with whatever they refer to that is gone too.
// Its edits are spoiled when there is no previous configuration.
func (t *Task) Restore(title string, changes []*change.Change) Stage {
	r := &restorer{Session: t.Session, edits: t.Draft(), done: map[*refgraph.Node]bool{}}
	for _, c := range changes {
		if c.Prior == nil || c.Prior.Node == nil {
			r.edits.Spoil()
		} else {
			r.node(c.Prior.Node)
		}
	}
	return Stage{Title: title, Edits: r.edits, Mode: t.Mode, installs: r.installs}
}

// node restores a node of the previous configuration, unless the current one has it.
func (r *restorer) node(old *refgraph.Node) {
	if old == nil || r.done[old] || r.edits.Spoiled() {
		return
	}
	if r.done[old] = true; len(r.done) > maxRestored {
		r.edits.Spoil()
		return
	}
	m, now := old.Module, r.Plan.Graph.Modules[old.Module.Path]
	switch {
	case now == nil && old != m.Expand:
		r.node(m.Expand)
	case now == nil && r.Plan.Graph.Modules[m.Parent.Path] == nil:
		r.node(m.Parent.Expand)
	case now == nil:
		r.installs = true
		refs := edit.References(m.Call.Count, m.Call.ForEach)
		for _, argument := range m.Call.Arguments {
			refs = append(refs, edit.References(argument.Expr)...)
		}
		r.block(m.Parent, m.Call.Whole, "", "", append(refs, traversalRefs(m.Call.DependsOn)...))
	case old.Kind == refgraph.Resource && now.Resources[old.Addr.Block] == nil:
		refs, _ := eval.BodyRefs(old.Resource.Body)
		r.block(m, old.Resource.Whole, "", "", slices.Concat(refs, edit.References(old.Resource.Count, old.Resource.ForEach), traversalRefs(old.Resource.DependsOn)))
	case old.Kind == refgraph.Variable && now.Variables[old.Variable.Name] == nil:
		if r.block(m, old.Variable.Whole, "", "", nil); old.Variable.Default == nil {
			r.edits.Spoil() // Whatever gave it a value has gone too.
		}
	case old.Kind == refgraph.Local && now.Locals[old.Value.Name] == nil:
		r.block(m, old.Value.Range, "locals {\n  ", "\n}", edit.References(old.Value.Expr))
	}
}

func (r *restorer) block(m *refgraph.Module, whole hcl.Range, opening, closing string, refs []eval.Ref) {
	for _, ref := range refs {
		r.node(m.Target(&ref))
	}
	if path.Ext(whole.Filename) == ".json" {
		r.edits.Spoil()
		return
	}
	file := edit.FileIn(r.edits, r.Plan.Graph.Modules[m.Path].Module, path.Base(whole.Filename))
	r.edits.Append(file, opening+draft.Source(r.Before, whole)+closing)
}

func traversalRefs(traversals []hcl.Traversal) []eval.Ref {
	var refs []eval.Ref
	for _, traversal := range traversals {
		if ref, problem := eval.ParseRef(traversal); problem == nil {
			refs = append(refs, ref)
		}
	}
	return refs
}
