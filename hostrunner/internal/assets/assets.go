// Package assets finds the built module and site.
//
// A binary from `make dist` holds them. Any other looks for a dist folder: the one that
// PLANGRAPH_DIST names, or else one beside the executable or in the clone that it was built from.
// The working folder is never searched, because it may be a stranger's pull request.
package assets

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// EnvDist is the environment variable that gives the dist folder. It wins over both the search and the embedded files.
const EnvDist = "PLANGRAPH_DIST"

const moduleFile = "plangraph.wasm"

// embedded is the dist folder in a binary that was built with the embedassets tag.
var embedded fs.FS

// Module returns plangraph.wasm.
func Module() ([]byte, error) {
	dist, err := find(moduleFile, "the WebAssembly module", "wasm")
	if err != nil {
		return nil, err
	}
	return fs.ReadFile(dist, moduleFile)
}

// Site returns the files of the playground.
func Site() (fs.FS, error) {
	dist, err := find("site/index.html", "the web assets", "site")
	if err != nil {
		return nil, err
	}
	return fs.Sub(dist, "site")
}

func find(file, what, target string) (fs.FS, error) {
	for _, dist := range candidates() {
		// A dist folder without plangraph.wasm belongs to some other project.
		if exists(dist, moduleFile) && exists(dist, file) {
			return dist, nil
		}
	}
	return nil, fmt.Errorf("%s lacks %s: use a binary from `make dist`, or run `make %s` in a clone and set %s to its dist folder",
		cmp.Or(os.Getenv(EnvDist), "this build"), what, target, EnvDist)
}

func exists(dist fs.FS, file string) bool {
	_, err := fs.Stat(dist, file)
	return err == nil
}

func candidates() []fs.FS {
	if dir := os.Getenv(EnvDist); dir != "" {
		return []fs.FS{os.DirFS(dir)}
	}
	if embedded != nil {
		return []fs.FS{embedded}
	}
	var dists []fs.FS
	if executable, err := os.Executable(); err == nil {
		dir := filepath.Dir(executable)
		dists = append(dists, os.DirFS(dir), os.DirFS(filepath.Join(dir, "dist")))
	}
	if _, source, _, ok := runtime.Caller(0); ok && filepath.IsAbs(source) {
		dists = append(dists, os.DirFS(filepath.Join(filepath.Dir(source), "..", "..", "..", "dist")))
	}
	return dists
}
