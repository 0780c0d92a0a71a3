package config

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/tools/txtar"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// filesOf reads a txtar archive, whose leading text is main.tf. The host has said that the folder "absent" is missing.
func filesOf(text string) *source.Tree {
	archive := txtar.Parse([]byte(text))
	files := map[string]wire.Content{"main.tf": archive.Comment}
	for _, file := range archive.Files {
		files[file.Name] = file.Data
	}
	return source.New(files, ".", wire.SideCurrent, []wire.Answer{{Need: wire.Need{Path: "absent", Kind: wire.NeedModule}, Missing: true}})
}

func mustLoad(t *testing.T, text string, opts Options) *Tree {
	t.Helper()
	tree, diags := Load(filesOf(text), opts)
	if len(diags) > 0 {
		t.Fatal(diags)
	}
	return tree
}

func idsOf(diags hcl.Diagnostics) string {
	var ids []string
	for _, d := range diags {
		ids = append(ids, diag.Of(d).ID)
	}
	return strings.Join(ids, " ")
}

// show writes a body with the values of its arguments, where var.v is "V".
func show(body Body) string {
	context := &hcl.EvalContext{Variables: map[string]cty.Value{"var": cty.ObjectVal(map[string]cty.Value{"v": cty.StringVal("V")})}}
	var parts []string
	for _, attr := range body.Attributes {
		v, _ := attr.Expr.Value(context)
		parts = append(parts, fmt.Sprintf("%s=%#v", attr.Name, v))
	}
	for _, block := range body.Blocks {
		parts = append(parts, fmt.Sprintf("%s:%s{%s}", block.Type, block.Iterator, show(block.Body)))
	}
	return strings.NewReplacer("cty.StringVal", "", "cty.NumberIntVal", "").Replace(strings.Join(parts, " "))
}

func showResource(r *Resource) string {
	return fmt.Sprintln(r.Addr, show(r.Body), show(r.Provisioners), r.Provider.Name, r.Provider.Alias, r.Count != nil, len(r.DependsOn),
		r.CreateBeforeDestroy != nil, len(r.IgnoreChanges), len(r.ReplaceTriggeredBy), len(r.Preconditions))
}

func TestBothSyntaxesAgree(t *testing.T) {
	native := mustLoad(t, `
resource "a_b" "c" {
  count      = 1
  provider   = a.west
  depends_on = [module.m]
  name       = "x-${var.v}"
  outer {
    dynamic "rule" {
      for_each = [1]
      iterator = r
      content { port = 80 }
    }
  }
  _ { count = "$${escaped}" }
  provisioner "local-exec" { command = var.v }
  provisioner "local-exec" {
    when    = destroy
    command = self.id
  }
  lifecycle {
    create_before_destroy = true
    ignore_changes        = [tags["a"], name]
    replace_triggered_by  = [a_b.d[count.index].id]
    precondition {
      condition     = var.v != ""
      error_message = "m"
    }
  }
}`, Options{})
	fromJSON := mustLoad(t, `-- main.tf.json --
{"//": "top", "resource": {"a_b": {"c": {
  "//": "a ${comment", "count": 1, "provider": "a.west", "depends_on": ["module.m"], "name": "x-${var.v}",
  "outer": [{"dynamic": {"rule": {"for_each": [1], "iterator": "r", "content": {"port": 80}}}}],
  "_": {"count": "$${escaped}"},
  "provisioner": [{"local-exec": {"command": "${var.v}"}}, {"local-exec": {"when": "destroy", "command": "${self.id}"}}],
  "lifecycle": {"create_before_destroy": true, "ignore_changes": ["tags[\"a\"]", "name"], "replace_triggered_by": ["a_b.d[count.index].id"],
    "precondition": [{"condition": "${var.v != \"\"}", "error_message": "m"}]}}}},
 "variable": {"v": {"type": "list(string)", "default": "${literal}"}},
 "terraform": {"required_providers": {"a": {"source": "example.com/Corp/A", "configuration_aliases": ["a.west"]}}}}`, Options{})

	const want = `a_b.c count=("${escaped}") name=("x-V") outer:{rule:r{port=(80)}} provisioner:{command=("V")} a west true 1 true 2 1 1` + "\n"
	for _, tree := range []*Tree{native, fromJSON} {
		if got := showResource(tree.Resources[0]); got != want {
			t.Errorf("got  %swant %s", got, want)
		}
	}
	v := fromJSON.Variables[0]
	if text, _ := stringLiteral(v.Default); text != "${literal}" || !v.Type.Equals(cty.List(cty.String)) {
		t.Errorf("got default %q and type %#v", text, v.Type)
	}
	if got := fromJSON.ProviderSources["a"]; got != "corp/a" {
		t.Errorf("got provider source %q", got)
	}
}

