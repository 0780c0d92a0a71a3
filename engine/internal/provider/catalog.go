package provider

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/plangraph/plangraph/engine/internal/provider/pack"
	"github.com/plangraph/plangraph/engine/packs"
)

// Catalog is a folder of packs with its index. It opens each pack once, and is safe for concurrent use.
type Catalog struct {
	// bySource lists each provider's packs, the newest first, under its source address and under each alias.
	bySource map[string][]pack.Entry
	// open is keyed by file name.
	open map[string]func() (*pack.Pack, error)
}

var builtinCatalog = sync.OnceValue(func() *Catalog {
	catalog, err := NewCatalog(packs.Files())
	if err != nil {
		panic(err) // The index is embedded, and a test reads it.
	}
	return catalog
})

// NewCatalog reads the index of a folder of packs.
func NewCatalog(files fs.FS) (*Catalog, error) {
	var index pack.Index
	text, err := fs.ReadFile(files, pack.IndexFile)
	if err == nil {
		err = json.Unmarshal(text, &index)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the index of provider packs: %w", err)
	}
	c := &Catalog{bySource: map[string][]pack.Entry{}, open: map[string]func() (*pack.Pack, error){}}
	for _, entry := range index.Packs {
		for _, source := range append([]string{entry.Provider}, entry.Aliases...) {
			c.bySource[source] = append(c.bySource[source], entry)
		}
		c.open[entry.File] = sync.OnceValues(func() (*pack.Pack, error) {
			data, err := fs.ReadFile(files, entry.File)
			if err != nil {
				return nil, err
			}
			return pack.Open(data)
		})
	}
	return c, nil
}

// choose returns the pack of the newest major release that is allowed, since init installs the newest. Failing that it
// returns the nearest. It returns false for a provider with no packs.
func (c *Catalog) choose(source string, allowed releases) (pack.Entry, bool) {
	entries := c.bySource[source]
	if len(entries) == 0 {
		return pack.Entry{}, false
	}
	newestAllowed := slices.IndexFunc(entries, func(e pack.Entry) bool { return majorOf(e) <= allowed.newest[0] })
	switch {
	case newestAllowed < 0:
		return entries[len(entries)-1], true
	case newestAllowed > 0 && majorOf(entries[newestAllowed-1])-allowed.newest[0] < allowed.oldest[0]-majorOf(entries[newestAllowed]):
		return entries[newestAllowed-1], true
	}
	return entries[newestAllowed], true
}

func majorOf(entry pack.Entry) int {
	r, _ := parseRelease(entry.Release)
	return r[0]
}
