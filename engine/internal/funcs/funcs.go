// Package funcs holds the built-in functions of Terraform and OpenTofu, except try and can.
package funcs

import (
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/internal/value"
	"github.com/plangraph/plangraph/engine/wire"
)

// Env is what a function may use besides its arguments.
type Env struct {
	Engine wire.Engine
	Budget *limit.Budget
	Files *source.Tree
	Applied bool
	Template func(name string, text []byte, vars *value.Value) (*value.Value, error)
}

// ArgError blames one argument of a call.
type ArgError struct {
	Index int
	Err   error
}

func (e *ArgError) Error() string { return e.Err.Error() }

// Unwrap returns the cause.
func (e *ArgError) Unwrap() error { return e.Err }

// Function is a built-in function.
type Function struct{}

// Lookup returns the engine's function of that name, or nil.
func Lookup(name string, engine wire.Engine) *Function { return nil }

// Names lists the engine's functions.
func Names(engine wire.Engine) []string { return nil }

// Call calls the function.
func (f *Function) Call(env *Env, args []*value.Value) (*value.Value, error) { return nil, nil }
