package value

import (
	"errors"
	"math/big"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/wire"
)

func fromJSON(t testing.TB, text string) *Value {
	t.Helper()
	v, err := FromJSON([]byte(text), limit.NewBudget(wire.Limits{}))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

func existing(name string, arguments *Value) *Value {
	instance := &addr.Instance{Block: addr.Block{Type: "aws_x", Name: name}}
	return arguments.Open(Offline(Source{Kind: "state", Instance: instance}, String(name)).WithSchema(openSchema{})).OwnedBy(instance, openSchema{})
}

func TestFromJSON(t *testing.T) {
	for _, text := range []string{
		`null`, ` 1 `, `-0.25e2`, `12345678901234567890123`, `"e\u0301\\\"\ud83d\ude00"`, `[]`, `{}`,
		"{\"b\" : [1,true , null],\r\n\t\"a\":{\"\":\"]}\"}}",
	} {
		var want ctyjson.SimpleJSONValue
		if err := want.UnmarshalJSON([]byte(text)); err != nil {
			t.Fatal(err)
		}
		if got := fromJSON(t, text).Cty(); !got.RawEquals(want.Value) {
			t.Errorf("%s gives %#v", text, got)
		}
	}
	if v := fromJSON(t, `{"a": 1, "b": 2, "a": 3}`); !Same(v, fromJSON(t, `{"a": 3, "b": 2}`)) {
		t.Errorf("a repeated key gives %#v", v.Cty())
	}
}

func TestFromJSONRefuses(t *testing.T) {
	for text, overLimit := range map[string]bool{
		``: false, `{"a": hunter2}`: false, `[1] 2`: false, `"hunter2`: false,
		`1e99999999`: true, `1e999999999999`: false, `[1e-5000]`: true,
		strings.Repeat("9", 100_000):                      true,
		strings.Repeat("[", 65) + strings.Repeat("]", 65): true,
		strings.Repeat("[", 100_000):                      true,
	} {
		var exceeded *limit.Exceeded
		_, err := FromJSON([]byte(text), limit.NewBudget(wire.Limits{}))
		if err == nil || overLimit && !errors.As(err, &exceeded) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.30s gives %v", text, err)
		}
	}
}

func TestNumberText(t *testing.T) {
	third := cty.NumberIntVal(1).Divide(cty.MustParseNumberVal("3"))
	for _, n := range []cty.Value{third, cty.NumberFloatVal(0.1), cty.NumberFloatVal(1 << 64), cty.PositiveInfinity} {
		if got, want := FromCty(n).Text(), n.AsBigFloat().Text('f', -1); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for _, text := range []string{"-7", "0.1", "0.10000000000000000001", "100000000000000000001"} {
		if got := fromJSON(t, text).Text(); got != text {
			t.Errorf("%s gives %s", text, got)
		}
	}
	if !Same(Number(big.NewFloat(0.1)), fromJSON(t, "0.1")) || Same(fromJSON(t, "0.1"), fromJSON(t, "0.10000000000000000001")) {
		t.Error("numbers should be the same exactly when their text is")
	}
}

func TestSetsOfUnknowns(t *testing.T) {
	a, b, later := existing("a", Object(nil)).Get("id"), existing("b", Object(nil)).Get("id"), AfterApply(Source{Name: "x"})
	set := func(elems ...*Value) *Value { return Set(cty.String, elems) }
	if merged := set(a, a); merged.Len() != 1 || !merged.LengthKnown() {
		t.Error("the same offline term should be one element")
	}
	if !Same(set(a, b), set(b, a)) || Same(set(a, b), set(a, String("b"))) {
		t.Error("a set's term should depend on its elements, and not on their order")
	}
	length := Length(set(later, later))
	if least, most := length.Bounds(); !length.IsAfterApply() || least != 1 || most != 2 {
		t.Errorf("two unknowns make %d to %d elements", least, most)
	}
	if answer := Equal(length, Int(0)); !answer.IsKnown() || answer.True() {
		t.Error("a set with elements is not empty")
	}
}

func TestMarkSensitive(t *testing.T) {
	plain := fromJSON(t, `{"a": [1, 2], "b": 3}`)
	v := MarkSensitive(plain, []*Value{String("a"), Int(1)})
	if !v.Get("a").At(1).IsSensitive() || v.Get("a").At(0).IsSensitive() || v.IsSensitive() || !v.HasSensitive() || plain.HasSensitive() {
		t.Error("only a[1] of the copy should be sensitive")
	}
	for _, path := range [][]*Value{{String("c")}, {String("a"), Int(2)}, {String("b"), Int(0)}, {Int(0)}} {
		if MarkSensitive(plain, path).HasSensitive() {
			t.Errorf("%#v leads nowhere", Tuple(path).Cty())
		}
	}
}

func TestEqualInsideResource(t *testing.T) {
	stored := existing("a", fromJSON(t, `{"zones": ["a"]}`)).Get("zones")
	list := List(cty.String, []*Value{String("a")})
	if !Equal(stored, list).True() || Equal(fromJSON(t, `["a"]`), list).True() {
		t.Error("only an array from a resource may be a list")
	}
}

func TestEqualConvertsConfiguredPrimitives(t *testing.T) {
	port := existing("a", fromJSON(t, `{"port": "80"}`)).Get("port")
	if !Equal(port, Int(80)).True() || Equal(port, Int(81)).True() || Equal(String("80"), Int(80)).True() {
		t.Error("only a string from a resource may be a number")
	}
}

func BenchmarkFromJSON(b *testing.B) {
	data := []byte("[" + strings.Repeat(`{"id": "i-0123456789", "port": 443, "tags": {"Name": "web"}, "zones": ["a", "b"]},`, 10_000) + "null]")
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if _, err := FromJSON(data, limit.NewBudget(wire.Limits{})); err != nil {
			b.Fatal(err)
		}
	}
}

// openSchema describes a type whose provider may add attributes, and whose objects always have an id.
type openSchema struct{}

func (openSchema) Closed() bool                     { return false }
func (openSchema) NeverEmpty(attribute string) bool { return attribute == "id" }
func (openSchema) Single(string, bool) bool         { return false }

func TestOnlyTheSchemaSaysThatAnAttributeIsNeverEmpty(t *testing.T) {
	source := Source{Kind: "state", Instance: &addr.Instance{}}
	existing := Offline(source).WithSchema(openSchema{})
	if !existing.Attr("id").IsNonEmpty() {
		t.Error("the id of an existing object may be empty")
	}
	for name, v := range map[string]*Value{
		"another attribute":    existing.Attr("arn"),
		"a nested id":          existing.Attr("disk").Attr("id"),
		"an id with no schema": Offline(source).Attr("id"),
		"a new object's id":    AfterApply(source).WithSchema(openSchema{}).Attr("id"),
	} {
		if v.IsNonEmpty() {
			t.Errorf("%s is taken as never empty", name)
		}
	}
}
