package eval

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/funcs"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
)

// node is a compiled expression. Its value is never nil: after an error it is an unknown,
// of the type that HCL would give, since the type of a branch not taken still counts.
type node interface {
	eval(f *frame) *value.Value
}

// frame is the state of one evaluation.
type frame struct {
	env    *funcs.Env
	budget *limit.Budget
	scope  Scope
	// vars holds the variables of a template file, in place of a scope.
	vars *value.Value
	// bound holds the values of the iterators, outermost first.
	bound []*value.Value
	// symbolic holds the unknown collections whose bodies are being evaluated.
	symbolic []*value.Value
	// hidden counts the sensitive collections being iterated, whose elements carry no mark meanwhile.
	hidden int
	// idle says that this is a branch not taken in a template file. It renders no other template,
	// or a recursive one would recur in the very branch that ends it.
	idle bool

	// problems are the errors so far, which an enclosing try or conditional may still drop.
	problems []problem
	// doubt is a value not known offline that may make the evaluation so far fail in the real tool, or nil.
	doubt *value.Value
	// static are the diagnostics about references, which nothing drops.
	static hcl.Diagnostics
	// exceeded is the limit that stopped the evaluation, in the argument at place.
	exceeded *limit.Exceeded
	place    hcl.Range
}

// fault is a kind of error.
type fault struct{ id, summary string }

var (
	badOperand   = &fault{"invalid-operand", "Invalid operand"}
	badCondition = &fault{"invalid-condition", "Invalid condition"}
	badBranches  = &fault{"inconsistent-results", "The two results have no common type"}
	badIndex     = &fault{"invalid-index", "Invalid index"}
	badAttribute = &fault{"unsupported-attribute", "No such attribute"}
	badKey       = &fault{"invalid-key", "Invalid object key"}
	badLoop      = &fault{"invalid-collection", "Cannot iterate over this value"}
	badText      = &fault{"invalid-interpolation", "Cannot put this value in a string"}
	badFunction  = &fault{"unknown-function", "Unknown function"}
	badArgument  = &fault{"invalid-function-argument", "Invalid function argument"}
	badCall      = &fault{"function-failed", "Function call failed"}
	notConstant  = &fault{"not-constant", "A constant is required"}
)

// problem is an error whose text is made only if it is reported.
type problem struct {
	*fault
	rng *hcl.Range
	err error
}

// maxProblems bounds the errors that one loop keeps, and that one evaluation reports.
const maxProblems = 20

// lazyError is an error that is costly to word.
type lazyError func() string

func (e lazyError) Error() string { return e() }

var (
	// failure is what HCL puts in place of an expression with an error. It never leaves the package.
	failure = value.AfterApply(value.Source{Kind: value.Failed})
	// reported stands in for a value whose error has been reported.
	reported  = value.Failure()
	errHidden = errors.New("this fails for an element of a sensitive value, so the details are not shown")
)

// fail records an error, or a limit that was exceeded, and returns the value that stands in for the result.
func (f *frame) fail(kind *fault, rng *hcl.Range, err error) *value.Value {
	if exceeded, ok := errors.AsType[*limit.Exceeded](err); ok {
		f.within(exceeded)
		return failure
	}
	if f.hidden > 0 {
		err = errHidden
	}
	f.problems = append(f.problems, problem{kind, rng, err})
	return failure
}

// within takes the result of checking a limit, and reports whether the evaluation may go on.
func (f *frame) within(err error) bool {
	if err != nil && f.exceeded == nil {
		f.exceeded, _ = errors.AsType[*limit.Exceeded](err)
	}
	return f.exceeded == nil
}

func (f *frame) spend(steps int64) bool { return f.exceeded == nil && f.within(f.budget.Spend(steps)) }

// eval evaluates a node, at the price of a step. A long string costs more, since its user may hash or compare it.
func (f *frame) eval(n node) *value.Value {
	if !f.spend(1) {
		return failure
	}
	const bytesPerRead = 1024
	v := n.eval(f)
	if length := len(v.Str()); length >= bytesPerRead {
		f.spend(int64(length / bytesPerRead))
	}
	return v
}

