package config

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/wire"
)

const moduleFolders = "\n-- a/x.tf --\n-- a/sub/x.tf --\n-- b/x.tf --\n"

func dirOf(child *Tree) string {
	if child.Module == nil {
		return ""
	}
	return child.Dir
}

func TestGivenModules(t *testing.T) {
	given := map[string]string{
		"corp/vpc/aws": "a", "corp/vpc/aws//special": "b",
		"git::https://github.com/corp/net.git": "./a", "github.com/corp/net?ref=v2": "b",
	}
	for text, want := range map[string]string{
		"corp/vpc/aws": "a", "registry.terraform.io/Corp/vpc/aws//sub": "a/sub", "corp/vpc/aws//special": "b",
		"git@github.com:corp/net.git//sub?ref=v1": "a/sub", "github.com/corp/net/sub": "a/sub",
		"git::ssh://git@github.com/corp/net?depth=1&ref=v2": "b",
		"corp/vpc/google": "", "example.com/corp/vpc/aws": "",
	} {
		child := mustLoad(t, fmt.Sprintf("module \"m\" { source = %q }", text)+moduleFolders, Options{Modules: given}).Children[0]
		if got := dirOf(child); got != want || !child.Downloaded || child.Broken {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestGivenReleases(t *testing.T) {
	given := map[string]string{
		"corp/vpc/aws@1.9.0": "a", "corp/vpc/aws@1.10.0": "a/sub", "corp/vpc/aws@2.0.0-rc1": "b",
		"git@github.com:corp/net.git": "a", "github.com/corp/net@2.0": "b", "https://example.com/net@HEAD": "a",
	}
	for _, c := range []struct{ source, version, dir string }{
		{"corp/vpc/aws", "1.9.0", "a"},
		{"corp/vpc/aws", "~> 1.0", "a/sub"},
		{"corp/vpc/aws", "", "a/sub"},
		{"corp/vpc/aws", ">= 2.0.0-rc1", ""},
		{"corp/vpc/aws", "= 2.0.0-rc1", "b"},
		{"corp/vpc/aws", "3.0.0", ""},
		{"github.com/corp/net?ref=v2.0", "", "b"},
		{"github.com/corp/net?ref=v1.0", "", "a"},
		{"https://example.com/net?archive=zip&token=t0ken", "", "a"},
		{"https://example.com/net?archive=zip&version=2", "", ""},
	} {
		text := fmt.Sprintf("module \"m\" {\nsource = %q\nversion = %q\n}", c.source, c.version)
		if got := dirOf(mustLoad(t, text+moduleFolders, Options{Modules: given}).Children[0]); got != c.dir {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

// The key that a missing module is asked for by supplies its own call, and none that may get another release.
func TestKeyOfAMissingModule(t *testing.T) {
	calls := [][2]string{
		{"corp/vpc/aws", "1.9.0"}, {"corp/vpc/aws", "2.0.0-rc1"}, {"corp/vpc/aws", "~> 1.0"}, {"corp/vpc/aws", ">= 1.0, < 3"}, {"corp/vpc/aws", ""},
		{"github.com/corp/net", ""}, {"github.com/corp/net?ref=v1", ""}, {"github.com/corp/net?ref=net@2", ""},
		{"git@example.com:corp/net.git", ""}, {"git@example.com:corp/net.git?ref=release/2", ""},
		{"https://example.com/net.zip", ""}, {"https://example.com/net.zip?version=2", ""},
	}
	for _, asked := range calls {
		key := MissingModule(asked[0], asked[1]).Key
		for _, call := range calls {
			if found := givenFolder(map[string]string{key: "a"}, parseLocation(call[0]), call[1]); found.ForRelease != (call == asked) {
				t.Errorf("%s for %q: got %+v", key, call, found)
			}
		}
	}
	given := map[string]string{"corp/vpc/aws@1.9.0": "b", "corp/vpc/aws@~> 1.0": "a", "corp/vpc/aws@=1.9.0": "c"}
	for constraint, want := range map[string]string{"~>1.0": "a", "~> 1.1": "b", "= 1.9": "c"} {
		if got := givenFolder(given, parseLocation("corp/vpc/aws"), constraint).Dir; got != want {
			t.Errorf("%s: got %q, want %q", constraint, got, want)
		}
	}
}

func TestSplitPackage(t *testing.T) {
	for text, want := range map[string][2]string{
		"corp/vpc/aws//modules/x":                          {"registry.opentofu.org/corp/vpc/aws", "modules/x"},
		"127.0.0.1:8443/corp/vpc/aws":                      {"127.0.0.1:8443/corp/vpc/aws", "."},
		"github.com/Corp/net/x/y?ref=v1":                   {"github.com/Corp/net?ref=v1", "x/y"},
		"git@example.com:corp/net.git//x?ref=v1":           {"git@example.com:corp/net.git?ref=v1", "x"},
		"git::https://u:p@example.com/net.git?ref=v1//x":   {"git::https://u:p@example.com/net.git?ref=v1", "x"},
		"https://example.com/net.zip//*/x?archive=zip&a=b": {"https://example.com/net.zip//*/x?archive=zip&a=b", ""},
	} {
		if address, subfolder := splitPackage(text, wire.OpenTofu); [2]string{address, subfolder} != want {
			t.Errorf("%s: got %q and %q", text, address, subfolder)
		}
	}
}

func TestInstalledModules(t *testing.T) {
	const manifest = `-- .terraform/modules/modules.json --
{"Modules": [{"Key": "outer.m", "Source": "registry.terraform.io/corp/vpc/aws//sub", "Version": "2.1.0", "Dir": "a\\sub"}]}`
	for _, c := range []struct{ source, version, dir, ids string }{
		{"corp/vpc/aws//sub", "~> 2.0", "a/sub", ""},
		{"corp/vpc/aws//sub", "~> 3.0", "", "stale-module"},
		{"corp/other/aws//sub", "~> 2.0", "", "stale-module"},
	} {
		text := fmt.Sprintf("module \"outer\" { source = \"./outer\" }\n-- outer/x.tf --\nmodule \"m\" {\nsource = %q\nversion = %q\n}", c.source, c.version)
		tree, diags := Load(filesOf(text+moduleFolders+manifest), Options{})
		if got := dirOf(tree.Children[0].Children[0]); got != c.dir || idsOf(diags) != c.ids {
			t.Errorf("%+v: got %q, %v", c, got, diags)
		}
	}
}

func TestModulesNotAtHandAreNeeds(t *testing.T) {
	files := filesOf("module \"m\" { source = \"./m\" }\nmodule \"n\" { source = \"corp/vpc/aws\" }")
	tree, diags := Load(files, Options{})
	if got := fmt.Sprint(files.Needs()); got != "[{.terraform/modules/modules.json file    } {m module    }]" || diags != nil {
		t.Errorf("got %s, %v", got, diags)
	}
	for _, child := range tree.Children {
		if child.Module != nil || child.Broken {
			t.Errorf("%s should be neither loaded nor broken", child.Path)
		}
	}
}

func TestComputedSource(t *testing.T) {
	const text = "variable \"s\" {}\nmodule \"m\" { source = var.s }" + moduleFolders
	static := func(*Tree, Expr) (string, bool) { return "./b", true }
	if child := mustLoad(t, text, Options{Engine: wire.OpenTofu, Static: static}).Children[0]; dirOf(child) != "b" {
		t.Errorf("got %q", dirOf(child))
	}
	if child := mustLoad(t, text, Options{Engine: wire.OpenTofu}).Children[0]; child.Module != nil || child.Call.Source != "var.s" {
		t.Errorf("got the source %q", child.Call.Source)
	}
}

func TestLoadingLimits(t *testing.T) {
	// Each level calls the next twice, which makes a million calls.
	text := ""
	for level := range 20 {
		text += fmt.Sprintf("module \"a\" { source = \"./m\" }\nmodule \"b\" { source = \"./m\" }\n-- %sx.tf --\n", strings.Repeat("m/", level+1))
	}
	for want, limits := range map[string]wire.Limits{
		"limit-module-calls": {}, "limit-module-depth": {ModuleDepth: 3}, "limit-files": {Files: 3}, "limit-source-bytes": {SourceBytes: 200},
	} {
		if _, diags := Load(filesOf(text), Options{Budget: limit.NewBudget(limits)}); len(diags) == 0 || idsOf(diags[:1]) != want {
			t.Errorf("got %v, want %s", diags, want)
		}
	}
}
