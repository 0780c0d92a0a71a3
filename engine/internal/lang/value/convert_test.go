package value

import (
	"errors"
	"flag"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plangraph/plangraph/engine/internal/limit"
)

var cases = flag.Int("cases", 10_000, "how many generated cases to compare with cty")

type generator struct{ *rand.Rand }

func newGenerator() generator { return generator{rand.New(rand.NewPCG(3, 4))} }

func (g generator) value(depth int) cty.Value {
	leaves := []cty.Value{
		cty.StringVal("a"), cty.StringVal("1"), cty.StringVal("true"), cty.NumberIntVal(10), cty.MustParseNumberVal("2.5"),
		cty.True, cty.NullVal(cty.DynamicPseudoType), cty.NullVal(cty.String), cty.ListValEmpty(cty.Number),
	}
	if depth == 0 || g.IntN(6) == 0 {
		return leaves[g.IntN(len(leaves))]
	}
	elems, attrs := make([]cty.Value, g.IntN(3)), map[string]cty.Value{}
	for i := range elems {
		elems[i] = g.value(depth - 1)
		attrs[string(rune('a'+g.IntN(2)))] = elems[i]
	}
	uniform := len(elems) > 0 && cty.CanListVal(elems) && !cty.TupleVal(elems).Type().HasDynamicTypes()
	switch kind := g.IntN(5); {
	case kind == 0 && uniform:
		return cty.ListVal(elems)
	case kind == 1 && uniform:
		return cty.SetVal(elems)
	case kind == 2 && uniform:
		return cty.MapVal(attrs)
	case kind%2 == 0:
		return cty.ObjectVal(attrs)
	default:
		return cty.TupleVal(elems)
	}
}

func (g generator) constraint(depth int) cty.Type {
	if depth == 0 || g.IntN(6) == 0 {
		return []cty.Type{cty.String, cty.String, cty.Number, cty.Bool, cty.DynamicPseudoType, cty.DynamicPseudoType}[g.IntN(6)]
	}
	a, b := g.constraint(depth-1), g.constraint(depth-1)
	return []cty.Type{
		cty.List(a), cty.Set(a), cty.Map(a), cty.Tuple([]cty.Type{a, b}),
		cty.ObjectWithOptionalAttrs(map[string]cty.Type{"a": a, "b": b}, []string{"a", "b"}[g.IntN(2):]),
	}[g.IntN(5)]
}

// convertByCty reports whether cty gives an answer at all: it panics on a few conversions.
func convertByCty(v cty.Value, ty cty.Type) (converted cty.Value, converts, answered bool) {
	defer func() { answered = recover() == nil }()
	converted, err := convert.Convert(v, ty)
	return converted, err == nil, true
}

func TestConvertAgreesWithCty(t *testing.T) {
	g, converted, failures := newGenerator(), 0, 0
	for i := 0; i < *cases && failures < 8; i++ {
		v, ty := g.value(1+i%3), g.constraint(1+i%3/2+i%2)
		want, converts, answered := convertByCty(v, ty)
		got, err := Convert(FromCty(v), ty)
		switch {
		case !answered || !converts && err != nil:
		case converts && err == nil && Same(got, FromCty(want)) && got.Type().Equals(want.Type().WithoutOptionalAttributesDeep()):
			converted++
		case err == nil:
			failures++
			t.Errorf("%#v to %#v\n got %#v\nwant %#v", v, ty, got.Cty(), want)
		default:
			failures++
			t.Errorf("%#v to %#v\n got %v\nwant %#v", v, ty, err, want)
		}
	}
	if converted < *cases/10 {
		t.Errorf("only %d conversions succeeded", converted)
	}
}

func TestUnifyAgreesWithCty(t *testing.T) {
	g, failures := newGenerator(), 0
	for i := 0; i < *cases && failures < 8; i++ {
		types := make([]cty.Type, 2+i%2)
		for j := range types {
			types[j] = g.value(i % 3).Type()
		}
		want, _ := convert.UnifyUnsafe(types)
		if got := Unify(types); !SameType(got, want) {
			failures++
			t.Errorf("%#v\n got %#v\nwant %#v", types, got, want)
		}
	}
}

func TestSetOrderAgreesWithCty(t *testing.T) {
	g := newGenerator()
	for i := range *cases {
		elems := []cty.Value{g.value(i % 3), g.value(i % 3), g.value(i % 3)}
		if !elems[0].Type().Equals(elems[1].Type()) || !elems[0].Type().Equals(elems[2].Type()) {
			continue
		}
		got := Set(elems[0].Type(), []*Value{FromCty(elems[0]), FromCty(elems[1]), FromCty(elems[2])})
		if want := cty.SetVal(elems).AsValueSlice(); !Same(got, FromCty(cty.TupleVal(want))) {
			t.Fatalf("%#v should be in the order %#v", elems, want)
		}
	}
}

func constraint(t *testing.T, text string) (cty.Type, *typeexpr.Defaults) {
	t.Helper()
	expr, _ := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return ty, defaults
}

