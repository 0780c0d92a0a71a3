package fix

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// refer puts a reference to Target in the place of the value that only equals its attribute.
func refer(t *task) []*candidate {
	m := t.first()
	subject, target := m.Subject.Node, m.Target.Node
	places := t.spellings(m)
	if target.Resource == nil || len(places) == 0 {
		return nil
	}
	var variants []*candidate
	top := common(subject.Module, target.Module)
	offer := func(place config.Expr, in *refgraph.Module, p parcel) {
		d := t.draft()
		expr := carry(d, p, in)
		d.Replace(place.Range(), expr)
		title := fmt.Sprintf("Set %s of %s from %s", m.Path, subject.Name, expr)
		if subject.Module != target.Module {
			title = fmt.Sprintf("Pass the %s of %s to %s", m.Attribute, target.Name, subject.Name)
		}
		variants = append(variants, t.edit(d, title, ""))
	}
	for _, place := range places {
		// Where the value enters the subject's module through a variable, the call is the place to change.
		if fed := feed(place, subject, top); fed != nil && (fed != place || subject.Module != target.Module) {
			for _, p := range slices.Concat(t.outputsOf(m, top), t.parcels(m, "")) {
				offer(fed, top, p)
			}
		}
		if subject.Module == target.Module || subject.Module != top {
			for _, p := range t.parcels(m, t.text(place.Range())) {
				offer(place, subject.Module, p)
			}
		}
	}
	return variants[:min(len(variants), maxVariants)]
}

// spellings returns the expressions in Subject that may give the name of Target: an argument, or an element of its list.
func (t *task) spellings(m *hazard.Match) []config.Expr {
	var places []config.Expr
	name := stringAt(m.Target.Args, m.Attribute)
	for _, argument := range argumentsAt(m.Subject.Node, m.Path) {
		exprs := []config.Expr{argument.Expr}
		if list, ok := argument.Expr.(*hclsyntax.TupleConsExpr); ok {
			exprs = list.Exprs
		}
		for _, expr := range exprs {
			if text, isLiteral := literal(expr); (!isLiteral || text == name) && len(places) < maxVariants {
				places = append(places, expr)
			}
		}
	}
	return places
}

// parcels returns the references to Target that may equal the subject's value. written is its expression, in Target's module.
func (t *task) parcels(m *hazard.Match, written string) []parcel {
	target := m.Target
	block, attribute := target.Addr.Block.String(), traversal(target.Node, m.Attribute)
	single := parcel{from: target.Node.Module, at: target.Addr.Module, name: valueName(target.Addr.Type, m.Attribute), kind: "string"}
	all := func(holds func(*hazard.Match) bool) bool {
		return !slices.ContainsFunc(t.matches, func(m *hazard.Match) bool { return !holds(m) })
	}
	var parcels []parcel
	keyed := func(key string) {
		single.expr = block + key + attribute
		parcels = append(parcels, single)
	}
	if target.Addr.Key.Kind == addr.NoKey {
		keyed("")
		return parcels
	}
	if written != "" && m.Subject.Node.Module == target.Node.Module {
		switch {
		case all(func(m *hazard.Match) bool { return m.Subject.Addr.Key == m.Target.Addr.Key }):
			keyed(map[bool]string{true: "[count.index]", false: "[each.key]"}[target.Addr.Key.Kind == addr.IntKey])
		case all(func(m *hazard.Match) bool {
			return m.Target.Addr.Key == addr.Name(stringAt(m.Target.Args, m.Attribute))
		}):
			keyed("[" + written + "]")
		}
	}
	if all(func(other *hazard.Match) bool { return other.Target == target }) && target.Addr.Key.Kind != addr.AnyKey {
		keyed(target.Addr.Key.String())
	}
	many := single
	many.name, many.kind, many.expr = single.name+"s", "list(string)", block+"[*]"+attribute
	if target.Node.Resource.ForEach != nil {
		many.kind, many.expr = "set(string)", fmt.Sprintf("toset([for %s in %s : %[1]s%[3]s])", noun(target.Addr.Type), block, attribute)
	}
	return append(parcels, many)
}

// outputsOf returns the outputs that already give Target's attribute to the module top.
func (t *task) outputsOf(m *hazard.Match, top *refgraph.Module) []parcel {
	module := m.Target.Node.Module
	if module.Parent != top {
		return nil
	}
	var parcels []parcel
	calls := m.Target.Addr.Module.Calls()
	for _, output := range module.Tree.Outputs {
		gives := slices.ContainsFunc(references(output.Value), func(ref eval.Ref) bool {
			return module.Target(&ref) == m.Target.Node && (len(ref.Rest) == 0 || slices.Contains(stepNames(ref), lastName(m.Attribute)))
		})
		if gives && len(parcels) < maxVariants/2 {
			parcels = append(parcels, parcel{from: top, expr: "module." + module.Call.Name + calls[len(calls)-1].Key.String() + "." + output.Name})
		}
	}
	return parcels
}

// longestFeed bounds the named values that a value is followed through.
const longestFeed = 16

// feed follows an expression of a resource back to the module top, and returns the expression there that it comes from.
// It returns nil when that is not a single argument.
func feed(expr config.Expr, resource *refgraph.Node, top *refgraph.Module) config.Expr {
	module, forEach := resource.Module, resource.Resource.ForEach
	for range longestFeed {
		if module == top {
			return expr
		}
		refs := slices.DeleteFunc(references(expr), func(ref eval.Ref) bool { return ref.Kind == eval.Count })
		if len(refs) != 1 {
			return nil
		}
		switch node := module.Target(&refs[0]); {
		case refs[0].Kind == eval.Each:
			expr, forEach = forEach, nil
		case node == nil || node.Value == nil:
			return nil
		case node.Kind == refgraph.Variable:
			expr, forEach, module = node.Value.Expr, module.Call.ForEach, module.Parent
		default:
			expr = node.Value.Expr
		}
	}
	return nil
}
