package wasmbuild

import (
	"encoding/binary"
	"errors"
	"slices"
)

// From the WebAssembly binary format.
const (
	headerSize    = 8
	memorySection = 5
	noMaximum     = 0
	hasMaximum    = 1
)

// withMaxPages returns the module with a maximum on its one memory.
func withMaxPages(module []byte, pages uint64) ([]byte, error) {
	for start := headerSize; start+1 < len(module); {
		size, width := binary.Uvarint(module[start+1:])
		body := start + 1 + width
		if width <= 0 || size > uint64(len(module)-body) {
			break
		}
		end := body + int(size)
		if module[start] == memorySection && size > 2 && module[body] == 1 && module[body+1] == noMaximum {
			limits := binary.AppendUvarint(append([]byte{1, hasMaximum}, module[body+2:end]...), pages)
			return slices.Concat(module[:start+1], binary.AppendUvarint(nil, uint64(len(limits))), limits, module[end:]), nil
		}
		start = end
	}
	return nil, errors.New("the built module does not have one memory without a maximum")
}
