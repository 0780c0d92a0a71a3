package value

import (
	"math"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Sum is a number written as a constant plus multiples of unknowns, so that n + 1 + 1 and 2 + n are the same.
type Sum struct {
	Constant int64
	Terms    []Multiple
}

// Multiple is an unknown, or a number that is large or not whole, times a factor that is not zero.
type Multiple struct {
	Factor int64
	Of     *Value
}

// These bound a Sum, so that arithmetic on it is fast and cannot overflow.
const (
	maxSumTerms  = 8
	maxSumNumber = 1 << 28
)

// SumOf writes a number, known or not known offline, as a Sum.
func SumOf(v *Value) Sum {
	if n, ok := v.Int64(); ok && max(n, -n) <= maxSumNumber && n != math.MinInt64 {
		return Sum{Constant: n}
	}
	o := v.Operands(opSum)
	if o == nil {
		return Sum{Terms: []Multiple{{1, v}}}
	}
	sum := Sum{Constant: o[0].num}
	for i := 1; i < len(o); i += 2 {
		sum.Terms = append(sum.Terms, Multiple{o[i].num, o[i+1]})
	}
	return sum
}

// Plus returns s + factor * other.
func (s Sum) Plus(factor int64, other Sum) Sum {
	sum := Sum{s.Constant + factor*other.Constant, slices.Clone(s.Terms)}
	for _, term := range other.Terms {
		if i := slices.IndexFunc(sum.Terms, func(m Multiple) bool { return Same(m.Of, term.Of) }); i >= 0 {
			sum.Terms[i].Factor += factor * term.Factor
		} else {
			sum.Terms = append(sum.Terms, Multiple{factor * term.Factor, term.Of})
		}
	}
	sum.Terms = slices.DeleteFunc(sum.Terms, func(m Multiple) bool { return m.Factor == 0 })
	return sum
}

func (s Sum) fits() bool {
	large := func(n int64) bool { return max(n, -n) > maxSumNumber }
	return len(s.Terms) <= maxSumTerms && !large(s.Constant) && !slices.ContainsFunc(s.Terms, func(m Multiple) bool { return large(m.Factor) })
}

// bounds returns the least and the greatest value of the sum, as Value.Bounds does.
func (s Sum) bounds() (least, most int64) {
	least, most = s.Constant, s.Constant
	add := func(total, factor, bound, none int64) int64 {
		if total == none || bound < -maxSumNumber || bound > maxSumNumber {
			return none
		}
		return total + factor*bound
	}
	for _, term := range s.Terms {
		low, high := term.Of.Bounds()
		if term.Factor < 0 {
			low, high = high, low
		}
		least, most = add(least, term.Factor, low, math.MinInt64), add(most, term.Factor, high, math.MaxInt64)
	}
	return least, most
}

func (s Sum) value() *Value {
	switch {
	case len(s.Terms) == 0:
		return Int(s.Constant)
	case len(s.Terms) == 1 && s.Constant == 0 && s.Terms[0].Factor == 1:
		return s.Terms[0].Of
	}
	operands, hash, isWhole := []*Value{Int(s.Constant)}, mix(hashText("term", opSum), uint64(s.Constant)), true
	for _, term := range s.Terms {
		operands, hash = append(operands, Int(term.Factor), term.Of), hash+mix(uint64(term.Factor), term.Of.Hash())
		isWhole = isWhole && term.Of.IsWhole()
	}
	v := deriveBy(opSum, cty.Number, recomputeSum, operands...).NotNull()
	if v.body.hash = hash; isWhole {
		v.flags |= whole
	}
	return v.WithBounds(s.bounds())
}

func recomputeSum(operands []*Value) *Value {
	total := operands[0]
	for i := 1; i < len(operands); i += 2 {
		total = AddTimes(total, operands[i].num, operands[i+1])
	}
	return total
}

// AddTimes returns a + factor * b, for numbers that are known or unknown.
func AddTimes(a *Value, factor int64, b *Value) *Value {
	if !a.IsAfterApply() && !b.IsAfterApply() && max(factor, -factor) <= maxSumNumber {
		if sum := SumOf(a).Plus(factor, SumOf(b)); sum.fits() {
			return sum.value()
		}
	}
	return Derive("+", cty.Number, a, Int(factor), b).NotNull()
}

// Less returns whether a < b, for numbers that are known or unknown.
func Less(a, b *Value) *Value {
	if a.kind == NumberKind && b.kind == NumberKind {
		return Bool(CompareNumbers(a, b) < 0)
	}
	if !a.IsAfterApply() && !b.IsAfterApply() {
		if least, most := SumOf(a).Plus(-1, SumOf(b)).bounds(); most < 0 || least >= 0 {
			return Bool(most < 0)
		}
	}
	return deriveBy(OpLess, cty.Bool, func(o []*Value) *Value { return Less(o[0], o[1]) }, a, b).NotNull()
}

// numbersDiffer reports whether two numbers, known or not known offline, cannot be equal.
func numbersDiffer(a, b *Value) bool {
	least, most := SumOf(a).Plus(-1, SumOf(b)).bounds()
	return least > 0 || most < 0
}

// IsWhole reports whether a value is a whole number, known or not.
func (v *Value) IsWhole() bool { return v.flags&whole != 0 || v.kind == NumberKind && v.big == nil }

// asIndex returns the same unknown, known to be a whole number that is not negative.
func (v *Value) asIndex() *Value { return v.with(notNull|whole).WithBounds(0, math.MaxInt64) }

// AsLength returns the same number, known to be whole and not negative, as the length of a collection is.
func AsLength(n *Value) *Value {
	if n.IsKnown() {
		return n
	}
	least, most := n.Bounds()
	return n.with(notNull|whole).WithBounds(max(least, 0), most)
}
