package funcs

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// This file holds what functions do with arguments that are not known offline, so that their results keep
// what is known: concat(var.unset, ["a"]) still has "a". See value.Partial.

// offlineBody computes a result from arguments of which some are not known offline, and none is itself
// known only after apply. It returns nil to leave the call to the function's ordinary body.
type offlineBody func(*call) *value.Value

// offlineBodies holds them by the function's name.
var offlineBodies = map[string]offlineBody{
	"alltrue": allTrueOffline, "anytrue": anyTrueOffline, "coalescelist": coalesceListOffline, "compact": compactOffline,
	"concat": concatOffline, "contains": containsOffline, "distinct": distinctOffline, "element": elementOffline,
	"flatten": flattenOffline, "formatlist": formatListOffline, "join": joinOffline, "keys": keysOffline,
	"lookup": lookupOffline, "lower": eachPiece(strings.ToLower), "max": extremeOffline(1), "merge": mergeOffline,
	"min": extremeOffline(-1), "one": oneOffline, "range": rangeOffline, "reverse": reverseOffline,
	"setintersection": filterSetOffline(true), "setproduct": setProductOffline, "setsubtract": filterSetOffline(false),
	"setunion": setUnionOffline, "sort": sortOffline, "upper": eachPiece(strings.ToUpper), "values": valuesOffline,
	"zipmap": zipMapOffline,
}

// runOffline returns the result of the function's offlineBody, or nil if there is none or it does not apply.
func (c *call) runOffline() (*value.Value, error) {
	if c.offlineRun == nil || !slices.ContainsFunc(c.args, (*value.Value).HasOffline) ||
		slices.ContainsFunc(c.args, func(v *value.Value) bool { return v.IsAfterApply() || v.IsFailure() }) {
		return nil, nil
	}
	result := c.offlineRun(c)
	return result, c.exceeded
}

// afford spends the fuel for making a collection of parts, and reports whether there was enough.
func (c *call) afford(parts []value.Part) bool {
	if c.exceeded == nil {
		c.exceeded = c.Budget.Spend(value.PartsFuel(parts))
	}
	return c.exceeded == nil
}

// partsOf returns the parts of a collection of the family of kind, or nil.
func (c *call) partsOf(v *value.Value, kind value.Kind) *value.Partial {
	p := value.PartsOf(v, kind)
	if p == nil || (p.Kind >= value.ObjectKind) != (kind >= value.ObjectKind) || !c.afford(p.Parts) {
		return nil
	}
	return p
}

// offlineParts is partsOf for the first argument, if that is itself not known offline.
func (c *call) offlineParts(kind value.Kind) *value.Partial {
	if !c.args[0].IsOffline() {
		return nil
	}
	return c.partsOf(c.args[0], kind)
}

// allParts returns the parts of each argument that is not null, or nil if one is not a collection of that family.
func (c *call) allParts(kind value.Kind) []*value.Partial {
	var all []*value.Partial
	for _, arg := range c.args {
		if arg.IsNull() {
			continue
		}
		p := c.partsOf(arg, kind)
		if p == nil {
			return nil
		}
		all = append(all, p)
	}
	return all
}

func (c *call) keyed(kind value.Kind, ty cty.Type, parts []value.Part) *value.Value {
	if !c.afford(parts) {
		return nil
	}
	return value.Keyed(kind, ty, parts)
}

func joinParts(all []*value.Partial) []value.Part {
	var parts []value.Part
	for _, p := range all {
		parts = append(parts, p.Parts...)
	}
	return parts
}

func sequenceKind(ty cty.Type) value.Kind {
	if ty.IsListType() {
		return value.ListKind
	}
	return value.TupleKind
}

func concatOffline(c *call) *value.Value {
	all := c.allParts(value.ListKind)
	if allKnown(c.args) || all == nil || slices.ContainsFunc(all, func(p *value.Partial) bool { return p.Kind == value.SetKind }) {
		return nil
	}
	ty := concatType(c.args)
	return value.Concatenate(sequenceKind(ty), all...).Value(ty)
}

func mergeOffline(c *call) *value.Value {
	ty, err := c.mergedType()
	if allKnown(c.args) || err != nil || slices.ContainsFunc(c.args, func(v *value.Value) bool { return v.Rest() != nil }) {
		return nil
	}
	all := c.allParts(value.MapKind)
	if all == nil {
		return nil
	}
	if ty.IsMapType() {
		return c.keyed(value.MapKind, ty, joinParts(all))
	}
	return c.keyed(value.ObjectKind, ty, joinParts(all))
}

