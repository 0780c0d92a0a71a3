package eval

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// iterable returns the value that a loop runs over, or nil after an error.
func (f *frame) iterable(coll *value.Value, rng *hcl.Range) *value.Value {
	switch {
	case coll.Rest() != nil:
		return coll.Opaque()
	case coll.IsSequence() || coll.IsMapping():
		return coll
	case coll.IsUnknownString():
	case coll.IsOffline():
		f.mayBeNull(coll)
		return coll
	case coll.IsAfterApply() && !coll.Type().IsPrimitiveType():
		return coll
	}
	f.fail(badLoop, rng, fmt.Errorf("a list, set, map, tuple or object is required, not %s", value.Describe(coll)))
	return nil
}

// each calls body for the elements of a known collection. As in HCL, they do not carry its own sensitivity.
func (f *frame) each(coll *value.Value, body func(coll *value.Value, i int)) {
	if coll.IsSensitive() {
		f.sensitiveLoops++
		defer func() { f.sensitiveLoops-- }()
		coll = coll.Nonsensitive()
	}
	enough := len(f.problems) + maxProblems
	for i := 0; i < coll.Len() && f.spend(1); i++ {
		body(coll, i)
		f.problems = f.problems[:min(len(f.problems), enough)]
	}
}

// eachAfterApply calls body once, with a key and an element that stand for all those of a collection that is
// known after apply. Errors in body are dropped, because the collection may be empty.
func (f *frame) eachAfterApply(coll *value.Value, body func(key, elem *value.Value)) {
	ty, keyType, elemType := coll.Type(), cty.DynamicPseudoType, cty.DynamicPseudoType
	if ty.IsCollectionType() {
		elemType = ty.ElementType()
	}
	if ty.IsListType() || ty.IsTupleType() {
		keyType = cty.Number
	} else if ty.IsMapType() || ty.IsObjectType() {
		keyType = cty.String
	}
	key, elem := value.Derive("key", keyType, coll), value.Derive("element", elemType, coll)
	if ty.IsSetType() {
		key = elem
	}
	problems := len(f.problems)
	body(key, elem)
	f.problems = f.problems[:problems]
}

// bind gives values to the next iterators. Undo it with unbind.
func (f *frame) bind(values ...*value.Value) { f.bound = append(f.bound, values...) }

func (f *frame) unbind(n int) { f.bound = f.bound[:len(f.bound)-n] }

// loop is a for expression. It makes a tuple when key is nil.
type loop struct {
	coll, key, filter *operand
	elem              node
	// keyed says that there is an iterator for the key.
	keyed, group bool
}

func (c *compiler) loop(expr *hclsyntax.ForExpr) node {
	n := &loop{coll: c.operand(expr.CollExpr), keyed: expr.KeyVar != "", group: expr.Group}
	defer c.bind(binding{name: expr.KeyVar}, binding{name: expr.ValVar})()
	n.key, n.elem, n.filter = c.operand(expr.KeyExpr), c.expr(expr.ValExpr), c.operand(expr.CondExpr)
	return n
}

// items are the results of a loop so far.
type items struct {
	keys, elems []*value.Value
	// filters holds the conditions that are unknown, by the index of their item in elems.
	filters map[int]*value.Value
	// afterApply is true if a condition or a key is known after apply, and offline if one is not known offline.
	afterApply, offline bool
	sensitive, failed   bool
	// ephemeral is a condition that is ephemeral, and so makes the whole result so, or nil.
	ephemeral *value.Value
}

func (n *loop) eval(f *frame) *value.Value {
	coll := f.iterable(f.eval(n.coll.node), &n.coll.rng)
	if coll == nil {
		return failure
	}
	typed := coll.IsKnown() || coll.IsAfterApply() && coll.Type() != cty.DynamicPseudoType
	if typed && n.filter != nil && !n.checkFilter(f) {
		return failure
	}
	if coll.IsOffline() {
		return n.overParts(f, coll)
	} else if coll.IsAfterApply() {
		return n.afterApply(f, coll)
	}
	out := items{sensitive: coll.IsSensitive()}
	if n.filter == nil {
		out.elems = make([]*value.Value, 0, coll.Len())
	}
	f.each(coll, func(coll *value.Value, i int) {
		var key *value.Value
		if n.keyed {
			key = coll.KeyAt(i)
		}
		f.bind(key, coll.At(i))
		n.item(f, &out)
		f.unbind(2)
	})
	if out.failed || f.exceeded != nil {
		return failure
	}
	result := n.collect(f, &out)
	if out.ephemeral != nil {
		result = result.EphemeralLike(out.ephemeral)
	}
	if out.sensitive {
		return result.Sensitive()
	}
	return result
}

