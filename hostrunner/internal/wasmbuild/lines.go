package wasmbuild

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
)

// The layout of the Go runtime's function table, which changes only together with its magic number.
const (
	tableMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"
	// Offsets in its header.
	atFunctionCount, atUnits, atValueTables, atFunctions = 8, 40, 56, 64
	headerEnd                                            = 72
	// Offsets in the record of a function.
	atStackTable, atFileTable, atLineTable, atOtherCount, atUnit, atOthers = 16, 20, 24, 28, 32, 44
)

// dropLineTables blanks, in a memory image, the tables that give a file and line for each instruction.
// They are a fifteenth of the module once compressed. A bug report still names functions, and the native engine gives lines.
// An image with a table of another layout is left as it is.
func dropLineTables(image []byte) {
	start := bytes.Index(image, []byte(tableMagic))
	if start < 0 || len(image) < start+headerEnd {
		return
	}
	table := image[start:]
	word := func(from []byte, at int) int { return int(binary.LittleEndian.Uint32(from[at:])) }
	values, functions := table[word(table, atValueTables):word(table, atFunctions)], table[word(table, atFunctions):]
	// The value tables lie end to end, and equal ones are shared, also between kinds.
	needed := map[int]bool{len(values): true}
	for i := range word(table, atFunctionCount) {
		record := functions[word(functions, 8*i+4):]
		for _, at := range []int{atFileTable, atLineTable} {
			if _, known := needed[word(record, at)]; !known {
				needed[word(record, at)] = false
			}
		}
		needed[word(record, atStackTable)] = true
		for other := range word(record, atOtherCount) {
			needed[word(record, atOthers+4*other)] = true
		}
		clear(record[atFileTable:atOtherCount])
		clear(record[atUnit : atUnit+8])
	}
	starts := slices.Sorted(maps.Keys(needed))
	for i, at := range starts {
		if !needed[at] {
			clear(values[at:starts[i+1]])
		}
	}
	clear(table[word(table, atUnits):word(table, atValueTables)])
}
