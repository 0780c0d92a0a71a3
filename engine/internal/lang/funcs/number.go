package funcs

import (
	"cmp"
	"errors"
	"math/big"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

func add(a, b *value.Value) (*value.Value, error) {
	x, wholeX := a.Int64()
	y, wholeY := b.Int64()
	if total := x + y; wholeX && wholeY && (total > x) == (y > 0) {
		return value.Int(total), nil
	}
	if a.Float().IsInf() && b.Float().IsInf() && a.Float().Sign() != b.Float().Sign() {
		return nil, errors.New("opposite infinities have no sum")
	}
	return value.Number(new(big.Float).Add(a.Float(), b.Float())), nil
}

func sum(c *call) (*value.Value, error) {
	list := c.args[0]
	if !list.IsSequence() {
		return nil, c.wrongKind(0, aSequence)
	}
	if list.Len() == 0 {
		return nil, argErrorf(0, "the list is empty")
	}
	var total *value.Value
	for _, elem := range list.Elements() {
		if elem.IsNull() {
			return nil, argErrorf(0, "an element is null")
		}
		n, err := c.convert(elem, cty.Number)
		if err == nil && total != nil {
			n, err = add(total, n)
		}
		if err != nil {
			return nil, &ArgError{0, err}
		}
		total = n
	}
	return total, nil
}

// extreme returns the body of max for sign 1, and of min for -1.
func extreme(sign int) body {
	return func(c *call) (*value.Value, error) {
		best := c.args[0]
		for _, n := range c.args[1:] {
			if value.CompareNumbers(n, best) == sign {
				best = n
			}
		}
		return best, nil
	}
}

func signum(c *call) (*value.Value, error) {
	n, err := c.whole(0)
	return value.Int(int64(cmp.Compare(n, 0))), err
}

func parseInt(c *call) (*value.Value, error) {
	// Parsing is quadratic, and even in base 2 four digits make more than one decimal digit.
	const digitsPerDecimal = 4
	if err := c.Budget.Exponent.Check(int64(len(c.str(0))) / digitsPerDecimal); err != nil {
		return nil, err
	}
	return c.callLibrary(stdlib.ParseIntFunc, c.args...)
}
