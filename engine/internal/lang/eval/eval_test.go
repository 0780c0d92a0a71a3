package eval

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

// names is a Scope. Variables, locals and modules go by their bare names.
type names map[string]*value.Value

func (s names) Resolve(ref *Ref) (*value.Value, *hcl.Diagnostic) {
	name := ref.Name
	if ref.Kind == Resource {
		name = ref.Block.Name
	}
	if v := s[name]; v != nil {
		return v, nil
	}
	return nil, diag.Errorf("undeclared", ref.Range, "Undeclared", "There is no %s.", name)
}

func newEvaluator() *Evaluator {
	return New(Options{Engine: wire.Terraform, Budget: limit.NewBudget(wire.Limits{})})
}

func parse(t testing.TB, text string) hclsyntax.Expression {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(text), "main.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%s: %v", text, diags)
	}
	return expr
}

func evaluate(t testing.TB, text string, scope Scope) *value.Value {
	t.Helper()
	v, diags := newEvaluator().Expr(parse(t, text), scope)
	if len(diags) > 0 {
		t.Fatalf("%s: %v", text, diags)
	}
	return v
}

func failureOf(t testing.TB, text string, scope Scope) *hcl.Diagnostic {
	t.Helper()
	v, diags := newEvaluator().Expr(parse(t, text), scope)
	if len(diags) != 1 || !value.Same(v, value.Failure()) {
		t.Fatalf("%s: want one error and a failure, got %v", text, diags)
	}
	return diags[0]
}

func offline(name string) *value.Value {
	return value.Offline(value.Source{Kind: "variable", Name: name}, value.String(name))
}

// resource returns an instance with the arguments, which either exists already or is to be created.
func resource(name string, exists bool, arguments *value.Value) *value.Value {
	instance := &addr.Instance{Block: addr.Block{Type: "aws_x", Name: name}}
	rest := value.AfterApply(value.Source{Instance: instance})
	if exists {
		rest = value.Offline(value.Source{Kind: "state", Instance: instance}, value.String(name))
	}
	schema := provider.Guessed(instance.Type)
	return arguments.Open(rest.WithSchema(schema)).OwnedBy(instance, schema)
}

// world is the scope of the table tests.
func world(t testing.TB) names {
	t.Helper()
	arguments := value.Object(map[string]*value.Value{
		"name": value.String("from-state"),
		"tags": evaluate(t, `{ hunter2 = "x" }`, nil),
		"rule": value.Blocks([]*value.Value{evaluate(t, `{ port = 80 }`, nil)}),
	})
	return names{
		"a": offline("a"), "b": offline("b"),
		"list":   offline("list").Typed(cty.List(cty.String)),
		"old":    resource("old", true, arguments),
		"other":  resource("other", true, arguments),
		"new":    resource("new", false, arguments),
		"many":   many(arguments),
		"secret": value.String("hunter2").Sensitive(),
		"vault":  evaluate(t, `{ hunter2 = "hunter2", other = "hunter2" }`, nil).Sensitive(),
	}
}

func TestKnownDespiteUnknowns(t *testing.T) {
	for text, want := range map[string]string{
		`aws_x.old.id != null && aws_x.old.id != ""`:       `true`,
		`aws_x.new != null`:                                `true`,
		`var.a == var.a`:                                   `true`,
		`"x-${var.a}" == "y"`:                              `false`,
		`"${var.a}-x" == ""`:                               `false`,
		`"arn:${aws_x.new.id}" == ""`:                      `false`,
		`var.a ? "x" : "x"`:                                `"x"`,
		`false && var.a`:                                   `false`,
		`aws_x.new.id == "" || true`:                       `true`,
		`(aws_x.new.id == "" ? 1 : 2) > 0`:                 `true`,
		`[var.a, 1] == [var.b, 2]`:                         `false`,
		`aws_x.old.rule.port + aws_x.old.rule[0].port`:     `160`,
		`aws_x.many[3].name`:                               `"from-state"`,
		`(aws_x.many[*].name)[0]`:                          `"from-state"`,
		`try(aws_x.new.name, "")`:                          `"from-state"`,
		`try(aws_x.old.tags["missing"], "fallback")`:       `"fallback"`,
		`try(aws_x.old.rule[1].port, 0)`:                   `0`,
		`try([aws_x.old][*].name, [])`:                     `["from-state"]`,
		`can(aws_x.old.id) && can(var.a)`:                  `true`,
		`(true ? aws_x.old : aws_x.new).name`:              `"from-state"`,
		`(true ? [aws_x.old.id, { a = 1 }] : [])[1]`:       `{ a = 1 }`,
		`convert({}, object({ a = optional(number, 1) }))`: `{ a = 1 }`,
	} {
		if got := evaluate(t, text, world(t)); !value.Same(got, evaluate(t, want, nil)) {
			t.Errorf("%s = %#v, want %s", text, got.Cty(), want)
		}
	}
}

