package pack

// IndexFile is the name of the file that lists the packs of a folder. It holds an [Index] as JSON.
const IndexFile = "index.json"

// Index lists packs, so that one can be chosen without opening any.
type Index struct {
	// Packs is sorted by provider, and then by release with the newest first.
	Packs []Entry `json:"packs"`
}

// Entry describes one pack file.
type Entry struct {
	// Provider and Release are those of the pack's [Header].
	Provider string `json:"provider"`
	// Aliases lists other source addresses of the same provider, such as "hashicorp/github" for "integrations/github".
	Aliases []string `json:"aliases,omitempty"`
	Release string   `json:"release"`
	// File is the pack's name in the index's folder.
	File string `json:"file"`
	// Size is the file's length in bytes. The file is already compressed.
	Size int `json:"size"`
}
