package change

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// variableSetter returns the function that sets a variable in each frame.
// Instances mostly get the same value, so it converts that once.
func (p *planner) variableSetter(node *refgraph.Node) func(*refgraph.Node, *frame) {
	v := node.Variable
	var fallback, lastGiven, lastSet *value.Value
	if v.Default != nil {
		constant, diags := p.eval.Constant(v.Default)
		p.reportAbout(v, diags...)
		fallback = p.conform(v, constant, "Its default", v.Default.Range())
	}
	return func(_ *refgraph.Node, f *frame) {
		given, from, rng := p.givenValue(node, f)
		switch {
		case given != nil && value.Identical(given, lastGiven):
		case (given == nil || given.IsNull() && !v.Nullable) && fallback != nil:
			lastSet = fallback
		case given == nil && f.parent != nil:
			lastSet = value.Failure()
		case given == nil:
			lastSet = p.conform(v, value.Offline(value.Source{Kind: "variable", Name: v.Name}, value.String(v.Name)), "", rng)
		case given.IsNull() && !v.Nullable:
			p.reportAbout(v, diag.Errorf("variable-value", rng, "Invalid value for a variable",
				"%s is null, but %s has nullable = false and no default.", from, node.Name))
			lastSet = value.Failure()
		default:
			lastSet = p.conform(v, given, from, rng)
		}
		lastGiven, f.values[node.Slot] = given, lastSet
	}
}

// givenValue returns the value that the user or the calling module gives a variable, or nil.
func (p *planner) givenValue(node *refgraph.Node, f *frame) (given *value.Value, from string, rng hcl.Range) {
	if node.Value != nil {
		caller := &scope{p: p, frame: f.parent, member: f.member}
		return caller.expr(node.Value.Expr), "The argument", node.Value.Expr.Range()
	}
	if set, ok := p.Variables[node.Variable.Name]; ok && f.parent == nil {
		return set.Value, "The value from " + set.From, node.Range
	}
	return nil, "", node.Range
}

// conform gives a value the variable's type and sensitivity.
func (p *planner) conform(v *config.Variable, given *value.Value, from string, rng hcl.Range) *value.Value {
	if v.Sensitive {
		given = given.Sensitive()
	}
	typed, err := p.convert(given, v.Type, v.Defaults)
	if err != nil {
		p.reportAbout(v, limit.Or(err, rng, diag.Errorf("variable-value", rng, "Invalid value for a variable",
			"%s does not fit the type of var.%s: %s.", from, v.Name, err)))
		return value.Failure()
	}
	if v.Ephemeral {
		typed, p.ephemerals = typed.Ephemeral(v.Name), true
	}
	if !typed.IsKnown() && !v.Nullable {
		return typed.NotNull()
	}
	return typed
}

func (p *planner) convert(v *value.Value, ty cty.Type, defaults *typeexpr.Defaults) (*value.Value, error) {
	if ty == cty.NilType || ty == cty.DynamicPseudoType {
		return v, nil
	}
	if err := p.Budget.SpendOutside(v.Count()); err != nil {
		return nil, err
	}
	if defaults != nil && !v.IsNull() {
		v = value.ApplyDefaults(v, defaults)
	}
	return value.Convert(v, ty)
}

// reportAbout reports problems with a variable's value, without the source line if that is sensitive.
func (p *planner) reportAbout(v *config.Variable, diags ...*hcl.Diagnostic) {
	for _, d := range diags {
		diag.Of(d).NoSnippet = v.Sensitive || v.Ephemeral
	}
	p.report(diags...)
}

func (p *planner) validateVariable(node *refgraph.Node, f *frame) {
	p.conditions(p.scope(f), node.Variable.Validations, hcl.DiagError, "Invalid value for "+f.addr.Qualify("var."+node.Variable.Name))
}

func (p *planner) local(node *refgraph.Node, f *frame) {
	f.values[node.Slot] = p.scope(f).expr(node.Value.Expr)
}

func (p *planner) output(node *refgraph.Node, f *frame) {
	output, s := node.Output, p.scope(f)
	if !p.conditions(s, output.Preconditions, p.conditionSeverity(), "A precondition of an output fails") || output.Value == nil {
		return
	}
	v, err := p.convert(s.expr(output.Value), output.Type, output.Defaults)
	switch rng := output.Value.Range(); {
	case err != nil:
		p.report(limit.Or(err, rng, diag.Errorf("output-value", rng, "Invalid value for an output", "It does not fit the output's type: %s.", err)))
		return
	case output.Sensitive:
		v = v.Sensitive()
	case f.parent == nil && v.HasSensitive() && v.IsWhollyKnown() && !v.HasOrigin() && p.outcome == nil:
		p.report(diag.Errorf("output-sensitive", output.Header, "An output holds a sensitive value",
			"A root output may hold a sensitive value only if it has sensitive = true."))
	}
	f.values[node.Slot] = v
}

func (p *planner) provider(node *refgraph.Node, f *frame) {
	if node.Settings == nil {
		return
	}
	s := p.scope(f)
	if node.Settings.ForEach != nil {
		each := s.expr(node.Settings.ForEach)
		unknown := value.Offline(value.Source{Kind: "other", Name: "the instances of " + node.Name}, each)
		s.member = member{eachKey: unknown.Attr("key"), eachValue: unknown.Attr("value")}
	}
	p.Settings[node] = s.body(node.Settings.Body)
}

func (p *planner) check(node *refgraph.Node, f *frame) {
	p.conditions(p.scope(f), node.Check.Asserts, hcl.DiagWarning, "An assertion of a check fails")
}

// opaque evaluates the arguments of a module that is not at hand.
func (p *planner) opaque(node *refgraph.Node, f *frame) {
	caller := &scope{p: p, frame: f.parent, member: f.member}
	f.values[node.Slot] = caller.body(config.Body{Attributes: node.Module.Call.Arguments})
	if !node.Module.Broken {
		p.assumeOpaque(node, f)
	}
}

// conditionSeverity is that of a failed precondition or postcondition, which does not stop a refresh.
func (p *planner) conditionSeverity() hcl.DiagnosticSeverity {
	if p.Destroy || p.RefreshOnly {
		return hcl.DiagWarning
	}
	return hcl.DiagError
}

// conditions reports each condition that is known to be false, and returns whether the plan goes on.
func (p *planner) conditions(s *scope, conditions []config.Condition, severity hcl.DiagnosticSeverity, summary string) bool {
	holds := true
	for _, c := range conditions {
		if p.outcome != nil || c.Condition == nil {
			continue
		}
		result := s.expr(c.Condition)
		verdict, err := value.Convert(result, cty.Bool)
		if err != nil || result.IsNull() {
			p.report(diag.Errorf("condition-value", c.Condition.Range(), "Invalid condition",
				"A condition must be true or false, but this is %s.", value.Describe(result)))
		} else if verdict.IsKnown() && !verdict.True() {
			d := diag.Errorf("condition-failed", c.Condition.Range(), summary, "%s", s.message(c.Message))
			d.Severity, holds = severity, holds && severity != hcl.DiagError
			p.report(d)
		}
	}
	return holds
}

func (s *scope) message(expr config.Expr) string {
	if expr == nil {
		return "The condition is false."
	}
	message := s.expr(expr)
	if message.Kind() != value.StringKind || message.IsSecret() {
		return "The condition is false. Its error_message is not shown, because it uses a value that is sensitive, from state or unknown."
	}
	return message.Str()
}
