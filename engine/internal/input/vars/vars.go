// Package vars gathers the values of the root module's variables from their sources.
package vars

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/syntax"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// Given is a variable's value, not yet converted to its type.
type Given struct {
	Value *value.Value
	// From names the source, and Range is the place in it if it is a file.
	From  string
	Range hcl.Range
	// Through holds the other places that the value may come from, such as the locals behind a Terragrunt input.
	Through []hcl.Range
}

// Sources is where the values of one side of a request come from.
type Sources struct {
	Options *wire.Options
	Engine  wire.Engine
	// Before selects the previous configuration, for which Options.BeforeVarFlags come last.
	Before bool
	// SharedFlags says that the flags are given to many root modules, so that this one need not declare what -var sets.
	SharedFlags bool
	// Files holds the root module. Current is the current configuration's, for a -var-file that Files lacks.
	Files, Current *source.Tree
	Budget         *limit.Budget
	Wrapper        Wrapper
}

type gatherer struct {
	Sources
	declared map[string]*config.Variable
	// allowUndeclared says that a value for an undeclared variable is ignored, and not reported.
	allowUndeclared bool
	given           map[string]Given
	diags           hcl.Diagnostics
}

// Gather returns each variable's value from the last source that gives one.
func Gather(root *config.Module, sources Sources) (map[string]Given, hcl.Diagnostics) {
	g := &gatherer{Sources: sources, declared: map[string]*config.Variable{}, given: map[string]Given{}}
	for _, v := range root.Variables {
		g.declared[v.Name] = v
	}
	opts := sources.Options
	g.allowUndeclared = true
	g.values(sources.Wrapper.Environment...)
	for _, name := range slices.Sorted(maps.Keys(opts.EnvVars)) {
		g.text(name, opts.EnvVars[name], "TF_VAR_"+name)
	}
	g.values(sources.Wrapper.Overrides...)
	// Variable flags apply to both sides, and the previous configuration may not declare the variable yet.
	g.allowUndeclared = sources.Before || root.Incomplete
	names := sources.Files.Names(".")
	for _, name := range slices.Concat(
		matching(names, isDefaultFile), matching(names, isAutoFile),
	) {
		raw, _ := sources.Files.Read(name)
		g.file(name, raw)
	}
	g.arguments(sources.Wrapper.Arguments)
	g.flags(opts.VarFlags)
	if len(opts.Variables) > 0 {
		g.object(source.Decode(opts.Variables))
	}
	if sources.Before {
		g.allowUndeclared = root.Incomplete
		g.flags(opts.BeforeVarFlags)
	}
	return g.given, g.diags
}

// IsAutomatic reports whether a file in the root module is read for variables without being named by a flag.
func IsAutomatic(name string) bool { return isDefaultFile(name) || isAutoFile(name) }

func isDefaultFile(name string) bool { return strings.TrimSuffix(name, ".json") == "terraform.tfvars" }

func isAutoFile(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".auto.tfvars")
}

func matching(names []string, keep func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !keep(name) })
}

func (g *gatherer) flags(flags []wire.VarFlag) {
	for _, flag := range flags {
		if flag.File == "" {
			name, text, _ := strings.Cut(flag.Var, "=")
			if !g.SharedFlags || g.declared[name] != nil {
				g.text(name, text, "-var")
			}
			continue
		}
		raw, found := []byte(flag.Content), flag.Content != nil
		for _, files := range []*source.Tree{g.Files, g.Current} {
			if !found {
				var status source.Status
				raw, status = files.Read(files.Rebase(flag.File))
				found = status == source.Found
			}
		}
		if found {
			g.file(g.Files.Rebase(flag.File), raw)
		} else {
			g.report(diag.Errorf("var-file-missing", hcl.Range{}, "Variables file not found", "There is no file %q.", flag.File))
		}
	}
}

