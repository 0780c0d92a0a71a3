//go:build plantest_module

package plantest

// This file is never compiled. It makes `go get`, `go mod tidy` and `go mod vendor` in the caller's
// module keep what a build of the WebAssembly module needs.
import _ "github.com/plangraph/plangraph/wasm"
