// Package scenarios holds recordings of OpenTofu and Terraform, one txtar file each.
// Package scenario reads them.
package scenarios

import "embed"

// FS holds the txtar files.
//
//go:embed *.txtar
var FS embed.FS
