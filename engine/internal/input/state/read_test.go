package state

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/wire"
)

const stored = `{"version": 4,
"outputs": {"o": {"value": ["a"], "type": ["list", "string"], "sensitive": true}},
"resources": [
 {"module": "module.m[\"a.b\"]", "mode": "managed", "type": "terraform_data", "name": "x",
  "provider": "module.m.provider[\"terraform.io/builtin/terraform\"].west", "instances": [
  {"index_key": 10, "status": "tainted", "dependencies": ["module.m[\"a.b\"].data.a_b.c"], "create_before_destroy": true,
   "attributes": {"input": {"value": {"s": ["b", "a"], "p": "hunter2"}, "type": ["object", {"s": ["set", "string"], "p": "string"}]},
     "tags": {"type": "web", "value": "x"}},
   "sensitive_attributes": [[{"type": "get_attr", "value": "input"}, {"type": "index", "value": {"value": "p", "type": "string"}}]]},
  {"index_key": 2, "deposed": "00000001", "dependencies": ["module.m[\"a.b\"].data.a_b.c"]},
  {"index_key": 2, "depends_on": ["module.ignored"]}]},
 {"mode": "data", "type": "a_b", "name": "c", "provider": "provider.a.old", "instances": [
  {"index_key": "k", "attributes_flat": {"id": "1", "tags.%": "1", "tags.a.b": "c", "rule.#": "1", "rule.0.port": "80"}}]}]}`

const shown = `{"format_version": "1.0", "values": {"root_module": {"child_modules": [{"address": "module.m[\"a.b\"]", "resources": [
 {"mode": "managed", "type": "a_b", "name": "x", "index": 0, "provider_name": "registry.opentofu.org/corp/a", "tainted": true,
  "values": {"list": [1, "hunter2"]}, "sensitive_values": {"list": [false, true]}, "depends_on": ["a_b.c"]},
 {"mode": "managed", "type": "a_b", "name": "x", "index": 0, "deposed_key": "00000001"}]}]}}}`

func budget() *limit.Budget { return limit.NewBudget(wire.Limits{}) }

func mustRead(t *testing.T, text string) *State {
	t.Helper()
	s, diags := Read("state", []byte(text), budget())
	if diags != nil {
		t.Fatal(diags)
	}
	return s
}

func summary(s *State) string {
	var out strings.Builder
	for _, o := range s.Objects {
		fmt.Fprintln(&out, o.Addr, o.Deposed, o.Provider, o.Tainted, o.CreateBeforeDestroy, o.Dependencies)
	}
	return out.String()
}

func TestVersion4(t *testing.T) {
	s := mustRead(t, stored)
	const want = `data.a_b.c["k"]  { hashicorp/a old} false false []
module.m["a.b"].terraform_data.x[2]  {module.m builtin/terraform west} false false []
module.m["a.b"].terraform_data.x[2] 00000001 {module.m builtin/terraform west} false false [module.m.data.a_b.c]
module.m["a.b"].terraform_data.x[10]  {module.m builtin/terraform west} true true [module.m.data.a_b.c]
`
	if got := summary(s); got != want || !s.CreateBeforeDestroyKnown || !s.Typed {
		t.Fatalf("got\n%swant\n%s", got, want)
	}
	input := s.Objects[3].Attributes.Get("input")
	if !input.Get("s").Type().Equals(cty.Set(cty.String)) || !input.Get("p").IsSensitive() || input.Get("s").IsSensitive() {
		t.Error("input lost its type or its marks")
	}
	if s.Objects[3].Attributes.Get("tags").Get("type") == nil {
		t.Error("a map that only looks like a wrapper was opened")
	}
	if flat := s.Objects[0].Attributes; flat.Get("tags").Get("a.b").Str() != "c" || flat.Get("rule").At(0).Get("port").Str() != "80" {
		t.Error("flat attributes were not rebuilt")
	}
	if &s.Objects[2].Dependencies[0] != &s.Objects[3].Dependencies[0] {
		t.Error("equal dependencies are not shared")
	}
	if o := s.Outputs.Get("o"); !o.IsSensitive() || !o.Type().IsListType() {
		t.Error("the output lost its type or its mark")
	}
}

func TestShown(t *testing.T) {
	s := mustRead(t, shown)
	const want = `module.m["a.b"].a_b.x[0]  { corp/a } true false [a_b.c]
module.m["a.b"].a_b.x[0] 00000001 {  } false false []
`
	if got := summary(s); got != want || s.CreateBeforeDestroyKnown || s.Typed {
		t.Fatalf("got\n%swant\n%s", got, want)
	}
	if list := s.Objects[0].Attributes.Get("list"); list.At(0).IsSensitive() || !list.At(1).IsSensitive() {
		t.Error("wrong marks")
	}
}

