package extract

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/packgen/interp"
	"github.com/plangraph/plangraph/engine/internal/provider/pack"
)

// These are the Ops of the terms that stand for an object's values. The Name of each is a key such as "disk.0.size".
const (
	opOld     = "old"
	opNew     = "new"
	opChanges = "changes"
	// opNull is the condition that Args[0], an opOld or an opNew, is not set.
	opNull = "null"
	// opKeysUnder is the changed keys that start with Args[0].
	opKeysUnder = "keys under"
)

func valueOf(op string, key interp.Value) interp.Value {
	if name, ok := key.(string); ok {
		return &interp.Term{Op: op, Name: name}
	}
	return interp.Unknown()
}

// cases lists the conditions under which something happens. One is enough.
type cases struct {
	conditions []pack.Condition
	// more reports that there are other cases, which could not be written as conditions.
	more bool
}

func (c cases) never() bool { return len(c.conditions) == 0 && !c.more }

func (c cases) always() bool {
	return slices.ContainsFunc(c.conditions, func(c pack.Condition) bool { return len(c) == 0 })
}

func constantCases(holds bool) cases {
	if holds {
		return cases{conditions: []pack.Condition{{}}}
	}
	return cases{}
}

// maxConditions bounds the conditions of one attribute, and maxTerms the work of finding them.
const (
	maxConditions = 12
	maxTerms      = 2000
)

// translator turns a condition on an object's values into cases, given that the attribute at the key self changes.
type translator struct {
	self  string
	in    *pack.Type
	terms int
}

func translate(condition interp.Value, self string, in *pack.Type) cases {
	return (&translator{self: self, in: in}).cases(condition, false)
}

func (tr *translator) cases(v interp.Value, not bool) cases {
	t, unknown := v.(*interp.Term)
	if !unknown {
		return constantCases((v == true) != not)
	}
	if tr.terms++; tr.terms > maxTerms {
		return cases{more: true}
	}
	switch t.Op {
	case "!":
		return tr.cases(t.Args[0], !not)
	case "&&", "||":
		a, b := tr.cases(t.Args[0], not), tr.cases(t.Args[1], not)
		if (t.Op == "&&") != not {
			return both(a, b)
		}
		return simplify(cases{conditions: slices.Concat(a.conditions, b.conditions), more: a.more || b.more})
	case "==":
		for i, arg := range t.Args {
			// The SDK gives a zero value, and never nil, for an argument that is not set.
			if side(arg) != nil && t.Args[1-i] == nil {
				return constantCases(not)
			}
		}
	}
	test, ok := tr.test(t)
	if test.Not = test.Not != not; !ok {
		return cases{more: true}
	}
	if test.Path == tr.self {
		if test.Path = ""; test.Op == pack.Changes {
			return constantCases(!test.Not)
		}
	} else if tr.in.Block.Attribute(test.Path) == nil {
		return cases{more: true}
	}
	return cases{conditions: []pack.Condition{{test}}}
}

// side returns v if it is an old or a new value, and otherwise nil.
func side(v interp.Value) *interp.Term {
	if t := term(v, opOld); t != nil {
		return t
	}
	return term(v, opNew)
}

// lengthOf returns the old or new value of which v is the length, or nil.
func lengthOf(v interp.Value) *interp.Term {
	if t, ok := v.(*interp.Term); ok && (t.Op == interp.OpLength || t.Op == interp.OpMethod && t.Name == "Len") {
		if list := term(t.Args[0], interp.OpMethod); list != nil && list.Name == "List" {
			return side(list.Args[0])
		}
		return side(t.Args[0])
	}
	return nil
}

// about returns a test of one value, which asks ifOld of an old one and ifNew of a new one.
func about(value *interp.Term, ifOld, ifNew pack.Op, not bool) pack.Test {
	if value.Op == opOld {
		return pack.Test{Op: ifOld, Path: value.Name, Not: not}
	}
	return pack.Test{Op: ifNew, Path: value.Name, Not: not}
}

