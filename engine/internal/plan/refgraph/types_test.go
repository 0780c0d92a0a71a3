package refgraph

import (
	"maps"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/lang/config"
)

func required(entries string) string {
	return "terraform {\n  required_providers {\n" + entries + "\n  }\n}\n"
}

func TestAConfiguredResourceGetsTheFactsOfItsSource(t *testing.T) {
	const vpc = `resource "aws_vpc" "x" {}`
	inModule := `module "m" { source = "./m" }` + "\n-- m/main.tf --\n"
	for _, c := range []struct {
		name, text, address string
		listed              bool
	}{
		{"no required_providers", vpc, "aws_vpc.x", true},
		{"a version alone", required(`aws = "~> 5.0"`) + vpc, "aws_vpc.x", true},
		{"OpenTofu's host", required(`aws = { source = "registry.opentofu.org/hashicorp/aws" }`) + vpc, "aws_vpc.x", true},
		{"OpenTofu's namespace", required(`aws = { source = "opentofu/aws" }`) + vpc, "aws_vpc.x", true},
		{"letter case", required(`aws = { source = "HashiCorp/AWS" }`) + vpc, "aws_vpc.x", true},
		{"another local name", required(`amazon = { source = "hashicorp/aws" }`) + `resource "aws_vpc" "x" { provider = amazon }`, "aws_vpc.x", true},
		{"google-beta", `resource "google_compute_network" "x" { provider = google-beta }`, "google_compute_network.x", true},
		{"a provider that moved, implied", `resource "github_repository" "x" {}`, "github_repository.x", true},
		{"a provider that moved, now", required(`github = { source = "integrations/github" }`) + `resource "github_repository" "x" {}`, "github_repository.x", true},
		{"another namespace", required(`aws = { source = "acme/aws" }`) + vpc, "aws_vpc.x", false},
		{"another provider", required(`aws = { source = "acme/notamazon" }`) + vpc, "aws_vpc.x", false},
		{"another provider by argument", required(`acme = { source = "acme/aws" }`) + `resource "aws_vpc" "x" { provider = acme }`, "aws_vpc.x", false},
		{"a module's own source", inModule + required(`aws = { source = "acme/aws" }`) + vpc, "module.m.aws_vpc.x", false},
		{"a module does not inherit a source", required(`aws = { source = "acme/aws" }`) + inModule + vpc, "module.m.aws_vpc.x", true},
	} {
		if got := mustBuild(t, c.text).Resource(resource(t, c.address)).Type.Listed(); got != c.listed {
			t.Errorf("%s: has facts is %t, want %t", c.name, got, c.listed)
		}
	}
}

func TestOrphansAndHiddenResourcesGetTheFactsOfTheRecordedSource(t *testing.T) {
	for recorded, listed := range map[string]bool{
		`provider["registry.terraform.io/hashicorp/aws"]`: true,
		`provider["registry.opentofu.org/hashicorp/aws"]`: true,
		`provider["registry.terraform.io/-/aws"]`:         true,
		`provider.aws`: true,
		``:             true,
		`provider["registry.terraform.io/acme/aws"]`: false,
	} {
		orphan, hidden := inState(t, "aws_vpc.x", recorded), inState(t, "module.far.aws_vpc.x", recorded)
		g := mustBuild(t, `module "far" { source = "acme/far/aws" }`, orphan, hidden)
		if g.Resource(hidden.Addr) != nil {
			t.Fatal("a resource in a module that was not supplied is taken as an orphan")
		}
		for _, n := range []*Node{g.Resource(orphan.Addr), g.HiddenResource(hidden.Addr)} {
			if n.Type.Listed() != listed {
				t.Errorf("%s of %s: has facts is %t, want %t", n.Name, recorded, !listed, listed)
			}
		}
	}
}

func TestThePlanDecidesTheSourceAndStateDoesNot(t *testing.T) {
	stored := inState(t, "aws_vpc.x", `provider["registry.terraform.io/acme/aws"]`)
	for _, stored.FromPlan = range []bool{false, true} {
		if listed := mustBuild(t, `resource "aws_vpc" "x" {}`, stored).Resource(stored.Addr).Type.Listed(); listed == stored.FromPlan {
			t.Errorf("with FromPlan %t, has facts is %t", stored.FromPlan, listed)
		}
	}
}

func TestVersionConstraintsAreJoinedAcrossModules(t *testing.T) {
	g := mustBuild(t, required(`aws = { version = "~> 5.0" }`+"\n"+`null = "3.2.1"`)+`
module "a" { source = "./m" }
module "b" { source = "./m" }
-- m/main.tf --
`+required(`amazon = { source = "hashicorp/aws", version = ">= 5.4" }`))
	if want := map[string]string{"hashicorp/aws": ">= 5.4, ~> 5.0", "hashicorp/null": "3.2.1"}; !maps.EqualFunc(g.types.versions, want, func(got config.VersionConstraint, want string) bool { return got.Text == want }) {
		t.Errorf("got %v, want %v", g.types.versions, want)
	}
}
