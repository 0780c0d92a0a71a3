package eval

import (
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/wire"
)

func TestTemplateString(t *testing.T) {
	for _, test := range []struct {
		engine         wire.Engine
		template, want string
	}{
		{wire.Terraform, `%{ for x in [1, 2] }${upper(name)}${x} %{ endfor }`, `A1 A2 `},
		{wire.Terraform, `${true ? name : absent}`, `the template uses "absent" at line 1`},
		{wire.Terraform, "\n${name.x}", `at line 2 of the template, a string has no attributes`},
		{wire.Terraform, `${`, `the template has a syntax error at line 1`},
		{wire.Terraform, `${1e99999999}`, `exponent limit`},
		{wire.OpenTofu, `${name == "aaa" ? "end" : templatestring(text, { text = text, name = "${name}a" })}`, `end`},
		{wire.OpenTofu, `${templatestring(text, { text = text })}`, `nesting limit`},
	} {
		e := New(Options{Engine: test.engine, Budget: limit.NewBudget(wire.Limits{})})
		v, diags := e.Expr(parse(t, `templatestring(var.text, { name = "a", text = var.text })`), names{"text": value.String(test.template)})
		if v.Str() != test.want && (diags == nil || !strings.Contains(diags[0].Detail, test.want)) {
			t.Errorf("%s: %q, %v", test.template, v.Str(), diags)
		}
	}
}

func TestFunctionsOfOneEngine(t *testing.T) {
	for text, engine := range map[string]wire.Engine{`convert(1, string)`: wire.Terraform, `templatestring("a", {})`: wire.OpenTofu} {
		for _, other := range []wire.Engine{wire.Terraform, wire.OpenTofu} {
			_, diags := New(Options{Engine: other, Budget: limit.NewBudget(wire.Limits{})}).Expr(parse(t, text), nil)
			if diags.HasErrors() == (other == engine) {
				t.Errorf("%s in %s: %v", text, other, diags)
			}
		}
	}
}
