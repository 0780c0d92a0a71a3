package facts

import (
	"os"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func equal[V any](t *testing.T, what string, got, want V) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// only drops the "found" result, since the zero value shows a miss as well.
func only[V any](value V, _ bool) V { return value }

func withTypes(t *testing.T, base *Set, types string) *Set {
	t.Helper()
	s, err := base.With("facts.json", []byte(`{"format_version": 1, "types": {`+types+`}}`))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// Users keep files like this one. Never edit it to make the test pass.
func TestStoredVersion1File(t *testing.T) {
	text, err := os.ReadFile("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	s, err := Builtin().With("v1.json", text)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "provider", s.Provider("acme"), Provider{Source: "acme/acme", Version: "2.3.0", Endpoint: []string{"url"}, Scope: []string{"tenant"}})

	store := s.Type("acme_store_v2")
	equal(t, "canonical", store.Canonical(), "acme_store")
	for path, want := range map[string]Effect{"name": Always, "disk.size": Sometimes, "disk.kind": Never, "tier": Unknown, "notes": Never} {
		equal(t, path, store.Replaces(path), want)
	}
	equal(t, "flags", []bool{store.Cleared("labels.team"), store.Ordered("mirrors"), store.Opaque("password")}, []bool{true, true, true})
	equal(t, "volatile", store.Volatile(), []string{"revision"})
	equal(t, "planned", store.Planned(), []string{"url"})
	equal(t, "normalize", store.Normalize("zone", "EU"), "eu")
	equal(t, "default", string(only(store.Default("replicas"))), "3")
	equal(t, "unique", only(store.Unique()), Unique{Name: "name", Scope: []string{"zone"}, Prefix: "name_prefix", Global: true, Overwrites: true})
	equal(t, "identity from the unique name", store.Identity(), []string{"name", "zone"})
	equal(t, "lookup", only(store.Lookup()), Lookup{Of: "acme_store", By: map[string]string{"store_name": "name"}, Within: []string{"zone"}})

	service := s.Type("acme_service")
	equal(t, "identity", service.Identity(), []string{"host", "port"})
	equal(t, "plan needs API", service.PlanNeedsAPI(), true)
	equal(t, "links", sortedValues(service.links), []Link{{
		Path: "mount.store_id", To: []Ref{{"acme_store", "id"}}, OnDelete: Refused, LiftedBy: "force", Optional: true,
	}})
	equal(t, "needs", service.Relations(Needs), []Relation{{
		Name: "a grant on its store's zone", From: []Ref{{"acme_grant", "zone"}}, Through: []string{"mount.store_id"},
		Then: "zone", OrUnset: true, When: []string{"mount"}, Where: map[string]string{"level": "write"},
		Caller: map[string]string{"user": "acme_me"}, Possible: true, OnDestroy: true,
	}})
	equal(t, "override", s.Type("aws_instance").Replaces("user_data"), Never)
}

func TestOverrideKeepsTheRestAndTheBase(t *testing.T) {
	s := withTypes(t, Builtin(), `"aws_lb_target_group": {"never": ["port"], "cleared": ["!tags.*"], "defaults": {"target_type": null, "slow_start": 5}}`)
	for _, name := range []string{"aws_lb_target_group", "aws_alb_target_group"} {
		got, base := s.Type(name), Builtin().Type(name)
		equal(t, "port", []Effect{got.Replaces("port"), base.Replaces("port")}, []Effect{Never, Always})
		equal(t, "tags", []bool{got.Cleared("tags"), base.Cleared("tags")}, []bool{false, true})
		equal(t, "another argument", got.Replaces("protocol"), Always)
		equal(t, "another field", only(got.Unique()).Name, "name")
		equal(t, "new default", string(only(got.Default("slow_start"))), "5")
		if _, ok := got.Default("target_type"); ok {
			t.Error("null did not take the default back")
		}
	}
}

func TestOverrideOfABlockCoversItsArguments(t *testing.T) {
	s := withTypes(t, Builtin(), `"kubernetes_secret_v1": {"never": ["metadata"], "always": ["metadata.labels"]}`).Type("kubernetes_secret_v1")
	equal(t, "name", s.Replaces("metadata.name"), Never)
	equal(t, "labels", s.Replaces("metadata.labels.app"), Always)
}

func TestOverrideOfRelations(t *testing.T) {
	s := withTypes(t, Builtin(), `
		"aws_eks_cluster": {
			"unique": {},
			"links": {"role_arn": null, "vpc_config.subnet_ids": {"on_delete": "allowed"}},
			"needs": {"the policies of its role": null}
		}`).Type("aws_eks_cluster")
	equal(t, "link field", only(s.Link("vpc_config.subnet_ids")),
		Link{Path: "vpc_config.subnet_ids", To: []Ref{{"aws_subnet", "id"}}, MustExist: true, OnDelete: Allowed})
	equal(t, "removed link", only(s.Link("role_arn")), Link{})
	equal(t, "removed need", s.Relations(Needs), nil)
	equal(t, "removed name", s.Identity(), nil)
}

func TestPrecedence(t *testing.T) {
	first := withTypes(t, Builtin(), `
		"acme_dns_zone": {"always": ["a"]},
		"acme_dns_*": {"sometimes": ["a", "b"]},
		"acme_*": {"never": ["a", "b", "c"]}`)
	zone := first.Type("acme_dns_zone")
	equal(t, "most specific", []Effect{zone.Replaces("a"), zone.Replaces("b"), zone.Replaces("c")}, []Effect{Always, Sometimes, Never})
	equal(t, "listed", []bool{zone.Listed(), first.Type("acme_dns_record").Listed()}, []bool{true, false})

	second := withTypes(t, first, `"acme_*": {"unknown": ["a"]}`)
	sibling := withTypes(t, first, `"acme_*": {"never": ["a"]}`)
	equal(t, "later file", second.Type("acme_dns_zone").Replaces("a"), Unknown)
	equal(t, "sibling set", sibling.Type("acme_dns_zone").Replaces("a"), Never)
	equal(t, "earlier set", first.Type("acme_dns_zone").Replaces("a"), Always)
}

func TestProviderOverrideKeepsTheRest(t *testing.T) {
	s, err := Builtin().With("facts.json", []byte(`{"format_version": 1, "providers": {"helm": {"endpoint": []}}}`))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "endpoint", s.Provider("helm").Endpoint, []string{})
	equal(t, "source", s.Provider("helm").Source, "hashicorp/helm")
}

func TestConcurrentUse(t *testing.T) {
	s := withTypes(t, Builtin(), `"aws_vpc": {"never": ["cidr_block"]}`)
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			equal(t, "overlaid", s.Type("aws_vpc").Replaces("cidr_block"), Never)
			equal(t, "built-in", Builtin().Type("aws_vpc").Replaces("cidr_block"), Always)
		})
	}
	wg.Wait()
}

func BenchmarkReadLargestProvider(b *testing.B) {
	for b.Loop() {
		readEmbedded("aws.json")
	}
}
