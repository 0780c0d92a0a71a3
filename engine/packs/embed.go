//go:build !wasm

package packs

import "embed"

//go:embed data
var embedded embed.FS
