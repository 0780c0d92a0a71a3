package diff

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

const testFacts = `{"format_version": 1, "types": {"acme_listed": {
	"always": ["name", "zone", "disk.type"], "never": ["size", "tags", "steps", "note", "secret", "peer", "tier"],
	"cleared": ["note", "tags.*"], "ordered": ["steps"], "opaque": ["secret"],
	"normalize": {"zone": "lower"}, "defaults": {"tier": "basic"}
}}}`

func typeNamed(t *testing.T, name string) provider.Type {
	t.Helper()
	resolver := provider.NewResolver()
	if err := resolver.AddFacts("facts.json", []byte(testFacts)); err != nil {
		t.Fatal(err)
	}
	return resolver.Resolve(provider.Key{Type: name})
}

// object reads a JSON object, or returns nil for "". An attribute "AFTER_APPLY" or "OFFLINE" becomes that kind of unknown.
func object(t *testing.T, text string) *value.Value {
	t.Helper()
	if text == "" {
		return nil
	}
	v, err := value.FromJSON([]byte(text), limit.NewBudget(wire.Limits{}))
	if err != nil {
		t.Fatal(err)
	}
	attributes := map[string]*value.Value{}
	for i, name := range v.Keys() {
		switch attributes[name] = v.At(i); v.At(i).Str() {
		case "AFTER_APPLY":
			attributes[name] = value.AfterApply(value.Source{Name: name})
		case "OFFLINE":
			attributes[name] = value.Offline(value.Source{Kind: "variable", Name: name}, value.String(name))
		}
	}
	return value.Object(attributes)
}

// describe writes a difference as "path=effect", and a doubt as "path?kind".
func describe(r Result) string {
	var parts []string
	for _, d := range r.Changed {
		parts = append(parts, fmt.Sprintf("%s=%s", d.Path, d.Effect))
	}
	for _, d := range r.Doubts {
		parts = append(parts, d.Path+"?"+[...]string{"not known", "not stored", "reordered", "zero", "not default"}[d.Kind])
	}
	return strings.Join(parts, ", ")
}

