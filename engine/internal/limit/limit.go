// Package limit bounds the work of one request. It counts sizes and fuel, never time, so hosts with the same settings give
// the same answer.
//
// One unit of fuel is about the work of evaluating one syntax node or copying one element. Users know fuel as "evaluation
// steps", in messages and in the limits expression_steps and total_steps.
package limit

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/wire"
)

// Limit is one bound.
type Limit struct {
	// Name is the limit's field in the request's options.limits.
	Name string
	// Counts says what is counted, such as "resource instances".
	Counts string
	Max    int64
}

// Check returns an *Exceeded when n is over the limit.
func (l Limit) Check(n int64) error {
	if n > l.Max || n < 0 {
		return &Exceeded{Limit: l}
	}
	return nil
}

// Diagnostic reports that the limit was exceeded at rng.
func (l Limit) Diagnostic(rng hcl.Range) *hcl.Diagnostic {
	return diag.Errorf(wire.LimitPrefix+strings.ReplaceAll(l.Name, "_", "-"), rng, "Limit exceeded",
		"This is over plangraph's %s limit of %d %s.", l.Name, l.Max, l.Counts)
}

// Reported says whether a diagnostic reports an exceeded limit.
func Reported(d *hcl.Diagnostic) bool { return strings.HasPrefix(diag.Of(d).ID, wire.LimitPrefix) }

// DiagnosticOr chooses the diagnostic for a failure: the limit's own, at rng, if err is an *Exceeded, and otherwise other.
func DiagnosticOr(err error, rng hcl.Range, other *hcl.Diagnostic) *hcl.Diagnostic {
	if exceeded, ok := errors.AsType[*Exceeded](err); ok {
		return exceeded.Limit.Diagnostic(rng)
	}
	return other
}

// Exceeded is the error for an exhausted limit. No expression may swallow it, not even try or can.
type Exceeded struct{ Limit Limit }

func (e *Exceeded) Error() string {
	return fmt.Sprintf("over the %s limit of %d %s", e.Limit.Name, e.Limit.Max, e.Limit.Counts)
}

// Budget holds the limits of one request and the fuel that it has spent. docs/reference/limits.md says what each limit
// counts.
type Budget struct {
	SourceBytes, Tokens                 Limit
	DocumentBytes, Files                Limit
	Nesting, OperatorChain              Limit
	ModuleDepth, ModuleCalls, Instances Limit
	ValueSize, Exponent                 Limit
	ExpressionFuel, TotalFuel           Limit

	// spent is the fuel spent in all. The current expression has spent the part of it above expressionStart.
	spent, expressionStart int64
}

// NewBudget returns a budget with limits that come from Choose. One that is zero has its default.
func NewBudget(chosen wire.Limits) *Budget {
	limit := func(name, counts string, defaultMax, chosenMax int64) Limit {
		return Limit{Name: name, Counts: counts, Max: cmp.Or(chosenMax, defaultMax)}
	}
	return &Budget{
		SourceBytes:    limit("source_bytes", "bytes of configuration", Defaults.SourceBytes, chosen.SourceBytes),
		Tokens:         limit("tokens", "tokens of configuration", Defaults.Tokens, chosen.Tokens),
		DocumentBytes:  limit("document_bytes", "bytes in a state, plan or data file, unpacked", Defaults.DocumentBytes, chosen.DocumentBytes),
		Files:          limit("files", "files", Defaults.Files, chosen.Files),
		Nesting:        limit("nesting", "levels of nesting", Defaults.Nesting, chosen.Nesting),
		OperatorChain:  limit("operator_chain", "operators in a row", Defaults.OperatorChain, chosen.OperatorChain),
		ModuleDepth:    limit("module_depth", "levels of module calls", Defaults.ModuleDepth, chosen.ModuleDepth),
		ModuleCalls:    limit("module_calls", "module calls", Defaults.ModuleCalls, chosen.ModuleCalls),
		Instances:      limit("instances", "resource and module instances", Defaults.Instances, chosen.Instances),
		ValueSize:      limit("value_size", "elements and bytes in one value", Defaults.ValueSize, chosen.ValueSize),
		Exponent:       limit("exponent", "as a number's decimal exponent", Defaults.Exponent, chosen.Exponent),
		ExpressionFuel: limit("expression_steps", "evaluation steps for one expression", Defaults.ExpressionSteps, chosen.ExpressionSteps),
		TotalFuel:      limit("total_steps", "evaluation steps in all", Defaults.TotalSteps, chosen.TotalSteps),
	}
}

// BeginExpression gives the next top-level expression its own allowance of fuel.
func (b *Budget) BeginExpression() { b.expressionStart = b.spent }

// Spend charges fuel to the current expression and to the request. Call it before doing the work.
func (b *Budget) Spend(fuel int64) error {
	if fuel < 0 || fuel > b.ExpressionFuel.Max-(b.spent-b.expressionStart) {
		return &Exceeded{Limit: b.ExpressionFuel}
	}
	b.spent += fuel
	return b.TotalFuel.Check(b.spent)
}

// SpendOutside charges fuel to the request alone, for work that belongs to no expression, such as making an instance.
func (b *Budget) SpendOutside(fuel int64) error {
	b.spent += fuel
	b.expressionStart += fuel
	return b.TotalFuel.Check(b.spent)
}

// Measure starts work that may be kept. The function that it returns ends the work, and gives the fuel that it spent.
// The work shares the allowance of one expression with nothing around it, so its fuel is all that it leaves in the budget.
func (b *Budget) Measure() func() int64 {
	b.BeginExpression()
	before := b.spent
	return func() int64 {
		b.BeginExpression()
		return b.spent - before
	}
}

// SpendAgain spends the fuel of kept work. If there is not enough, it spends nothing and returns false:
// the work must then be done again, so that the error comes from the place at which the fuel runs out.
func (b *Budget) SpendAgain(fuel int64) bool {
	if b.TotalFuel.Check(b.spent+fuel) != nil {
		return false
	}
	b.BeginExpression()
	return b.SpendOutside(fuel) == nil
}

// Unspent returns the budget as it was before anything was spent, which is its limits alone.
func (b *Budget) Unspent() Budget {
	unspent := *b
	unspent.spent, unspent.expressionStart = 0, 0
	return unspent
}

// Spent returns the fuel that the request has spent so far.
func (b *Budget) Spent() int64 { return b.spent }

// ExpressionSpent returns the fuel that the current expression has spent so far.
func (b *Budget) ExpressionSpent() int64 { return b.spent - b.expressionStart }

// ResetExpression sets what the current expression has spent back to an earlier ExpressionSpent. The request
// still pays. Use it after work that leaves nothing in memory, which is what the limit on one expression guards.
func (b *Budget) ResetExpression(spent int64) { b.expressionStart = b.spent - spent }