func TestApplyDefaults(t *testing.T) {
	ty, defaults := constraint(t, `map(object({ a = optional(number, 1), b = optional(object({ c = optional(string, "c") }), {}), d = optional(bool) }))`)
	got, err := Convert(ApplyDefaults(fromJSON(t, `{"x": {"a": null}, "y": {"a": "2", "b": {"c": 3}}}`), defaults), ty)
	if want := `{"x": {"a": 1, "b": {"c": "c"}, "d": null}, "y": {"a": 2, "b": {"c": "3"}, "d": null}}`; err != nil || !Same(got, fromJSON(t, want)) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestConvertErrors(t *testing.T) {
	for _, test := range []struct{ json, ty, want string }{
		{`[{"port": "hunter2"}]`, `list(object({ port = number }))`, `at [0].port, a number is required`},
		{`{"k": {}}`, `map(object({ port = number }))`, `at ["k"], the attribute "port" is required`},
		{`[1, []]`, `set(any)`, `all the elements must have the same type`},
		{`"hunter2"`, `list(string)`, `a list is required, not a string`},
	} {
		ty, _ := constraint(t, test.ty)
		if _, err := Convert(fromJSON(t, test.json), ty); err == nil || err.Error() != test.want {
			t.Errorf("%s to %s: %v", test.json, test.ty, err)
		}
	}
	var exceeded *limit.Exceeded
	if _, err := Convert(Tuple([]*Value{String("1e99999999")}), cty.List(cty.Number)); !errors.As(err, &exceeded) {
		t.Errorf("a huge exponent gives %v", err)
	}
}

func TestConvertWithoutSchema(t *testing.T) {
	resource := existing("a", fromJSON(t, `{"name": "x"}`))
	ty, _ := constraint(t, `object({ id = string, name = string })`)
	object, err := Convert(resource, ty)
	if err != nil || !Same(object.Get("id"), resource.Get("id")) || object.Get("other") != nil {
		t.Fatalf("an open object converts to %v, %v", object, err)
	}
	if origin, copied := object.Get("id").Copied(); !copied || origin.Attribute != "id" {
		t.Errorf("the id comes from %+v", origin)
	}
	if same, err := Convert(resource, cty.Map(cty.DynamicPseudoType)); err != nil || same != resource {
		t.Errorf("an open object should stay as it is in a map of any: %v", err)
	}
	if block, err := Convert(Blocks([]*Value{fromJSON(t, `{"id": 1, "name": 2}`)}), ty); err != nil || block.Get("id").Str() != "1" {
		t.Errorf("a single block converts to %v, %v", block, err)
	}
	mixed, err := Convert(Tuple([]*Value{resource.Get("block"), fromJSON(t, `{"a": 1}`)}), cty.List(cty.DynamicPseudoType))
	if err != nil || mixed.Len() != 2 {
		t.Errorf("an unknown of no type should not fail a list: %v", err)
	}
	widened, _ := Convert(Tuple([]*Value{resource.Get("id"), Int(1)}), cty.List(cty.DynamicPseudoType))
	if Equal(widened.At(0), String("x")).IsKnown() {
		t.Error("an id next to a number may still be a string")
	}
}

func TestConvertKeepsMarksAndSamples(t *testing.T) {
	list, _ := Convert(Tuple([]*Value{Int(1).Sensitive(), Int(2)}), cty.List(cty.String))
	if !list.At(0).IsSensitive() || list.At(1).IsSensitive() {
		t.Error("only the first element should be sensitive")
	}
	if set, _ := Convert(list, cty.Set(cty.String)); !set.IsSensitive() {
		t.Error("a set with a sensitive element should be sensitive")
	}
	many := PartsOf(Offline(Source{Kind: "variable"}), ListKind).Map(func(Part) *Value { return Int(1) }).Value(cty.DynamicPseudoType)
	if converted, _ := Convert(many, cty.List(cty.String)); PartsOf(converted, ListKind).Parts[0].Elem.Str() != "1" {
		t.Error("the elements of a list that is known in part should become strings")
	}
}

func largeTuple(n int) *Value {
	elems := make([]*Value, n)
	for i := range elems {
		elems[i] = SortedObject([]string{"k" + strconv.Itoa(i)}, []*Value{Int(int64(i))})
	}
	return Tuple(elems)
}

func TestConvertDoesNoWorkTwice(t *testing.T) {
	large, ty := largeTuple(100), cty.List(cty.Map(cty.String))
	first, _ := Convert(large, ty)
	if again, _ := Convert(large, ty); again != first {
		t.Error("the conversion was not remembered")
	}
	if same, _ := Convert(first, ty); same != first {
		t.Error("a value of the right type was rebuilt")
	}
	if marked, _ := Convert(large.Sensitive(), ty); !marked.IsSensitive() || first.IsSensitive() {
		t.Error("a remembered conversion mixed up marks")
	}
}

func BenchmarkConvert100000(b *testing.B) {
	for b.Loop() {
		if _, err := Convert(largeTuple(100_000), cty.Set(cty.DynamicPseudoType)); err != nil {
			b.Fatal(err)
		}
	}
}
