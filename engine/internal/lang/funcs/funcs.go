// Package funcs holds the built-in functions of Terraform and OpenTofu, over value.Value.
//
// Given values known after apply, a function's result is unknown exactly when Terraform's is, because that decides
// whether a count fails. Given values not known offline, the result keeps whatever is true for every value that they
// could have. try, can and convert need their arguments' syntax, so package eval has them.
package funcs

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// Env is what a function may use besides its arguments. Use one Env for a whole evaluation, templates included,
// because it caches the results of costly calls.
type Env struct {
	Engine wire.Engine
	Budget *limit.Budget
	// Files may be nil, and then no file is known offline.
	Files *source.Tree
	// Applied says that the configuration is a previous one, taken as applied.
	Applied bool
	// Applying says that an apply is under way, as for a provisioner, so an earlier step may have written a file.
	Applying bool
	// Template renders text with the entries of vars, a known object or map, as its only variables.
	Template func(name string, text []byte, vars *value.Value) (*value.Value, error)

	// Foreign returns a function that is not Terraform's, or nil. It may be nil itself.
	Foreign func(name string) *Function

	Uncompared UncomparedFiles
	// RevealsAttributes says that nonsensitive() has been called on a value from a resource or a data source.
	RevealsAttributes bool

	results recent[*value.Value]
	// unknownPaths holds the results of Candidates.
	unknownPaths recent[*value.Value]
	indexes      recent[*memberIndex]
	patterns     recent[*pattern]
	// templates names the template functions that are rendering, outermost first.
	templates []string
	// impureCalls counts the calls of uuid, timestamp and bcrypt, so that no two results have the same term.
	impureCalls int64
}

// Restart drops the cached results, and sets Budget and Files.
func (e *Env) Restart(budget *limit.Budget, files *source.Tree) {
	e.Budget, e.Files = budget, files
	e.results.entries, e.indexes.entries, e.patterns.entries, e.unknownPaths.entries = nil, nil, nil, nil
}

func (e *Env) isOpenTofu() bool { return e.Engine == wire.OpenTofu }

// ArgError blames one argument of a call.
type ArgError struct {
	Index int
	Err   error
}

func (e *ArgError) Error() string { return e.Err.Error() }

// Unwrap returns the cause.
func (e *ArgError) Unwrap() error { return e.Err }

// Function is a function of the configuration language.
type Function struct {
	name string
	signature
	style style
	// only is the one engine that has the function, or empty.
	only wire.Engine
	// uncached is set when a result depends on more than the arguments, or is too cheap to cache.
	uncached bool
	run      body
	// offlineRun may be nil.
	offlineRun offlineBody
}

// body computes a result from arguments that fit the signature.
type body func(*call) (*value.Value, error)

// style says how much of the handling of unknown and sensitive arguments Call does for a body.
type style uint8

const (
	// An opaque body is called only with wholly known arguments. The result has the marks of all of them.
	opaque style = iota
	// A shallow body rearranges elements, as concat does. The result is sensitive if an argument itself is.
	shallow
	// A deep body reads elements, as distinct does. The result is sensitive if any part of an argument is.
	deep
	// A manual body handles unknowns and marks itself.
	manual
)

type signature struct {
	params []param
	// rest describes any further arguments. Its type is cty.NilType when there are none.
	rest   param
	result cty.Type
}

type param struct {
	ty       cty.Type
	nullable bool
	// refusesString marks a parameter that takes several kinds of collection, and so has no one type.
	refusesString bool
}

// Lookup returns the engine's function of that name, or nil. Every provider is taken to have every function.
func Lookup(name string, engine wire.Engine) *Function {
	if strings.HasPrefix(name, "provider::") {
		return providerFunction(name)
	}
	if f := builtIn[strings.TrimPrefix(name, "core::")]; f != nil && f.existsIn(engine) {
		return f
	}
	return nil
}

// Lookup returns the function of that name, or nil. A foreign function hides a built-in one.
func (e *Env) Lookup(name string) *Function {
	if e.Foreign != nil {
		if f := e.Foreign(name); f != nil {
			return f
		}
	}
	return Lookup(name, e.Engine)
}

// Foreign returns a function of another tool, such as Terragrunt. run gets any arguments, known or not, and checks them itself.
func Foreign(name string, run func(args []*value.Value) (*value.Value, error)) *Function {
	f := define(manual, func(c *call) (*value.Value, error) { return run(c.args) }, anything).more(orNull).withoutCache()
	f.name = name
	return f
}

// Names lists the engine's built-in functions in order, with those that belong to the evaluator.
func Names(engine wire.Engine) []string {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(builtIn)), func(name string) bool {
		return !builtIn[name].existsIn(engine)
	})
	names = append(names, "can", "try")
	if engine != wire.OpenTofu {
		names = append(names, "convert")
	}
	slices.Sort(names)
	return names
}

func (f *Function) existsIn(engine wire.Engine) bool {
	return f.only == "" || (f.only == wire.OpenTofu) == (engine == wire.OpenTofu)
}