// hasUnknownSet reports whether an argument is unknown, or is a set whose length is.
func (c *call) hasUnknownSet() bool {
	return slices.ContainsFunc(c.args, func(v *value.Value) bool { return !v.IsKnown() || !v.LengthKnown() })
}

// setArgs converts the arguments of a set operation to their common type, and returns their parts.
func (c *call) setArgs() ([]*value.Partial, cty.Type) {
	sets, err := unifyAll(c.args)
	if err != nil || slices.ContainsFunc(sets, (*value.Value).HasAfterApply) {
		return nil, cty.NilType
	}
	c.args = sets
	return c.allParts(value.SetKind), sets[0].Type()
}

func setUnionOffline(c *call) *value.Value {
	if allKnown(c.args) {
		return nil
	}
	all, ty := c.setArgs()
	if all == nil {
		return nil
	}
	return c.keyed(value.SetKind, ty, joinParts(all))
}

// filterSetOffline keeps the elements of the first set that are in all of the others, or in none of them.
func filterSetOffline(inOthers bool) offlineBody {
	return func(c *call) *value.Value {
		all, ty := c.setArgs()
		if all == nil {
			return nil
		}
		// Of an intersection, the known elements can be named only if they come first.
		if i := slices.IndexFunc(c.args, (*value.Value).IsWhollyKnown); inOthers && i > 0 {
			all[0], all[i] = all[i], all[0]
		}
		parts := slices.Clone(all[0].Parts)
		for i := range parts {
			for _, other := range all[1:] {
				has := other.Has(parts[i].Key)
				if !inOthers {
					has = value.Not(has)
				}
				parts[i] = parts[i].Only(has)
			}
		}
		return c.keyed(value.SetKind, ty, parts)
	}
}

func setProductOffline(c *call) *value.Value {
	all := c.allParts(value.ListKind)
	if !c.hasUnknownSet() || all == nil {
		return nil
	}
	product := []value.Part{{When: value.Bool(true), Key: value.Int(0), Elem: value.Tuple(nil)}}
	for _, factor := range all {
		var longer []value.Part
		for _, outer := range product {
			if !c.afford(factor.Parts) {
				return nil
			}
			for _, inner := range factor.Parts {
				part := outer.Nest(inner)
				part.Elem = value.Tuple(append(elements(outer.Elem), part.Elem))
				longer = append(longer, part)
			}
		}
		product = longer
	}
	if slices.ContainsFunc(all, func(p *value.Partial) bool { return p.Kind == value.SetKind }) {
		return c.keyed(value.SetKind, anySet.ty, product)
	}
	return value.Arrange(value.ListKind, product).Value(anyList.ty)
}

func flattenOffline(c *call) *value.Value {
	f := flattening{call: c}
	if list := c.args[0]; list.IsKnown() && !list.IsSequence() || f.add(list) != nil || len(f.unknowns) == 0 ||
		slices.ContainsFunc(f.unknowns, (*value.Value).HasAfterApply) {
		return nil
	}
	flat := c.flatParts(c.args[0], c.Budget.Nesting.Max)
	if flat == nil {
		return nil
	}
	result := flat.Value(cty.DynamicPseudoType)
	if f.sensitive {
		return result.Sensitive()
	}
	return result
}

// flatParts returns the parts of the flattened form of a sequence.
func (c *call) flatParts(sequence *value.Value, depth int64) *value.Partial {
	p := c.partsOf(sequence, value.ListKind)
	if p == nil || depth == 0 {
		return nil
	}
	return c.flatMap(p, func(elem *value.Value) *value.Partial {
		switch {
		case elem.IsKnown() && !elem.IsSequence(), !elem.IsKnown() && (elem.IsFailure() || isSingle(elem)):
		case elem.IsKnown() || elem.Type() != cty.DynamicPseudoType || elem.IsPartial() || elem.Operands(value.OpIf) != nil:
			if inner := c.flatParts(elem, depth-1); inner != nil {
				return inner
			}
		case sequence.IsOffline() && !sequence.IsPartial():
			// The elements of a list with no type are most often not lists, and nothing else is known of them.
		default:
			return value.PartsOf(value.Choose(c.name, cty.DynamicPseudoType, elem).Unrefined().Recomputable(c.name, []*value.Value{elem}, c.flattenAgain), value.ListKind)
		}
		return value.PartsOf(value.Tuple([]*value.Value{elem}), value.TupleKind)
	})
}