// The answers are those of the consoles of Terraform 1.15.5 and OpenTofu 1.11.5. "" is known after apply.
func TestAgainstConsoles(t *testing.T) {
	scope := names{"id": value.AfterApply(value.Source{}).Typed(cty.String)}
	for text, want := range map[string]string{
		`try([var.id], [])`:                        "",
		`try({ a = 1, b = var.id }.a, 2)`:          "1",
		`can([var.id])`:                            "",
		`try("x${var.id}", "") != null`:            "",
		`[][0] && false`:                           "false",
		`null && true`:                             "false",
		`var.id == "" ? 1 : 1`:                     "1",
		`length(toset([var.id, var.id]))`:          "",
		`length(toset([var.id, var.id])) > 0`:      "true",
		`length(tolist(toset([var.id, "a"]))) > 0`: "",
		`length(var.id == "" ? ["a"] : ["b"])`:     "1",
		`"a-${var.id}" == "b"`:                     "false",
		`"ab${var.id}" == "ac"`:                    "",
		`issensitive(true ? 1 : sensitive(2))`:     "true",
		`issensitive({ a = 1 }[sensitive("a")])`:   "false",
		`1 / 0`:                                    "+Inf",
		`5 % 0`:                                    "5",
	} {
		if got := evaluate(t, text, scope); got.Text() != want || got.IsAfterApply() != (want == "") {
			t.Errorf("%s = %#v, want %q", text, got.Cty(), want)
		}
	}
}

func TestKindOfUnknown(t *testing.T) {
	const afterApply, notKnownOffline = true, false
	for text, want := range map[string]bool{
		`"${aws_x.new.id}-${var.a}"`:                    afterApply,
		`aws_x.new.id == aws_x.new.id`:                  afterApply,
		`aws_x.new.id != null`:                          afterApply,
		`aws_x.new.on ? "x" : "x"`:                      afterApply,
		`aws_x.new.on ? var.a : var.b`:                  afterApply,
		`var.a[aws_x.new.id]`:                           afterApply,
		`aws_x.new.list[var.a]`:                         afterApply,
		`[for x in aws_x.new.list : 1][0]`:              afterApply,
		`[for x in [1] : x if aws_x.new.on]`:            afterApply,
		`{ (aws_x.new.id) = 1 }`:                        afterApply,
		`try([aws_x.new.id], [])`:                       afterApply,
		`try("x${aws_x.new.id}", "") != null`:           afterApply,
		`can(aws_x.new.id)`:                             afterApply,
		`var.a ? aws_x.new.id : ""`:                     notKnownOffline,
		`var.a ? [][0] : null.x`:                        notKnownOffline,
		`var.a && aws_x.new.on`:                         notKnownOffline,
		`aws_x.new.on || var.a`:                         notKnownOffline,
		`var.a && [][0]`:                                notKnownOffline,
		`[aws_x.new.id][var.a]`:                         notKnownOffline,
		`[for x in var.a : aws_x.new.id]`:               notKnownOffline,
		`[for x in var.a : [][0]]`:                      notKnownOffline,
		`[for x in [1] : aws_x.new.id if var.a]`:        notKnownOffline,
		`{ for x in [1] : aws_x.new.id => x if var.a }`: notKnownOffline,
		`{ for k, v in aws_x.new : k => v }`:            notKnownOffline,
		`{ (var.a) = aws_x.new.id }`:                    notKnownOffline,
		`aws_x.old.rule[0].computed`:                    notKnownOffline,
		`aws_x.old == aws_x.other`:                      notKnownOffline,
		`try(var.a.x, aws_x.new.id)`:                    notKnownOffline,
		`can(var.a.x)`:                                  notKnownOffline,
		`var.list.x[0]`:                                 notKnownOffline,
	} {
		if got := evaluate(t, text, world(t)); got.IsKnown() || got.IsAfterApply() != want {
			t.Errorf("%s: known %t, after apply %t", text, got.IsKnown(), got.IsAfterApply())
		}
	}
}

