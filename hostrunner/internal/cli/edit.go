package cli

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/plangraph/plangraph/engine/wire"
)

// applyEdits applies edits to a file's bytes. The edits' offsets refer to the text as UTF-8 with LF line ends and
// no byte order mark. The result keeps the file's own encoding, byte order mark and line ends.
func applyEdits(saved []byte, edits []wire.Edit) ([]byte, error) {
	codec := encodingOf(saved)
	text, err := codec.NewDecoder().Bytes(saved)
	if err != nil {
		return nil, err
	}
	if again, err := codec.NewEncoder().Bytes(text); err != nil || !bytes.Equal(again, saved) {
		return nil, errors.New("it has bytes that are not text, and would lose them")
	}
	lineEnd := "\n"
	if 2*bytes.Count(text, []byte("\r\n")) > bytes.Count(text, []byte("\n")) {
		lineEnd = "\r\n"
	}
	var out []byte
	at := 0
	for _, edit := range slices.SortedStableFunc(slices.Values(edits), compareEdits) {
		kept, rest, keeps := cutCounted(text, edit.Start-at)
		_, rest, replaces := cutCounted(rest, edit.End-edit.Start)
		if !keeps || !replaces {
			return nil, errors.New("an edit does not fit it")
		}
		out = append(append(out, kept...), strings.ReplaceAll(edit.Text, "\n", lineEnd)...)
		text, at = rest, edit.End
	}
	return codec.NewEncoder().Bytes(append(out, text...))
}

func compareEdits(a, b wire.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) }

func encodingOf(saved []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(saved, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(saved, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	case bytes.HasPrefix(saved, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)
	default:
		return unicode.UTF8
	}
}

// cutCounted splits text after n bytes, where CRLF counts as one.
func cutCounted(text []byte, n int) (head, rest []byte, ok bool) {
	end := 0
	for ; n > 0 && end < len(text); n-- {
		if bytes.HasPrefix(text[end:], []byte("\r\n")) {
			end++
		}
		end++
	}
	return text[:end], text[end:], n == 0
}

// overlap reports whether two edits touch the same bytes. Two insertions at one point do not.
func overlap(a, b wire.Edit) bool {
	return a.Filename == b.Filename && a.Start < b.End && b.Start < a.End
}