func TestEmptyStates(t *testing.T) {
	for _, text := range []string{"", "\xef\xbb\xbf\r\n", `{"format_version": "1.0"}`, `{"version": 4, "resources": null}`} {
		if s := mustRead(t, text); len(s.Objects) > 0 || s.Outputs.Len() > 0 {
			t.Errorf("%q is not empty", text)
		}
	}
}

func TestPowerShellOutput(t *testing.T) {
	raw := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(stored, "\n", "\r\n"))) {
		raw = append(raw, byte(unit), byte(unit>>8))
	}
	if got, want := summary(mustRead(t, string(raw))), summary(mustRead(t, stored)); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func oneInstance(instance string) string {
	return `{"version": 4, "resources": [{"mode": "managed", "type": "a", "name": "b", "instances": [` + instance + `]}]}`
}

var refusals = []struct{ text, id, detail string }{
	{`{"version": 3, "serial": 1, "modules": []}`, "unsupported-state", "version 3"},
	{`{"version": 5, "serial": 1}`, "unsupported-state", "not version 4"},
	{`{"version": 3, "serial": 1, "backend": {"config": "hunter2"}, "modules": []}`, "not-a-state", "state pull"},
	{`{"serial": 1, "encrypted_data": "hunter2"}`, "encrypted-state", "tofu state pull"},
	{`{"format_version": "1.2", "planned_values": {}}`, "not-a-state", "--plan"},
	{"PK\x03\x04", "not-a-state", "--plan"},
	{`password = "hunter2"`, "not-a-state", "-var-file"},
	{`{"password": "hunter2", "version": "1"}`, "not-a-state", "-var-file"},
	{"# a.b:\nresource \"a\" \"b\" {\n  p = \"hunter2\"\n}", "not-a-state", "for people"},
	{"{\x00\"\x00", "not-a-state", "UTF-16"},
	{"{\"version\": 4,\n \"a\": \"hunter2", "invalid-state", "cut short: its JSON ends at line 2, column 15"},
	{"{\"version\": 4,\n \"a\": hunter2}", "invalid-state", "line 2, column 7"},
	{`{"version": 4, "resources": "hunter2"}`, "invalid-state", "wrong type of value for resources"},
	{`{"format_version": "2.0"}`, "invalid-state", "format_version"},
	{oneInstance(`{}, {}`), "invalid-state", "a.b twice"},
	{oneInstance(`{"index_key": 1.5}`), "invalid-state", "instance key"},
	{oneInstance(`{"attributes": "hunter2"}`), "invalid-state", "for a.b"},
	{oneInstance(`{"dependencies": ["module.m"]}`), "invalid-state", "dependency"},
	{oneInstance(`{"attributes": {"a": 1e99999}}`), "limit-exponent", "The state"},
	{strings.Repeat("[", 20_000), "limit-nesting", "The state"},
}

func TestRefusals(t *testing.T) {
	for _, c := range refusals {
		s, diags := Read("state", []byte(c.text), budget())
		if len(diags) != 1 || diag.Of(diags[0]).ID != c.id || !strings.Contains(diags[0].Detail, c.detail) || len(s.Objects) > 0 {
			t.Errorf("%.60s: got %v, want %s with %q", c.text, diags, c.id, c.detail)
		} else if strings.Contains(diags.Error(), "hunter2") || diags[0].Subject != nil && !diag.Of(diags[0]).NoSnippet {
			t.Errorf("%.60s: %v may show a value", c.text, diags)
		}
	}
}

// FuzzRead checks that any input gives the same answer twice, and an error or sorted, distinct, whole objects.
func FuzzRead(f *testing.F) {
	f.Add([]byte(stored))
	f.Add([]byte(shown))
	for _, c := range refusals {
		f.Add([]byte(c.text[:min(len(c.text), 200)]))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		s, diags := Read("state", raw, budget())
		again, againDiags := Read("state", raw, budget())
		if summary(s) != summary(again) || fmt.Sprint(diags) != fmt.Sprint(againDiags) {
			t.Fatalf("first %v, then %v", diags, againDiags)
		}
		for i, o := range s.Objects {
			if diags.HasErrors() || !o.Attributes.IsMapping() || i > 0 && compareObjects(s.Objects[i-1], o) >= 0 {
				t.Fatalf("bad object %s", o.Addr)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	instances := make([]string, 50_000)
	for i := range instances {
		instances[i] = fmt.Sprintf(`{"index_key": %d, "schema_version": 0, "attributes": {"id": "%036[1]d", "input": {"value": "v%[1]d", "type": "string"},
"output": {"value": "v%[1]d", "type": "string"}, "triggers_replace": null}, "sensitive_attributes": [], "dependencies": ["a.c", "module.m.a.d"]}`, i)
	}
	raw := []byte(oneInstance(strings.Join(instances, ",")))
	b.SetBytes(int64(len(raw)))
	for b.Loop() {
		if _, diags := Read("state", raw, budget()); diags != nil {
			b.Fatal(diags)
		}
	}
}