func TestNestedBlocksInJSON(t *testing.T) {
	tree := mustLoad(t, `-- main.tf.json --
{"resource": {
 "a_b": {"c": {"rule": {"port": 1}, "dynamic": {"rule": {"for_each": [], "content": {}}}, "disk": {"//": "a ${comment"}}},
 "terraform_data": {"d": {"input": {"//": 1}}}},
 "locals": {"dynamic": {"a": {"for_each": 1}}}}`, Options{})
	got := show(tree.Resources[0].Body) + " " + show(tree.Resources[1].Body) + " " + tree.Locals[0].Name
	if want := `disk=cty.EmptyObjectVal rule:{port=(1)} rule:rule{} input=cty.ObjectVal(map[string]cty.Value{"//":(1)}) dynamic`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestOverrides(t *testing.T) {
	const text = `
resource "a_b" "c" {
  kept = 1
  set  = 1
  rule { n = 1 }
  rule { n = 2 }
  other {}
  lifecycle { create_before_destroy = true }
}
locals { x = 1 }
terraform {
  required_version = "< 1"
  backend "s3" {}
  required_providers {
    a = { source = "one/a" }
    b = { source = "one/b" }
  }
}
-- a_override.tf --
resource "a_b" "c" {
  set = 2
  dynamic "rule" {
    for_each = []
    content {}
  }
  lifecycle { ignore_changes = [set] }
}
terraform {
  required_version = ">= 1"
  cloud {}
  required_providers { b = { source = "two/b" } }
}
provider "a" {}
-- override.tf.json --
{"resource": {"a_b": {"c": {"set": 3}}}, "locals": {"x": 2}}`
	// The second load reads the cached bodies, which merging must have left alone.
	opts := Options{Cache: &Cache{}}
	for range 2 {
		tree := mustLoad(t, text, opts)
		got := fmt.Sprint(showResource(tree.Resources[0]), show(Body{Attributes: tree.Locals}), tree.ProviderSources, len(tree.RequiredVersion), len(tree.Providers))
		if want := "a_b.c kept=(1) set=(3) other:{} rule:rule{}  a  false 0 true 1 0 0\nx=(2)map[a:one/a b:two/b] 1 1"; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	plain, _, _ := strings.Cut(text, "-- a_override")
	if got := show(mustLoad(t, plain, opts).Resources[0].Body); got != "kept=(1) set=(1) rule:{n=(1)} rule:{n=(2)} other:{}" {
		t.Errorf("without the overrides, got %s", got)
	}
}

func TestFilesByEngine(t *testing.T) {
	const text = "-- main.tofu --\n-- b.tf.json --\n{}\n-- b.tofu --\n-- .hidden.tf --\n!\n-- main.tf~ --\n!\n-- #main.tf# --\n!\n"
	for engine, want := range map[wire.Engine][]string{wire.Terraform: {"b.tf.json", "main.tf"}, wire.OpenTofu: {"b.tf.json", "b.tofu", "main.tofu"}} {
		if got := mustLoad(t, text, Options{Engine: engine}).Files; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", engine, got, want)
		}
	}
}

func TestRemovedDefaultsByEngine(t *testing.T) {
	for engine, want := range map[wire.Engine]bool{wire.Terraform: true, wire.OpenTofu: false} {
		if got := mustLoad(t, "removed { from = a_b.c }", Options{Engine: engine}).Removed[0].Destroy; got != want {
			t.Errorf("%s: got destroy = %v", engine, got)
		}
	}
}

func TestImportWithComputedKeys(t *testing.T) {
	tree := mustLoad(t, "import {\n for_each = var.v\n to = module.m[each.key].a_b.c[0]\n id = each.value\n}", Options{})
	if got := tree.Imports[0].Resource.String(); got != "module.m.a_b.c" {
		t.Errorf("got %s", got)
	}
}

func TestSyntaxErrorKeepsOtherFiles(t *testing.T) {
	tree, diags := Load(filesOf("output \"o\" {\n-- b.tf --\nresource \"a_b\" \"c\" {}"), Options{})
	if idsOf(diags) != "syntax" || !tree.Incomplete || len(tree.Resources) != 1 {
		t.Errorf("got %v, and %d resources", diags, len(tree.Resources))
	}
}

func TestCache(t *testing.T) {
	cache := &Cache{}
	expr := func(text string) Expr { return mustLoad(t, text, Options{Cache: cache}).Locals[0].Expr }
	first := expr("locals { a = [[1]] }")
	if expr("locals { a = 2 }") == first || expr("locals { a = [[1]] }") != first {
		t.Error("files are not cached by their content")
	}
	shallow := Options{Cache: cache, Budget: limit.NewBudget(wire.Limits{Nesting: 2})}
	if _, diags := Load(filesOf("locals { a = [[1]] }"), shallow); idsOf(diags) != "limit-nesting" {
		t.Errorf("a cached file escaped a lower limit: %v", diags)
	}
	cache.Sweep()
	expr("locals { a = 2 }")
	cache.Sweep()
	if expr("locals { a = [[1]] }") == first {
		t.Error("an unused file outlived a sweep")
	}
}

func TestParseValues(t *testing.T) {
	budget := limit.NewBudget(wire.Limits{})
	for name, text := range map[string]string{"a.tfvars": "b = \"$${x}\"\na = 1", "a.tfvars.json": `{"//": "", "b": "${x}", "a": 1}`} {
		values, diags := ParseValues(name, []byte(text), wire.Terraform, budget)
		if got := show(Body{Attributes: values}); got != `b=("${x}") a=(1)` || diags != nil {
			t.Errorf("%s: got %s, %v", name, got, diags)
		}
	}
	for name, text := range map[string]string{"a.tfvars": `a = "x" hunter2`, "a.json": `{"a": hunter2}`, "b.json": `"hunter2"`, "b.tfvars": `variable "hunter2" {}`} {
		_, diags := ParseValues(name, []byte(text), wire.Terraform, budget)
		if !diags.HasErrors() || !diag.Of(diags[0]).NoSnippet || strings.Contains(diags.Error(), "hunter2") {
			t.Errorf("%s: got %v", name, diags)
		}
	}
}
