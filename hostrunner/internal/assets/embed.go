//go:build embedassets

package assets

import (
	"embed"
	"io/fs"
)

// The packager puts the dist folder here with `go build -overlay`.
//
//go:embed all:dist
var files embed.FS

func init() {
	embedded, _ = fs.Sub(files, "dist") // Sub fails only for a malformed name.
}