func TestSameTerms(t *testing.T) {
	for _, forms := range [][]string{
		{`var.a`, `"${var.a}"`, `(var.a)`, `"${var.a}${""}"`, `try(var.a, 1)`, `true ? var.a : 1`, `var.b ? var.a : var.a`, `[var.a][0]`},
		{`aws_x.old.id`, `tostring(aws_x.old.id)`, `aws_x.old["id"]`, `try(aws_x.old.id, "")`, `aws_x.old.*.id[0]`, `try([][0], aws_x.old.id)`},
		{`"${var.a}-b-1"`, `"${"${var.a}-b"}-${1}"`, `"${var.a}${"-"}b-1"`},
		{`var.a.x`, `var.a["x"]`},
		{`[aws_x.old, aws_x.other][var.a].id`, `[aws_x.old.id, aws_x.other.id][var.a]`},
		{`(var.a ? aws_x.old : aws_x.other).id`, `var.a ? aws_x.old.id : aws_x.other.id`, `!var.a ? aws_x.other.id : aws_x.old.id`},
		{`var.a + 2`, `2 + var.a`, `var.a + 3 - 1`, `2 * var.a - var.a + 2`},
		{`var.a >= var.b`, `var.b <= var.a`, `!(var.a < var.b)`},
		{`var.a == var.b`, `var.b == var.a`},
		{`var.a != 1`, `!(var.a == 1)`},
		{`var.list[*].id`, `[for x in var.list : x.id]`, `[for i, y in var.list :   y["id"]]`},
		{`aws_x.many[1].id`, `aws_x.many.*.id[1]`},
		{`[for x in var.a : [for y in var.a : [x, y]]]`, `[for y in var.a : [for x in var.a : [y, x]]]`},
	} {
		for _, form := range forms[1:] {
			if !value.Same(evaluate(t, forms[0], world(t)), evaluate(t, form, world(t))) {
				t.Errorf("%s and %s should be the same", forms[0], form)
			}
		}
	}
}