// flattenAgain flattens a value that was not known to be a sequence or a single element.
func (c *call) flattenAgain(operands []*value.Value) *value.Value {
	if elem := operands[0]; elem.IsOffline() && elem.Type() == cty.DynamicPseudoType && !elem.IsPartial() && !isSingle(elem) {
		return nil
	}
	return c.recompute([]*value.Value{value.Tuple(operands)})
}

// flatMap returns the tuple that joins the sequences that f makes of the elements of p. f may return nil.
func (c *call) flatMap(p *value.Partial, f func(elem *value.Value) *value.Partial) *value.Partial {
	var sequences []*value.Partial
	var all []value.Part
	for _, part := range p.Parts {
		inner := f(part.Elem)
		if inner == nil || !c.afford(inner.Parts) {
			return nil
		}
		nested := make([]value.Part, len(inner.Parts))
		for i := range nested {
			if nested[i] = part.Nest(inner.Parts[i]); len(nested) == 1 && len(inner.Parts[i].Over) == 0 {
				nested[i].Key = part.Key
			}
		}
		switch all = append(all, nested...); {
		case !p.Ordered:
		case part.IsCertain():
			sequences = append(sequences, inner.AsSequence(value.TupleKind))
		case len(part.Over) == 0:
			sequences = append(sequences, inner.Filter(value.TupleKind, nested))
		default:
			sequences = append(sequences, value.Arrange(value.TupleKind, nested))
		}
	}
	if !p.Ordered {
		return value.Arrange(value.TupleKind, all)
	}
	return value.Concatenate(value.TupleKind, sequences...)
}

// Expand returns the result of a call whose last argument is followed by "...", and is not known offline.
// It returns nil if it can tell nothing of the result.
func (f *Function) Expand(env *Env, args []*value.Value) (*value.Value, error) {
	c := &call{Env: env, Function: f, args: args}
	kind, known := map[string]value.Kind{"merge": value.MapKind, "concat": value.ListKind}[f.name]
	list := c.partsOf(args[len(args)-1], value.ListKind)
	if !known || list == nil {
		return nil, c.exceeded
	}
	var last *value.Value
	if kind == value.ListKind {
		if flat := c.flatMap(list, func(elem *value.Value) *value.Partial { return c.partsOf(elem, kind) }); flat != nil {
			last = flat.Value(cty.DynamicPseudoType)
		}
	} else if parts := c.entriesOfAll(list); parts != nil {
		last = c.keyed(value.ObjectKind, cty.DynamicPseudoType, parts)
	}
	if last == nil {
		return nil, c.exceeded
	}
	return f.Call(env, append(slices.Clone(args[:len(args)-1]), last.SensitiveLike(args[len(args)-1])))
}

// entriesOfAll returns the entries of all the maps in a list, or nil if their order is not known.
func (c *call) entriesOfAll(list *value.Partial) []value.Part {
	parts := []value.Part{}
	for _, outer := range list.Parts {
		inner := c.partsOf(outer.Elem, value.MapKind)
		if inner == nil {
			return nil
		}
		for _, entry := range inner.Parts {
			entry = entry.Apart(outer.Over)
			nested := outer.Nest(entry)
			nested.Key = entry.Key
			parts = append(parts, nested)
		}
	}
	return parts
}

// nonEmpty returns the condition that a string is neither null nor "".
func nonEmpty(v *value.Value) *value.Value {
	return value.Not(value.Or(value.Equal(v, value.Null(cty.DynamicPseudoType)), value.Equal(v, value.String("")))).Unmarked()
}

func compactOffline(c *call) *value.Value {
	p := c.partsOf(c.args[0], value.ListKind)
	if p == nil || c.args[0].HasAfterApply() {
		return nil
	}
	kept := make([]value.Part, len(p.Parts))
	for i, part := range p.Parts {
		kept[i] = part.Only(nonEmpty(part.Elem))
	}
	return p.Filter(value.ListKind, kept).Value(c.result)
}

// rearranged returns the list of the parts' elements in an order that is not known. op and the list decide it.
func rearranged(op string, list *value.Partial, parts []value.Part, ty cty.Type) *value.Value {
	described := make([]*value.Value, len(list.Parts))
	for i, part := range list.Parts {
		described[i] = part.Describe(part.When, part.Key)
	}
	parts = slices.Clone(parts)
	for i := range parts {
		parts[i].Key = value.Derive(op, cty.DynamicPseudoType, value.Tuple(described), parts[i].Key)
	}
	return value.Arrange(sequenceKind(ty), parts).Value(ty)
}

