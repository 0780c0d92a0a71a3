package change

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// The arguments that repeat a block.
const (
	byCount   = "count"
	byForEach = "for_each"
	byEnabled = "enabled"
)

// member is one instance that a block's count or for_each asks for.
type member struct {
	key                       addr.Key
	index, eachKey, eachValue *value.Value
}

// expansion is the instances of one block in one frame.
type expansion struct {
	argument string
	members  []member
	// unknown is set when the keys are not known. The one member then stands for them all.
	unknown *value.Value
}

// siblings names the instances of one resource, or of one module call, in one module instance.
type siblings struct {
	module addr.ModuleInstance
	block  addr.Block
	call   string
}

func (s siblings) String() string {
	if s.call != "" {
		return s.module.Qualify("module." + s.call)
	}
	return s.module.Qualify(s.block.String())
}

// collect returns the value of the whole block from those of its members.
func (e *expansion) collect(values []*value.Value) *value.Value {
	switch {
	case len(values) != len(e.members):
		return value.Failure()
	case e.unknown != nil && e.argument != byEnabled:
		return value.Choose("instances", cty.DynamicPseudoType, e.unknown, values[0]).NotNull().WithSample(values[0])
	case e.argument == byCount:
		return value.Tuple(values)
	case e.argument == byForEach:
		keys := make([]string, len(values))
		for i, m := range e.members {
			keys[i] = m.key.Str
		}
		return value.SortedObject(keys, values)
	case len(values) == 0:
		return value.Null(cty.DynamicPseudoType)
	default:
		return values[0]
	}
}

func (p *planner) expandCall(node *refgraph.Node, parent *frame) {
	name := node.Module.Call.Name
	c := &call{expansion: p.expand(node, parent, node.Module.Call.Repetition, siblings{module: parent.addr, call: name})}
	for _, m := range c.members {
		child := &frame{addr: parent.addr.Child(name, m.key), module: node.Module, parent: parent, member: m}
		if !p.spend(node.Range, len(child.addr)+node.Module.Slots) {
			return
		}
		p.addFrame(child)
		c.frames = append(c.frames, child)
	}
	if parent.calls == nil {
		parent.calls = map[string]*call{}
	}
	parent.calls[name] = c
}

// expand evaluates a block's count, for_each or enabled.
func (p *planner) expand(node *refgraph.Node, f *frame, r config.Repetition, of siblings) expansion {
	var e expansion
	var expr config.Expr
	var read func(*value.Value, hcl.Range) ([]member, *value.Value)
	switch {
	case r.Count != nil:
		e.argument, expr, read = byCount, r.Count, p.readCount
	case r.ForEach != nil:
		e.argument, expr, read = byForEach, r.ForEach, p.readForEach
	case r.Enabled != nil:
		e.argument, expr, read = byEnabled, r.Enabled, p.readEnabled
	default:
		if p.admit(1, node.Range) {
			e.members = []member{{}}
		}
		return e
	}
	if e.members, e.unknown = read(p.scope(f).expr(expr), expr.Range()); e.unknown != nil {
		p.expandUnknown(&e, Unexpanded{Address: of.String(), Node: node, Argument: e.argument, Range: expr.Range(), Value: e.unknown}, of)
	}
	return e
}

// admit counts new instances, and reports whether they are within the limit.
func (p *planner) admit(n int64, rng hcl.Range) bool {
	if p.Budget.Instances.Check(n) != nil || p.Budget.Instances.Check(p.expanded+n) != nil {
		p.report(p.Budget.Instances.Diagnostic(rng))
		return false
	}
	p.expanded += n
	return true
}

func (p *planner) invalid(argument string, rng hcl.Range, detail string, args ...any) ([]member, *value.Value) {
	p.report(diag.Errorf("invalid-repetition", rng, "Invalid "+argument, detail, args...))
	return nil, value.Failure()
}

// readCount, readForEach and readEnabled return the members that a value asks for, or else what is unknown in it.
func (p *planner) readCount(v *value.Value, rng hcl.Range) ([]member, *value.Value) {
	if !v.IsKnown() {
		return nil, v
	}
	number, err := value.Convert(v, cty.Number)
	if err != nil || v.IsNull() {
		return p.invalid(byCount, rng, "count must be a whole number, but this is %s.", value.Describe(v))
	}
	n, fits := number.Int64()
	if number.Float().Sign() < 0 || !number.Float().IsInt() {
		return p.invalid(byCount, rng, "count must be a whole number that is not negative.")
	}
	if !fits {
		n = -1
	}
	if !p.admit(n, rng) {
		return nil, nil
	}
	members := make([]member, n)
	for i := range members {
		members[i] = member{key: addr.Index(i), index: value.Int(int64(i))}
	}
	return members, nil
}