// checkFilter finds the errors that the condition has for any element, which HCL reports even when there is none.
func (n *loop) checkFilter(f *frame) bool {
	problems, failsIf := len(f.problems), f.failsIf
	f.bind(failure, failure)
	f.required(f.eval(n.filter.node), cty.Bool, badCondition, &n.filter.rng)
	f.unbind(2)
	f.failsIf = failsIf
	return len(f.problems) == problems
}

// item evaluates the loop's body for the bound element.
func (n *loop) item(f *frame, out *items) {
	// Once a condition or key is unknown, Terraform may skip the rest of the item, so later errors are dropped.
	// certain is the number of problems at that point.
	certain := -1
	note := func(v *value.Value) {
		out.sensitive = out.sensitive || v.IsSensitive()
		if !v.IsKnown() && certain < 0 {
			certain = len(f.problems)
			out.afterApply, out.offline = out.afterApply || v.IsAfterApply(), out.offline || v.IsOffline()
		}
	}
	if n.filter != nil {
		spent := f.budget.ExpressionSpent()
		keep := f.selector(n.filter, cty.Bool, badCondition)
		if keep == nil {
			out.failed = true
			return
		}
		if keep.IsEphemeral() {
			out.ephemeral = keep
		}
		if note(keep); !keep.IsKnown() {
			if out.filters == nil {
				out.filters = map[int]*value.Value{}
			}
			out.filters[len(out.elems)] = keep
		} else if !keep.True() {
			// An element that is left out takes no memory, so a search in nested loops counts only towards the total.
			f.budget.ResetExpression(spent - 1)
			return
		}
	}
	if n.key != nil {
		key := f.selector(n.key, cty.String, badKey)
		if key == nil && certain < 0 {
			out.failed = true
			return
		}
		if key == nil {
			key = value.Null(cty.String)
		}
		note(key)
		out.keys = append(out.keys, key)
	}
	out.elems = append(out.elems, f.eval(n.elem))
	if certain >= 0 && len(f.problems) > certain {
		f.problems, out.elems[len(out.elems)-1] = f.problems[:certain], reported
	}
}

func (n *loop) op() string {
	if n.group {
		return "for..."
	}
	return "for"
}

func (n *loop) collect(f *frame, out *items) *value.Value {
	if out.afterApply {
		shape := slices.Clone(out.keys)
		for _, i := range slices.Sorted(maps.Keys(out.filters)) {
			shape = append(shape, out.filters[i])
		}
		return value.Choose(n.op(), cty.DynamicPseudoType, value.Tuple(shape), value.Tuple(out.elems))
	}
	if out.offline {
		return n.collectDoubtful(f, out)
	}
	if n.key == nil {
		return f.bounded(value.Tuple(out.elems))
	}
	attrs := make(map[string]*value.Value, len(out.keys))
	groups := map[string][]*value.Value{}
	for i, key := range out.keys {
		switch name := key.Str(); {
		case n.group:
			groups[name] = append(groups[name], out.elems[i])
		case attrs[name] != nil:
			f.fail(badKey, &n.key.rng, duplicateKey(key, out.sensitive))
		default:
			attrs[name] = out.elems[i]
		}
	}
	for name, elems := range groups {
		attrs[name] = value.Tuple(elems)
	}
	return f.bounded(value.Object(attrs).KeyedBy(out.keys))
}

func duplicateKey(key *value.Value, sensitive bool) error {
	const advice = ". To group the values of equal keys, put ... after the value"
	if sensitive || key.IsSecret() {
		return errors.New("two elements give the same key" + advice)
	}
	return fmt.Errorf("two elements give the key %.80q"+advice, key.Str())
}

// afterApply evaluates the loop over a collection that is known after apply, for its origins.
func (n *loop) afterApply(f *frame, coll *value.Value) *value.Value {
	var parts []*value.Value
	f.eachAfterApply(coll, func(key, elem *value.Value) {
		f.bind(key, elem)
		parts = append(parts, f.eval(n.elem))
		for _, other := range []*operand{n.key, n.filter} {
			if other != nil {
				parts = append(parts, f.eval(other.node))
			}
		}
		f.unbind(2)
	})
	return value.Choose(n.op(), cty.DynamicPseudoType, coll, parts...)
}
