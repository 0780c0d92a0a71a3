//go:build !unix

package cli

import (
	"io/fs"
	"os"
)

// copyOwner does nothing: on Windows a new file takes its permissions from its folder.
func copyOwner(*os.File, fs.FileInfo) error { return nil }