func TestDistinctTerms(t *testing.T) {
	seen := map[uint64]string{}
	for _, text := range []string{
		`var.a`, `var.b`, `var.a.x`, `var.a.y`, `var.a[0]`, `var.a[1]`, `var.a[var.b]`, `!var.a`, `-var.a`,
		`"${var.a}-v1"`, `"${var.a}-v2"`, `"v1-${var.a}"`, `"${var.a}${var.b}"`, `"${var.b}${var.a}"`, `"${var.a}${var.a}"`,
		`var.a + 1`, `var.a + 2`, `var.a - 1`, `1 - var.a`, `var.a < 1`, `var.a <= 1`, `var.a == 1`, `var.a != 1`, `var.a == 2`,
		`var.a && var.b`, `var.a || var.b`, `var.a ? 1 : 2`, `var.a ? 2 : 1`, `var.b ? 1 : 2`,
		`try(var.a.x, 1)`, `try(var.a.x, 2)`, `try(var.a.y, 1)`, `can(var.a.x)`, `can(var.a.y)`,
		`try(aws_x.old.tags.absent, 1)`, `try(aws_x.old.tags.absent, 2)`, `try({ x = var.a.x }, 1)`, `try({ x = var.a.x }, 2)`,
		`[for x in var.a : x]`, `[for x in var.b : x]`, `[for k, x in var.a : k]`, `[for x in var.a : x.id]`,
		`[for x in var.a : x if x.on]`, `[for x in var.a : x if x.off]`,
		`[for x in var.a : x if x.on][0]`, `[for x in var.a : x if x.off][0]`,
		`{ for x in var.a : x.on => x }`, `{ for x in var.a : x.on => x... }`,
		`[for x in var.a : [for y in var.a : x]]`, `[for x in var.a : [for y in var.a : y]]`,
		`[for x in [1, 2] : x if var.a]`, `[for x in [1, 3] : x if var.a]`, `[for x in [1, 2] : x if x == 1 || var.a]`,
		`{ (var.a) = 1 }`, `{ (var.a) = 2 }`, `"%{for x in var.a}${x},%{endfor}"`, `"%{for x in var.a}${x};%{endfor}"`,
		`aws_x.old.id`, `aws_x.old.arn`, `aws_x.other.id`, `aws_x.many[0].id`, `aws_x.many[1].id`, `aws_x.many[*].id`,
		`aws_x.old.rule[0].x`, `aws_x.other.rule[0].x`,
	} {
		hash := evaluate(t, text, world(t)).Hash()
		if other, clash := seen[hash]; clash {
			t.Errorf("%s and %s should differ", text, other)
		}
		seen[hash] = text
	}
}

func TestProvenance(t *testing.T) {
	for text, want := range map[string]struct {
		origin string
		copied bool
	}{
		`aws_x.old.id`:                        {"aws_x.old id", true},
		`"${aws_x.new.id}"`:                   {"aws_x.new id", true},
		`try(aws_x.new.id, "")`:               {"aws_x.new id", true},
		`true ? aws_x.old.name : ""`:          {"aws_x.old name", true},
		`{ k = [aws_x.old.id] }.k[0]`:         {"aws_x.old id", true},
		`aws_x.old.rule[0].port`:              {"aws_x.old rule.port", true},
		`aws_x.many.*.id[2]`:                  {"aws_x.many[*] id", true},
		`"${aws_x.old.name}/x"`:               {"aws_x.old name", false},
		`"${aws_x.old.id}/x"`:                 {"aws_x.old id", false},
		`[aws_x.old][var.a].id`:               {"aws_x.old id", true},
		`!aws_x.old.on`:                       {"aws_x.old on", false},
		`aws_x.old.rule[0].port + 1`:          {"aws_x.old rule.port", false},
		`{ (aws_x.old.name) = 1 }`:            {"aws_x.old name", false},
		`[for x in var.a : aws_x.new.id]`:     {"aws_x.new id", false},
		`[for k, v in aws_x.old.tags : k][0]`: {"aws_x.old tags", false},
		`var.a ? aws_x.old.id : null`:         {"aws_x.old id", false},
	} {
		v := evaluate(t, text, world(t))
		var origins []string
		for _, origin := range v.Origins(10) {
			origins = append(origins, origin.Instance.String()+" "+origin.Attribute)
		}
		if _, copied := v.Copied(); strings.Join(origins, ", ") != want.origin || copied != want.copied {
			t.Errorf("%s: origins %q, copied %t", text, origins, copied)
		}
	}
}

func TestSensitivity(t *testing.T) {
	for text, want := range map[string]bool{
		`"a${var.secret}"`:                       true,
		`"${var.a}${var.secret}"`:                true,
		`var.secret == "x"`:                      true,
		`true ? "x" : var.secret`:                true,
		`var.vault.other`:                        true,
		`var.vault[*].other`:                     true,
		`[for k, v in var.vault : k]`:            true,
		`[for x in [1] : x if var.secret != ""]`: true,
		`{ (var.secret) = 1 }`:                   true,
		`try(var.secret, "")`:                    true,
		`[var.secret]`:                           false,
		`[var.secret, "x"][1]`:                   false,
		`[var.secret] == null`:                   false,
		`can(var.vault.other)`:                   false,
	} {
		if got := evaluate(t, text, world(t)).IsSensitive(); got != want {
			t.Errorf("%s: sensitive is %t", text, got)
		}
	}
}

