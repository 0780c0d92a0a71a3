package funcs_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/funcs"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/wire"
)

// lines joins format, applied to each number below n.
func lines(n int, format string) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

func gzipBomb(t testing.TB) string {
	t.Helper()
	var member bytes.Buffer
	w := gzip.NewWriter(&member)
	_, err := w.Write(make([]byte, 1<<20))
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return base64.StdEncoding.EncodeToString(bytes.Repeat(member.Bytes(), 1000))
}

// hostile is an expression that must run into a limit, with the value of local.text.
type hostile struct{ name, expr, text string }

func hostileCalls(t testing.TB) []hostile {
	t.Helper()
	const decode = `yamldecode(local.text)`
	aliases := "a0: &a0 [x]\n"
	for i := range 12 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat("*a"+strconv.Itoa(i)+",", 9))
	}
	long := strings.Repeat("a", 100_000)
	return []hostile{
		{"format width", `format("%999999999s", "a")`, ""},
		{"format width overflow", `format("%99999999999999999999999s", "a")`, ""},
		{"format precision", `format("%.999999999f", 1)`, ""},
		{"format exponent", `format("%d", "1e99999999")`, ""},
		{"format repeats", `format(replace(local.text, "a", "%[1]s"), local.text)`, long},
		{"formatlist width", `formatlist("%999999s", range(1000))`, ""},
		{"indent", `indent(999999999, "a\nb")`, ""},
		{"setproduct", `setproduct(range(1000), range(1000), range(1000))`, ""},
		{"setproduct of a million", `setproduct(toset(range(1000)), range(1000))`, ""},
		{"range in loops", `[for a in range(1000) : [for b in range(1000) : range(1000 - b % 2)]]`, ""},
		{"join", `join(local.text, split("", local.text))`, long},
		{"replace", `replace(local.text, "a", local.text)`, long},
		{"replace by pattern", `replace(local.text, "/a/", local.text)`, long},
		{"trim", `trim(local.text, local.text)`, strings.Repeat("é", 100_000)},
		{"pattern size", `regex(local.text, "a")`, strings.Repeat("a{1000}", 1000)},
		{"pattern depth", `regex(local.text, "a")`, strings.Repeat("(", 900) + strings.Repeat(")", 900)},
		{"pattern work", `regex("(a?){900}b", local.text)`, long},
		{"pattern rescans", `regexall("a*b|a", local.text)`, long},
		{"tonumber", `tonumber("1e99999999")`, ""},
		{"tiny number", `abs("1e-999999")`, ""},
		{"sum", `sum(["1e999999"])`, ""},
		{"parseint", `parseint(local.text, 16)`, long},
		{"json exponent", `jsondecode("[1e99999999]")`, ""},
		{"json depth", `jsondecode(local.text)`, strings.Repeat("[", 5000) + strings.Repeat("]", 5000)},
		{"csv header", `csvdecode(local.text)`, long + strings.Repeat("\n1", 100_000)},
		{"gzip", `base64gunzip(local.text)`, gzipBomb(t)},
		{"yaml aliases", decode, aliases},
		{"yaml brackets", decode, strings.Repeat("[", 100_000)},
		{"yaml brackets behind quotes", decode, strings.Repeat(`["]", `, 10_000)},
		{"yaml brackets behind a scalar", decode, "a: b\n  \"c\nd: |\n  '\ne: " + strings.Repeat("{a: ", 10_000)},
		{"yaml dashes", decode, strings.Repeat("- ", 100_000)},
		{"yaml exponent", decode, "1.0e+99999999: a"},
		{"yaml tagged exponent", decode, "!!float 1e99999999: a"},
		{"yaml merges", decode, "a: &a\n" + lines(5000, " k%d: 1\n") + lines(5000, "b%d: {<<: *a}\n")},
		{"tfvars depth", `provider::terraform::decode_tfvars(local.text)`, "a = " + strings.Repeat("[", 10_000)},
		{"template recursion", `templatestring(local.text, {t = local.text})`, "${templatestring(t, {t = t})}"},
		{"glob alternatives", `fileset("files", local.text)`, strings.Repeat("{*,*}", 40) + "z"},
	}
}

