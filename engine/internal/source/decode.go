package source

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a file as UTF-8 with LF line ends. A byte order mark selects UTF-8 or UTF-16, and is dropped.
// Bytes that are not UTF-8 are kept, for syntax.CheckText to report. A clean file is not copied.
func Decode(raw []byte) []byte {
	raw = toUTF8(raw)
	if bytes.Contains(raw, []byte("\r\n")) {
		return bytes.ReplaceAll(raw, []byte("\r\n"), []byte("\n"))
	}
	return raw
}

func toUTF8(raw []byte) []byte {
	// Every byte order mark starts with a byte that is not ASCII.
	if len(raw) > 0 && raw[0] >= 0x80 {
		if text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw); err == nil {
			return text
		}
	}
	return raw
}

// LineEnds says, for each line of a file, whether it ended in CRLF before Decode. The last entry also stands for all later
// lines. It is empty for a file that has no CRLF.
type LineEnds []bool

// LineEndsOf returns the line ends of a file's bytes as they were given.
func LineEndsOf(raw []byte) LineEnds {
	if bytes.IndexByte(raw, '\r') < 0 {
		return nil
	}
	var ends LineEnds
	for line := range bytes.Lines(toUTF8(raw)) {
		if bytes.HasSuffix(line, []byte("\n")) {
			ends = append(ends, bytes.HasSuffix(line, []byte("\r\n")))
		}
	}
	return ends
}

// IsCRLF reports whether a line, counted from 1, ended in CRLF.
func (ends LineEnds) IsCRLF(line int) bool {
	return len(ends) > 0 && ends[min(max(line, 1), len(ends))-1]
}

// usual returns line ends that are all like most of these.
func (ends LineEnds) usual() LineEnds {
	lead := 0
	for _, isCRLF := range ends {
		if lead--; isCRLF {
			lead += 2
		}
	}
	if lead > 0 {
		return LineEnds{true}
	}
	return nil
}
