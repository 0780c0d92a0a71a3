package fix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/fix/draft"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// common returns the innermost module that holds both.
func common(a, b *refgraph.Module) *refgraph.Module {
	for a.Parent != nil && !a.Path.Contains(b.Path) {
		a = a.Parent
	}
	return a
}

// descent lists the modules below top that lead to m, outermost first.
func descent(top, m *refgraph.Module) []*refgraph.Module {
	var modules []*refgraph.Module
	for ; m != top && m.Parent != nil; m = m.Parent {
		modules = append(modules, m)
	}
	slices.Reverse(modules)
	return modules
}

// standIn returns the block of top that is a resource or holds it, and the reference to that block.
func standIn(top *refgraph.Module, resource *refgraph.Node) (*refgraph.Node, string) {
	if below := descent(top, resource.Module); len(below) > 0 {
		return below[0].Expand, "module." + below[0].Call.Name
	}
	return resource, resource.Addr.Block.String()
}

// parcel is a value on its way to another module.
type parcel struct {
	// expr reads it in the module from, whose instance is at.
	expr string
	from *refgraph.Module
	at   addr.ModuleInstance
	// name is for the outputs and variables that carry it, and kind is the variables' type.
	name, kind string
}

// carry adds the outputs and variables that bring a value to a module, and returns the expression that reads it there.
func carry(d *draft.Draft, p parcel, to *refgraph.Module) string {
	top, calls := common(p.from, to), p.at.Calls()
	for _, m := range slices.Backward(descent(top, p.from)) {
		name := freeName(p.name, func(name string) bool { return m.Outputs[name] != nil })
		declare(d, m.Module, "outputs.tf", lastOutput(m.Module), fmt.Sprintf("output %q {\n  value = %s\n}", name, p.expr))
		p.expr = "module." + m.Call.Name + calls[len(calls)-1].Key.String() + "." + name
		calls = calls[:len(calls)-1]
	}
	for _, m := range descent(top, to) {
		name := freeName(p.name, func(name string) bool { return m.Variables[name] != nil })
		declare(d, m.Module, "variables.tf", lastVariable(m.Module), fmt.Sprintf("variable %q {\n  type = %s\n}", name, p.kind))
		d.Block(m.Call.Whole).Set(name, p.expr)
		p.expr = "var." + name
	}
	return p.expr
}

// declare adds a block to a module: below the last of its kind, or else at the end of a file.
func declare(d *draft.Draft, m *config.Module, customary string, last hcl.Range, block string) {
	if d.CanEdit(last.Filename) {
		d.AddAfter(last, block)
	} else {
		d.Append(fileIn(d, m, customary), block)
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

// noun returns what a type is called without its provider and version: "config_map" for kubernetes_config_map_v1.
func noun(typeName string) string {
	words := strings.Split(typeName, "_")
	if last := words[len(words)-1]; len(words) > 2 && strings.Trim(last, "0123456789") == "v" {
		words = words[:len(words)-1]
	}
	return strings.Join(words[min(1, len(words)-1):], "_")
}

// valueName names an attribute of a type for an output or a variable, such as "resource_group_name".
func valueName(typeName, path string) string {
	thing, attribute := noun(typeName), lastName(path)
	switch {
	case strings.HasSuffix(thing, attribute):
		return thing + "_name"
	case strings.HasPrefix(attribute, thing):
		return attribute
	default:
		return thing + "_" + attribute
	}
}
