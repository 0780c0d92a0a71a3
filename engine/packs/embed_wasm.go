package packs

import "embed"

//go:embed data/index.json
var embedded embed.FS