// attempt evaluates a node whose errors do not count, and reports whether it had none.
func (f *frame) attempt(n node) (*value.Value, bool) {
	before := len(f.problems)
	v := f.eval(n)
	ok := len(f.problems) == before
	f.problems = f.problems[:before]
	return v, ok
}

// bounded returns a new value if it is within the limits.
func (f *frame) bounded(v *value.Value) *value.Value {
	if f.within(f.budget.ValueSize.Check(v.Size())) && f.within(f.budget.Nesting.Check(int64(v.Depth()))) &&
		f.within(f.budget.Exponent.Check(v.Exponent())) {
		return v
	}
	return failure
}

// suspect notes that an operation which can fail was applied to v.
func (f *frame) suspect(v *value.Value) {
	if v.IsOffline() {
		f.doubt = v
	}
}

// primitive converts a value to a string, number or bool.
func (f *frame) primitive(v *value.Value, ty cty.Type) (*value.Value, error) {
	converted, err := value.Convert(v, ty)
	if err == nil && converted.Kind() != v.Kind() {
		// Writing out or reading a fraction costs far more than its few bytes suggest.
		if _, whole := v.Int64(); !whole && v.Kind() != value.BoolKind {
			f.spend(2 * int64(len(v.Str())+len(converted.Str())))
		}
	}
	return converted, err
}

var errNull = errors.New("the value is null")

// required is primitive for a value that must not be null. It returns nil after an error.
func (f *frame) required(v *value.Value, ty cty.Type, kind *fault, rng *hcl.Range) *value.Value {
	if v.IsNull() {
		f.fail(kind, rng, errNull)
		return nil
	}
	converted, err := f.primitive(v, ty)
	if err != nil {
		f.fail(kind, rng, err)
		return nil
	}
	if v.MayBeNull() {
		f.suspect(v)
	}
	return converted
}

// selector is required for a condition or a key whose type HCL checks only once it is known.
func (f *frame) selector(n *operand, ty cty.Type, kind *fault) *value.Value {
	v := f.eval(n.node)
	if v.IsAfterApply() {
		return v
	}
	return f.required(v, ty, kind, &n.rng)
}

// wording identifies the text of an error.
type wording struct {
	*fault
	rng *hcl.Range
}

// stepsToWord is the price of an error's text, which may hold a search for the name that was meant.
const stepsToWord = 5000

// diagnostics words the errors. A place that failed for many elements is reported once.
// A place that fails again, for another instance, gets the text that it got first.
func (f *frame) diagnostics(worded map[wording]string) hcl.Diagnostics {
	diags := f.static
	if f.exceeded != nil {
		return append(diags, f.exceeded.Limit.Diagnostic(f.place))
	}
	var places []*hcl.Range
	for _, p := range f.problems {
		if len(places) < maxProblems && !slices.Contains(places, p.rng) {
			places = append(places, p.rng)
			key := wording{p.fault, p.rng}
			if worded[key] == "" && f.within(f.budget.SpendOutside(stepsToWord)) {
				worded[key] = sentence(p.err.Error())
			}
			if f.exceeded != nil {
				return append(diags, f.exceeded.Limit.Diagnostic(*p.rng))
			}
			diags = append(diags, diag.Errorf(p.id, *p.rng, p.summary, "%s", worded[key]))
		}
	}
	return diags
}

// sentence turns the text of an error into a sentence. One that starts with a call keeps its case.
func sentence(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if word != "" && word[0] < unicode.MaxASCII && !strings.Contains(word, "(") {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}

// argument is a whole expression, whose value after any error is value.Failure().
type argument struct {
	expr node
	rng  hcl.Range
}

func (n *argument) eval(f *frame) *value.Value {
	if f.exceeded != nil {
		return reported
	}
	f.place = n.rng
	problems, static := len(f.problems), len(f.static)
	v := f.eval(n.expr)
	if len(f.problems) > problems || f.static[static:].HasErrors() || f.exceeded != nil {
		return reported
	}
	return v
}
