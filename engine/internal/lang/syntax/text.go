package syntax

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/diag"
)

// CheckText returns an error if decoded text is not UTF-8, holds a NUL or has no line end but CR, and otherwise nil.
func CheckText(name string, text []byte) *hcl.Diagnostic {
	if at := bytes.IndexByte(text, 0); at >= 0 {
		return encodingError(RangeAt(name, text, at),
			"This file has a NUL byte, so it is binary, or UTF-16 without a byte order mark. Save it as UTF-8.")
	}
	// Such a file is all one line, so a comment at its top would hide every block, and plan their destruction.
	if inner := bytes.TrimSpace(text); !bytes.ContainsRune(inner, '\n') && bytes.ContainsRune(inner, '\r') && !json.Valid(text) {
		return encodingError(RangeAt(name, text, bytes.IndexByte(text, '\r')),
			"The lines of this file end in CR alone, so it is all one line. Save it with LF or CRLF line ends.")
	}
	return checkUTF8(name, text)
}

func checkUTF8(name string, text []byte) *hcl.Diagnostic {
	if utf8.Valid(text) {
		return nil
	}
	at := 0
	for {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size == 1 {
			return encodingError(RangeAt(name, text, at),
				"This text is not valid UTF-8. It may be in an older encoding such as Windows-1252. Save it as UTF-8.")
		}
		at += size
	}
}

func encodingError(rng hcl.Range, detail string) *hcl.Diagnostic {
	d := diag.Errorf("invalid-encoding", rng, "Invalid text encoding", "%s", detail)
	diag.Of(d).NoSnippet = true
	return d
}

// RangeAt returns the place of the byte at offset in a file's text.
func RangeAt(name string, text []byte, offset int) hcl.Range {
	return rangeFrom(name, text, hcl.InitialPos, offset)
}

func rangeFrom(name string, text []byte, start hcl.Pos, offset int) hcl.Range {
	offset = max(0, min(offset, len(text)))
	line := text[:offset]
	start.Byte += offset
	if last := bytes.LastIndexByte(line, '\n'); last >= 0 {
		start.Line += bytes.Count(line, []byte{'\n'})
		start.Column, line = 1, line[last+1:]
	}
	start.Column += utf8.RuneCount(line)
	end := start
	if _, size := utf8.DecodeRune(text[offset:]); size > 0 {
		end.Byte += size
		end.Column++
	}
	return hcl.Range{Filename: name, Start: start, End: end}
}
