// Command buildwasm writes plangraph.wasm to the path that it is given.
// It does not touch a file that is up to date, so that make does not rebuild what depends on it.
package main

import (
	"bytes"
	"context"
	"log"
	"os"
	"path/filepath"

	"github.com/plangraph/plangraph/hostrunner/internal/wasmbuild"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: buildwasm FILE")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(path string) error {
	module, err := wasmbuild.Build(context.Background())
	if err != nil {
		return err
	}
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, module) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, module, 0o644)
}