// text reads a value from a flag or the environment. It is taken literally if the variable has a primitive type or none,
// and is otherwise parsed as an expression.
func (g *gatherer) text(name, text, from string) {
	v := g.declared[name]
	if v == nil {
		g.undeclared(name, from, hcl.Range{}, hcl.DiagError)
		return
	}
	if takesTextLiterally(v) {
		g.given[name] = Given{Value: value.String(text), From: from}
		return
	}
	g.given[name] = Given{Value: g.parse(v, text, from), From: from}
}

func takesTextLiterally(v *config.Variable) bool {
	return v.Type == cty.NilType || v.Type.IsPrimitiveType()
}

// parse reads the text of a variable's value as a constant expression.
func (g *gatherer) parse(v *config.Variable, text, from string) *value.Value {
	parsed := value.Failure()
	expr, diags := syntax.ParseExpression(from, []byte(text), g.Budget)
	if !diags.HasErrors() {
		parsed, diags = g.constant(expr)
	}
	if diags.HasErrors() {
		g.reportInvalid(diags[0], v.Header, v.Name, from)
	}
	return parsed
}

func (g *gatherer) file(name string, raw []byte) {
	attributes, diags := config.ParseValues(name, raw, g.Engine, g.Budget)
	g.diags = append(g.diags, diags...)
	from := g.Files.FromRoot(name)
	for _, attribute := range attributes {
		if g.declared[attribute.Name] == nil {
			g.undeclared(attribute.Name, from, attribute.Range, hcl.DiagWarning)
			continue
		}
		v, diags := g.constant(attribute.Expr)
		g.given[attribute.Name] = Given{Value: v, From: from, Range: attribute.Range}
		if diags.HasErrors() {
			g.reportInvalid(diags[0], attribute.Expr.Range(), attribute.Name, from)
		}
	}
}

func (g *gatherer) object(text []byte) {
	const from = "options.variables"
	object, err := value.FromJSON(text, g.Budget)
	if err != nil || !object.IsMapping() {
		g.report(limit.DiagnosticOr(err, hcl.Range{}, diag.Errorf("variables-json", hcl.Range{}, "Invalid variables",
			"%s must be a JSON object of values by variable name.", from)))
		return
	}
	for i, name := range object.Keys() {
		if g.declared[name] == nil {
			g.undeclared(name, from, hcl.Range{}, hcl.DiagWarning)
		} else {
			g.given[name] = Given{Value: object.At(i), From: from}
		}
	}
}

func (g *gatherer) constant(expr config.Expr) (*value.Value, hcl.Diagnostics) {
	return eval.New(eval.Options{Engine: g.Engine, Budget: g.Budget, Files: g.Files}).Constant(expr)
}

// reportInvalid reports a value that cannot be read. It does not repeat the cause, which may quote a secret.
func (g *gatherer) reportInvalid(cause *hcl.Diagnostic, rng hcl.Range, name, from string) {
	if limit.Reported(cause) {
		g.report(cause)
		return
	}
	g.report(diag.Errorf("variable-value", rng, "Invalid value for a variable",
		"The value for %q from %s is not a constant in HCL syntax: it may hold no references or function calls, "+
			`and its strings need double quotes, as in ["a", "b"].`, name, from))
}

const maxSuggestions = 50

func (g *gatherer) undeclared(name, from string, rng hcl.Range, severity hcl.DiagnosticSeverity) {
	if g.allowUndeclared {
		return
	}
	hint := ""
	if len(g.diags) < maxSuggestions {
		hint = diag.Suggest(name, slices.Collect(maps.Keys(g.declared)))
	}
	d := diag.Errorf("undeclared-variable-value", rng, "Value for an undeclared variable",
		"%s sets %q, but the root module has no such variable.%s", from, name, hint)
	d.Severity = severity
	g.report(d)
}

func (g *gatherer) report(d *hcl.Diagnostic) {
	diag.Of(d).NoSnippet = true
	g.diags = append(g.diags, d)
}
