package eval

import (
	"errors"
	"math"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// symbols gives the name of each operator in a term.
var symbols = map[*hclsyntax.Operation]string{
	hclsyntax.OpLogicalOr: "||", hclsyntax.OpLogicalAnd: "&&",
	hclsyntax.OpGreaterThan: ">", hclsyntax.OpGreaterThanOrEqual: ">=", hclsyntax.OpLessThan: "<", hclsyntax.OpLessThanOrEqual: "<=",
	hclsyntax.OpAdd: "+", hclsyntax.OpSubtract: "-", hclsyntax.OpMultiply: "*", hclsyntax.OpDivide: "/", hclsyntax.OpModulo: "%",
}

func (c *compiler) binary(expr *hclsyntax.BinaryOpExpr) node {
	n := binary{expr.Op, symbols[expr.Op], c.operand(expr.LHS), c.operand(expr.RHS), &expr.SrcRange}
	switch expr.Op {
	case hclsyntax.OpLogicalOr, hclsyntax.OpLogicalAnd:
		return (*logical)(&n)
	case hclsyntax.OpEqual, hclsyntax.OpNotEqual:
		return (*equality)(&n)
	default:
		return &n
	}
}

type unary struct {
	op      *hclsyntax.Operation
	operand *operand
}

func (n *unary) eval(f *frame) *value.Value {
	before := len(f.problems)
	v := f.required(f.eval(n.operand.node), n.op.Type, badOperand, &n.operand.rng)
	switch {
	case len(f.problems) > before || v == nil:
		return failure.Typed(n.op.Type)
	case n.op == hclsyntax.OpLogicalNot:
		return value.Not(v)
	case v.IsOffline():
		return value.AddTimes(value.Int(0), -1, v).DerivedFrom(v)
	case !v.IsKnown():
		return value.Derive("negate", cty.Number, v).NotNull()
	}
	if i, whole := v.Int64(); whole && i != math.MinInt64 {
		return value.Int(-i).DerivedFrom(v)
	}
	return value.FromCty(v.Cty().Negate()).DerivedFrom(v)
}

// binary is an operator on two numbers.
type binary struct {
	op          *hclsyntax.Operation
	symbol      string
	left, right *operand
	rng         *hcl.Range
}

var errUndefined = errors.New("the result is not a number, as with zero divided by zero")

func (n *binary) eval(f *frame) *value.Value {
	before := len(f.problems)
	a := f.required(f.eval(n.left.node), cty.Number, badOperand, &n.left.rng)
	b := f.required(f.eval(n.right.node), cty.Number, badOperand, &n.right.rng)
	switch {
	case len(f.problems) > before || a == nil || b == nil:
		return failure.Typed(n.op.Type)
	case n.op.Type == cty.Bool:
		return n.compare(a, b)
	case !a.IsKnown() || !b.IsKnown():
		return n.unknown(a, b).DerivedFrom(a, b)
	}
	if result, ok := wholeArithmetic(n.symbol, a, b); ok {
		return value.Int(result).DerivedFrom(a, b)
	}
	const fuelPerFraction = 16
	f.spend(fuelPerFraction)
	result, err := n.op.Impl.Call([]cty.Value{a.Cty(), b.Cty()})
	if err != nil {
		return f.fail(badOperand, n.rng, errUndefined).Typed(cty.Number)
	}
	return f.bounded(value.FromCty(result)).DerivedFrom(a, b)
}

// unknown returns the result of arithmetic on an unknown. Sums are kept in one form, so n + 1 is the same as 1 + n.
func (n *binary) unknown(a, b *value.Value) *value.Value {
	x, wholeX := a.Int64()
	y, wholeY := b.Int64()
	switch {
	case a.IsAfterApply() || b.IsAfterApply():
	case n.symbol == "+":
		return value.AddTimes(a, 1, b)
	case n.symbol == "-":
		return value.AddTimes(a, -1, b)
	case n.symbol == "*" && wholeX:
		return value.AddTimes(value.Int(0), x, b)
	case n.symbol == "*" && wholeY:
		return value.AddTimes(value.Int(0), y, a)
	}
	return value.Derive(n.symbol, cty.Number, a, b).NotNull().Recomputable(n.symbol, []*value.Value{a, b}, n.recompute)
}

// recompute repeats the arithmetic after an unknown in an operand has been replaced.
func (n *binary) recompute(operands []*value.Value) *value.Value {
	if a, b := operands[0], operands[1]; !a.IsKnown() || !b.IsKnown() {
		return n.unknown(a, b)
	} else if result, ok := wholeArithmetic(n.symbol, a, b); ok {
		return value.Int(result)
	}
	return nil
}

// wholeArithmetic computes with small whole numbers, which cannot overflow, when the result is whole.
func wholeArithmetic(symbol string, a, b *value.Value) (int64, bool) {
	x, wholeX := a.Int64()
	y, wholeY := b.Int64()
	switch {
	case !wholeX || !wholeY || min(x, y) < math.MinInt32 || max(x, y) > math.MaxInt32:
		return 0, false
	case symbol == "+":
		return x + y, true
	case symbol == "-":
		return x - y, true
	case symbol == "*":
		return x * y, true
	case y == 0:
		return 0, false
	case symbol == "%":
		return x % y, true
	default:
		return x / y, x%y == 0
	}
}

func (n *binary) compare(a, b *value.Value) *value.Value {
	if (a.IsOffline() || b.IsOffline()) && !a.IsAfterApply() && !b.IsAfterApply() {
		return compareOffline(n.symbol, a, b).DerivedFrom(a, b)
	}
	order, decided := orderOf(a, b)
	if !decided {
		return value.Derive(n.symbol, cty.Bool, a, b).NotNull()
	}
	holds := order < 0 && n.symbol[0] == '<' || order > 0 && n.symbol[0] == '>'
	if !holds && len(n.symbol) == len("<=") && a.IsKnown() && b.IsKnown() {
		holds = value.Same(a, b)
	}
	return value.Bool(holds).DerivedFrom(a, b)
}

// compareOffline writes each comparison with <, so that a >= b is the same as !(a < b).
func compareOffline(symbol string, a, b *value.Value) *value.Value {
	switch symbol {
	case "<":
		return value.Less(a, b)
	case ">":
		return value.Less(b, a)
	case "<=":
		return value.Not(value.Less(b, a))
	default:
		return value.Not(value.Less(a, b))
	}
}

// orderOf compares two numbers. Like the real tools, it can tell for unknowns whose bounds do not overlap.
func orderOf(a, b *value.Value) (int, bool) {
	if a.IsKnown() && b.IsKnown() {
		return value.CompareNumbers(a, b), true
	}
	minA, maxA := a.Bounds()
	minB, maxB := b.Bounds()
	if maxA < minB {
		return -1, true
	}
	return 1, minA > maxB
}

// equality is == or !=.
type equality binary

func (n *equality) eval(f *frame) *value.Value {
	before := len(f.problems)
	a, b := f.eval(n.left.node), f.eval(n.right.node)
	if len(f.problems) > before || !f.spend(min(a.Count(), b.Count())/2) {
		return failure.Typed(cty.Bool)
	}
	if n.op == hclsyntax.OpNotEqual {
		return value.Not(value.Equal(a, b))
	}
	return value.Equal(a, b)
}

// logical is && or ||. Either side can decide it, and the errors of the other side are then dropped.
type logical binary

func (n *logical) eval(f *frame) *value.Value {
	start := len(f.problems)
	left := f.eval(n.left.node)
	middle := len(f.problems)
	right := f.eval(n.right.node)
	a, errA := f.primitive(left, cty.Bool)
	b, errB := f.primitive(right, cty.Bool)
	if errA != nil {
		return f.fail(badOperand, &n.left.rng, errA).Typed(cty.Bool)
	}
	if errB != nil {
		return f.fail(badOperand, &n.right.rng, errB).Typed(cty.Bool)
	}
	keepLeft := func() { f.problems = f.problems[:middle] }
	keepRight := func() { f.problems = append(f.problems[:start], f.problems[middle:]...) }
	decisive := n.op == hclsyntax.OpLogicalOr // Null counts as false here, as it does in HCL.
	switch {
	case a.IsKnown() && a.True() == decisive:
		keepLeft()
		return value.Bool(decisive).SensitiveLike(a, b)
	case b.IsKnown() && b.True() == decisive:
		keepRight()
		return value.Bool(decisive).SensitiveLike(a, b)
	case !a.IsKnown() && !b.IsKnown():
		if len(f.problems) > middle && middle == start {
			keepLeft()
			if a.IsOffline() { // The result is a, or else the real tool fails.
				f.mayFail(value.Equal(a, value.Bool(!decisive)))
			}
			return a.NotNull().SensitiveLike(b)
		}
		return undecided(n.symbol, a, b)
	case !a.IsKnown():
		keepLeft()
		return a.NotNull().SensitiveLike(b)
	case !b.IsKnown():
		keepRight()
		return b.NotNull().SensitiveLike(a)
	case a.IsNull() || b.IsNull():
		return f.fail(badOperand, n.rng, errNull).Typed(cty.Bool)
	default:
		return value.Bool(!decisive).SensitiveLike(a, b)
	}
}

// undecided combines two unknown bools. One that is not known offline may decide the result in the real tool.
func undecided(symbol string, a, b *value.Value) *value.Value {
	switch {
	case a.IsAfterApply() && b.IsAfterApply():
		return value.Derive(symbol, cty.Bool, a, b).NotNull()
	case symbol == value.OpOr:
		return value.Or(a, b).DerivedFrom(a, b)
	default:
		return value.And(a, b).DerivedFrom(a, b)
	}
}
