package eval

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

var expressions = flag.Int("expressions", 4_000, "how many generated expressions to compare with HCL")

var knownVariables = map[string]cty.Value{
	"list":    cty.ListVal([]cty.Value{cty.StringVal("a"), cty.StringVal("1")}),
	"numbers": cty.SetVal([]cty.Value{cty.NumberIntVal(2), cty.NumberIntVal(1)}),
	"map":     cty.MapVal(map[string]cty.Value{"a": cty.NumberIntVal(1), "b": cty.NumberIntVal(0)}),
	"objects": cty.ListVal([]cty.Value{cty.ObjectVal(map[string]cty.Value{"a": cty.True, "b": cty.StringVal("b")})}),
	"empty":   cty.ListValEmpty(cty.Object(map[string]cty.Type{"a": cty.String})),
	"nothing": cty.NullVal(cty.String),
	"nolist":  cty.NullVal(cty.List(cty.String)),
}

var unknownVariables = map[string]cty.Value{
	"id":   cty.UnknownVal(cty.String),
	"size": cty.UnknownVal(cty.Number),
	"on":   cty.UnknownVal(cty.Bool),
	"ids":  cty.UnknownVal(cty.List(cty.String)),
	"tags": cty.UnknownVal(cty.Map(cty.String)),
	"pair": cty.UnknownVal(cty.Object(map[string]cty.Type{"a": cty.String, "b": cty.Number})),
}

// grammar lists the forms of each sort of expression: Any, Bool, Number, String and Collection.
// A capital letter on its own is a part, and the forms after "|" need unknownVariables.
var grammar = map[string][2]string{
	"A": {`null; var.nothing; x; k; B; N; S; C; C`, `C[A]; C[N]; C[S]; C.a; C[0]; (B ? A : A); try(A, A); x.a`},
	"B": {`true; false; "true" | var.on`, `(A == A); (S == S); (C != C); (N == N); (A != null); (N < N); (N >= N); (N > N); (B && B); (B || B); !B; can(A); (B ? B : B)`},
	"N": {`0; 1; 2; 0.5; "1"; 4294967296 | var.size`, `(N + N); (N - N); (N * N); (N / 3); (N % 2); (B ? N : N); (1 - -N)`},
	"S": {`"a"; "b"; ""; "a-" | var.id`, `"a-${S}"; "${S}${N}"; "${A}"; "b${A}"; "%{if B}a%{else}${S}%{endif}"; "%{for x in C}${A},%{endfor}"; (B ? S : N)`},
	"C": {
		`[]; {}; var.list; var.numbers; var.map; var.objects; var.empty; var.nolist | var.ids; var.tags; var.pair`,
		`[A]; [S, N]; [C, C]; { a = A }; { a = S, b = A }; { (S) = A, b = N }; (B ? C : C); C[*]; (C[*].a); A[*]; ` +
			`[for k, x in C : A]; [for k, x in C : x if B]; { for k, x in C : S => A }; { for k, x in C : k => A... if B }`,
	},
}

var part = regexp.MustCompile(`\b[ABNSC]\b`)

func generate(random *rand.Rand, sort string, depth int, unknowns bool) string {
	if random.IntN(25) == 0 {
		sort = "A"
	}
	leaves, more, _ := strings.Cut(grammar[sort][0], " | ")
	if unknowns && more != "" {
		leaves += "; " + more + "; " + more
	}
	if depth > 0 && random.IntN(4) > 0 {
		leaves = grammar[sort][1]
		if sort == "A" {
			leaves += "; B; N; S; C; C; C"
		}
	}
	forms := strings.Split(leaves, "; ")
	return "(" + part.ReplaceAllStringFunc(forms[random.IntN(len(forms))], func(sort string) string {
		return generate(random, sort, depth-1, unknowns)
	}) + ")"
}

// agree compares what is known in two values. HCL types some unknowns that we leave untyped, and the reverse.
func agree(got, want cty.Value) bool {
	switch {
	case !got.IsKnown() || !want.IsKnown():
		return got.IsKnown() == want.IsKnown()
	case want.IsWhollyKnown():
		return got.RawEquals(want)
	case got.IsNull() || !got.CanIterateElements() || got.LengthInt() != want.LengthInt():
		return false
	}
	wanted := want.AsValueSlice()
	for i, elem := range got.AsValueSlice() {
		if !agree(elem, wanted[i]) {
			return false
		}
	}
	return true
}

// referenceValue evaluates with HCL, which panics on a few conversions.
func referenceValue(expr hcl.Expression, context *hcl.EvalContext) (v cty.Value, diags hcl.Diagnostics, panicked bool) {
	defer func() { panicked = recover() != nil }()
	v, diags = expr.Value(context)
	return v, diags, false
}

func TestAgainstHCL(t *testing.T) {
	scope, variables := names{}, map[string]cty.Value{}
	for _, group := range []map[string]cty.Value{knownVariables, unknownVariables} {
		for name, v := range group {
			scope[name], variables[name] = value.FromCty(v), v
		}
	}
	context := &hcl.EvalContext{
		Variables: map[string]cty.Value{"var": cty.ObjectVal(variables)},
		Functions: map[string]function.Function{"try": tryfunc.TryFunc, "can": tryfunc.CanFunc},
	}
	for _, unknowns := range []bool{false, true} {
		t.Run(fmt.Sprintf("unknowns=%t", unknowns), func(t *testing.T) {
			random, values, failures := rand.New(rand.NewPCG(1, 2)), 0, 0
			for i := 0; i < *expressions && failures < 10; i++ {
				text := `[for k, x in [{ a = 1 }] : ` + generate(random, "A", 2+i%3, unknowns) + `][0]`
				if unknowns { // The bounds of an unknown number are whole numbers here.
					text = strings.NewReplacer("0.5", "3", "/ 3", "/ 1").Replace(text)
				}
				expr := parse(t, text)
				want, wantDiags, panicked := referenceValue(expr, context)
				got, diags := newEvaluator().Expr(expr, scope)
				switch {
				case panicked || diags.HasErrors() && wantDiags.HasErrors():
				case !diags.HasErrors() && !wantDiags.HasErrors() && agree(got.Cty(), want):
					values++
				default:
					failures++
					t.Errorf("%s\n got %#v %v\nwant %#v %v", text, got.Cty(), diags, want, wantDiags)
				}
			}
			if values < *expressions/3 {
				t.Errorf("only %d expressions gave a value", values)
			}
		})
	}
}