func (p *planner) readForEach(v *value.Value, rng hcl.Range) ([]member, *value.Value) {
	switch {
	case v.IsSensitive() && v.IsKnown():
		return p.invalid(byForEach, rng, "The keys of for_each appear in addresses, so its value cannot be sensitive.")
	case v.Rest() != nil:
		return nil, v.Opaque()
	case !v.IsKnown(), v.Kind() == value.SetKind && !v.IsWhollyKnown():
		return nil, v
	case v.IsSequence() && v.Kind() != value.SetKind && !v.HasInexactType():
		return p.invalid(byForEach, rng, "for_each takes a map or a set of strings, but this is %s. toset() makes a set of a list.", value.Describe(v))
	case v.IsSequence() && v.Kind() != value.SetKind:
		// With no schema, a set that a resource holds looks like a list.
		set, err := value.Convert(v, cty.Set(cty.String))
		if err != nil {
			return p.invalid(byForEach, rng, "for_each takes a map or a set of strings, but this is %s.", value.Describe(v))
		}
		return p.readForEach(set, rng)
	case !v.IsMapping() && !v.IsSequence():
		return p.invalid(byForEach, rng, "for_each takes a map or a set of strings, but this is %s.", value.Describe(v))
	case !p.admit(int64(v.Len()), rng):
		return nil, nil
	}
	members := make([]member, v.Len())
	for i := range members {
		key, elem := v.At(i), v.At(i)
		if v.IsMapping() {
			key = value.String(v.Keys()[i])
		} else if key.Kind() != value.StringKind {
			return p.invalid(byForEach, rng, "A set for for_each must hold only strings, but this one holds %s.", value.Describe(key))
		}
		members[i] = member{key: addr.Name(key.Str()), eachKey: key, eachValue: elem}
	}
	return members, nil
}

func (p *planner) readEnabled(v *value.Value, rng hcl.Range) ([]member, *value.Value) {
	if !v.IsKnown() {
		return nil, v
	}
	enabled, err := value.Convert(v, cty.Bool)
	if err != nil || v.IsNull() {
		return p.invalid(byEnabled, rng, "enabled must be true or false, but this is %s.", value.Describe(v))
	}
	if enabled.True() && p.admit(1, rng) {
		return []member{{}}, nil
	}
	return nil, nil
}

// expandUnknown carries on without a block's keys: with those that exist, or else with one member for all.
func (p *planner) expandUnknown(e *expansion, block Unexpanded, of siblings) {
	unknown := e.unknown
	if unknown.HasAfterApply() && p.ImportedPlan == nil {
		p.Unexpanded = append(p.Unexpanded, block)
		p.report(diag.Errorf("unknown-expansion", block.Range, "The "+e.argument+" is known only after apply",
			"The instances of %s depend on %s, so the plan cannot tell which there are. "+
				"Use values that are known when planning, or apply what they come from first with -target.",
			block.Address, describeSources(unknown)))
		e.unknown = value.Failure()
	}
	keys := p.existingKeys(of, e.argument)
	p.unknownKeys[of] = unknown
	if p.ImportedPlan == nil && !diff.Failed(e.unknown) {
		p.assumeKeys(block, of, len(keys))
	}
	derived := func(op string, ty cty.Type, operands ...*value.Value) *value.Value {
		return value.Derive(op, ty, append(operands, e.unknown)...)
	}
	if len(keys) == 0 && p.ImportedPlan == nil {
		all := member{key: addr.Key{Kind: addr.AnyKey}}
		switch e.argument {
		case byCount:
			all.index = derived("count.index", cty.Number).NotNull()
		case byForEach:
			all.eachKey, all.eachValue = derived("each.key", cty.String).NotNull(), unknown.Sample()
			if all.eachValue == nil {
				all.eachValue = derived("each.value", cty.DynamicPseudoType)
			}
		default:
			all.key = addr.Key{}
		}
		if e.members = []member{all}; !p.admit(1, block.Range) {
			e.members = nil
		}
		return
	}
	for _, key := range keys {
		m := member{key: key}
		switch e.argument {
		case byCount:
			m.index = value.Int(int64(key.Int))
		case byForEach:
			m.eachKey = value.String(key.Str)
			m.eachValue = derived("each.value", cty.DynamicPseudoType, m.eachKey)
		}
		e.members = append(e.members, m)
	}
	if e.unknown = nil; !p.admit(int64(len(keys)), block.Range) {
		e.members = nil
	}
}

// existingKeys returns the keys that the real plan, or else the prior objects, have for a block.
func (p *planner) existingKeys(of siblings, argument string) []addr.Key {
	if p.knownKeys == nil {
		p.knownKeys = map[siblings][]addr.Key{}
		for _, instance := range p.knownInstances() {
			var module addr.ModuleInstance
			for _, call := range instance.Module.Calls() {
				p.noteKey(siblings{module: module, call: call.Name}, call.Key)
				module = module.Child(call.Name, call.Key)
			}
			p.noteKey(siblings{module: module, block: instance.Block}, instance.Key)
		}
	}
	kind := map[string]addr.KeyKind{byCount: addr.IntKey, byForEach: addr.StringKey, byEnabled: addr.NoKey}[argument]
	keys := slices.DeleteFunc(slices.Clone(p.knownKeys[of]), func(key addr.Key) bool { return key.Kind != kind })
	slices.SortFunc(keys, addr.Key.Compare)
	return slices.Compact(keys)
}

func (p *planner) noteKey(of siblings, key addr.Key) {
	if keys := p.knownKeys[of]; len(keys) == 0 || keys[len(keys)-1] != key {
		p.knownKeys[of] = append(keys, key)
	}
}

func (p *planner) knownInstances() []addr.Instance {
	var instances []addr.Instance
	for address := range p.Prior.results {
		instances = append(instances, address)
	}
	if p.ImportedPlan != nil {
		return append(instances, p.realInstances()...)
	}
	for _, object := range p.objects {
		instances = append(instances, object.Addr)
	}
	return instances
}