func (h hostile) check(t testing.TB) {
	t.Helper()
	// Not even try may swallow a limit.
	options := eval.Options{Engine: wire.OpenTofu, Files: moduleFiles(t)}
	_, diags := evaluate(t, options, scope{"text": value.String(h.text)}, "try("+h.expr+", 0)")
	if !slices.ContainsFunc(diags, limit.Reported) {
		t.Errorf("%s met no limit: %.200v", h.expr, diags)
	}
}

func TestHostileCallsMeetALimit(t *testing.T) {
	for _, h := range hostileCalls(t) {
		t.Run(h.name, func(t *testing.T) { h.check(t) })
	}
}

func BenchmarkHostileCalls(b *testing.B) {
	for _, h := range hostileCalls(b) {
		b.Run(h.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				h.check(b)
			}
		})
	}
}

func TestLargeHonestCallsMeetNoLimit(t *testing.T) {
	const keys = `length(yamldecode(local.text))`
	for _, c := range []struct{ expr, text, want string }{
		{keys, lines(5000, "k%d:\n  - name: it's [a\n    note: \"{[\" # [[\n"), "5000"},
		{keys, lines(500, "k%d: |\n  [[ {\n  - - -\n"), "500"},
		{keys, lines(500, "k%d: commit 123e45678\n  [and more\n"), "500"},
		{keys, "a: &a {x: 1}\n" + lines(1000, "k%d:\n  <<: *a\n"), "1001"},
		{`length(regexall("\\s+", local.text))`, lines(20_000, "word%d "), "20000"},
		{`length(jsondecode(jsonencode(split(",", local.text))))`, lines(50_000, "%d,"), "50001"},
		{`length(distinct(split(",", local.text)))`, lines(100_000, "%d,"), "100001"},
		{`length(setsubtract(split(",", local.text), split(",", local.text)))`, lines(50_000, "%d,"), "0"},
		{`length(setproduct(range(300), range(300)))`, "", "90000"},
	} {
		v, diags := evaluate(t, eval.Options{}, scope{"text": value.String(c.text)}, c.expr)
		if got := showResult(v, diags); got != c.want {
			t.Errorf("%s of %.40q = %s, want %s: %v", c.expr, c.text, got, c.want, diags)
		}
	}
}

func TestRepeatedCallsDoNotWalkALargeCollection(t *testing.T) {
	const size = 5000
	entries, names := map[string]*value.Value{}, make([]*value.Value, size)
	for i := range names {
		names[i] = value.String(strconv.Itoa(i))
		entries[names[i].Str()] = names[i]
	}
	object, list, set := value.Object(entries), value.Tuple(names), value.Set(cty.String, names)
	for name, args := range map[string]func(i int) []*value.Value{
		"lookup":   func(i int) []*value.Value { return []*value.Value{object, names[i], names[0]} },
		"element":  func(i int) []*value.Value { return []*value.Value{list, value.Int(int64(i))} },
		"contains": func(i int) []*value.Value { return []*value.Value{set, names[i]} },
		"index":    func(i int) []*value.Value { return []*value.Value{list, names[i]} },
		"length":   func(int) []*value.Value { return []*value.Value{set} },
		"keys":     func(int) []*value.Value { return []*value.Value{object} },
		"values":   func(int) []*value.Value { return []*value.Value{object} },
		"toset":    func(int) []*value.Value { return []*value.Value{list} },
	} {
		env := &funcs.Env{Budget: limit.NewBudget(wire.Limits{})}
		for i := range size {
			if _, err := funcs.Lookup(name, wire.Terraform).Call(env, args(i)); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
		}
		if spent := env.Budget.Spent(); spent > 5*size {
			t.Errorf("%d calls of %s took %d units of fuel", size, name, spent)
		}
	}
}
