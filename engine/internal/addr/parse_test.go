package addr

import (
	"slices"
	"testing"
)

var canonical = []string{
	"a.b", "a.b[0]", "a.b[*]", "data.a.b", "ephemeral.a.b", "é.ü-1", "module.m", `module.m["x"].module.n[1]`,
	`module.m["a.b[\"c\"]"].a.b["$${x}\n\\"]`, `a.b["%%{\u0001"]`, `a.b[""]`,
}

func mustTarget(t *testing.T, text string) Target {
	t.Helper()
	target, err := ParseTarget(text)
	if err != nil {
		t.Fatal(err)
	}
	return target
}

func TestCanonicalForms(t *testing.T) {
	forms := map[string]string{" a.b[01] ": "a.b[1]", "resource.a.b": "a.b", `a.b["\u0041"]`: `a.b["A"]`}
	for _, text := range canonical {
		forms[text] = text
	}
	for text, want := range forms {
		if got := mustTarget(t, text).String(); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestNotAddresses(t *testing.T) {
	for _, text := range []string{"", "a", "a.", "a.b.c", "a.b[x]", "a.b[-1]", "a.b['x']", `a.b["x"`, "module.", "module.m.", "data.a", "a.b[0][1]"} {
		if target, err := ParseTarget(text); err == nil {
			t.Errorf("%q was read as %s", text, target)
		}
	}
}

func TestTargetContains(t *testing.T) {
	instance := mustTarget(t, `module.m["k"].module.n.a.b[1]`).Instance()
	for text, want := range map[string]bool{
		"module.m": true, `module.m["k"]`: true, `module.m["k"].module.n.a.b`: true, `module.m["k"].module.n.a.b[1]`: true,
		"module.mm": false, `module.m["j"]`: false, `module.m["k"].module.n.a.b[0]`: false, "a.b": false,
	} {
		if got := mustTarget(t, text).Contains(instance); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
	if got := instance.Resource().String(); got != "module.m.module.n.a.b" {
		t.Errorf("got the resource %s", got)
	}
}

func TestInstancesSortNaturally(t *testing.T) {
	var sorted []Instance
	for _, text := range []string{"a.b", "a.b[2]", "a.b[10]", `a.b["a"]`, "data.a.a", "module.m[2].a.b", "module.m[2].module.n.a.b", "module.m[10].a.b"} {
		sorted = append(sorted, mustTarget(t, text).Instance())
	}
	got := slices.Clone(sorted)
	slices.Reverse(got)
	if slices.SortFunc(got, Instance.Compare); !slices.Equal(got, sorted) {
		t.Errorf("got %v", got)
	}
}

// FuzzParseTarget checks that an address, once read, is written in a form that reads back the same.
func FuzzParseTarget(f *testing.F) {
	for _, text := range canonical {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		target, err := ParseTarget(text)
		if err != nil {
			return
		}
		if again := mustTarget(t, target.String()); again != target {
			t.Errorf("%q is written %s, which reads as %#v", text, target, again)
		}
	})
}
