package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/prove"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/provider"
)

// This file compares values that are not known offline. They differ under a condition, which may be true or false.

func (c *comparison) given() *value.Value { return cmp.Or(c.Given, value.Bool(true)) }

// under records the differences that record finds as happening only when a condition holds.
func (c *comparison) under(when *value.Value, record func()) {
	if when.IsFalse() {
		return
	}
	outer := c.when
	if !when.IsTrue() {
		c.when = when
	}
	record()
	c.when = outer
}

// differs returns the condition under which two values differ for the provider.
func (c *comparison) differs(at position, want, have *value.Value, inList bool) *value.Value {
	if have != nil && (cannotBeGenerated(want, have) || cannotBeGenerated(have, want)) {
		return value.Bool(true)
	}
	how := prove.Comparison{Types: c.Typed && !c.againstState}
	if !c.isExact() {
		how = prove.Comparison{Loose: true, Unordered: !c.Type.Ordered(at.full) && c.Type.Listed() || c.Type.IsSet(at.full), InList: inList}
		how.Known = func(want, have, given *value.Value, inList bool) *value.Value {
			comparer := *c.Comparer
			comparer.Given = given
			trial := comparison{Comparer: &comparer}
			trial.loose(at, want, have, inList)
			return trial.condition()
		}
	}
	return c.Shared.prover().Differ(want, cmp.Or(have, unset), c.given(), how)
}

// cannotBeGenerated reports whether generated is an attribute that its provider made up, and written is a value that it never has.
func cannotBeGenerated(written, generated *value.Value) bool {
	origin, copied := generated.Copied()
	if !copied || !generated.IsOffline() || !written.IsKnown() {
		return false
	}
	resourceType, ok := origin.Schema.(provider.Type)
	return ok && resourceType.Model() != nil && resourceType.Model().NeverGenerates(origin.Attribute, written)
}

// condition returns the condition under which there is any difference.
func (r Result) condition() *value.Value {
	conditions := make([]*value.Value, len(r.Changed))
	for i, d := range r.Changed {
		conditions[i] = d.Condition()
	}
	return value.Or(conditions...)
}

// offline compares a value that is not known offline with one in state. The two are taken as equal,
// unless they cannot be, or something that the value comes from may have changed.
func (c *comparison) offline(at position, want, have *value.Value) {
	when := value.Bool(true)
	if !c.ruledOut(at, want, have, maxChoices) {
		when = c.Shared.prover().AfterApply(want, c.given())
		if when.IsFalse() && c.Stale != nil && c.Stale(want) {
			when = value.Or(value.Bool(isPlanTime(want)), value.Derive("stale", cty.Bool, want).NotNull().Unmarked())
		}
	}
	if when.IsFalse() {
		c.doubt(NotKnown, at, want)
	}
	c.under(when, func() { c.change(at, want) })
}

// isPlanTime reports whether plantimestamp() is all that a value lacks. It is another in each plan.
func isPlanTime(v *value.Value) bool {
	sources := v.Sources(2)
	return len(sources) == 1 && sources[0].Name == value.PlanTime && !value.HasChoice(v)
}

// maxChoices bounds the choices within each other that are compared with state case by case.
const maxChoices = 4

// ruledOut reports whether what is known of a value shows that it is not the one in state, however the provider spells that.
func (c *comparison) ruledOut(at position, want, have *value.Value, choices int) bool {
	if c.isExact() {
		return c.differs(at, want, have, false).IsTrue()
	}
	differs := func(record func(trial *comparison)) bool {
		trial := &comparison{Comparer: c.Comparer, againstState: true}
		record(trial)
		return trial.condition().IsTrue()
	}
	switch branches := want.Operands(value.OpIf); {
	case want.IsKnown() && want.Rest() == nil || want.IsAfterApply():
		return differs(func(trial *comparison) { trial.loose(at, want, have, false) })
	case branches != nil && choices > 0:
		return c.ruledOut(at, branches[1], have, choices-1) && c.ruledOut(at, branches[2], have, choices-1)
	case want.IsPartial() && have.IsMapping():
		return slices.ContainsFunc(value.PartsOf(want, value.MapKind).Parts, func(part value.Part) bool {
			name := part.Key.Str()
			return part.IsCertain() && part.Key.Kind() == value.StringKind &&
				differs(func(trial *comparison) { trial.entry(at, name, part.Elem, have.Get(name), false) })
		})
	}
	prefix := want.Str()
	return have.Kind() == value.StringKind && !strings.HasPrefix(have.Str(), prefix) && !c.Type.Normalizes(at.full) &&
		!strings.ContainsAny(prefix, "{[\n") && !strings.Contains(strings.ToLower(have.Str()), strings.ToLower(prefix))
}
