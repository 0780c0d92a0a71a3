package manifest

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/plangraph/plangraph/engine/internal/provider/pack"
)

// maxPackBytes is what a configuration with one provider may have to download.
const maxPackBytes = 500_000

func TestShippedPacksAreThoseOfTheManifest(t *testing.T) {
	file, err := os.Open("../../../packs/manifest.json")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	m, err := Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	data := os.DirFS("../../../packs/data")
	var index pack.Index
	if text, err := fs.ReadFile(data, pack.IndexFile); err != nil || json.Unmarshal(text, &index) != nil {
		t.Fatal("cannot read the index", err)
	}
	if diff := cmp.Diff(m.Index(data), index); diff != "" {
		t.Errorf("the index is out of date; run make packs:\n%s", diff)
	}
	others, _ := fs.Glob(data, "*.pack")
	for _, p := range m.Providers {
		for _, release := range p.Releases {
			others = slices.DeleteFunc(others, func(name string) bool { return name == p.File(release) })
			t.Run(p.File(release), func(t *testing.T) { checkPack(t, data, p, release) })
		}
	}
	if len(others) > 0 {
		t.Errorf("the manifest does not list %v", others)
	}
}

func checkPack(t *testing.T, data fs.FS, p *Provider, release Release) {
	text, err := fs.ReadFile(data, p.File(release))
	if err != nil {
		t.Fatal(err)
	}
	opened, err := pack.Open(text)
	if err != nil {
		t.Fatal(err)
	}
	if len(text) > maxPackBytes {
		t.Errorf("it has %d bytes", len(text))
	}
	if opened.Provider != p.Source || opened.Release != release.Release || opened.Sources[0].Commit != release.Commit {
		t.Errorf("its header is %+v", opened.Header)
	}
	for i, name := range opened.Resources() {
		if !testing.Short() || i%50 == 0 {
			if _, err := opened.Resource(name); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestParseRefusesMistakes(t *testing.T) {
	for _, text := range []string{`{"provider": []}`, `{"providers": [{"releases": [{"release": "latest"}]}]}`} {
		if _, err := Parse(strings.NewReader(text)); err == nil {
			t.Errorf("%s gives no error", text)
		}
	}
}

// BenchmarkOpenAWS opens the newest aws pack, and decodes ten types that lie in different chunks.
func BenchmarkOpenAWS(b *testing.B) {
	files, _ := filepath.Glob("../../../packs/data/hashicorp-aws-*.pack")
	data, err := os.ReadFile(slices.Max(files))
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		p, err := pack.Open(data)
		for i := 0; i < 10 && err == nil; i++ {
			_, err = p.Resource(p.Resources()[i*len(p.Resources())/10])
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
