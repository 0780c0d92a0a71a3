package config

import (
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/wire"
)

// FuzzLoad checks that a cached load repeats a fresh one, and that any input gives a whole tree and real places.
func FuzzLoad(f *testing.F) {
	for _, c := range mistakes {
		f.Add(strings.ReplaceAll(c.text, ";", "\n"), c.engine == wire.OpenTofu)
	}
	f.Add("locals {\n a = <<-EOT\n"+strings.Repeat("  a line\n", 40)+"  ${[for x in y : x]}\nEOT\n}", false)
	f.Add(`-- a.tf.json --
{"resource": {"a": {"b": {"dynamic": {"c": {"for_each": "${x}", "content": {}}}, "depends_on": ["a.c"]}}}, "module": {"m": {"source": "a/b/c"}}}`, false)
	f.Fuzz(func(t *testing.T, text string, tofu bool) {
		opts := Options{Cache: &Cache{}, Budget: limit.NewBudget(wire.Limits{ModuleCalls: 100})}
		if tofu {
			opts.Engine = wire.OpenTofu
		}
		files := filesOf(text)
		tree, diags := Load(files, opts)
		_, again := Load(files, opts)
		if idsOf(diags) != idsOf(again) || len(diags) > 0 && diags.Error() != again.Error() {
			t.Fatalf("first %v, then %v", diags, again)
		}
		for _, d := range diags {
			if d.Subject == nil {
				continue
			}
			if _, ok := files.Text(d.Subject.Filename); !ok {
				t.Errorf("%v is in no file", d)
			}
		}
		checkWhole(t, tree, diags.HasErrors())
	})
}

func checkWhole(t *testing.T, tree *Tree, failed bool) {
	t.Helper()
	if tree.Module == nil {
		if tree.Broken && !failed {
			t.Errorf("%s is broken with no error", tree.Path)
		}
		return
	}
	if len(tree.Children) != len(tree.Calls) || tree.Incomplete && !failed {
		t.Errorf("%q is not whole", tree.Path)
	}
	// Walking an expression panics if the parser left a hole in it.
	for _, local := range tree.Locals {
		local.Expr.Variables()
	}
	for _, r := range tree.Resources {
		for _, attr := range r.Body.Attributes {
			attr.Expr.Variables()
		}
	}
	for _, child := range tree.Children {
		checkWhole(t, child, failed)
	}
}
