// Package limit bounds the work of one request. It counts sizes and fuel, never time, so hosts with the same settings give
// the same answer.
//
// One unit of fuel is about the work of evaluating one syntax node or copying one element. Users know fuel as "evaluation
// steps", in messages and in the limits expression_steps and total_steps.
package limit

import (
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
	return diag.Errorf(idPrefix+strings.ReplaceAll(l.Name, "_", "-"), rng, "Limit exceeded",
		"This is over plangraph's %s limit of %d %s.", l.Name, l.Max, l.Counts)
}

const idPrefix = "limit-"

// Reported says whether a diagnostic reports an exceeded limit.
func Reported(d *hcl.Diagnostic) bool { return strings.HasPrefix(diag.Of(d).ID, idPrefix) }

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

// NewBudget returns the engine's default limits. A host may lower each one, but not raise it.
func NewBudget(host wire.Limits) *Budget {
	lower := func(name, counts string, defaultMax, hostMax int64) Limit {
		if hostMax > 0 {
			defaultMax = min(defaultMax, hostMax)
		}
		return Limit{Name: name, Counts: counts, Max: defaultMax}
	}
	return &Budget{
		SourceBytes:    lower("source_bytes", "bytes of configuration", 32<<20, host.SourceBytes),
		Tokens:         lower("tokens", "tokens of configuration", 4_000_000, host.Tokens),
		DocumentBytes:  lower("document_bytes", "bytes in a state, plan or data file, unpacked", 256<<20, host.DocumentBytes),
		Files:          lower("files", "files", 20_000, host.Files),
		Nesting:        lower("nesting", "levels of nesting", 64, host.Nesting),
		OperatorChain:  lower("operator_chain", "operators in a row", 1_000, host.OperatorChain),
		ModuleDepth:    lower("module_depth", "levels of module calls", 32, host.ModuleDepth),
		ModuleCalls:    lower("module_calls", "module calls", 10_000, host.ModuleCalls),
		Instances:      lower("instances", "resource and module instances", 250_000, host.Instances),
		ValueSize:      lower("value_size", "elements and bytes in one value", 128<<20, host.ValueSize),
		Exponent:       lower("exponent", "as a number's decimal exponent", 1_000, host.Exponent),
		ExpressionFuel: lower("expression_steps", "evaluation steps for one expression", 3_000_000, host.ExpressionSteps),
		TotalFuel:      lower("total_steps", "evaluation steps in all", 100_000_000, host.TotalSteps),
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

// Spent returns the fuel that the request has spent so far.
func (b *Budget) Spent() int64 { return b.spent }

// ExpressionSpent returns the fuel that the current expression has spent so far.
func (b *Budget) ExpressionSpent() int64 { return b.spent - b.expressionStart }

// ResetExpression sets what the current expression has spent back to an earlier ExpressionSpent. The request
// still pays. Use it after work that leaves nothing in memory, which is what the limit on one expression guards.
func (b *Budget) ResetExpression(spent int64) { b.expressionStart = b.spent - spent }