func TestErrorsHideSecrets(t *testing.T) {
	for _, text := range []string{
		`{ a = 1 }[var.secret]`, `var.vault.hunter3`, `var.secret + 1`, `[1][var.secret]`,
		`{ for x in [1, 2] : var.secret => x }`, `{ for k, v in var.vault : v => k }`, `[for k, v in var.vault : { a = 1 }[v]]`,
		`aws_x.old.tags["hunter3"]`, `{ a = 1 }[aws_x.old.name]`, `[for k, v in aws_x.old.tags : { a = 1 }[k]]`,
		`{ (aws_x.old.name) = 1 }["from-stat"]`, `convert(var.vault, map(number))`, `convert(aws_x.old.tags, map(number))`,
		`try({ a = 1 }[var.secret])`, `{ for k, v in aws_x.old.tags : k => v }["hunter3"]`,
	} {
		if d := failureOf(t, text, world(t)); strings.Contains(d.Detail, "hunter2") || strings.Contains(d.Detail, "from-state") {
			t.Errorf("%s: %s", text, d.Detail)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, test := range []struct{ text, id, place, detail string }{
		{`{ name = 1 }.nmae`, "unsupported-attribute", `.nmae`, `This object has no attribute "nmae". Did you mean "name"?`},
		{`[1, 2][1 + 1]`, "invalid-index", `[1 + 1]`, "There is no index 2: the last one is 1."},
		{`1 + "x"`, "invalid-operand", `"x"`, "A number is required."},
		{`null ? 1 : 2`, "invalid-condition", `null`, "The value is null."},
		{`"a${[]}"`, "invalid-interpolation", `[]`, "A string is required, not a tuple."},
		{`[for x in [1, 2, 3] : x.y]`, "unsupported-attribute", `.y`, "A number has no attributes."},
		{`try(var.absent, 1)`, "undeclared", `var.absent`, "There is no absent."},
		{`true ? 1 : var`, "invalid-reference", `var`, `"var" is not a value on its own. Follow it with a dot and a name.`},
		{`try([][0])`, "function-failed", `try`, "No argument of try() succeeds. The last one fails at line 1: the collection is empty."},
	} {
		d := failureOf(t, test.text, world(t))
		if place := string(d.Subject.SliceBytes([]byte(test.text))); diag.Of(d).ID != test.id || place != test.place || d.Detail != test.detail {
			t.Errorf("%s: %s at %s: %s", test.text, diag.Of(d).ID, place, d.Detail)
		}
	}
}

func TestConstant(t *testing.T) {
	for text, allowed := range map[string]bool{`[for x in [1] : x + 1]`: true, `var.a`: false, `try(1)`: false} {
		if _, diags := newEvaluator().Constant(parse(t, text)); diags.HasErrors() == allowed {
			t.Errorf("%s: %v", text, diags)
		}
	}
}

// many returns a resource whose count is not known offline.
func many(arguments *value.Value) *value.Value {
	index, count := value.Variable(cty.Number, value.String("many"), value.Int(0)), value.AsLength(offline("count").Typed(cty.Number))
	instance, schema := &addr.Instance{Block: addr.Block{Type: "aws_x", Name: "many"}, Key: addr.Key{Kind: addr.AnyKey}}, provider.Guessed("aws_x")
	rest := value.Offline(value.Source{Kind: "state", Instance: instance}, index).WithSchema(schema)
	part := value.Part{Over: []*value.Value{index}, When: value.Less(index, count), Key: index, Elem: arguments.Open(rest).OwnedBy(instance, schema)}
	return value.Partial{Kind: value.TupleKind, Parts: []value.Part{part}, Length: count, Ordered: true}.Value(cty.DynamicPseudoType)
}
