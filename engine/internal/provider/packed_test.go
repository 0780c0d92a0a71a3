package provider_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/pipeline"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/internal/provider/pack"
	"github.com/plangraph/plangraph/engine/wire"
)

type attribute = pack.Attribute

func block(attributes ...*attribute) *pack.Block {
	return &pack.Block{Complete: true, Attributes: attributes}
}

func optional(name string, kind pack.Kind, effect pack.Effect, flags pack.Flags) *attribute {
	return &attribute{Name: name, Kind: kind, Effect: effect, Flags: pack.Optional | flags}
}

func replacesWhen(name string, kind pack.Kind, flags pack.Flags, tests ...pack.Test) *attribute {
	a := optional(name, kind, pack.Depends, flags)
	a.ReplacesWhen = []pack.Condition{tests}
	return a
}

func holding(a *attribute, attributes ...*attribute) *attribute {
	a.Flags, a.Nested = a.Flags|pack.IsBlock, block(attributes...)
	return a
}

func withDefault(a *attribute, text string) *attribute {
	a.Flags, a.Default = a.Flags|pack.HasDefault, json.RawMessage(text)
	return a
}

func acmePacks(t *testing.T) *provider.Packs {
	id := &attribute{Name: "id", Kind: pack.String, Flags: pack.Computed}
	name := &attribute{Name: "name", Kind: pack.String, Flags: pack.Required, Effect: pack.Replaces}
	pool := optional("home_id", pack.String, pack.Updates, 0)
	pool.Link = &pack.Link{To: []string{"acme_pool.name"}, Evidence: pack.Inferred}
	server := &pack.Type{Name: "acme_server", HoldsData: pack.Inferred, Timeouts: pack.Timeouts{Create: 600}, Locks: []pack.Lock{{Name: "pool", Arguments: []string{"home_id"}}}, Block: block(
		id, name, pool,
		optional("note", pack.String, pack.Updates, 0),
		optional("image", pack.String, pack.Replaces, 0),
		optional("zone", pack.String, pack.Replaces, pack.Computed),
		optional("site", pack.String, pack.Replaces, pack.Normalized),
		optional("password", pack.String, pack.Updates, pack.Sensitive),
		optional("motto", pack.String, pack.Updates, pack.Sensitive),
		optional("ports", pack.Set, pack.Replaces, 0),
		optional("resolvers", pack.List, pack.Updates, 0),
		optional("labels", pack.Map, pack.Updates, 0),
		withDefault(optional("tier", pack.String, pack.Replaces, 0), `"basic"`),
		withDefault(optional("rebuild", pack.Bool, pack.Updates, 0), `false`),
		replacesWhen("size", pack.Number, pack.AllConditions, pack.Test{Op: pack.Shrinks}),
		replacesWhen("key", pack.String, 0, pack.Test{Op: pack.OldEmpty, Not: true}),
		replacesWhen("script", pack.String, pack.AllConditions, pack.Test{Op: pack.NewIn, Path: "rebuild", Values: []json.RawMessage{[]byte("true")}}),
		holding(optional("rule", pack.Set, pack.Updates, 0), &attribute{Name: "port", Kind: pack.Number, Flags: pack.Required, Effect: pack.Updates}),
		holding(replacesWhen("disk", pack.List, pack.AllConditions, pack.Test{Op: pack.InnerReplaces}),
			optional("kind", pack.String, pack.Replaces, 0), optional("label", pack.String, pack.Updates, 0),
			optional("secret", pack.String, pack.Updates, pack.Sensitive),
			replacesWhen("size", pack.Number, pack.AllConditions, pack.Test{Op: pack.Shrinks})),
	)}
	return packsOf(t, testPack{source: "hashicorp/acme", release: "2.5.0", dataSources: []*pack.Type{{Name: "acme_image", Block: block(id, name)}}, resources: []*pack.Type{
		server,
		{Name: "acme_pool", Block: block(id, name)},
		{Name: "acme_partial", Block: &pack.Block{Attributes: []*attribute{name}}},
		{Name: "acme_token", Unique: &pack.Unique{Name: "token_ref", Evidence: pack.Inferred}, Block: block(id,
			optional("name", pack.String, pack.Replaces, pack.Sensitive), optional("token_ref", pack.String, pack.Replaces, 0))},
	}})
}

func files(text string) map[string]wire.Content {
	return map[string]wire.Content{"main.tf": wire.Content(strings.ReplaceAll(text, ";", "\n"))}
}

