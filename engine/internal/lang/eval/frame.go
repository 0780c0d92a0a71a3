package eval

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/dialect"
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
	// remembered is that of the task that is running.
	remembered []any
	// vars holds the variables of a template file, in place of a scope.
	vars *value.Value
	// bound holds the values of the iterators, outermost first.
	bound []*value.Value
	// variables holds the variables of the enclosing loops over collections that are not known offline.
	variables []*value.Value
	// sensitiveLoops counts the enclosing loops over sensitive collections. Their elements are not marked inside the
	// loop, so error details are hidden while it is above 0.
	sensitiveLoops int
	// untaken is set inside a branch not taken in a template file. Calls that render another template are skipped
	// there, because a recursive template would otherwise never end.
	untaken bool

	// problems are the errors so far, which an enclosing try or conditional may still drop.
	problems []problem
	// failsIf is the condition, not known offline, under which the evaluation so far fails in Terraform. For m["key"]
	// it is that m lacks the key. It is nil for none, and is kept only inside try and can, which catching counts.
	failsIf  *value.Value
	catching int
	// static holds the diagnostics about references. Unlike problems, they are never dropped.
	static hcl.Diagnostics
	// exceeded is the limit that stopped the evaluation, and place is the range of the argument that was being
	// evaluated.
	exceeded *limit.Exceeded
	place    hcl.Range
}

// errorKind is the id and summary of a diagnostic.
type errorKind struct{ id, summary string }

var (
	badOperand   = &errorKind{"invalid-operand", "Invalid operand"}
	badCondition = &errorKind{"invalid-condition", "Invalid condition"}
	badBranches  = &errorKind{"inconsistent-results", "The two results have no common type"}
	badIndex     = &errorKind{"invalid-index", "Invalid index"}
	badAttribute = &errorKind{"unsupported-attribute", "No such attribute"}
	badKey       = &errorKind{"invalid-key", "Invalid object key"}
	badLoop      = &errorKind{"invalid-collection", "Cannot iterate over this value"}
	badText      = &errorKind{"invalid-interpolation", "Cannot put this value in a string"}
	badFunction  = &errorKind{"unknown-function", "Unknown function"}
	// otherFunction is badFunction for a call that the other tool accepts.
	otherFunction = &errorKind{badFunction.id, badFunction.summary}
	badArgument   = &errorKind{"invalid-function-argument", "Invalid function argument"}
	badCall       = &errorKind{"function-failed", "Function call failed"}
	notConstant   = &errorKind{"not-constant", "A constant is required"}
)

// problem is an error whose text is made only if it is reported.
type problem struct {
	*errorKind
	rng *hcl.Range
	err error
}

// maxProblems bounds the errors that one loop keeps, and that one evaluation reports.
const maxProblems = 20

// lazyError is an error whose message is costly to build, so it is built only on demand.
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
func (f *frame) fail(kind *errorKind, rng *hcl.Range, err error) *value.Value {
	if exceeded, ok := errors.AsType[*limit.Exceeded](err); ok {
		f.withinLimit(exceeded)
		return failure
	}
	if f.sensitiveLoops > 0 {
		err = errHidden
	}
	f.problems = append(f.problems, problem{kind, rng, err})
	return failure
}

// withinLimit records err, the result of checking a limit, and reports whether the evaluation may go on.
func (f *frame) withinLimit(err error) bool {
	if err != nil && f.exceeded == nil {
		f.exceeded, _ = errors.AsType[*limit.Exceeded](err)
	}
	return f.exceeded == nil
}

func (f *frame) spend(fuel int64) bool {
	return f.exceeded == nil && f.withinLimit(f.budget.Spend(fuel))
}

// eval evaluates a node for one unit of fuel. A long string costs more, because it may then be hashed or compared.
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

// attempt evaluates a node, discards its errors, and reports whether it had none.
func (f *frame) attempt(n node) (*value.Value, bool) {
	before := len(f.problems)
	v := f.eval(n)
	ok := len(f.problems) == before
	f.problems = f.problems[:before]
	return v, ok
}

// bounded returns v if its size, depth and exponent are within the limits. Otherwise it stops the evaluation.
func (f *frame) bounded(v *value.Value) *value.Value {
	if f.withinLimit(f.budget.ValueSize.Check(v.Size())) && f.withinLimit(f.budget.Nesting.Check(int64(v.Depth()))) &&
		f.withinLimit(f.budget.Exponent.Check(v.Exponent())) {
		return v
	}
	return failure
}

// mayFail records a condition under which the evaluation fails. The condition may be nil.
func (f *frame) mayFail(condition *value.Value) {
	switch {
	case f.catching == 0 || condition == nil || condition.IsFalse():
	case f.failsIf == nil:
		f.failsIf = condition
	default:
		f.failsIf = value.Or(f.failsIf, condition)
	}
}

// mayFailOn records that the operation which gave result may fail, if result is not known offline.
func (f *frame) mayFailOn(result *value.Value) {
	if f.catching > 0 && result.IsOffline() {
		f.mayFail(value.Fails(result))
	}
}

// mayBeNull records that the evaluation fails if v is null.
func (f *frame) mayBeNull(v *value.Value) {
	if f.catching > 0 && v.IsOffline() {
		f.mayFail(value.EqualsNull(v))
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

// required converts a value that must not be null to a string, number or bool. After an error it returns nil.
func (f *frame) required(v *value.Value, ty cty.Type, kind *errorKind, rng *hcl.Range) *value.Value {
	if v.IsNull() {
		f.fail(kind, rng, errNull)
		return nil
	}
	converted, err := f.primitive(v, ty)
	if err != nil {
		f.fail(kind, rng, err)
		return nil
	}
	f.mayBeNull(v)
	return converted
}

// selector evaluates a condition or a key, and converts it to ty. As in HCL, a value known after apply is not checked.
// After an error it returns nil.
func (f *frame) selector(n *operand, ty cty.Type, kind *errorKind) *value.Value {
	v := f.eval(n.node)
	if v.IsAfterApply() {
		return v
	}
	return f.required(v, ty, kind, &n.rng)
}

// messageKey identifies the cached message of an error.
type messageKey struct {
	*errorKind
	rng *hcl.Range
}

// fuelPerMessage is the cost of building an error's message, which may search for the name that was meant.
const fuelPerMessage = 5000

// diagnostics turns the problems into diagnostics, one for each source range however many elements failed there. A
// range that fails again for another instance reuses its first message.
func (f *frame) diagnostics(messages map[messageKey]string) hcl.Diagnostics {
	diags := f.static
	if f.exceeded != nil {
		return append(diags, f.exceeded.Limit.Diagnostic(f.place))
	}
	var places []*hcl.Range
	for _, p := range f.problems {
		if len(places) < maxProblems && !slices.Contains(places, p.rng) {
			places = append(places, p.rng)
			key := messageKey{p.errorKind, p.rng}
			if messages[key] == "" && f.withinLimit(f.budget.SpendOutside(fuelPerMessage)) {
				messages[key] = sentence(p.err.Error())
			}
			if f.exceeded != nil {
				return append(diags, f.exceeded.Limit.Diagnostic(*p.rng))
			}
			diags = append(diags, diag.Errorf(p.id, *p.rng, p.summary, "%s", messages[key]))
			if p.errorKind == otherFunction {
				diag.Of(diags[len(diags)-1]).OnlyIn = dialect.Other(f.env.Engine)
			}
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