func distinctOffline(c *call) *value.Value {
	list := c.args[0]
	p := c.partsOf(list, value.ListKind)
	if p == nil || list.HasAfterApply() || list.IsKnown() && allSame(list) {
		return nil
	}
	set := c.keyed(value.SetKind, cty.Set(elementType(list)), p.Parts)
	if set == nil {
		return nil
	}
	return rearranged(c.name, p, value.PartsOf(set, value.SetKind).Parts, list.Type())
}

func allSame(list *value.Value) bool {
	return !slices.ContainsFunc(elements(list), func(elem *value.Value) bool { return !value.Same(elem, list.At(0)) })
}

func sortOffline(c *call) *value.Value {
	p := c.offlineParts(value.ListKind)
	if p == nil {
		return nil
	}
	parts := slices.Clone(p.Parts)
	for i, part := range parts {
		parts[i].Key = value.Derive(c.name, cty.DynamicPseudoType, part.Elem)
	}
	sorted := value.Arrange(value.ListKind, parts)
	sorted.Length = p.Length
	return sorted.Value(c.result)
}

func reverseOffline(c *call) *value.Value {
	p := c.offlineParts(value.ListKind)
	if p == nil {
		return nil
	}
	ty := typeOr(c.args[0], cty.Type.IsListType, cty.DynamicPseudoType)
	return rearranged(c.name, p, p.Parts, ty)
}

func keysOffline(c *call) *value.Value {
	p := c.offlineParts(value.MapKind)
	if p == nil || c.args[0].Type().IsObjectType() {
		return nil
	}
	return p.Map(func(part value.Part) *value.Value { return part.Key }).AsSequence(value.ListKind).Value(strs.ty)
}

func valuesOffline(c *call) *value.Value {
	p := c.offlineParts(value.MapKind)
	if p == nil {
		return nil
	}
	ty := cty.DynamicPseudoType
	if c.args[0].Type().IsMapType() {
		ty = cty.List(elementType(c.args[0]))
	}
	return p.AsSequence(sequenceKind(ty)).Value(ty)
}

func zipMapOffline(c *call) *value.Value {
	all := c.allParts(value.ListKind)
	if all == nil || c.args[0].IsWhollyKnown() && c.args[1].IsKnown() || c.args[0].HasAfterApply() {
		return nil
	}
	parts := slices.Clone(all[0].Parts)
	for i, part := range parts {
		if c.exceeded = c.Budget.Spend(all[1].FindFuel(part.Key)); c.exceeded != nil || part.Elem.IsNull() {
			return nil
		}
		_, parts[i].Elem = all[1].Find(part.Key)
		parts[i].Key = part.Elem
	}
	if list := c.args[1]; list.Kind() != value.TupleKind && list.Type().IsListType() {
		return c.keyed(value.MapKind, cty.Map(elementType(list)), parts)
	}
	return c.keyed(value.ObjectKind, cty.DynamicPseudoType, parts)
}

func lookupOffline(c *call) *value.Value {
	m, key := c.args[0], c.args[1]
	if len(c.args) != 3 || allKnown(c.args[:2]) || m.IsKnown() && (!m.IsMapping() || m.Len() == 0) {
		return nil
	}
	found, err := value.Index(m, key)
	fallback, mismatch := c.convert(c.args[2], elementType(m))
	if err != nil || mismatch != nil {
		return nil
	}
	return value.If(value.Has(m, key), found, fallback).SensitiveLike(m, key)
}

func containsOffline(c *call) *value.Value {
	p := c.offlineParts(value.ListKind)
	if p == nil || c.args[1].HasAfterApply() {
		return nil
	}
	set := &value.Partial{Kind: value.SetKind, Parts: slices.Clone(p.Parts)}
	for i, part := range set.Parts {
		set.Parts[i].Key = part.Elem
	}
	return c.sensitiveIfAnyPart(set.Has(c.args[1]).DerivedFrom(c.args[1]))
}

func elementOffline(c *call) *value.Value {
	list, index := c.args[0], c.args[1]
	if list.IsKnown() && (index.IsKnown() || !isIndexed(list) || list.Len() < 2) {
		return nil
	}
	// An index past the end wraps round. In a list of which nothing is known, that makes no difference to the term.
	if length := value.Length(list); (list.IsKnown() || list.IsPartial()) && !value.Same(index, value.Int(0)) {
		wrapped := value.Derive("wrap", cty.Number, index, length).NotNull()
		index = value.If(value.And(value.Not(value.Less(index, value.Int(0))), value.Less(index, length)), index, wrapped)
	}
	elem, err := value.Index(list, index)
	if err != nil {
		return nil
	}
	return elem
}