func server(arguments string) map[string]wire.Content {
	return files(`variable "v" {}; resource "acme_server" "a" {; name = "a"; ` + arguments + ";}")
}

func stateOf(attributes string) []byte {
	return []byte(`{"version": 4, "resources": [{"mode": "managed", "type": "acme_server", "name": "a",
		"provider": "provider[\"registry.terraform.io/hashicorp/acme\"]",
		"instances": [{"attributes": {"id": "i-1", "name": "a", ` + attributes + `}}]}]}`)
}

func run(t *testing.T, packs *provider.Packs, req wire.Request) *wire.Result {
	t.Helper()
	req.Root = "."
	result := pipeline.Run(&req, &pipeline.Cache{Packs: packs})
	if result.Outcome != wire.OutcomeOK {
		t.Fatalf("the outcome is %s: %+v", result.Outcome, result.Diagnostics)
	}
	return result
}

// verdict words what happens to the one resource of a plan, and the kinds of the assumptions.
func verdict(result *wire.Result) string {
	words := []string{"nothing"}
	for _, c := range result.Changes {
		if c.Action != wire.NoOp {
			words[0] = map[bool]string{true: "possible "}[c.Possible] + string(c.Action)
		}
	}
	for _, a := range result.Assumptions {
		if slices.Contains([]string{"may-replace", "reordered", "kept", "provider-release"}, a.Kind) {
			words = append(words, a.Kind)
		}
	}
	return strings.Join(words, ", ")
}

