package prove_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/prove"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/wire"
)

// unset is a scope of variables with no value. The first letter of a name gives its type.
type unset struct{}

func (unset) Resolve(ref *eval.Ref) (*value.Value, *hcl.Diagnostic) {
	types := map[byte]cty.Type{'b': cty.Bool, 'n': cty.Number, 's': cty.String, 'l': cty.List(cty.String), 'm': cty.Map(cty.String)}
	return value.Offline(value.Source{Kind: "variable", Name: ref.Name}, value.String(ref.Name)).Typed(types[ref.Name[0]]), nil
}

func evaluate(t *testing.T, text string) *value.Value {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(text), "main.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	v, diags := eval.New(eval.Options{Engine: wire.Terraform, Budget: limit.NewBudget(wire.Limits{})}).Expr(expr, unset{})
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return v
}

func verdict(condition *value.Value) string {
	switch {
	case condition.IsTrue():
		return "always"
	case condition.IsFalse():
		return "never"
	default:
		return "sometimes"
	}
}

func TestDecide(t *testing.T) {
	for text, want := range map[string]string{
		`(var.b1 && var.b2) || !var.b1 || !var.b2`:                  "always",
		`var.s == "a" && var.s == "b"`:                              "never",
		`var.s != "a" && var.s != "b"`:                              "sometimes",
		`var.n1 < var.n2 && var.n2 < var.n3 && var.n3 < var.n1 + 0`: "never",
		`var.n > 0 && var.n < 1`:                                    "sometimes",
		`length(var.l) > 0 && length(var.l) < 1`:                    "never",
		`contains(var.l, "a") && length(var.l) == 0`:                "never",
		`upper(var.b ? "a" : "b") == "C"`:                           "never",
		`contains(keys(var.m), "a") == can(var.m["a"])`:             "always",
	} {
		if got := verdict(prove.New(nil).Decide(value.Bool(true), evaluate(t, text))); got != want {
			t.Errorf("%s holds %s, want %s", text, got, want)
		}
	}
}

func TestLooseComparison(t *testing.T) {
	for _, c := range []struct{ a, b, exact, loose string }{
		{`concat(var.l, ["a"])`, `concat(["a"], var.l)`, "sometimes", "never"},
		{`concat(var.l, ["a"])`, `var.l`, "always", "sometimes"},
		{`var.n`, `"80"`, "always", "sometimes"},
		{`[for s in var.l : s]`, `null`, "always", "sometimes"},
	} {
		a, b := evaluate(t, c.a), evaluate(t, c.b)
		exact := prove.New(nil).Differ(a, b, value.Bool(true), prove.Comparison{})
		loose := prove.New(nil).Differ(a, b, value.Bool(true), prove.Comparison{Loose: true, Unordered: true})
		if verdict(exact) != c.exact || verdict(loose) != c.loose {
			t.Errorf("%s and %s differ %s, and for a provider %s", c.a, c.b, verdict(exact), verdict(loose))
		}
	}
}

// Each of the 2^40 cases differs, but to show that takes too long.
func TestLongProofIsGivenUp(t *testing.T) {
	var choices strings.Builder
	for i := range 40 {
		fmt.Fprintf(&choices, `${var.b%d ? "a" : "b"}`, i)
	}
	a, b := evaluate(t, `title("`+choices.String()+`x")`), evaluate(t, `title("`+choices.String()+`y")`)
	budget := limit.NewBudget(wire.Limits{})
	if got := verdict(prove.New(budget).Differ(a, b, value.Bool(true), prove.Comparison{})); got != "sometimes" || budget.Spent() > 250_000 {
		t.Errorf("they differ %s, for %d units of fuel", got, budget.Spent())
	}
}
