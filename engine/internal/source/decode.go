package source

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a file as UTF-8 with LF line ends. A byte order mark selects UTF-8 or UTF-16, and is dropped.
// Bytes that are not UTF-8 are kept, for syntax.CheckText to report. A clean file is not copied.
func Decode(raw []byte) []byte {
	// Every byte order mark starts with a byte that is not ASCII.
	if len(raw) > 0 && raw[0] >= 0x80 {
		if text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw); err == nil {
			raw = text
		}
	}
	if bytes.Contains(raw, []byte("\r\n")) {
		return bytes.ReplaceAll(raw, []byte("\r\n"), []byte("\n"))
	}
	return raw
}