// test returns the Test that a term amounts to. Its Path is a key.
func (tr *translator) test(t *interp.Term) (pack.Test, bool) {
	switch t.Op {
	case opOld, opNew:
		return about(t, pack.OldEmpty, pack.NewEmpty, true), true
	case opChanges:
		return pack.Test{Op: pack.Changes, Path: t.Name}, true
	case opNull:
		return about(side(t.Args[0]), pack.OldNull, pack.NewNull, false), true
	case "==":
		if test, ok := equalityTest(t.Args[0], t.Args[1]); ok {
			return test, true
		}
		return equalityTest(t.Args[1], t.Args[0])
	case "<":
		return tr.orderTest(t.Args[0], t.Args[1])
	}
	return pack.Test{}, false
}

func equalityTest(a, b interp.Value) (pack.Test, bool) {
	value, other := side(a), side(b)
	switch {
	case lengthOf(a) != nil && b == int64(0):
		return about(lengthOf(a), pack.OldEmpty, pack.NewEmpty, false), true
	case value == nil:
	case other != nil:
		return pack.Test{Op: pack.Changes, Path: value.Name, Not: true}, value.Name == other.Name && value.Op != other.Op
	case interp.IsZero(b) || b == true:
		return about(value, pack.OldEmpty, pack.NewEmpty, b == true), true
	case constantJSON(b) != nil:
		test := about(value, pack.OldIn, pack.NewIn, false)
		test.Values = []json.RawMessage{constantJSON(b)}
		return test, true
	}
	return pack.Test{}, false
}

func (tr *translator) orderTest(less, more interp.Value) (pack.Test, bool) {
	if lengthOf(more) != nil && less == int64(0) {
		return about(lengthOf(more), pack.OldEmpty, pack.NewEmpty, true), true
	}
	a, b, kinds := side(less), side(more), []pack.Kind{pack.Number}
	if a == nil {
		a, b, kinds = lengthOf(less), lengthOf(more), []pack.Kind{pack.List, pack.Set, pack.Map}
	}
	if a == nil || b == nil || a.Name != b.Name || a.Op == b.Op {
		return pack.Test{}, false
	}
	path, _ := keyPath(a.Name)
	attribute := tr.in.Find(path)
	return about(a, pack.Grows, pack.Shrinks, false), attribute != nil && slices.Contains(kinds, attribute.Kind)
}

// both returns the cases in which one of a and one of b hold.
func both(a, b cases) cases {
	product := cases{more: a.more && !b.never() || b.more && !a.never()}
	for _, first := range a.conditions {
	pairs:
		for _, second := range b.conditions {
			joined := slices.Clone(first)
			for _, test := range second {
				opposite := test
				if opposite.Not = !test.Not; holds(joined, opposite) {
					continue pairs
				}
				if !holds(joined, test) {
					joined = append(joined, test)
				}
			}
			product.conditions = append(product.conditions, joined)
		}
	}
	return simplify(product)
}

func holds(c pack.Condition, test pack.Test) bool {
	return slices.ContainsFunc(c, func(other pack.Test) bool { return reflect.DeepEqual(test, other) })
}

// simplify drops each condition that asks for all that another does, and more.
func simplify(c cases) cases {
	if c.always() {
		return constantCases(true)
	}
	slices.SortStableFunc(c.conditions, func(a, b pack.Condition) int { return len(a) - len(b) })
	var kept []pack.Condition
	for _, condition := range c.conditions {
		covers := func(shorter pack.Condition) bool {
			return !slices.ContainsFunc(shorter, func(test pack.Test) bool { return !holds(condition, test) })
		}
		if !slices.ContainsFunc(kept, covers) {
			kept = append(kept, condition)
		}
	}
	return cases{conditions: kept[:min(len(kept), maxConditions)], more: c.more || len(kept) > maxConditions}
}
