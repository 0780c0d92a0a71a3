package provider

import (
	"reflect"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/wire"
)

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func fromJSON(t *testing.T, text string) *value.Value {
	t.Helper()
	v, err := value.FromJSON([]byte(text), limit.NewBudget(wire.Limits{}))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func resolve(name string) Type { return NewResolver().Resolve(Key{Type: name}) }

func TestBuiltinFactsGoBySource(t *testing.T) {
	for _, c := range []struct {
		name      string
		own, fake []string
	}{
		{"aws_vpc", []string{"", "hashicorp/aws", "opentofu/aws"}, []string{"acme/aws", "acme/notamazon", "hashicorp/awscc", "corp/aws"}},
		{"google_compute_network", []string{"hashicorp/google", "hashicorp/google-beta", "opentofu/google-beta"}, []string{"acme/google-beta"}},
		{"github_repository", []string{"integrations/github", "hashicorp/github", "terraform-providers/github"}, []string{"acme/github"}},
		{"datadog_monitor", []string{"datadog/datadog", "hashicorp/datadog"}, []string{"dog/datadog"}},
		{"ns1_zone", []string{"ns1-terraform/ns1"}, []string{"terraform/ns1"}},
		{"terraform_data", []string{"builtin/terraform"}, []string{"acme/terraform"}},
	} {
		r := NewResolver()
		for _, source := range c.own {
			if typ := r.Resolve(Key{Source: source, Type: c.name}); !typ.Listed() || typ.Provider().Source == "" {
				t.Errorf("%s of %q lacks its facts", c.name, source)
			}
		}
		for _, source := range c.fake {
			typ := r.Resolve(Key{Source: source, Type: c.name})
			if _, guessed := typ.(*guessedType); !guessed || typ.Provider().Source != "" {
				t.Errorf("%s of %q borrows a namesake's facts", c.name, source)
			}
		}
	}
}

func TestNeighboursKeepTheSource(t *testing.T) {
	r := NewResolver()
	for source, want := range map[string]bool{"hashicorp/aws": true, "acme/aws": false} {
		equal(t, "bucket policy of "+source, r.Resolve(Key{Source: source, Type: "aws_s3_bucket"}).ResourceFor("policy").Listed(), want)
		lookup, known := r.Resolve(Key{Source: source, Mode: addr.Data, Type: "aws_subnets"}).Lookup()
		equal(t, "plural lookup of "+source, lookup.Of == "aws_subnet" && !known, want)
	}
	equal(t, "a type of another provider", r.Resolve(Key{Source: "acme/acme", Type: "acme_app"}).Related("aws_iam_role").Listed(), true)
}

func TestAUsersFactsApplyToAnySource(t *testing.T) {
	r := NewResolver()
	r.Resolve(Key{Source: "acme/aws", Type: "aws_subnet"})
	err := r.AddFacts("facts.json", []byte(`{"format_version": 1,
		"providers": {"aws": {"source": "someone/else", "strict_deletes": true}},
		"types": {
			"aws_subnet": {"always": ["colour"], "links": {"vpc_id": {"on_delete": "allowed"}}},
			"terraform_data": {"links": {"input": {"to": ["terraform_data.id"]}}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	for source, builtin := range map[string]bool{"hashicorp/aws": true, "acme/aws": false} {
		subnet := r.Resolve(Key{Source: source, Type: "aws_subnet"})
		equal(t, "own fact for "+source, subnet.Replaces("colour"), Always)
		equal(t, "own provider fact for "+source, subnet.Provider().StrictDeletes, true)
		equal(t, "built-in fact for "+source, subnet.Replaces("cidr_block") == Always, builtin)
		equal(t, "built-in provider fact for "+source, len(subnet.Provider().Scope) > 0, builtin)
		link, known := subnet.Link("vpc_id")
		equal(t, "amended link for "+source, []bool{known, link.OnDelete == Allowed}, []bool{builtin, builtin})
	}
	data := r.Resolve(Key{Type: "terraform_data"})
	_, linked := data.Link("input")
	equal(t, "terraform_data keeps its model and gains a link", data.Model() != nil && linked, true)

	if r.AddFacts("bad.json", []byte(`{}`)) == nil {
		t.Error("a file with no format_version is accepted")
	}
	equal(t, "facts after a bad file", r.Resolve(Key{Type: "aws_subnet"}).Replaces("colour"), Always)
}

func TestAKeyResolvesOnce(t *testing.T) {
	r, key := NewResolver(), Key{Source: "hashicorp/aws", Version: "~> 5.0", Type: "aws_vpc"}
	first := r.Resolve(key)
	equal(t, "same key", r.Resolve(key) == first, true)
	key.Version = "~> 6.0"
	equal(t, "another version", r.Resolve(key) == first, false)
}

func TestFactsComeBeforeGuesses(t *testing.T) {
	bucket, policy, unknown := resolve("aws_s3_bucket"), resolve("aws_s3_bucket_policy"), resolve("acme_s3_bucket")
	equal(t, "name by the facts", bucket.NamePaths(), []string{"bucket"})
	equal(t, "name by guess", unknown.NamePaths()[:5], []string{"name", "metadata.name", "bucket_name", "bucket", "key"})
	equal(t, "is a name", []bool{bucket.IsName("bucket"), policy.IsName("bucket"), unknown.IsName("bucket")}, []bool{true, false, false})
	equal(t, "identifies", []bool{bucket.Identifies("bucket"), unknown.Identifies("bucket")}, []bool{true, false})
	equal(t, "has handles", []bool{bucket.Handles() != nil, unknown.Handles() != nil}, []bool{false, true})
	equal(t, "settable", []bool{bucket.Settable("tags"), bucket.Settable("made_up"), unknown.Settable("made_up"), unknown.Settable("arn")},
		[]bool{true, false, true, false})
	equal(t, "too vague", []bool{bucket.TooVague("database", "aws_glue_database"), unknown.TooVague("database", "acme_glue_database")}, []bool{true, false})
	equal(t, "kind", []string{resolve("aws_alb").Kind(), unknown.Kind()}, []string{"aws_lb", "acme_s3_bucket"})
	equal(t, "renamable", []bool{resolve("aws_iam_role").Renamable("name"), resolve("aws_route53_record").Renamable("name")}, []bool{true, false})
}

func TestImportID(t *testing.T) {
	for _, c := range []struct{ typeName, scope, stored, want string }{
		{"acme_store", "eu", "a", "a"},
		{"acme_store", "eu", "eu/a", "eu/a"},
		{"acme_store", "eu", "st-123", ""},
		{"acme_store", "eu", "", ""},
		{"kubernetes_secret_v1", "apps", "", "apps/a"},
		{"kubernetes_secret_v1", "", "", ""},
	} {
		if id, ok := resolve(c.typeName).ImportID("a", []string{c.scope}, c.stored); ok != (c.want != "") || ok && id != c.want {
			t.Errorf("%+v: got %q, %t", c, id, ok)
		}
	}
}

func TestTerraformData(t *testing.T) {
	model := resolve("terraform_data").Model()
	args, pending := fromJSON(t, `{"input": "new"}`), value.AfterApply(value.Source{})
	existing := model.Existing(args, fromJSON(t, `{"id": "1", "output": "old"}`), pending)
	afterApply := func(v *value.Value) []bool { return []bool{v.Get("id").IsAfterApply(), v.Get("output").IsAfterApply()} }
	equal(t, "created", afterApply(model.Created(args, pending)), []bool{true, true})
	equal(t, "created with no input", afterApply(model.Created(value.Object(nil), pending)), []bool{true, false})
	equal(t, "updated", afterApply(model.Updated(args, pending, existing, true)), []bool{false, true})
	equal(t, "only marked sensitive", model.Updated(args, pending, existing, false).Get("output").Str(), "old")

	old := fromJSON(t, `{"id": "1", "triggers": {"a": "b"}}`)
	equal(t, "moved", value.Same(model.MovedFrom("null_resource", old), fromJSON(t, `{"id": "1", "input": null, "triggers_replace": {"a": "b"}}`)), true)
	equal(t, "moved within the type", model.MovedFrom("terraform_data", old), old)
}

func TestLocalState(t *testing.T) {
	remote := NewResolver().Resolve(Key{Mode: addr.Data, Type: "terraform_remote_state"})
	for args, want := range map[string]string{
		`{"backend": "local"}`:                          "terraform.tfstate",
		`{"backend": "local", "config": {"path": "p"}}`: "p",
		`{"backend": "local", "workspace": "prod"}`:     "",
		`{"backend": "s3", "config": {"path": "p"}}`:    "",
	} {
		if local, ok := remote.LocalState(fromJSON(t, args)); ok != (want != "") || ok && local.Path != want {
			t.Errorf("%s: got %q, %t", args, local.Path, ok)
		}
	}
	local, _ := remote.LocalState(fromJSON(t, `{"backend": "local", "defaults": {"a": 1, "b": 1}}`))
	equal(t, "outputs over defaults", value.Same(local.Attributes(fromJSON(t, `{"b": 2}`))["outputs"], fromJSON(t, `{"a": 1, "b": 2}`)), true)
}