func TestArguments(t *testing.T) {
	for _, c := range []struct{ name, typeName, want, stored, previous, result string }{
		{name: "an edit has the effect in the facts", want: `{"name": "b", "size": 2}`, stored: `{"name": "a", "size": 1}`, result: "name=always, size=never"},
		{name: "with no facts the effect is unknown", typeName: "acme_other", want: `{"name": "b"}`, stored: `{"name": "a"}`, result: "name=unknown"},
		{name: "a computed attribute is no change", want: `{}`, stored: `{"id": "1", "size": 1}`},
		{name: "a number equals its text", want: `{"size": "1.0"}`, stored: `{"size": 1}`},
		{name: "another spelling", want: `{"zone": "EU"}`, stored: `{"zone": "eu"}`},
		{name: "a write-only argument", want: `{"key_wo": "AFTER_APPLY"}`, stored: `{}`},
		{name: "known after apply", want: `{"name": "AFTER_APPLY"}`, stored: `{"name": "a"}`, result: "name=always"},
		{name: "not known offline", want: `{"name": "OFFLINE"}`, stored: `{"name": "a"}`, result: "name?not known"},
		{name: "the previous configuration settles a doubt", want: `{"name": "OFFLINE"}`, stored: `{"name": "a"}`, previous: `{"name": "OFFLINE"}`},
		{name: "state beats the previous configuration", want: `{"size": 2}`, stored: `{"size": 2}`, previous: `{"size": 1}`},
		{name: "an opaque argument", want: `{"secret": "a"}`, stored: `{"secret": "hash"}`, result: "secret?not stored"},
		{name: "an opaque argument that was edited", want: `{"secret": "a"}`, stored: `{"secret": "hash"}`, previous: `{"secret": "b"}`, result: "secret=never"},
		{name: "a cleared argument is left out", want: `{}`, stored: `{"note": "a"}`, result: "note=never"},
		{name: "a removed argument may keep its value", want: `{}`, previous: `{"zone": "eu"}`, result: "zone=sometimes"},
		{name: "the default is written out", want: `{"tier": "basic"}`, previous: `{}`},
		{name: "state lacks the default", want: `{}`, stored: `{"tier": "gold"}`, result: "tier?not default"},
		{name: "false for null", want: `{"note": false}`, previous: `{}`, result: "note?zero"},
		{name: "a map's key is not reported", want: `{"tags": {"a": "1"}}`, stored: `{"tags": {"a": "1", "private": "2"}}`, result: "tags=never"},
		{name: "a block's argument is reported", want: `{"disk": [{"type": "ssd"}]}`, stored: `{"disk": [{"type": "hdd", "iops": 3}]}`, result: "disk.type=always"},
		{name: "a possible set in another order", want: `{"peer": ["a", "b"]}`, stored: `{"peer": ["b", "a"]}`, result: "peer?reordered"},
		{name: "a list in another order", want: `{"steps": ["a", "b"]}`, stored: `{"steps": ["b", "a"]}`, result: "steps=never"},
		{
			name: "one policy in two forms", want: `{"note": "{\"Statement\": [{\"Action\": [\"a\"]}]}"}`,
			stored: `{"note": "{\"Statement\":{\"Sid\":\"\",\"Action\":\"a\"}}"}`,
		},
		{name: "terraform_data converts nothing", typeName: "terraform_data", want: `{"input": "1"}`, stored: `{"input": 1}`, result: "input=never"},
		{
			name: "terraform_data keeps the order", typeName: "terraform_data", want: `{"triggers_replace": [1, 2]}`,
			stored: `{"triggers_replace": [2, 1]}`, result: "triggers_replace=always",
		},
	} {
		comparer := Comparer{Type: typeNamed(t, cmp.Or(c.typeName, "acme_listed"))}
		if got := describe(comparer.Arguments(object(t, c.want), Object{Stored: object(t, c.stored), Previous: object(t, c.previous)})); got != c.result {
			t.Errorf("%s: got %q, want %q", c.name, got, c.result)
		}
	}
}

func TestAReleasedIDInStateIsARemovedLink(t *testing.T) {
	comparer := Comparer{Type: typeNamed(t, "acme_other"), Released: func(id string) bool { return id == "st-1" }}
	stored := object(t, `{"id": "st-1", "stores": ["st-1"], "zone": "eu"}`)
	if got := describe(comparer.Arguments(value.Object(nil), Object{Stored: stored})); got != "stores=unknown" {
		t.Errorf("got %q, want a change to stores alone", got)
	}
}

func TestNewSensitivityUpdatesTerraformData(t *testing.T) {
	comparer := Comparer{Type: typeNamed(t, "terraform_data")}
	want := value.Object(map[string]*value.Value{"triggers_replace": value.String("a").Sensitive()})
	got := comparer.Arguments(want, Object{Stored: object(t, `{"triggers_replace": "a"}`)})
	if describe(got) != "triggers_replace=never" || !got.Changed[0].MarkOnly {
		t.Errorf("got %+v, want an update of the mark alone", got)
	}
}

func TestInstancesShareTheComparisonOfALongList(t *testing.T) {
	const length = 100
	list := func(last string) *value.Value {
		elems := []*value.Value{value.String(last)}
		for i := range int64(length) {
			elems = append(elems, value.Int(i))
		}
		return value.Object(map[string]*value.Value{"steps": value.Tuple(elems)})
	}
	budget, want, have := limit.NewBudget(wire.Limits{}), list("new"), Object{Previous: list("old")}
	comparer := Comparer{Type: typeNamed(t, "acme_listed"), Shared: NewShared(budget)}
	first := describe(comparer.Arguments(want, have))
	spent := budget.Spent()
	second := describe(comparer.Arguments(want, have))
	if again := budget.Spent() - spent; first != "steps=never" || second != first || spent < length || again >= length {
		t.Errorf("got %q for %d fuel, then %q for %d", first, spent, second, again)
	}
}
