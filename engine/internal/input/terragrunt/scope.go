package terragrunt

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/graph"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/wire"
)

// Resolve implements eval.Scope. For a reference such as dependency.vpc.outputs.id it returns an object that holds only vpc,
// so that nothing else is evaluated before its time.
func (d *document) Resolve(ref *eval.Ref) (*value.Value, *hcl.Diagnostic) {
	name, field := nameAt(ref.Rest, 0), ""
	if ref.Name == "include" && (name == "locals" || nameAt(ref.Rest, 1) == "locals") {
		field = "locals"
	}
	key := ref.Name + "." + name + "." + field
	if known := d.references[key]; known != nil {
		return known, nil
	}
	var v *value.Value
	switch ref.Name {
	case "local":
		d.evaluateLocals()
		v = pick(name, d.localNames, d.local)
	case "include":
		v = d.exposedIncludes(name, field == "locals")
	case "dependency":
		v = d.pickBlock(ref.Name, name, d.dependency)
	case "feature":
		v = d.pickBlock(ref.Name, name, d.feature)
	case "values":
		if v = d.main.values; v == nil {
			d.lackedValues = true
			v = value.Object(nil) // A unit that may also be used outside a stack reads try(values.x, ...).
		}
	default:
		return nil, diag.Errorf("invalid-reference", ref.Range, "Invalid reference",
			"%q is not a value in a Terragrunt file, which has local, include, dependency, feature and values.", ref.Name)
	}
	if ref.Name != "local" || d.localsDone {
		d.references[key] = v
	}
	return v, nil
}

// nameAt returns the attribute or string key at a place in a traversal, or "".
func nameAt(traversal hcl.Traversal, i int) string {
	if i >= len(traversal) {
		return ""
	}
	switch step := traversal[i].(type) {
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String && step.Key.IsKnown() && !step.Key.IsNull() {
			return step.Key.AsString()
		}
	}
	return ""
}

// pick returns an object with the one attribute name, if get has a value for it. Otherwise the object has all the names.
func pick(name string, names func() []string, get func(string) *value.Value) *value.Value {
	if v := get(name); v != nil {
		return value.Object(map[string]*value.Value{name: v})
	}
	all := map[string]*value.Value{}
	for _, other := range names() {
		// Reading a name that is not there fails. The others then serve only to suggest the one that was meant.
		if all[other] = null; name == "" {
			all[other] = get(other)
		}
	}
	maps.DeleteFunc(all, func(_ string, v *value.Value) bool { return v == nil })
	return value.Object(all)
}

// pickBlock is pick for the labelled blocks of one kind, in the main file and its includes.
func (d *document) pickBlock(kind, label string, valueOf func(*block) *value.Value) *value.Value {
	labels := func() (labels []string) {
		for _, member := range d.family() {
			for _, b := range member.blocksOf(kind) {
				labels = append(labels, labelOf(b))
			}
		}
		return slices.DeleteFunc(labels, func(label string) bool { return d.mergedBlock(kind, label) == nil })
	}
	return pick(label, labels, func(label string) *value.Value {
		if b := d.mergedBlock(kind, label); b != nil {
			return valueOf(b)
		}
		return nil
	})
}

// family returns the main file and its includes, those that override others first.
func (d *document) family() []*document {
	family := []*document{d.main}
	for _, included := range slices.Backward(d.main.includes) {
		family = append(family, included.document)
	}
	return family
}

func (d *document) localNames() []string { return slices.Collect(maps.Keys(d.locals)) }

func (d *document) local(name string) *value.Value { return d.locals[name] }

func (d *document) localsObject() *value.Value {
	d.evaluateLocals()
	return value.Object(d.locals)
}

// evaluateLocals evaluates each local after those that it refers to.
func (d *document) evaluateLocals() {
	if d.locals != nil {
		return
	}
	d.locals = map[string]*value.Value{}
	var attributes []*hclsyntax.Attribute
	var waits graph.Graph[struct{}]
	nodes := map[string]int{}
	for _, b := range d.blocksOf("locals") {
		for _, attr := range config.InSourceOrder(b.Body) {
			nodes[attr.Name], attributes = waits.Add(), append(attributes, attr)
			// An exposed include can lead back to a local before it is evaluated.
			d.locals[attr.Name] = value.Offline(value.Source{Kind: wire.InputOther, Name: "local." + attr.Name}, value.String(attr.Name))
		}
	}
	for node, attr := range attributes {
		for _, traversal := range attr.Expr.Variables() {
			if other, found := nodes[nameAt(traversal, 1)]; found && traversal.RootName() == "local" {
				waits.Wait(node, other, struct{}{})
			}
		}
	}
	sorted := waits.Sort()
	for _, loop := range sorted.SCCs {
		names := make([]string, len(loop))
		for i, node := range loop {
			names[i] = "local." + attributes[node].Name
		}
		d.report(diag.Errorf("terragrunt-cycle", attributes[loop[0]].SrcRange, "Locals refer to each other", "None of these can be evaluated first: %.300s.", strings.Join(names, ", ")))
	}
	for _, node := range sorted.Order {
		attr := attributes[node]
		if d.locals[attr.Name] = value.Failure(); sorted.SCC[node] < 0 {
			d.locals[attr.Name] = d.evaluate(attr.Expr)
		}
	}
	d.localsDone = true
}

// exposedIncludes returns the value of "include". That of a single include with no label is the included file itself.
func (d *document) exposedIncludes(label string, onlyLocals bool) *value.Value {
	exposed := map[string]*include{}
	for _, included := range d.includes {
		if included.exposed {
			exposed[included.label] = included
		}
	}
	valueOf := func(label string) *value.Value {
		switch included := exposed[label]; {
		case included == nil:
			return nil
		case onlyLocals:
			return value.Object(map[string]*value.Value{"locals": included.localsObject()})
		default:
			return included.document.exposed(included.settings())
		}
	}
	if exposed[""] != nil && len(d.includes) == 1 {
		return valueOf("")
	}
	return pick(label, func() []string { return slices.Collect(maps.Keys(exposed)) }, valueOf)
}

// feature returns the value of feature.NAME. A flag's text is converted to the type of the default.
func (d *document) feature(b *block) *value.Value {
	v := b.get("default").orNull()
	if text, given := d.Features[b.label]; given {
		ty := cty.String
		if v.Type().IsPrimitiveType() {
			ty = v.Type()
		}
		v = d.typed(&setting{name: "--feature " + b.label, value: value.String(text), place: b.header}, ty)
	}
	return value.Object(map[string]*value.Value{"value": v})
}
