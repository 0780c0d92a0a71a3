package wasmedit

import (
	"encoding/binary"
	"testing"
)

func TestOnlyTheTypeArgumentsOfFunctionNamesAreElided(t *testing.T) {
	image := func(names string, overshoot int) []byte {
		header := append([]byte(functionTableStart), make([]byte, namesStartField-len(functionTableStart))...)
		header = binary.LittleEndian.AppendUint64(header, tableHeaderSize)
		header = binary.LittleEndian.AppendUint64(header, uint64(tableHeaderSize+len(names)+overshoot))
		return []byte("a[before]\x00" + string(header) + names + "a[after]\x00")
	}
	const names = "slices.Sort[[]int,int].func1\x00main.run\x00"
	for overshoot, want := range map[int]string{0: "slices.Sort[.........].func1\x00main.run\x00", 1000: names} {
		got := image(names, overshoot)
		if elideTypeArguments(got); string(got) != string(image(want, overshoot)) {
			t.Errorf("with a table that ends %d bytes late: got %q", overshoot, got)
		}
	}
}
