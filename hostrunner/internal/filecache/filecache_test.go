package filecache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestEntryRemovesOnlyOldEntriesBeyondTheNewest(t *testing.T) {
	for name, test := range map[string]struct {
		age  time.Duration
		want []string
	}{
		"old":    {time.Hour, []string{"a", "b", "c", "f"}},
		"in use": {time.Second, []string{"a", "b", "c", "d", "e", "f"}},
	} {
		t.Run(name, func(t *testing.T) {
			parent := t.TempDir()
			for i, key := range []string{"a", "b", "c", "d", "e", "f"} {
				dir, used := filepath.Join(parent, key), time.Now().Add(-time.Duration(i+1)*test.age)
				if err := os.Mkdir(dir, 0o700); err != nil {
					t.Fatal(err)
				}
				if err := os.Chtimes(dir, used, used); err != nil {
					t.Fatal(err)
				}
			}
			if _, err := Entry(parent, "f"); err != nil {
				t.Fatal(err)
			}
			if got, _ := fs.Glob(os.DirFS(parent), "*"); !slices.Equal(got, test.want) {
				t.Errorf("left %v, want %v", got, test.want)
			}
		})
	}
}
