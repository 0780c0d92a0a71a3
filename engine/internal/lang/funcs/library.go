package funcs

import (
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// What cty's work costs, in fuel.
const (
	fuelPerLibraryCall = 16
	fuelPerCtyElement  = 8
	// A fraction is slow to print, and a set is sorted again whenever it is read.
	fuelPerFraction = 256
	setSlowdown     = 8
)

// library returns the body that calls a cty function. Its arguments must be wholly known.
func library(f function.Function) body {
	return func(c *call) (*value.Value, error) { return c.callLibrary(f, c.args...) }
}

func (c *call) callLibrary(f function.Function, args ...*value.Value) (*value.Value, error) {
	converted, err := c.toCty(args...)
	if err != nil {
		return nil, err
	}
	result, err := guarded(func() (cty.Value, error) { return f.Call(converted) })
	if err != nil {
		return nil, c.libraryError(err)
	}
	return c.fromCty(result)
}

// guarded turns a library's panic into an error.
func guarded[T any](work func() (T, error)) (result T, err error) {
	defer func() {
		if recover() != nil {
			err = errNoResult
		}
	}()
	return work()
}

// libraryError makes an error from another package safe to show. Such errors may quote their input, which may be
// sensitive.
func (c *call) libraryError(err error) error {
	cause := err
	if c.secret {
		cause = errors.New("a value is not valid here; the reason is not shown, because it may quote the value")
	}
	if errors.As(err, new(function.PanicError)) {
		cause = errNoResult
	}
	if argErr := (function.ArgError{}); errors.As(err, &argErr) && argErr.Index < len(c.args) {
		return &ArgError{argErr.Index, cause}
	}
	return cause
}

func (c *call) toCty(values ...*value.Value) ([]cty.Value, error) {
	if err := c.Budget.Spend(fuelPerLibraryCall); err != nil {
		return nil, err
	}
	converted := make([]cty.Value, len(values))
	for i, v := range values {
		if err := c.spendOnCty(v, fuelPerCtyElement); err != nil {
			return nil, err
		}
		converted[i] = v.Cty()
	}
	return converted, nil
}

func (c *call) spendOnCty(v *value.Value, fuel int64) error {
	if _, whole := v.Int64(); v.Kind() == value.NumberKind && !whole {
		fuel += fuelPerFraction + v.Exponent()
	}
	if err := c.Budget.Spend(fuel); err != nil {
		return err
	}
	if v.Kind() == value.SetKind {
		fuel *= setSlowdown
	}
	for i := range v.Len() {
		if err := c.spendOnCty(v.At(i), fuel); err != nil {
			return err
		}
	}
	return nil
}

// fromCty converts a library's result within the limits. The result may share its parts, and so be far larger than the
// memory it takes.
func (c *call) fromCty(v cty.Value) (*value.Value, error) {
	if err := c.checkCty(v, 0); err != nil {
		return nil, err
	}
	return value.FromCty(v), nil
}

func (c *call) checkCty(v cty.Value, depth int64) error {
	if err := c.Budget.Spend(fuelPerCtyElement); err != nil || v.IsNull() {
		return err
	}
	if v.Type() == cty.Number {
		return c.Budget.Exponent.Check(value.Number(v.AsBigFloat()).Exponent())
	}
	if !v.CanIterateElements() {
		return nil
	}
	if err := c.Budget.Nesting.Check(depth + 1); err != nil {
		return err
	}
	for key, elem := range v.Elements() {
		if key.Type() == cty.String {
			if err := c.spendBytes(int64(len(key.AsString()))); err != nil {
				return err
			}
		}
		if err := c.checkCty(elem, depth+1); err != nil {
			return err
		}
	}
	return nil
}
