package change

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// frame is one instance of a module.
type frame struct {
	addr   addr.ModuleInstance
	module *refgraph.Module
	parent *frame
	// member is what the call's count or for_each gives this instance.
	member member
	// values holds the value of each node by its slot. It is nil until the node is evaluated.
	values []*value.Value
	calls  map[string]*call
	// changes holds each resource's changes here, for the resources that replace_triggered_by names.
	changes map[*refgraph.Node]*trigger
}

// call is one module call in one frame.
type call struct {
	expansion
	frames []*frame
	// values holds the call's value with one output, by that output's name, and with all of them under "".
	values map[string]*value.Value
}

func (p *planner) addFrame(f *frame) {
	f.values = make([]*value.Value, f.module.Slots)
	p.frames[f.addr], p.instances[f.module] = f, append(p.instances[f.module], f)
}

// scope resolves the references of one block instance.
type scope struct {
	p      *planner
	frame  *frame
	member member
	self   *value.Value
}

func (p *planner) scope(f *frame) *scope { return &scope{p: p, frame: f} }

func (s *scope) expr(expr config.Expr) *value.Value {
	v, diags := s.p.eval.Expr(expr, s)
	s.p.report(diags...)
	return v
}

func (s *scope) body(body config.Body) *value.Value {
	v, diags := s.p.eval.Body(body, s)
	s.p.report(diags...)
	return v
}

// Resolve returns the value that a reference names. The reference graph has reported those that name nothing.
func (s *scope) Resolve(ref *eval.Ref) (*value.Value, *hcl.Diagnostic) {
	switch ref.Kind {
	case eval.Count:
		return available(s.member.index, ref, "count.index", "a block that has count")
	case eval.Each:
		if ref.Name == "key" {
			return available(s.member.eachKey, ref, "each.key", "a block that has for_each")
		}
		return available(s.member.eachValue, ref, "each.value", "a block that has for_each")
	case eval.Self:
		return available(s.self, ref, "self", "a postcondition, provisioner or connection block")
	case eval.Path, eval.Terraform:
		return s.ambient(ref)
	case eval.Module:
		return s.frame.callValue(ref), nil
	default:
		node := s.frame.module.Target(ref)
		if node == nil || s.frame.values[node.Slot] == nil || node.CheckKey(ref) != nil {
			return value.Failure(), nil
		}
		if problem := checkBuiltinAttribute(ref, node); problem != nil {
			return value.Failure(), problem
		}
		return s.frame.values[node.Slot], nil
	}
}

func available(v *value.Value, ref *eval.Ref, name, where string) (*value.Value, *hcl.Diagnostic) {
	if v == nil {
		return value.Failure(), diag.Errorf("misplaced-reference", ref.Range, "Reference out of place", "%s exists only in %s.", name, where)
	}
	return v, nil
}

// ambient returns path.* and terraform.*.
func (s *scope) ambient(ref *eval.Ref) (*value.Value, *hcl.Diagnostic) {
	known := []string{"workspace", "applying"}
	if ref.Kind == eval.Path {
		known = []string{"module", "root", "cwd"}
	}
	switch path := ref.Kind == eval.Path; {
	case path && ref.Name == "module":
		return value.String(s.frame.module.Dir), nil
	case path && ref.Name == "root":
		return value.String("."), nil
	case path && ref.Name == "cwd":
		const name = "path.cwd"
		return value.Offline(value.Source{Kind: "other", Name: name}, value.String(name)).Typed(cty.String).NotNull(), nil
	case !path && ref.Name == "workspace":
		return value.String(cmp.Or(s.p.Workspace, "default")), nil
	case !path && ref.Name == "applying":
		return value.Bool(false), nil
	default:
		return value.Failure(), diag.Errorf("undeclared-reference", ref.Range, "Unknown attribute",
			"There is no attribute %q here.%s", ref.Name, diag.Suggest(ref.Name, known))
	}
}

// callValue returns a module call's value. When the reference names one output the value holds only that one,
// because the others may not be evaluated yet.
func (f *frame) callValue(ref *eval.Ref) *value.Value {
	c := f.calls[ref.Name]
	if c == nil || f.module.Target(ref) == nil {
		return value.Failure()
	}
	if v := c.values[ref.Output]; v != nil {
		return v
	}
	instances := make([]*value.Value, len(c.frames))
	for i, child := range c.frames {
		instances[i] = child.outputs(ref.Output)
	}
	if c.values == nil {
		c.values = map[string]*value.Value{}
	}
	c.values[ref.Output] = c.collect(instances)
	return c.values[ref.Output]
}

func (f *frame) outputs(only string) *value.Value {
	m := f.module
	if m.Broken {
		return value.Failure()
	}
	if m.Opaque != nil {
		return value.Offline(value.Source{Kind: "module", Name: m.Call.Source}, value.String(string(f.addr))).NotNull()
	}
	get := func(node *refgraph.Node) *value.Value {
		if v := f.values[node.Slot]; v != nil {
			return v
		}
		return value.Failure()
	}
	if only != "" {
		return value.SortedObject([]string{only}, []*value.Value{get(m.Outputs[only])})
	}
	outputs := make(map[string]*value.Value, len(m.Outputs))
	for name, node := range m.Outputs {
		outputs[name] = get(node)
	}
	if m.Incomplete {
		return value.Object(outputs).Open(value.Failure())
	}
	return value.Object(outputs)
}
