package wasmedit

import (
	"bytes"
	"encoding/binary"
)

// functionTableStart is how the header of Go's table of functions starts in a WebAssembly module, since Go 1.20.
const functionTableStart = "\xf1\xff\xff\xff\x00\x00\x01\x08"

// The places in that header of the offsets at which the names of functions start and end.
const (
	namesStartField = 32
	namesEndField   = 40
	tableHeaderSize = 48
)

// elideTypeArguments overwrites with dots the type arguments in the names of generic functions, which compress badly.
// The runtime reports them as "[...]" whatever they are. It leaves a memory image with no such table as it is.
func elideTypeArguments(image []byte) {
	at := bytes.Index(image, []byte(functionTableStart))
	if at < 0 || len(image)-at < tableHeaderSize {
		return
	}
	table := image[at:]
	start, end := binary.LittleEndian.Uint64(table[namesStartField:]), binary.LittleEndian.Uint64(table[namesEndField:])
	if start > end || end > uint64(len(table)) {
		return
	}
	for name := range bytes.SplitSeq(table[start:end], []byte{0}) {
		if first := bytes.IndexByte(name, '['); first >= 0 {
			for i := bytes.LastIndexByte(name, ']') - 1; i > first; i-- {
				name[i] = '.'
			}
		}
	}
}