func oneOffline(c *call) *value.Value {
	list := c.args[0]
	p := c.offlineParts(value.ListKind)
	if p == nil {
		return nil
	}
	_, first := p.AsSequence(value.ListKind).Find(value.Int(0))
	return value.If(value.Less(value.Int(0), p.Length), first, value.Null(elementType(list))).MarkedLike(first)
}

func coalesceListOffline(c *call) *value.Value {
	result := value.Failure()
	for _, arg := range slices.Backward(c.args) {
		switch {
		case arg.IsKnown() && !isIndexed(arg):
			return nil
		case arg.Len() > 0, arg.IsOffline() && result.IsFailure():
			result = arg
		case arg.IsOffline():
			result = value.If(value.Less(value.Int(0), value.Length(arg)), arg, result)
		}
	}
	return result
}

// someElement returns the condition that test holds for an element of the first argument, a list of bools.
func (c *call) someElement(test func(*value.Value) *value.Value) *value.Value {
	p := c.partsOf(c.args[0], value.ListKind)
	if p == nil || c.args[0].HasAfterApply() {
		return nil
	}
	answers := make([]*value.Value, len(p.Parts))
	for i, part := range p.Parts {
		if answers[i] = value.And(part.When, test(part.Elem)); len(part.Over) > 0 && !answers[i].IsFalse() {
			answers[i] = value.Derive("for some", cty.Bool, part.Describe(answers[i])).NotNull()
		}
	}
	return value.Or(answers...)
}

func anyTrueOffline(c *call) *value.Value {
	return c.someElement(func(v *value.Value) *value.Value { return v })
}

func allTrueOffline(c *call) *value.Value {
	if some := c.someElement(value.Not); some != nil {
		return value.Not(some)
	}
	return nil
}

// extremeOffline returns the body of max for sign 1, and of min for -1.
func extremeOffline(sign int) offlineBody {
	return func(c *call) *value.Value {
		best := c.args[0]
		for _, n := range c.args[1:] {
			if sign > 0 {
				best = value.If(value.Less(best, n), n, best)
			} else {
				best = value.If(value.Less(n, best), n, best)
			}
		}
		return best
	}
}

func rangeOffline(c *call) *value.Value {
	n := c.args[0]
	if least, _ := n.Bounds(); len(c.args) > 1 || least < 0 || !n.IsWhole() {
		return nil
	}
	i := value.Variable(cty.Number, value.String(c.name), value.Int(0)).DependingOn(n)
	part := value.Part{Over: []*value.Value{i}, When: value.Bool(true), Key: i, Elem: i}
	if n.Uses(i) {
		return nil
	}
	return value.Partial{Kind: value.ListKind, Parts: []value.Part{part.Only(value.Less(i, n))}, Length: n, Ordered: true}.Value(c.result)
}

// eachPiece returns the body of a function that maps each character of a text on its own, such as lower.
func eachPiece(f func(string) string) offlineBody {
	return func(c *call) *value.Value {
		pieces := slices.Clone(c.args[0].Operands(value.OpText))
		for i, piece := range pieces {
			if piece.IsKnown() {
				pieces[i] = value.String(f(piece.Str()))
			} else if pieces[i], c.exceeded = c.Call(c.Env, []*value.Value{piece}); c.exceeded != nil {
				return nil
			}
		}
		if c.exceeded = c.spendOn(pieces...); pieces == nil {
			return nil
		}
		return value.Concat(pieces)
	}
}

func formatListOffline(c *call) *value.Value {
	isList := func(v *value.Value) bool { return v.IsSequence() || !v.IsKnown() && !isSingle(v) }
	i := slices.IndexFunc(c.args, isList)
	if i < 1 || !c.args[i].IsOffline() || c.args[i].Type() == cty.DynamicPseudoType && !c.args[i].IsPartial() ||
		slices.ContainsFunc(c.args[i+1:], isList) {
		return nil
	}
	p := c.partsOf(c.args[i], value.ListKind)
	if p == nil {
		return nil
	}
	return p.Map(func(part value.Part) *value.Value {
		args := slices.Clone(c.args)
		args[i] = part.Elem
		text, err := c.formatOne(args)
		if err != nil {
			return value.Failure()
		}
		return text
	}).AsSequence(value.ListKind).Value(c.result)
}

func joinOffline(c *call) *value.Value {
	if len(c.args) != 2 || !c.args[1].IsOffline() {
		return nil
	}
	p := c.partsOf(c.args[1], value.ListKind)
	if p == nil {
		return nil
	}
	return value.Join(c.args[0], p)
}
