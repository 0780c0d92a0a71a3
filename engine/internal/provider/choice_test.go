package provider_test

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/internal/provider/pack"
)

// testPack is one release of a provider. A test lists those of a provider with the newest first.
type testPack struct {
	source, release        string
	resources, dataSources []*pack.Type
}

func packsOf(t *testing.T, packs ...testPack) *provider.Packs {
	t.Helper()
	files, index := fstest.MapFS{}, pack.Index{}
	for _, p := range packs {
		data, err := pack.Encode(pack.Header{Provider: p.source, Release: p.release, AllResources: true, AllDataSources: true}, p.resources, p.dataSources)
		if err != nil {
			t.Fatal(err)
		}
		namespace, name, _ := strings.Cut(p.source, "/")
		entry := pack.Entry{Provider: p.source, Aliases: []string{"former/" + name}, Release: p.release, File: namespace + name + p.release}
		files[entry.File], index.Packs = &fstest.MapFile{Data: data}, append(index.Packs, entry)
	}
	text, _ := json.Marshal(index)
	files[pack.IndexFile] = &fstest.MapFile{Data: text}
	catalog, err := provider.NewCatalog(files)
	if err != nil {
		t.Fatal(err)
	}
	return &provider.Packs{Catalog: catalog}
}

func TestChoiceOfPack(t *testing.T) {
	packs := packsOf(t, testPack{source: "acme/acme", release: "7.4.0"}, testPack{source: "acme/acme", release: "3.9.1"})
	for _, c := range []struct {
		constraints, locked, release string
		fit                          provider.Fit
	}{
		{"", "", "7.4.0", provider.MayBeNewer},
		{">= 3.0", "", "7.4.0", provider.MayBeNewer},
		{"not a version", "", "7.4.0", provider.MayBeNewer},
		{">= 3.0", "3.2.0", "3.9.1", provider.Covers},
		{"", "7.4.0", "7.4.0", provider.Covers},
		{"", "7.4.1", "7.4.0", provider.MayBeNewer},
		{"~> 7.0", "3.2.0", "7.4.0", provider.MayBeNewer},
		{"~> 3.1", "", "3.9.1", provider.MayBeNewer},
		{"~> 3.1.0", "", "3.9.1", provider.Covers},
		{"3.0.2", "", "3.9.1", provider.Covers},
		{">= 3.0, < 7.0.0", "", "3.9.1", provider.MayBeNewer},
		{">= 3.0, < 7.2, != 7.1.0", "", "7.4.0", provider.Covers},
		{"~> 2.0", "", "3.9.1", provider.OtherMajor},
		{"~> 4.0", "", "3.9.1", provider.OtherMajor},
		{"~> 6.0", "", "7.4.0", provider.OtherMajor},
		{">= 8", "", "7.4.0", provider.OtherMajor},
	} {
		for _, source := range []string{"acme/acme", "former/acme"} {
			resolver := provider.NewResolver()
			resolver.UsePacks(packs, map[string]string{source: c.locked})
			if got := resolver.Choose(source, c.constraints); got.Release != c.release || got.Fit != c.fit {
				t.Errorf("%s, %q, locked at %q: got %s with fit %d, want %s with fit %d", source, c.constraints, c.locked, got.Release, got.Fit, c.release, c.fit)
			}
			if got := resolver.Choose("other/acme", c.constraints); got != nil {
				t.Errorf("a provider of the same name from another source got the pack %s", got.Release)
			}
		}
	}
}
