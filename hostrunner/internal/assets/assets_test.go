package assets

import (
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func useDist(t *testing.T, files fstest.MapFS) {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	t.Setenv(EnvDist, dir)
}

func TestFindsTheFolderThatTheVariableNames(t *testing.T) {
	useDist(t, fstest.MapFS{"plangraph.wasm": {Data: []byte("module")}, "site/index.html": {Data: []byte("page")}})
	if module, err := Module(); string(module) != "module" {
		t.Errorf("Module() = %q, %v", module, err)
	}
	site, err := Site()
	if err != nil {
		t.Fatal(err)
	}
	if page, err := fs.ReadFile(site, "index.html"); string(page) != "page" {
		t.Errorf("index.html = %q, %v", page, err)
	}
}

func TestSaysHowToGetWhatIsMissing(t *testing.T) {
	useDist(t, fstest.MapFS{"site/index.html": {Data: []byte("another project's page")}})
	if _, err := Module(); err == nil || !strings.Contains(err.Error(), "make wasm") {
		t.Errorf("Module() error = %v", err)
	}
	if _, err := Site(); err == nil || !strings.Contains(err.Error(), "make site") {
		t.Errorf("Site() error = %v", err)
	}
}
