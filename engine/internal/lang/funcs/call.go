package funcs

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
)

// call is one call of a function.
type call struct {
	*Env
	*Function
	args []*value.Value
	// secret says that no message may quote an argument.
	secret bool
	// exceeded is the limit that an offlineBody ran into.
	exceeded error
}

var errNoResult = errors.New("there is no result for these arguments")

// Call checks and converts the arguments, and returns the function's result.
//
// An error is a *limit.Exceeded, an *ArgError, whatever Env.Template returned, or a plain error.
// Its text never shows a sensitive value or one from a resource.
func (f *Function) Call(env *Env, args []*value.Value) (*value.Value, error) {
	if err := f.checkCount(len(args)); err != nil {
		return nil, err
	}
	cache := !f.uncached && worthCaching(args)
	if cache {
		if result, ok := env.results.get(f.name, args); ok {
			return result, nil
		}
	}
	c := &call{Env: env, Function: f, args: slices.Clone(args), secret: slices.ContainsFunc(args, (*value.Value).IsSecret)}
	result, err := c.evaluate()
	if err != nil {
		if exceeded := (*limit.Exceeded)(nil); errors.As(err, &exceeded) {
			return nil, exceeded
		}
		return nil, err
	}
	if err := env.Budget.ValueSize.Check(result.Size()); err != nil {
		return nil, err
	}
	if t := result.Term(); t != nil && t.Op == f.name {
		result = result.Recomputable(f.name, args, c.recompute)
	}
	if cache {
		env.results.put(f.name, args, result)
	}
	return result, nil
}

// recompute calls the function again, after an unknown in its arguments has been replaced.
// That can happen outside any expression, so the call has its own allowance of fuel.
func (c *call) recompute(args []*value.Value) *value.Value {
	defer c.Budget.ResetExpression(c.Budget.ExpressionSpent())
	c.Budget.BeginExpression()
	result, err := c.Call(c.Env, args)
	if err != nil && !isExceeded(err) {
		return value.Failure()
	}
	return result
}

func (s *signature) checkCount(given int) error {
	want, noun := len(s.params), "arguments"
	if want == 1 {
		noun = "argument"
	}
	switch variadic := s.rest.ty != cty.NilType; {
	case given < want && variadic:
		return fmt.Errorf("it takes at least %d %s, not %d", want, noun, given)
	case given < want:
		return fmt.Errorf("it takes %d %s, not %d", want, noun, given)
	case given > want && !variadic:
		return argErrorf(want, "it takes %d %s, not %d", want, noun, given)
	default:
		return nil
	}
}

func (c *call) evaluate() (*value.Value, error) {
	if err := c.convertArgs(); err != nil {
		return nil, err
	}
	switch c.style {
	case opaque:
		if result, err := c.runOffline(); err != nil {
			return nil, err
		} else if result != nil {
			return result.DerivedFrom(c.args...), nil
		}
		if !allWhollyKnown(c.args) {
			return c.derivedWithFiles()
		}
		if err := c.spendOn(c.args...); err != nil {
			return nil, err
		}
		result, err := c.run(c)
		if err != nil {
			return nil, err
		}
		return result.DerivedFrom(c.args...), nil
	case shallow, deep:
		return c.runUnmarked()
	default:
		return c.runEither()
	}
}

// runEither runs the function's offlineBody if that applies, and otherwise its ordinary body.
func (c *call) runEither() (*value.Value, error) {
	if result, err := c.runOffline(); result != nil || err != nil {
		return result, err
	}
	return c.run(c)
}

func (c *call) convertArgs() error {
	for i, arg := range c.args {
		p := c.rest
		if i < len(c.params) {
			p = c.params[i]
		}
		if arg.IsNull() && !p.nullable {
			return argErrorf(i, "it must not be null")
		}
		if p.refusesString && arg.IsUnknownString() {
			return argErrorf(i, "a collection is required, not a string")
		}
		converted, err := c.convert(arg, p.ty)
		if err != nil {
			return &ArgError{i, err}
		}
		c.args[i] = converted
	}
	return nil
}

// convert calls value.Convert, and spends the fuel for it.
func (c *call) convert(v *value.Value, ty cty.Type) (*value.Value, error) {
	if ty == cty.DynamicPseudoType {
		return v, nil
	}
	if v.Len() > 0 {
		if err := c.Budget.Spend(v.Count()); err != nil {
			return nil, err
		}
	}
	converted, err := value.Convert(v, ty)
	if err != nil {
		return nil, err
	}
	return converted, c.Budget.Exponent.Check(converted.Exponent())
}

// runUnmarked runs the body on arguments without their sensitive marks, and marks the result as a whole, so that
// nonsensitive can unmark it.
func (c *call) runUnmarked() (*value.Value, error) {
	sensitive := false
	for i, arg := range c.args {
		switch {
		case c.style == deep && arg.HasSensitive():
			if err := c.Budget.Spend(arg.Count()); err != nil {
				return nil, err
			}
			sensitive, c.args[i] = true, unmarked(arg)
		case arg.IsSensitive():
			sensitive, c.args[i] = true, arg.Nonsensitive()
		}
	}
	result, err := c.runEither()
	if err == nil && sensitive {
		result = result.Sensitive()
	}
	return result, err
}

func (c *call) str(i int) string { return c.args[i].Str() }

// whole returns a known number argument that must be a whole number.
func (c *call) whole(i int) (int64, error) {
	n, ok := c.args[i].Int64()
	if !ok {
		return 0, argErrorf(i, "a whole number that fits in 64 bits is required")
	}
	return n, nil
}

// quote shows a string argument in a message, if that is allowed.
func (c *call) quote(i int) string { return c.quoteText(c.str(i)) }

// quoteText is quote for a text that was made from an argument.
func (c *call) quoteText(text string) string {
	if c.secret {
		return "(value not shown)"
	}
	return fmt.Sprintf("%.200q", text)
}

func argErrorf(index int, format string, args ...any) error {
	return &ArgError{index, fmt.Errorf(format, args...)}
}

// wrongKind returns the error that argument i is not what want describes, such as "a list".
func (c *call) wrongKind(i int, want string) error {
	return argErrorf(i, "%s is required, not %s", want, value.Describe(c.args[i]))
}

func isExceeded(err error) bool { return errors.As(err, new(*limit.Exceeded)) }
