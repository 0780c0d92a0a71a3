package provider

import (
	"encoding/json"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/provider/pack"
)

// Answer is a yes or a no, or Maybe where the values that decide are not known.
type Answer uint8

// The answers are in this order so that "and" is min, and "or" is max.
const (
	No Answer = iota
	Maybe
	Yes
)

func answer(yes bool) Answer {
	if yes {
		return Yes
	}
	return No
}

// Edit is an existing object, and the arguments that it is to have.
type Edit struct {
	// Stored is the object's attributes in state, and Previous its arguments in the previous configuration. Either may be nil.
	Stored, Previous *value.Value
	Configured       *value.Value
	// Changes says whether a top-level argument changes.
	Changes func(argument string) Answer
}

func (t *packedType) ReplacesIn(path string, edit Edit) Effect {
	at := t.locate(path)
	if at.Attribute == nil || at.Effect != pack.Depends || t.fit == OtherMajor || t.users.StatesEffect(path) {
		return Sometimes
	}
	// The conditions of an object are about adding or removing it, and this may be a change inside it.
	if at.Nested != nil && at.Kind != pack.List && at.Kind != pack.Set {
		return Sometimes
	}
	replaces := No
	for _, condition := range at.ReplacesWhen {
		holds := Yes
		for _, test := range condition {
			holds = min(holds, t.ask(test, path, edit))
		}
		replaces = max(replaces, holds)
	}
	switch {
	case replaces == Yes:
		return Always
	case replaces == No && at.Flags.Has(pack.AllConditions):
		return Never
	}
	return Sometimes
}

// ask answers one test about the change at a path.
func (t *packedType) ask(test pack.Test, changed string, edit Edit) Answer {
	path := changed
	if test.Path != "" {
		path = test.Path
	}
	attribute := t.locate(path).Attribute
	if attribute == nil {
		return Maybe
	}
	before, after := configuredAt(edit.Previous, path, attribute), configuredAt(edit.Configured, path, attribute)
	if stored, found := valueAt(edit.Stored, path); found && stored != nil {
		before = operand{known: !t.Opaque(path) && stored.IsKnown(), value: stored}
	}
	result := Maybe
	switch test.Op {
	case pack.Grows:
		result = exceeds(after, before)
	case pack.Shrinks:
		result = exceeds(before, after)
	case pack.OldEmpty:
		result = before.isEmpty()
	case pack.NewEmpty:
		result = after.isEmpty()
	case pack.OldNull:
		result = before.isNull()
	case pack.NewNull:
		result = after.isNull()
	case pack.OldIn:
		result = before.isIn(test.Values)
	case pack.NewIn:
		result = after.isIn(test.Values)
	case pack.Changes:
		if result = Yes; path != changed {
			result = edit.Changes(path)
		}
	case pack.InnerReplaces:
		result = innerReplaces(attribute.Nested, before, after)
	}
	if test.Not {
		return Yes - result
	}
	return result
}

// operand is the old or the new value of an attribute. A known one whose value is nil is not set, and has no default.
type operand struct {
	known bool
	value *value.Value
	// defaulted says that the value is the default of an argument that is not set.
	defaulted bool
}

// valueAt returns the value at a path, or nil if there is none. found is false where the path leads through an unknown,
// or through a list of several blocks.
func valueAt(object *value.Value, path string) (v *value.Value, found bool) {
	if v = object; v == nil {
		return nil, false
	}
	for name := range strings.SplitSeq(path, ".") {
		if v.IsSequence() && v.Len() == 1 {
			v = v.At(0)
		}
		if !v.IsMapping() {
			return nil, false
		}
		if v = v.Get(name); v == nil {
			break
		}
	}
	return v, true
}

// configuredAt returns the value that the provider sees for an argument.
func configuredAt(arguments *value.Value, path string, attribute *Attribute) operand {
	v, found := valueAt(arguments, path)
	switch {
	case !found:
		return operand{}
	case v != nil && !v.IsNull():
		return operand{known: v.IsKnown() && v.Rest() == nil, value: v}
	case attribute.Default != nil:
		text, ok := scalarText(attribute.Default)
		return operand{known: ok, value: value.String(text), defaulted: true}
	}
	return operand{known: attribute.Flags&(pack.Computed|pack.HasDefault) == 0}
}

// scalarText returns a JSON string, number or boolean as text.
func scalarText(raw json.RawMessage) (string, bool) {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		return text, true
	}
	return string(raw), len(raw) > 0 && raw[0] != '[' && raw[0] != '{'
}

func (o operand) unset() bool { return o.value == nil || o.value.IsNull() }

func (o operand) isCollection() bool { return o.value.IsSequence() || o.value.IsMapping() }

func (o operand) isNull() Answer {
	if !o.known || o.defaulted {
		return Maybe
	}
	return answer(o.unset())
}

func (o operand) isEmpty() Answer {
	switch {
	case !o.known:
		return Maybe
	case o.unset():
		return Yes
	case o.isCollection():
		return answer(o.value.Len() == 0)
	}
	return answer(isZeroText(o.value.Text()))
}

func isZeroText(text string) bool { return text == "" || text == "0" || text == "false" }

func (o operand) isIn(values []json.RawMessage) Answer {
	if !o.known || !o.unset() && o.isCollection() {
		return Maybe
	}
	return answer(slices.ContainsFunc(values, func(raw json.RawMessage) bool {
		text, _ := scalarText(raw)
		return o.unset() && isZeroText(text) || !o.unset() && text == o.value.Text()
	}))
}

// size returns a number, or the length of a collection. It is nil when that is not known.
func (o operand) size() *big.Float {
	switch {
	case !o.known:
		return nil
	case o.unset():
		return new(big.Float)
	case o.isCollection() && o.value.LengthKnown():
		return big.NewFloat(float64(o.value.Len()))
	case o.isCollection():
		return nil
	}
	if n, err := strconv.ParseInt(o.value.Text(), 10, 64); err == nil {
		return new(big.Float).SetInt64(n)
	}
	if o.value.Kind() == value.NumberKind {
		return o.value.Float()
	}
	return nil
}

func exceeds(a, b operand) Answer {
	if x, y := a.size(), b.size(); x != nil && y != nil {
		return answer(x.Cmp(y) > 0)
	}
	return Maybe
}

// innerReplaces says whether the blocks that are added or removed set an argument that replaces the object.
// When as many old blocks as new ones set one, it cannot tell whether they are the same blocks.
func innerReplaces(block *Block, before, after operand) Answer {
	had, knownBefore := countReplacing(block, before)
	has, knownAfter := countReplacing(block, after)
	if !knownBefore || !knownAfter || had == has && had > 0 {
		return Maybe
	}
	return answer(had != has)
}

// countReplacing counts the blocks that set an argument which always replaces, and which the provider does not fill in.
func countReplacing(block *Block, blocks operand) (count int, known bool) {
	if !blocks.known || block == nil || !blocks.unset() && !blocks.value.IsSequence() {
		return 0, false
	}
	for i := 0; !blocks.unset() && i < blocks.value.Len(); i++ {
		sets := No
		for _, a := range block.Attributes {
			if a.Effect == pack.Replaces && a.Flags&(pack.Computed|pack.HasDefault) == 0 {
				sets = max(sets, Yes-configuredAt(blocks.value.At(i), a.Name, a).isEmpty())
			}
		}
		if sets == Maybe {
			return 0, false
		}
		if sets == Yes {
			count++
		}
	}
	return count, true
}
