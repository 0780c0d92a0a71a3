package value

import (
	"errors"
	"math"
	"math/big"
	"strconv"

	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/wire"
)

// precision is the number of bits that the language gives a number.
const precision = 512

// defaultExponent bounds the numbers that Convert parses. Convert has no budget, so it uses the default limit.
var defaultExponent = limit.NewBudget(wire.Limits{}).Exponent

var errNotNumber = errors.New("a number is required")

// ParseNumber reads a decimal number. The error is a *limit.Exceeded when it is too large or too small.
func ParseNumber(text string, exponent limit.Limit) (*Value, error) {
	if i, err := strconv.ParseInt(text, 10, 64); err == nil {
		return Int(i), nil
	}
	// Parsing is quadratic, and no number within the limit needs this many digits.
	if int64(len(text)) > 4*defaultExponent.Max {
		if _, err := strconv.ParseFloat(text, 64); errors.Is(err, strconv.ErrSyntax) {
			return nil, errNotNumber
		}
		return nil, &limit.Exceeded{Limit: exponent}
	}
	n, _, err := big.ParseFloat(text, 10, precision, big.ToNearestEven)
	if err != nil {
		return nil, errNotNumber
	}
	if n.IsInf() && text[len(text)-1] != 'f' { // It overflowed, and is not "Inf" spelt out.
		return nil, &limit.Exceeded{Limit: exponent}
	}
	v := Number(n)
	if err := exponent.Check(v.Exponent()); err != nil {
		return nil, err
	}
	return v, nil
}

// Exponent returns about how many digits a known number is away from 1, or 0 if it fits an int64.
func (v *Value) Exponent() int64 {
	if v.big == nil {
		return 0
	}
	return int64(math.Abs(float64(v.big.MantExp(nil)-1)) * math.Ln2 / math.Ln10)
}

// Text returns a known string, number or bool as the language converts it to a string.
func (v *Value) Text() string {
	switch {
	case v.kind == BoolKind:
		return strconv.FormatBool(v.True())
	case v.kind != NumberKind:
		return v.str
	case v.big == nil:
		return strconv.FormatInt(v.num, 10)
	}
	if text, ok := shortText(v.big); ok {
		return text
	}
	return v.big.Text('f', -1)
}

// shortText finds the text of a fraction with few digits, such as 0.1, many times faster than math/big.
func shortText(n *big.Float) (string, bool) {
	const float64Bits = 53
	f, _ := n.Float64()
	if n.IsInt() || n.Prec() < float64Bits || f == 0 || math.IsInf(f, 0) {
		return "", false
	}
	text := strconv.FormatFloat(f, 'f', -1, 64)
	back, _, err := big.ParseFloat(text, 10, n.Prec(), big.ToNearestEven)
	return text, err == nil && back.Cmp(n) == 0
}

// numberIdentity is equal for numbers that are equal, such as 0.1 at two precisions.
func numberIdentity(n *big.Float) string {
	if text, ok := shortText(n); ok {
		return text
	}
	return n.Text('p', 0)
}

// CompareNumbers orders two known numbers.
func CompareNumbers(a, b *Value) int {
	switch {
	case a.big != nil || b.big != nil:
		return a.Float().Cmp(b.Float())
	case a.num < b.num:
		return -1
	case a.num > b.num:
		return 1
	default:
		return 0
	}
}
