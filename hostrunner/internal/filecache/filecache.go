// Package filecache keeps a few large build products, each in a folder of its own.
package filecache

import (
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	// kept is how many of the most recently used entries are never removed, however old they are.
	kept = 4
	// inUse is how long after its last use an entry is left alone: another process may be filling it.
	inUse = 15 * time.Minute
)

// Root returns plangraph's folder in the user's cache, or "" when the user has none.
func Root() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "plangraph")
}

// Entry returns the folder for key below parent, creating it if needed, and removes stale entries.
// Keep nothing else in parent: anything there may be removed as stale.
func Entry(parent, key string) (string, error) {
	dir := filepath.Join(parent, key)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	now := time.Now()
	if err := os.Chtimes(dir, now, now); err != nil {
		return "", err
	}
	prune(parent)
	return dir, nil
}

// prune removes the stale entries of parent. It ignores errors, because a leftover entry only takes up space.
func prune(parent string) {
	entries, _ := os.ReadDir(parent)
	var infos []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range infos[min(kept, len(infos)):] {
		if time.Since(info.ModTime()) > inUse {
			_ = os.RemoveAll(filepath.Join(parent, info.Name()))
		}
	}
}
