package eval

import (
	"strconv"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/wire"
)

// large returns a scope with collections of n elements.
func large(n int) names {
	numbers, texts, instances := make([]*value.Value, n), make([]*value.Value, n), make([]*value.Value, n)
	entries := make(map[string]*value.Value, n)
	for i := range n {
		name := "n" + strconv.Itoa(i)
		numbers[i], texts[i], entries[name] = value.Int(int64(i)), value.String(name), value.Int(int64(i))
		instances[i] = resource(name, true, value.Object(nil))
	}
	return names{
		"numbers": value.Tuple(numbers), "list": value.List(cty.String, texts), "object": value.Object(entries),
		"y": value.Tuple(instances), "a": offline("a"),
	}
}

// doubling applies an expression to a value many times over, as a chain of locals would.
func doubling(start, expr string, times int) string {
	for range times {
		start = "[for x in [" + start + "] : " + expr + "][0]"
	}
	return start
}

func TestHostileExpressions(t *testing.T) {
	const nested = `[for a in var.numbers : [for b in var.numbers : [for c in var.numbers : a + b + c]]]`
	for name, test := range map[string]struct{ text, id string }{
		"huge literal":     {`"x${1e99999999}"`, "limit-exponent"},
		"tiny literals":    {`1e-999999 == 1e-999998`, "limit-exponent"},
		"huge string":      {`"1e99999999" + 1`, "limit-exponent"},
		"squaring":         {doubling("10", "x * x", 30), "limit-exponent"},
		"nested for":       {nested, "limit-expression-steps"},
		"inside try":       {`try(` + nested + `, 1)`, "limit-expression-steps"},
		"inside can":       {`can("1e99999999" + 1)`, "limit-exponent"},
		"branch not taken": {`true ? 1 : 1e99999999`, "limit-exponent"},
		"shared for":       {`[for a in var.numbers : [for b in var.numbers : var.numbers]]`, "limit-value-size"},
		"doubling tuples":  {doubling("1", "[x, x]", 40), "limit-value-size"},
		"doubling strings": {doubling(`"ab"`, `"${x}${x}"`, 40), "limit-expression-steps"},
		"long strings":     {`[for s in [` + doubling(`"ab"`, `"${x}${x}"`, 22) + `] : [for a in var.numbers : [for b in var.numbers : var.a == s || a == b]]]`, "limit-expression-steps"},
		"deep value":       {doubling("1", "[x]", 100), "limit-nesting"},
		"huge types":       {`true ? ` + doubling("1", "[x, x]", 24) + ` : ` + doubling(`""`, "[x, x]", 24), "limit-expression-steps"},
		"huge comparison":  {doubling("1", "[x, x]", 24) + ` == ` + doubling("1", "[x, x]", 24), "limit-expression-steps"},
		"long fractions":   {`[for a in var.numbers : [for b in var.numbers : "x${(a + b + 1) / 3e900}"]]`, "limit-expression-steps"},
		"many errors":      {`[for a in var.numbers : [for b in var.numbers : [a.x, b.x, a.y, b.y]]]`, "limit-expression-steps"},
		"padding":          {`format("%999999999s", "a")`, "limit-"},
	} {
		t.Run(name, func(t *testing.T) {
			if d := failureOf(t, test.text, large(1000)); !strings.HasPrefix(diag.Of(d).ID, test.id) {
				t.Errorf("got %s: %s", diag.Of(d).ID, d.Detail)
			}
		})
	}
}

func TestTypesOfNullsStaySmall(t *testing.T) {
	v := evaluate(t, doubling("1", "true ? null : [x, x]", 60), nil)
	if size := value.TypeSize(v.Type(), 1<<20); size > 2*maxBareTypeSize {
		t.Errorf("the type has %d parts", size)
	}
}

