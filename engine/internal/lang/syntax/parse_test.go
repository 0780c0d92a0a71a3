package syntax

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/wire"
)

func budget() *limit.Budget { return limit.NewBudget(wire.Limits{}) }

func firstID(diags hcl.Diagnostics) string {
	if len(diags) == 0 {
		return ""
	}
	return diag.Of(diags[0]).ID
}

func TestLimits(t *testing.T) {
	rep := strings.Repeat
	for name, c := range map[string]struct{ expr, id string }{
		"brackets":            {rep("[", 100_000), "limit-nesting"},
		"mismatched brackets": {rep("[)", 100), "limit-nesting"},
		"interpolations":      {rep(`"${`, 100), "limit-nesting"},
		"heredocs":            {rep("<<A\n${", 100), "limit-nesting"},
		"directives":          {`"` + rep("%{~ if a}", 100), "limit-nesting"},
		"unary":               {rep("! /**/ -", 50) + "1", "limit-nesting"},
		"conditionals":        {rep("a ? 1 : ", 100) + "1", "limit-nesting"},
		"inner conditionals":  {rep("a ? ", 100), "limit-nesting"},
		"splats":              {"a" + rep("[ * ].b", 100), "limit-nesting"},
		"operators":           {"(1" + rep("\n+ 1", 1001) + ")", "limit-operator-chain"},
		"nested operators":    {"((1" + rep("+1", 600) + ")" + rep("-1", 600) + ")", "limit-operator-chain"},
		"attributes":          {"a" + rep(".b", 1001), "limit-operator-chain"},
		"indexes":             {"a" + rep("[b]", 1001), "limit-operator-chain"},
		"exponent":            {`"x${1e99999999}"`, "limit-exponent"},
		"negative exponent":   {"1.5E-99999", "limit-exponent"},
		"overflowed exponent": {"1e" + rep("9", 30), "limit-exponent"},
		"digits":              {rep("9", 2000), "limit-exponent"},
		"template pieces":     {`"` + rep("$ ", 100_000) + `"`, "limit-expression-steps"},
		"open comments":       {rep("/* ", 1000), "syntax"},
		"Windows-1252":        {"\"caf\xe9\"", "invalid-encoding"},

		"deep but allowed":      {rep("[", 64) + rep("]", 64), ""},
		"long sum":              {"var.a.b" + rep(" + var.a.b", 900), ""},
		"many elements":         {"[" + rep("!a ? -1 : b[*].c + 1,", 2000) + "]", ""},
		"many arguments":        {"{\n" + rep("a = b ? c.d : 1 + 2\n", 2000) + "}", ""},
		"many JSON-style items": {"{\n" + rep("\"a\": b ? c.d : 1 + 2\n", 2000) + "}", ""},
		"many directives":       {`"` + rep("%{if a}b%{else}c%{endif}", 200) + `"`, ""},
		"text in a string":      {`"` + rep(`([{\"$${%%{ 1e99999`, 100) + `"`, ""},
		"text in a heredoc":     {"<<-EOT\n" + rep("([{\" 1e99999 EOT\n", 100) + "  EOT", ""},
		"text in comments":      {"1 /*" + rep("(", 100) + "*/ # " + rep("[", 100), ""},
		"name like a number":    {"ami-1e99999", ""},
		"long heredoc":          {"<<EOT\n" + rep("one line of a dashboard, with $var and 100%\n", 50_000) + "EOT", ""},
	} {
		t.Run(name, func(t *testing.T) {
			_, _, diags := ParseFile("main.tf", []byte("x = "+c.expr+"\n"), budget())
			if got := firstID(diags); got != c.id {
				t.Errorf("got %q, want %q: %v", got, c.id, diags)
			}
		})
	}
}

func TestJSONLimits(t *testing.T) {
	for text, id := range map[string]string{
		strings.Repeat(`{"a":[`, 100):                  "limit-nesting",
		`["\\",` + strings.Repeat("[", 100):            "limit-nesting",
		`[1e99999]`:                                    "limit-exponent",
		`["\"1e99999` + strings.Repeat("[", 99) + `"]`: "",
	} {
		if _, _, diags := ParseJSON("main.tf.json", []byte(text), budget()); firstID(diags) != id {
			t.Errorf("%.20s: got %v, want %q", text, diags, id)
		}
	}
}

func TestLimitHasItsPlace(t *testing.T) {
	_, diags := ParseTemplateAt("a.json", []byte("é${1e9999}"), hcl.Pos{Line: 3, Column: 10, Byte: 50}, budget())
	if got := diags[0].Subject.Start; got.Line != 3 || got.Column != 14 || got.Byte != 55 {
		t.Errorf("got %+v", got)
	}
}

func TestSyntaxErrorKeepsTheRest(t *testing.T) {
	body, _, diags := ParseFile("main.tf", []byte("a {\n  x = 1 +\n}\nb {\n  y = 2\n}\n"), budget())
	if !diags.HasErrors() || len(body.Blocks) == 0 {
		t.Fatalf("got %d blocks and %v", len(body.Blocks), diags)
	}
	if literal, ok := body.Blocks[0].Body.Attributes["x"].Expr.(*hclsyntax.LiteralValueExpr); !ok || literal.Val.IsKnown() {
		t.Error("the half-read expression was kept")
	}
}

// Hiding long text from the parser must change neither a template's value nor the places after it.
func TestLongTextIsUnchanged(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	plain := []string{"", "text", "a", "}", "cost: $5 or 10%", "ends with $", "é line", "EOT not yet", `"quote\`, "trailing  "}
	special := []string{"${v}", "a ${~v~} ", "${v~}", "${~v}", "$${v}", "%{if true~}a%{~endif~}", "\u00a0odd", "%{for i in [1,2]}\n" + strings.Repeat("     looped\n", 40) + "%{endfor}"}
	context := &hcl.EvalContext{Variables: map[string]cty.Value{"v": cty.StringVal("V")}}
	for range 50 {
		var lines strings.Builder
		least := random.IntN(4)
		for range 300 {
			choices := plain
			if random.IntN(80) == 0 {
				choices = special
			}
			lines.WriteString(strings.Repeat([]string{" ", "\t"}[random.IntN(2)], least+random.IntN(4)) + choices[random.IntN(len(choices))] + "\n")
		}
		for _, opening := range []string{"<<EOT", "<<-EOT"} {
			text := []byte("[" + opening + "\n" + lines.String() + "EOT\n, v]")
			got, gotDiags := ParseExpression("t", text, budget())
			want, wantDiags := hclsyntax.ParseExpression(text, "t", hcl.InitialPos)
			if gotDiags != nil || wantDiags != nil {
				t.Fatal(gotDiags, wantDiags)
			}
			compare(t, got, want, context)
		}
		got, _ := ParseTemplate("t", []byte(lines.String()), budget())
		want, _ := hclsyntax.ParseTemplate([]byte(lines.String()), "t", hcl.InitialPos)
		compare(t, got, want, context)
	}
}

func compare(t *testing.T, got, want hclsyntax.Expression, context *hcl.EvalContext) {
	t.Helper()
	gotValue, _ := got.Value(context)
	wantValue, _ := want.Value(context)
	if !gotValue.RawEquals(wantValue) || got.Range() != want.Range() {
		t.Fatalf("got %#v at %v\nwant %#v at %v", gotValue, got.Range(), wantValue, want.Range())
	}
}
