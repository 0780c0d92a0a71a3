package wasmedit

import (
	"bytes"
	"encoding/binary"
	"testing"
)

func TestOnlyTheTypeArgumentsOfFunctionNamesAreElided(t *testing.T) {
	image := func(names string, overshoot int) []byte {
		header := append([]byte(functionTableStart), make([]byte, namesStartField-len(functionTableStart))...)
		header = binary.LittleEndian.AppendUint64(header, tableHeaderSize)
		header = binary.LittleEndian.AppendUint64(header, uint64(tableHeaderSize+len(names)+overshoot))
		header = append(header, make([]byte, tableHeaderSize-len(header))...)
		return []byte("a[before]\x00" + string(header) + names + "a[after]\x00")
	}
	const names = "slices.Sort[[]int,int].func1\x00main.run\x00"
	for overshoot, want := range map[int]string{0: "slices.Sort[.........].func1\x00main.run\x00", 1000: names} {
		got := image(names, overshoot)
		if blankUnusedDetails(got); string(got) != string(image(want, overshoot)) {
			t.Errorf("with a table that ends %d bytes late: got %q", overshoot, got)
		}
	}
}

func TestOnlyTheStartLinesOfFunctionsAreCleared(t *testing.T) {
	image := func(count uint64, startLine string) []byte {
		table := append([]byte(functionTableStart), make([]byte, tableHeaderSize-len(functionTableStart))...)
		binary.LittleEndian.PutUint64(table[functionCountField:], count)
		binary.LittleEndian.PutUint64(table[indexStartField:], tableHeaderSize)
		record := string(bytes.Repeat([]byte{1}, startLineField)) + startLine + "rest"
		for i := range 2 {
			table = binary.LittleEndian.AppendUint32(append(table, "code"...), uint32(2*indexEntrySize+i*len(record)))
		}
		return append(table, record+record...)
	}
	for count, want := range map[uint64]string{2: "\x00\x00\x00\x00", 1000: "line"} {
		got := image(count, "line")
		if blankUnusedDetails(got); !bytes.Equal(got, image(count, want)) {
			t.Errorf("with a table of %d functions: got %q", count, got)
		}
	}
}
