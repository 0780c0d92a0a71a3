package heuristic

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestGuessesFromNames(t *testing.T) {
	store, user := For("acme_config_store_v2"), For("acme_user")
	for name, c := range map[string]struct {
		guess   func(string) bool
		yes, no string
	}{
		"SuggestedBy":    {store.SuggestedBy, "store_id stores mount.store.name backup_config_store", "restore_id config id"},
		"a role":         {user.SuggestedBy, "owner member_ids username", "backend"},
		"Identifies":     {store.Identifies, "id uuid name metadata.name store_id", "zone_id store port"},
		"NeverEmpty":     {store.NeverEmpty, "id arn", "self_link name"},
		"Settable":       {store.Settable, "name uid disk.id", "id arn self_link"},
		"HoldsOtherID":   {store.HoldsOtherID, "vpc_id subnet_ids", "store_id grid"},
		"LikelyReplaces": {store.LikelyReplaces, "zone vpc_id name boot_image", "subnet_ids image_id size"},
		"LikelyUpdates":  {store.LikelyUpdates, "tags description access_policy", "region size"},
		"FreeText":       {store.FreeText, "policy container.env user_data", "metadata policy_arn"},
		"NamesParent":    {store.NamesParent, "project cluster_id", "owner name"},
		"WriteOnly":      {store.WriteOnly, "password_wo", "password_wo_version two"},
		"Renamable":      {store.Renamable, "name cluster_identifier", "bucket hostname"},
		"OftenSeparate":  {store.OftenSeparate, "ingress inline_policy", "policy_arn"},
		"Distinctive":    {store.Distinctive, "vpc-0a1b2c", "production 42"},
		"Single offline": {func(path string) bool { return store.Single(path, false) }, "id role_arn disk.name", "zone ids"},
		"Single pending": {func(path string) bool { return store.Single(path, true) }, "id zone ip_address", "ids result"},
	} {
		for want, words := range map[bool]string{true: c.yes, false: c.no} {
			for word := range strings.FieldsSeq(words) {
				if c.guess(word) != want {
					t.Errorf("%s(%q) is %t", name, word, !want)
				}
			}
		}
	}
}

func TestGuessNameScope(t *testing.T) {
	typ, arguments := For("acme_variable"), []string{"description", "key", "name", "project_id", "protected", "value"}
	for name, want := range map[string][]string{
		"name":          {"project_id"},
		"key":           {"project_id", "protected"},
		"metadata.name": {"metadata.namespace", "project_id"},
	} {
		if got := slices.DeleteFunc(typ.GuessNameScope(name, arguments), typ.IsName); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestReadingIDs(t *testing.T) {
	typ := For("acme_project_build_settings")
	for id, want := range map[string]map[string]string{
		"arn:aws:sqs:eu-west-1:123:jobs":      {"region": "eu-west-1"},
		"projects/p/regions/r/subnetworks/a":  {"project": "p", "region": "r", "p": "regions", "r": "subnetworks"},
		"arn:aws:iam::aws:policy/ReadOnlyAll": nil,
	} {
		if got, vendors := typ.PlacesInID(id); !maps.Equal(got, want) || vendors != (want == nil) {
			t.Errorf("%s: got %v, %t", id, got, vendors)
		}
	}
	if name, ok := typ.NameInID("arn", "arn:aws:iam::1:role/app"); name != "app" || !ok {
		t.Errorf("the name in an ARN: got %q, %t", name, ok)
	}
	if _, ok := typ.NameInID("arn", "app"); ok {
		t.Error("a bare name is taken as an ARN")
	}
	if got := typ.ParentIDArguments(); !slices.Equal(got, []string{"project_id", "build_id"}) {
		t.Errorf("parent ids: got %v", got)
	}
}
