//go:build wasip1

// Command wasm is the engine as a WASI reactor. Build it with `make wasm`.
//
// A host calls _initialize once. For each call it writes a wire.Call, as JSON, at the address that
// plangraph_input returns, runs plangraph_call, and reads the reply at plangraph_output: one line
// of JSON, which is a wire.Reply, and then the body. An instance that has trapped must be dropped.
//
// The module needs no files, arguments or environment. GOMEMLIMIT, when set, makes it collect
// garbage sooner, for a host that allows less than the module's maximum of 1 GiB.
package main

import (
	"runtime"
	"runtime/debug"
	"unsafe"

	"github.com/plangraph/plangraph/engine"
)

// softMemoryLimit leaves room below the module's maximum for fragmentation.
const softMemoryLimit = 768 << 20

var (
	session       engine.Session
	input, output []byte

	// ballast is never touched. It spares small plans the collections that a small heap would need,
	// without the growth that a higher GOGC gives large ones.
	ballast = make([]byte, 8<<20)
)

func init() {
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), softMemoryLimit))
	runtime.KeepAlive(ballast)
}

//go:wasmexport plangraph_input
func reserveInput(size uint32) unsafe.Pointer {
	output = nil
	input = make([]byte, size)
	return unsafe.Pointer(unsafe.SliceData(input))
}

// call returns the size of the reply.
//
//go:wasmexport plangraph_call
func call() uint32 {
	message := input
	input = nil
	output = session.Handle(message)
	return uint32(len(output))
}

//go:wasmexport plangraph_output
func outputAddress() unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(output))
}

// main is required, but a reactor never runs it.
func main() {}