func TestLargeCollectionsPass(t *testing.T) {
	const n = 100_000
	scope := large(n)
	for _, text := range []string{
		`{ for i, name in var.list : "k-${name}" => { name = name, port = 8000 + i, odd = i % 2 == 1 ? "y" : "n" } if name != "" }`,
		`true ? var.numbers : []`, `true ? var.object : {}`, `aws_x.y[*].id`, `[for i in var.numbers : var.list[i]]`,
		`[for name in var.list : try(var.object[name].absent, "${var.a}-${name}")]`,
	} {
		if got := evaluate(t, text, scope).Len(); got != n {
			t.Errorf("%s has %d elements", text, got)
		}
	}
}

// perInstance are expressions that each of many instances evaluates over collections of that many elements.
var perInstance = []string{
	`element(aws_x.y[*].id, count.index)`,
	`aws_x.y.*.id[count.index]`,
	`aws_x.y[count.index].id`,
	`aws_x.y[var.a].id`,
	`[for i in var.numbers : i * 2][count.index]`,
	`(count.index >= 0 ? var.numbers : [])[count.index]`,
	`(count.index >= 0 ? var.numbers : [count.index])[count.index]`,
	`(count.index >= 0 ? var.object : {})["n${count.index}"]`,
	`var.numbers == [] || var.list == var.list`,
	`concat(var.numbers, var.numbers)[count.index]`,
	`keys(merge(var.object, { a = 1 }))[count.index]`,
	`try(var.object["absent${count.index}"], length(var.list))`,
	`"${var.a ? var.list : []}"[count.index]`,
}

// evaluateInstances returns the fuel that n instances take.
func evaluateInstances(t testing.TB, text string, n int) int64 {
	t.Helper()
	budget, scope, expr := limit.NewBudget(wire.Limits{}), large(n), parse(t, text)
	e := New(Options{Budget: budget, Engine: wire.Terraform})
	for i := range n {
		scope["index"] = value.Int(int64(i))
		if _, diags := e.Expr(expr, scope); diags != nil {
			t.Fatalf("%s: %v", text, diags)
		}
	}
	return budget.Spent()
}

func TestInstancesTakeLinearFuel(t *testing.T) {
	const n = 2000
	for _, text := range perInstance {
		if fuel := evaluateInstances(t, text, n); fuel > 50*n {
			t.Errorf("%s takes %d units of fuel for each instance", text, fuel/n)
		}
	}
}

func TestRememberedResultsFollowTheirInputs(t *testing.T) {
	e, scope := newEvaluator(), large(100)
	expr := parse(t, `[for offset in [0, 1] : [for i in var.numbers : i + offset + count.index][0]]`)
	for _, index := range []*value.Value{value.Int(1), value.Int(1), value.Int(2), value.Int(2).Sensitive()} {
		scope["index"] = index
		got, _ := e.Expr(expr, scope)
		if want := evaluate(t, `[count.index, count.index + 1]`, scope); !value.Same(got, want) || got.HasSensitive() != want.HasSensitive() {
			t.Errorf("got %#v, want %#v", got.Cty(), want.Cty())
		}
	}
}

func BenchmarkPerInstance(b *testing.B) {
	for _, text := range perInstance {
		b.Run(text, func(b *testing.B) {
			for b.Loop() {
				evaluateInstances(b, text, 20_000)
			}
		})
	}
}

func BenchmarkBody10000(b *testing.B) {
	scope, body := large(10_000), parseBody(b, `
		name   = "web-${count.index}"
		subnet = aws_x.y[count.index].id
		port   = count.index % 2 == 0 ? 80 : 443
		zone   = var.list[count.index]
		tags   = { Name = "web-${count.index}", Team = var.a }`)
	b.ReportAllocs()
	for b.Loop() {
		e := newEvaluator()
		for i := range 10_000 {
			scope["index"] = value.Int(int64(i))
			if _, diags := e.Body(body, scope); diags != nil {
				b.Fatal(diags)
			}
		}
	}
}
