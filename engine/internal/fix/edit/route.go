package edit

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/fix/draft"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// CommonModule returns the innermost module that holds both.
func CommonModule(a, b *refgraph.Module) *refgraph.Module {
	for a.Parent != nil && !a.Path.Contains(b.Path) {
		a = a.Parent
	}
	return a
}

// Descent lists the modules below top that lead to m, outermost first.
func Descent(top, m *refgraph.Module) []*refgraph.Module {
	var modules []*refgraph.Module
	for ; m != top && m.Parent != nil; m = m.Parent {
		modules = append(modules, m)
	}
	slices.Reverse(modules)
	return modules
}

// NameIn returns how the module top names a resource: the resource itself, or the module call that holds it, with the reference to that block.
func NameIn(top *refgraph.Module, resource *refgraph.Node) (*refgraph.Node, string) {
	if below := Descent(top, resource.Module); len(below) > 0 {
		return below[0].Expand, "module." + below[0].Call.Name
	}
	return resource, resource.Addr.Block.String()
}

// RoutedValue is a value to be passed from one module to another.
type RoutedValue struct {
	// Expr reads the value in the module From, whose instance is At.
	Expr string
	From *refgraph.Module
	At   addr.ModuleInstance
	// Name is for the outputs and variables that carry it, and Type is the variables' type.
	Name, Type string
}

// Route adds the outputs and variables that bring a value to a module, and returns the expression that reads it there.
func Route(d *draft.Draft, v RoutedValue, to *refgraph.Module) string {
	top, calls := CommonModule(v.From, to), v.At.Calls()
	for _, m := range slices.Backward(Descent(top, v.From)) {
		name := FreeName(v.Name, func(name string) bool { return m.Outputs[name] != nil })
		declare(d, m.Module, "outputs.tf", lastOutput(m.Module), fmt.Sprintf("output %q {\n  value = %s\n}", name, v.Expr))
		v.Expr = "module." + m.Call.Name + calls[len(calls)-1].Key.String() + "." + name
		calls = calls[:len(calls)-1]
	}
	for _, m := range Descent(top, to) {
		name := FreeName(v.Name, func(name string) bool { return m.Variables[name] != nil })
		declare(d, m.Module, "variables.tf", lastVariable(m.Module), fmt.Sprintf("variable %q {\n  type = %s\n}", name, v.Type))
		d.Block(m.Call.Whole).Set(name, v.Expr)
		v.Expr = "var." + name
	}
	return v.Expr
}

// declare adds a block to a module: below the last of its kind, or else at the end of a file.
func declare(d *draft.Draft, m *config.Module, customary string, last hcl.Range, block string) {
	if d.CanEdit(last.Filename) {
		d.AddAfter(last, block)
	} else {
		d.Append(FileIn(d, m, customary), block)
	}
}

func lastOutput(m *config.Module) hcl.Range {
	if m == nil || len(m.Outputs) == 0 {
		return hcl.Range{}
	}
	return m.Outputs[len(m.Outputs)-1].Whole
}

func lastVariable(m *config.Module) hcl.Range {
	if m == nil || len(m.Variables) == 0 {
		return hcl.Range{}
	}
	return m.Variables[len(m.Variables)-1].Whole
}
