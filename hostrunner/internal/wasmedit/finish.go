package wasmedit

import "encoding/binary"

// maxPages limits the module's memory to 1 GiB, in pages of 64 KiB.
const maxPages = 16384

// Finish makes changes that Go's linker has no flag for: it limits the memory, shrinks and reorders the code, and joins the data
// segments. They rely only on the WebAssembly binary format, and on the header of Go's table of functions.
// They leave what the code does as it is.
func Finish(module []byte) ([]byte, error) {
	module, err := editSections(module, map[uint64]func(*reader) []byte{memorySection: withMaximum, codeSection: shrinkCode, dataSection: asOneSegment})
	if err != nil {
		return nil, err
	}
	return reorderFunctions(module)
}

// withMaximum adds a maximum size to the memory section. Go sets no maximum, and a JavaScript host cannot add one.
func withMaximum(section *reader) []byte {
	section.expect(1, noMaximum)
	return binary.AppendUvarint(binary.AppendUvarint([]byte{1, hasMaximum}, section.number()), maxPages)
}

// asOneSegment joins the segments of the data section. Go cuts the data into as many as 100,000 segments to leave out runs of
// zeros, and their headers compress far worse than the zeros do.
func asOneSegment(section *reader) []byte {
	var image []byte
	for count := section.number(); count > 0 && !section.failed; count-- {
		section.expect(activeSegment, opI32Const)
		offset := int(section.number()) // The offset is a signed number, but one that is not negative decodes the same way.
		section.expect(opEnd)
		data := section.take(section.number())
		image = append(image, make([]byte, max(0, offset+len(data)-len(image)))...)
		copy(image[offset:], data)
	}
	blankUnusedDetails(image)
	return append(binary.AppendUvarint([]byte{1, activeSegment, opI32Const, 0, opEnd}, uint64(len(image))), image...)
}
