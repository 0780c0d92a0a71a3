// Package packs holds the provider packs: generated facts about every type of one release of a provider.
//
// The native engine reads them by itself. The WebAssembly module has only their index, and asks its host for a pack
// by file name; see wire.CallPacks.
package packs

import "io/fs"

// Files returns index.json and the packs that it lists. In a WebAssembly build it has index.json alone.
func Files() fs.FS {
	files, _ := fs.Sub(embedded, "data") // Sub fails only for a malformed name.
	return files
}
