package scenario

import (
	"os"
	"path/filepath"

	"github.com/plangraph/plangraph/engine/wire"
)

// Files maps slash-separated paths to their content.
type Files map[string]wire.Content

// Write writes the files below a folder, which it makes if need be.
func (f Files) Write(dir string) error {
	for name, content := range f {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return err
		}
	}
	return nil
}
