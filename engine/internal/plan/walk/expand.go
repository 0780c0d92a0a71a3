package walk

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

// member is one instance of a block: its key, and its values of count.index, each.key and each.value.
type member struct {
	key                       addr.Key
	index, eachKey, eachValue *value.Value
	// presence is that of the instance within its module instance, and existed and inRest are as in Key.
	presence change.Presence
	existed  *value.Value
	inRest   bool
}

// expansion is the instances of one block in one module instance.
type expansion struct {
	// argument is change.ByCount, ByForEach or ByEnabled. It is empty for a block that has none of them.
	argument string
	members  []member
	// unknown is set when the argument is not wholly known.
	unknown *Repetition
}

// collect returns the value of the whole block from the values of its members.
func (e *expansion) collect(values []*value.Value) *value.Value {
	switch {
	case len(values) != len(e.members):
		return value.Failure()
	case slices.ContainsFunc(e.members, func(m member) bool { return m.key.Kind == addr.AnyKey || !m.presence.IsCertain() }):
		return e.collectPartial(values)
	case e.argument == change.ByCount:
		return value.Tuple(values)
	case e.argument == change.ByForEach:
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

// expander turns count, for_each and enabled into instances, and enforces the limit on instances.
type expander struct {
	plan    *change.Draft
	decider Decider
	// total counts the resource and module instances so far.
	total int64
}

// expand returns the instances of a resource or a module call.
func (x *expander) expand(node *refgraph.Node, s *Scope, r config.Repetition, of change.Repeated) expansion {
	var e expansion
	var expr config.Expr
	var read func(*value.Value, hcl.Range) ([]member, *value.Value)
	switch {
	case r.Count != nil:
		e.argument, expr, read = change.ByCount, r.Count, x.readCount
	case r.ForEach != nil:
		e.argument, expr, read = change.ByForEach, r.ForEach, x.readForEach
		if isWrittenAsList(s.Frame.Module, expr) {
			read = x.refuseList
		}
	case r.Enabled != nil:
		e.argument, expr, read = change.ByEnabled, r.Enabled, x.readEnabled
	default:
		if x.reserve(1, node.Range) {
			e.members = []member{{}}
		}
		return e
	}
	block := change.Unexpanded{Address: of.String(), Node: node, Argument: e.argument, Range: expr.Range(), Value: s.Expr(expr)}
	var unknown *value.Value
	if e.members, unknown = read(block.Value, block.Range); unknown != nil {
		block.Value = unknown
		x.expandUnknown(&e, newRepetition(block, of, s.Frame.Presence))
	}
	x.plan.Repetitions[of] = block
	s.w.splitWildcards(of, &e)
	return e
}

// reserve counts n more instances. If that exceeds the limit, it reports an error and returns false.
func (x *expander) reserve(n int64, rng hcl.Range) bool {
	if x.plan.Budget.Instances.Check(n) != nil || x.plan.Budget.Instances.Check(x.total+n) != nil {
		x.plan.Report(x.plan.Budget.Instances.Diagnostic(rng))
		return false
	}
	x.total += n
	return true
}

func (x *expander) invalid(argument string, rng hcl.Range, detail string, args ...any) ([]member, *value.Value) {
	x.plan.Report(diag.Errorf("invalid-repetition", rng, "Invalid "+argument, detail, args...))
	return nil, value.Failure()
}

// readCount returns the members that a count asks for. If it cannot tell, it returns the unknown or failed value instead.
func (x *expander) readCount(v *value.Value, rng hcl.Range) ([]member, *value.Value) {
	if isEphemeral(v) && x.plan.Dialect.RefusesEphemeralCount {
		return x.invalid(change.ByCount, rng, "State records how many instances there are, so count cannot be ephemeral.")
	}
	if !v.IsKnown() {
		return nil, v
	}
	number, err := value.Convert(v, cty.Number)
	if err != nil || v.IsNull() {
		return x.invalid(change.ByCount, rng, "count must be a whole number, but this is %s.", value.Describe(v))
	}
	n, fits := number.Int64()
	if number.Float().Sign() < 0 || !number.Float().IsInt() {
		return x.invalid(change.ByCount, rng, "count must be a whole number that is not negative.")
	}
	if !fits {
		n = -1
	}
	if !x.reserve(n, rng) {
		return nil, nil
	}
	members := make([]member, n)
	for i := range members {
		members[i] = member{key: addr.Index(i), index: value.Int(int64(i))}
	}
	return members, nil
}

// concealedByPack reports whether a value was read from an attribute that a provider pack may mark as sensitive.
func concealedByPack(v *value.Value) bool {
	const maxOrigins = 64
	return slices.ContainsFunc(v.Origins(maxOrigins), func(o value.Origin) bool { return provider.TypeOf(o).MayConceal(o.Attribute) })
}

// refuseList is readForEach for an expression that is sure to give a list.
func (x *expander) refuseList(v *value.Value, rng hcl.Range) ([]member, *value.Value) {
	if diff.Failed(v) || v.IsAfterApply() || v.IsKnown() && !v.HasInexactType() {
		return x.readForEach(v, rng)
	}
	return x.invalid(change.ByForEach, rng, "for_each takes a map or a set of strings, but this is a list. toset() makes a set of a list.")
}

// readForEach is readCount for a for_each.
func (x *expander) readForEach(v *value.Value, rng hcl.Range) ([]member, *value.Value) {
	switch {
	case hasEphemeralKeys(v):
		return x.invalid(change.ByForEach, rng, "State records the keys of for_each, so they cannot be ephemeral.")
	case isSensitive(v) && concealedByPack(v):
		// The real tool may mark less than a pack does, so this may be no error. The keys still stay out of addresses.
		return nil, value.Offline(value.Source{Kind: wire.InputOther, Name: "a sensitive attribute"}, v).Sensitive()
	case isSensitive(v):
		return x.invalid(change.ByForEach, rng, "The keys of for_each appear in addresses, so its value cannot be sensitive.")
	case v.IsOffline() && (v.IsUnknownString() || v.Type().IsPrimitiveType()):
		return x.invalid(change.ByForEach, rng, "for_each takes a map or a set of strings, but this is a single value.")
	case v.Kind() == value.SetKind && slices.ContainsFunc(v.Elements(), isCollection):
		return x.invalid(change.ByForEach, rng, "A set for for_each must hold only strings, but this one holds a collection or an object.")
	case v.Rest() != nil:
		return nil, v.Opaque()
	case !v.IsKnown(), v.Kind() == value.SetKind && !v.IsWhollyKnown():
		return nil, v
	case v.IsSequence() && v.Kind() != value.SetKind && !v.HasInexactType():
		return x.invalid(change.ByForEach, rng, "for_each takes a map or a set of strings, but this is %s. toset() makes a set of a list.", value.Describe(v))
	case v.IsSequence() && v.Kind() != value.SetKind:
		// With no schema, a set that a resource holds looks like a list.
		set, err := value.Convert(v, cty.Set(cty.String))
		if err != nil {
			return x.invalid(change.ByForEach, rng, "for_each takes a map or a set of strings, but this is %s.", value.Describe(v))
		}
		return x.readForEach(set, rng)
	case !v.IsMapping() && !v.IsSequence():
		return x.invalid(change.ByForEach, rng, "for_each takes a map or a set of strings, but this is %s.", value.Describe(v))
	case !x.reserve(int64(v.Len()), rng):
		return nil, nil
	}
	members := make([]member, v.Len())
	for i := range members {
		key, elem := v.At(i), v.At(i)
		if v.IsMapping() {
			key = value.String(v.Keys()[i])
		} else if key.Kind() != value.StringKind {
			return x.invalid(change.ByForEach, rng, "A set for for_each must hold only strings, but this one holds %s.", value.Describe(key))
		}
		members[i] = member{key: addr.Name(key.Str()), eachKey: key, eachValue: elem}
	}
	return members, nil
}

func isCollection(v *value.Value) bool { return v.IsMapping() || v.IsSequence() }

// readEnabled is readCount for OpenTofu's enabled.
func (x *expander) readEnabled(v *value.Value, rng hcl.Range) ([]member, *value.Value) {
	if isSensitive(v) || isEphemeral(v) {
		return x.invalid(change.ByEnabled, rng, "A plan shows whether the instance exists, so enabled cannot be sensitive or ephemeral.")
	}
	if !v.IsKnown() {
		return nil, v
	}
	enabled, err := value.Convert(v, cty.Bool)
	if err != nil || v.IsNull() {
		return x.invalid(change.ByEnabled, rng, "enabled must be true or false, but this is %s.", value.Describe(v))
	}
	if enabled.True() && x.reserve(1, rng) {
		return []member{{}}, nil
	}
	return nil, nil
}