func TestEditsOfAPackedType(t *testing.T) {
	packs := acmePacks(t)
	for _, c := range [][3]string{
		{`note = "x"`, `note = "y"`, "update"},
		{`labels = { a = 1 }`, `labels = { a = 2 }`, "update"},
		{`image = "x"`, `image = "y"`, "replace"},
		{`image = "x"`, ``, "replace"},
		{`password = "x"`, `password = "x"`, "nothing"},
		{`password = "x"`, `password = "y"`, "update"},
		{`newer = 1`, `newer = 2`, "update, may-replace"},

		{`size = 10`, `size = 20`, "update"},
		{`size = 20`, `size = "10"`, "replace"},
		{`size = 20`, `size = var.v`, "possible update, may-replace"},
		{`key = "x"`, `key = "y"`, "replace"},
		{``, `key = "y"`, "update, may-replace"},
		{`script = "x"`, `script = "y"`, "update"},
		{`script = "x"; rebuild = true`, `script = "y"; rebuild = true`, "replace"},
		{`script = "x"; rebuild = var.v`, `script = "y"; rebuild = var.v`, "update, may-replace"},
		{`disk { size = 2 }`, `disk { size = 1 }`, "replace"},
		{`disk { size = 1 }`, `disk { size = 2 }`, "update"},
		{`disk { size = 1 }; disk { size = 9 }`, `disk { size = 2 }; disk { size = 8 }`, "update, may-replace"},
		{``, `disk { label = "x" }`, "update"},
		{``, `disk { kind = "x" }`, "replace"},

		{``, `tier = "basic"`, "nothing"},
		{`tier = "gold"`, ``, "replace"},
		{`zone = "x"`, ``, "nothing, kept"},
		{``, `zone = "x"`, "possible replace"},
		{`site = "West Europe"`, `site = "westeurope"`, "possible replace"},
		{`site = "westeurope"`, `site = "eastus"`, "replace"},
		{`ports = [1, 2]`, `ports = [2, 1]`, "nothing"},
		{`rule { port = 1 }; rule { port = 2 }`, `rule { port = 2 }; rule { port = 1 }`, "nothing"},
		{`resolvers = [1, 2]`, `resolvers = [2, 1]`, "update"},
	} {
		if got := verdict(run(t, packs, wire.Request{Before: server(c[0]), Files: server(c[1])})); got != c[2] {
			t.Errorf("from {%s} to {%s}: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestAPackedTypeAgainstState(t *testing.T) {
	packs := acmePacks(t)
	for _, c := range [][3]string{
		{`"zone": "x", "tier": "basic", "rebuild": false, "note": "", "labels": {}, "disk": [], "site": "x", "size": 0`, ``, "nothing"},
		{`"note": "x"`, ``, "update"},
		{`"labels": {"a": "1", "b": "2"}`, `labels = { a = 1 }`, "update"},
		{`"size": 20`, `size = 10`, "replace"},
		{`"site": "9f86d081"`, `site = "test"`, "possible replace"},
		{`"ports": [1, 2]`, `ports = [2, 1]`, "nothing"},
		{`"resolvers": [1, 2]`, `resolvers = [2, 1]`, "update"},
	} {
		if got := verdict(run(t, packs, wire.Request{State: stateOf(c[0]), Files: server(c[1])})); got != c[2] {
			t.Errorf("from the state {%s} to {%s}: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestAUsersFactsComeBeforeThePack(t *testing.T) {
	packs := acmePacks(t)
	for _, c := range [][4]string{
		{`"never": ["image"]`, `image = "x"`, `image = "y"`, "update"},
		{`"unknown": ["image"]`, `image = "x"`, `image = "y"`, "update, may-replace"},
		{`"sometimes": ["size"]`, `size = 2`, `size = 1`, "update, may-replace"},
		{`"never": ["note"]`, `image = "x"`, `image = "y"`, "replace"},
		{`"defaults": {"tier": "gold"}`, `tier = "gold"`, ``, "nothing"},
		{`"ordered": ["ports"]`, `ports = [1, 2]`, `ports = [2, 1]`, "replace"},
	} {
		options := wire.Options{Facts: []wire.Document{[]byte(`{"format_version": 1, "types": {"acme_server": {` + c[0] + `}}}`)}}
		if got := verdict(run(t, packs, wire.Request{Before: server(c[1]), Files: server(c[2]), Options: options})); got != c[3] {
			t.Errorf("with %s: got %q, want %q", c[0], got, c[3])
		}
	}
}

func requiring(name, version string) string {
	return fmt.Sprintf(`terraform {; required_providers {; %s = { version = %q };};};`, name, version)
}

// The built-in table says that the name of a queue always replaces, and was checked against release 6.
func TestATableWinsOverThePackOfItsOwnMajorRelease(t *testing.T) {
	queue := []*pack.Type{{Name: "aws_sqs_queue", Block: block(optional("name", pack.String, pack.Updates, 0))}}
	packs := packsOf(t, testPack{source: "hashicorp/aws", release: "6.1.0", resources: queue}, testPack{source: "hashicorp/aws", release: "4.1.0", resources: queue})
	for version, want := range map[string]string{"~> 6.0": "replace", "~> 4.0": "update", "~> 3.0": "update, provider-release"} {
		named := func(name string) map[string]wire.Content {
			return files(requiring("aws", version) + `resource "aws_sqs_queue" "a" { name = "` + name + `" }; resource "aws_sqs_queue" "b" {}`)
		}
		if got := verdict(run(t, packs, wire.Request{Before: named("x"), Files: named("y")})); got != want {
			t.Errorf("for %s: got %q, want %q", version, got, want)
		}
	}
}

func TestAVaguePackDoesNotWeakenATable(t *testing.T) {
	for flags, want := range map[pack.Flags]provider.Effect{0: provider.Always, pack.AllConditions: provider.Sometimes} {
		queue := &pack.Type{Name: "aws_sqs_queue", Block: block(replacesWhen("name", pack.String, flags, pack.Test{Op: pack.NewEmpty}))}
		resolver := provider.NewResolver()
		resolver.UsePacks(packsOf(t, testPack{source: "hashicorp/aws", release: "4.1.0", resources: []*pack.Type{queue}}), nil)
		if got := resolver.Resolve(provider.Key{Source: "hashicorp/aws", Type: queue.Name}).Replaces("name"); got != want {
			t.Errorf("with the flags %d: got %s, want %s", flags, got, want)
		}
	}
}

func TestTheLockFileChoosesThePack(t *testing.T) {
	locked := files(`resource "acme_server" "a" {; name = "a";}`)
	locked[".terraform.lock.hcl"] = wire.Content("provider \"registry.terraform.io/hashicorp/acme\" {\n version = \"1.2.3\"\n}\n")
	got := run(t, acmePacks(t), wire.Request{Files: locked}).Assumptions
	if len(got) != 1 || got[0].Text != "No provider pack fits hashicorp/acme 1.2.3. The nearest, 2.5.0, is used." {
		t.Errorf("the assumptions are %+v", got)
	}
}

func details(result *wire.Result) string {
	var all []string
	for _, d := range result.Diagnostics {
		all = append(all, strings.TrimPrefix(d.Detail, "In hashicorp/acme 2.5.0, "))
	}
	return strings.Join(all, " | ")
}

func TestSchemaWarnings(t *testing.T) {
	const pool = `resource "acme_pool" "p" { name = "p" };`
	packs := acmePacks(t)
	for _, c := range []struct {
		text, want string
		// far says that no known name is close, so that a newer release may well have this one.
		far bool
	}{
		{text: `resource "acme_servr" "a" {}`, want: `there is no resource type "acme_servr". Did you mean "acme_server"?`},
		{text: `data "acme_spaceship" "a" {}`, want: `there is no data source "acme_spaceship".`, far: true},
		{text: `resource "acme_pool" "a" { nmae = "x" }`, want: `acme_pool has no argument "nmae". Did you mean "name"?`},
		{text: `resource "acme_pool" "a" {; name = "x"; colour {};}`, want: `acme_pool has no argument "colour".`, far: true},
		{text: `resource "acme_pool" "a" { count = 0 }`, want: `acme_pool requires name.`},
		{text: `resource "acme_server" "a" {; name = "x"; dynamic "rule" {; for_each = []; content {};};}`, want: `acme_server.rule requires port.`},
		{text: pool + `output "o" { value = acme_pool.p.nam }`, want: `acme_pool has no attribute "nam". Did you mean "name"?`},
		{text: `resource "acme_server" "a" {; name = "x"; disk {};}; output "o" { value = acme_server.a.disk[0].lable }`,
			want: `acme_server.disk has no attribute "lable". Did you mean "label"?`},
		{text: `resource "acme_pool" "p" {; for_each = toset(["nam"]); name = "p";}; output "o" { value = acme_pool.p.nam.id }`},
		{text: `resource "acme_server" "a" { name = "x" }; output "o" { value = acme_server.a.labels.nam }`},
		{text: `resource "acme_partial" "a" { nmae = "x" }`},
		{text: `resource "acme_pool" "a" {; name = "x"; provider = acme; depends_on = []; lifecycle {};}`},
	} {
		newer := c.want + " The release that you run may differ."
		if c.far || c.want == "" {
			newer = ""
		}
		for version, want := range map[string]string{"2.4.0": c.want, "~> 2.0": newer, "~> 1.0": ""} {
			if got := details(run(t, packs, wire.Request{Files: files(requiring("acme", version) + c.text)})); got != want {
				t.Errorf("%s, with %s:\n got %s\nwant %s", c.text, version, got, want)
			}
		}
	}
}

func TestALaterPackOfMajorZeroJudgesNoNames(t *testing.T) {
	packs := packsOf(t, testPack{source: "hashicorp/acme", release: "0.13.2", resources: []*pack.Type{
		{Name: "acme_pool", Block: block(optional("name", pack.String, pack.Updates, 0))},
	}})
	for version, want := range map[string]int{"0.5.0": 0, "0.13.0": 1} {
		got := run(t, packs, wire.Request{Files: files(requiring("acme", version) + `resource "acme_pool" "a" { size = 1 }`)})
		if len(got.Diagnostics) != want {
			t.Errorf("with %s: got %q", version, details(got))
		}
	}
}

func TestASensitiveAttributeStaysOutOfTheResult(t *testing.T) {
	const secret = "hunter2"
	keyedBy := func(expr string) string { return `resource "terraform_data" "b" { for_each = toset([` + expr + `]) }` }
	for name, req := range map[string]wire.Request{
		"configured": {Files: files(`resource "acme_server" "a" {; name = "a"; password = "hunter2";};` + keyedBy("acme_server.a.password"))},
		"nested":     {Files: files(`resource "acme_server" "a" {; name = "a"; disk { secret = "hunter2" };};` + keyedBy("acme_server.a.disk[0].secret"))},
		"near a fix": {Files: files(`resource "acme_pool" "p" { name = "main" }; resource "acme_server" "a" {; name = "a"; pool = "main"; motto = "hunter2";}`)},
		"stored": {
			State: stateOf(`"disk": [{"secret": "hunter2"}]`),
			Files: files(`resource "acme_server" "a" {; name = "a"; lifecycle { ignore_changes = all };};` + keyedBy("acme_server.a.disk[0].secret")),
		},
	} {
		for _, noPacks := range []bool{false, true} {
			req.Options.NoPacks = noPacks
			if text, _ := json.Marshal(run(t, acmePacks(t), req)); strings.Contains(string(text), secret) != noPacks {
				t.Errorf("%s, with no_packs %v: %s", name, noPacks, text)
			}
		}
	}
}

func TestInferredFactsGiveWarnings(t *testing.T) {
	token := func(name string) map[string]wire.Content {
		return files(`resource "acme_token" "a" {; token_ref = "t"; name = "` + name + `"; lifecycle { create_before_destroy = true };}`)
	}
	for rule, req := range map[string]wire.Request{
		"name-collision":    {Before: token("x"), Files: token("y")},
		"hidden-dependency": {Files: files(`resource "acme_pool" "p" { name = "main" }; resource "acme_server" "a" {; name = "a"; home_id = "main";}`)},
	} {
		if got := run(t, acmePacks(t), req).Findings; len(got) != 1 || got[0].Rule != rule || got[0].Severity != wire.Warning {
			t.Errorf("want one warning of %s, got %+v", rule, got)
		}
		if req.Options.NoPacks = true; len(run(t, acmePacks(t), req).Findings) > 0 {
			t.Errorf("%s is found without the pack too", rule)
		}
	}
}

// A condition that cannot be decided is no more reason to expect a replacement than an unknown effect was.
func TestAnUndecidedConditionAddsNoFinding(t *testing.T) {
	held := func(arguments string) map[string]wire.Content {
		return files(`variable "v" {}; resource "acme_server" "a" {; name = "a";` + arguments + `;}; resource "acme_partial" "b" { server_id = acme_server.a.id }`)
	}
	if got := run(t, acmePacks(t), wire.Request{Before: held(`size = 1`), Files: held(`size = var.v`)}).Findings; len(got) > 0 {
		t.Errorf("got %+v", got)
	}
	if got := run(t, acmePacks(t), wire.Request{Before: held(``), Files: held(`image = "y"`)}).Findings; len(got) != 1 {
		t.Errorf("for a certain replacement, got %+v", got)
	}
}

func TestHoldsDataByPack(t *testing.T) {
	resolver := provider.NewResolver()
	resolver.UsePacks(acmePacks(t), nil)
	typ := resolver.Resolve(provider.Key{Source: "hashicorp/acme", Type: "acme_server"})
	if !typ.HoldsData() || typ.Listed() {
		t.Errorf("holds data: %v, listed: %v", typ.HoldsData(), typ.Listed())
	}
}

const acmeSchema = `{"format_version": "1.0", "provider_schemas": {"registry.example.com/hashicorp/acme": {"resource_schemas": {"acme_server": {"block": {
	"attributes": {
		"name": {"type": "string", "required": true}, "note": {"type": "string", "optional": true}, "image": {"type": "string", "optional": true},
		"ports": {"type": ["set", "number"], "optional": true}, "broken": null
	},
	"block_types": {"mount": {"nesting_mode": "set", "block": {"attributes": {"path": {"type": "string", "required": true}}}}}
}}}}}}`

func TestASchemaIsAFactsFile(t *testing.T) {
	options := wire.Options{Facts: []wire.Document{[]byte(acmeSchema)}}
	for _, c := range []struct {
		req   wire.Request
		packs *provider.Packs
		want  string
	}{
		{wire.Request{Before: server(`ports = [1, 2]`), Files: server(`ports = [2, 1]`)}, nil, "nothing"},
		// A schema shows no defaults, so a value in state may be one.
		{wire.Request{State: stateOf(`"note": "x"`), Files: server(``)}, nil, "nothing"},
		{wire.Request{Before: server(`image = "x"`), Files: server(`image = "y"`)}, nil, "update, may-replace"},
		{wire.Request{Before: server(`image = "x"`), Files: server(`image = "y"`)}, acmePacks(t), "replace"},
	} {
		if c.req.Options = options; verdict(run(t, c.packs, c.req)) != c.want {
			t.Errorf("%s: got %q, want %q", c.req.Files["main.tf"], verdict(run(t, c.packs, c.req)), c.want)
		}
	}
	got := details(run(t, nil, wire.Request{Files: server(`mount {}`), Options: options}))
	if want := "In the schema of hashicorp/acme, acme_server.mount requires path."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestABadSchemaIsAnError(t *testing.T) {
	for want, text := range map[string]string{
		"nested too deeply": `{"format_version": "1.0", "provider_schemas": ` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + `}`,
		"version":           `{"format_version": "9.0", "provider_schemas": {}}`,
		"provider_schemas":  `{"format_version": "1.0", "provider_schemas": 3}`,
	} {
		req := &wire.Request{Root: ".", Files: server(``), Options: wire.Options{Facts: []wire.Document{[]byte(text)}}}
		if result := pipeline.Run(req, new(pipeline.Cache)); result.Outcome != wire.OutcomeError || !strings.Contains(details(result), want) {
			t.Errorf("want an error about %q, got %q", want, details(result))
		}
	}
}
