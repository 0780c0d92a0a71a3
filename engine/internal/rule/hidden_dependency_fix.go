package rule

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/fix/edit"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/links"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// useReference puts a reference to Target in the place of the value that only equals its attribute.
func useReference(t *fix.Task) []*fix.Candidate {
	m := t.First()
	subject, target := m.Subject.Node, m.Target.Node
	places := nameExpressions(t, m)
	if target.Resource == nil || len(places) == 0 || hasVaryingInstances(t, target) {
		return nil
	}
	var variants []*fix.Candidate
	top := edit.CommonModule(subject.Module, target.Module)
	offer := func(place config.Expr, in *refgraph.Module, routed edit.RoutedValue) {
		// Any other expression may mean another object for other values, so the fix for it is depends_on.
		if _, isLiteral := edit.Literal(place); !isLiteral {
			return
		}
		d := t.Draft()
		expr := edit.Route(d, routed, in)
		d.Replace(place.Range(), expr)
		title := fmt.Sprintf("Set %s of %s from %s", m.Path, subject.Name, expr)
		if subject.Module != target.Module {
			title = fmt.Sprintf("Pass the %s of %s to %s", m.Attribute, target.Name, subject.Name)
		}
		variants = append(variants, t.Edit(d, title, ""))
	}
	for _, place := range places {
		// Where the value enters the subject's module through a variable, the call is the place to change.
		if passed := passedFrom(place, subject, top); passed != nil && (passed != place || subject.Module != target.Module) {
			for _, routed := range slices.Concat(outputsOf(t, m, top), referencesToTarget(t, m, "")) {
				offer(passed, top, routed)
			}
		}
		if subject.Module == target.Module || subject.Module != top {
			for _, routed := range referencesToTarget(t, m, t.Text(place.Range())) {
				offer(place, subject.Module, routed)
			}
		}
	}
	return variants[:min(len(variants), fix.MaxVariants)]
}

// nameExpressions returns the expressions in Subject that may give the name of Target: an argument, or an element of its list.
func nameExpressions(t *fix.Task, m *hazard.Match) []config.Expr {
	var places []config.Expr
	name := links.StringAt(m.Target.Args, m.Attribute)
	for _, argument := range edit.ArgumentsAt(m.Subject.Node, m.Path) {
		exprs := []config.Expr{argument.Expr}
		if list, ok := argument.Expr.(*hclsyntax.TupleConsExpr); ok {
			exprs = list.Exprs
		}
		for _, expr := range exprs {
			if text, isLiteral := edit.Literal(expr); (!isLiteral || text == name) && len(places) < fix.MaxVariants {
				places = append(places, expr)
			}
		}
	}
	return places
}

// referencesToTarget returns the references to Target that may equal the subject's value.
// written is the source of that value, if it can be used in Target's module.
func referencesToTarget(t *fix.Task, m *hazard.Match, written string) []edit.RoutedValue {
	target := m.Target
	block, attribute := target.Addr.Block.String(), edit.Traversal(target.Node, m.Attribute)
	single := edit.RoutedValue{From: target.Node.Module, At: target.Addr.Module, Name: target.Node.Type.ValueName(m.Attribute), Type: "string"}
	every := func(holds func(*hazard.Match) bool) bool {
		return !slices.ContainsFunc(t.Matches, func(m *hazard.Match) bool { return !holds(m) })
	}
	var candidates []edit.RoutedValue
	keyed := func(key string) {
		single.Expr = block + key + attribute
		candidates = append(candidates, single)
	}
	if target.Addr.Key.Kind == addr.NoKey {
		keyed("")
		return candidates
	}
	if written != "" && m.Subject.Node.Module == target.Node.Module {
		switch {
		case every(func(m *hazard.Match) bool { return m.Subject.Addr.Key == m.Target.Addr.Key }):
			keyed(either(target.Addr.Key.Kind == addr.IntKey, "[count.index]", "[each.key]"))
		case every(func(m *hazard.Match) bool {
			return m.Target.Addr.Key == addr.Name(links.StringAt(m.Target.Args, m.Attribute))
		}):
			keyed("[" + written + "]")
		}
	}
	if every(func(other *hazard.Match) bool { return other.Target == target }) && target.Addr.Key.Kind != addr.AnyKey {
		keyed(target.Addr.Key.String())
	}
	many := single
	many.Name, many.Type, many.Expr = single.Name+"s", "list(string)", block+"[*]"+attribute
	if target.Node.Resource.ForEach != nil {
		many.Type, many.Expr = "set(string)", fmt.Sprintf("toset([for %s in %s : %[1]s%[3]s])", target.Node.Type.Noun(), block, attribute)
	}
	return append(candidates, many)
}

// outputsOf returns the outputs that already give Target's attribute to the module top.
func outputsOf(t *fix.Task, m *hazard.Match, top *refgraph.Module) []edit.RoutedValue {
	module := m.Target.Node.Module
	if module.Parent != top {
		return nil
	}
	var outputs []edit.RoutedValue
	calls := m.Target.Addr.Module.Calls()
	for _, output := range module.Tree.Outputs {
		gives := slices.ContainsFunc(edit.References(output.Value), func(ref eval.Ref) bool {
			return module.Target(&ref) == m.Target.Node && (len(ref.Rest) == 0 || slices.Contains(edit.AttributeNames(ref), edit.LastName(m.Attribute)))
		})
		if gives && len(outputs) < fix.MaxVariants/2 {
			outputs = append(outputs, edit.RoutedValue{From: top, Expr: "module." + module.Call.Name + calls[len(calls)-1].Key.String() + "." + output.Name})
		}
	}
	return outputs
}

// maxPassedThrough bounds the named values that a value is followed through.
const maxPassedThrough = 16

// passedFrom follows an expression of a resource back to the module top, and returns the expression there that it comes from.
// It returns nil when that is not a single argument.
func passedFrom(expr config.Expr, resource *refgraph.Node, top *refgraph.Module) config.Expr {
	module, forEach := resource.Module, resource.Resource.ForEach
	for range maxPassedThrough {
		if module == top {
			return expr
		}
		refs := slices.DeleteFunc(edit.References(expr), func(ref eval.Ref) bool { return ref.Kind == eval.Count })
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
