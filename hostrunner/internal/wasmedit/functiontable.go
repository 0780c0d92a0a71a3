package wasmedit

import (
	"bytes"
	"encoding/binary"
)

// functionTableStart is how the header of Go's table of functions starts in a WebAssembly module, since Go 1.20.
const functionTableStart = "\xf1\xff\xff\xff\x00\x00\x01\x08"

// The places of that header's fields. The last three are offsets from the header's start.
const (
	functionCountField = 8
	namesStartField    = 32
	namesEndField      = 40
	indexStartField    = 64
	tableHeaderSize    = 72
)

// The index has an entry for each function, which gives the offset of its record from the index's start.
const (
	indexEntrySize   = 8
	entryRecordField = 4
	startLineField   = 36
	startLineSize    = 4
)

// blankUnusedDetails overwrites two parts of Go's table of functions that compress badly, and that no stack trace shows.
// It leaves a memory image with no such table as it is.
func blankUnusedDetails(image []byte) {
	if at := bytes.Index(image, []byte(functionTableStart)); at >= 0 && len(image)-at >= tableHeaderSize {
		elideTypeArguments(image[at:])
		clearStartLines(image[at:])
	}
}

// elideTypeArguments overwrites with dots the type arguments in the names of generic functions.
// The runtime reports them as "[...]" whatever they are.
func elideTypeArguments(table []byte) {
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

// clearStartLines sets to zero the line at which each function starts, which only a profile reads.
// The line of a call comes from another table.
func clearStartLines(table []byte) {
	count, start := binary.LittleEndian.Uint64(table[functionCountField:]), binary.LittleEndian.Uint64(table[indexStartField:])
	if start > uint64(len(table)) || count > (uint64(len(table))-start)/indexEntrySize {
		return
	}
	index := table[start:]
	for i := range count {
		field := int(binary.LittleEndian.Uint32(index[i*indexEntrySize+entryRecordField:])) + startLineField
		if field+startLineSize <= len(index) {
			clear(index[field : field+startLineSize])
		}
	}
}
