package cli

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/plangraph/plangraph/engine/wire"
)

// encodings are the ways in which people's tools save a file.
var encodings = map[string]encoding.Encoding{
	"UTF-8": unicode.UTF8, "UTF-8 with a mark": unicode.UTF8BOM,
	"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

func saved(text string, codec encoding.Encoding, lineEnd string) string {
	return must(codec.NewEncoder().String(strings.ReplaceAll(text, "\n", lineEnd)))
}

func TestEditsKeepHowAFileWasSaved(t *testing.T) {
	edits := []wire.Edit{{Start: 14, End: 14, Text: "end\n"}, {Start: 8, End: 13, Text: "x\ny"}}
	for name, codec := range encodings {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			got, err := applyEdits([]byte(saved("é😀\n\nb = 1\n", codec, lineEnd)), edits)
			if want := saved("é😀\n\nx\ny\nend\n", codec, lineEnd); err != nil || string(got) != want {
				t.Errorf("%s with %q: got %q, %v; want %q", name, lineEnd, got, err, want)
			}
		}
	}
}

func TestEditsKeepMixedLineEnds(t *testing.T) {
	got := must(applyEdits([]byte("a\r\nb\nc\r\n"), []wire.Edit{{Start: 4, End: 5, Text: "x\ny"}}))
	same(t, string(got), "a\r\nb\nx\r\ny\r\n")
}

func TestEditsThatWouldLoseSomethingAreRefused(t *testing.T) {
	for text, edits := range map[string][]wire.Edit{
		"# caf\xe9\n": {{Text: "x"}},
		"short":       {{Start: 3, End: 9}},
		"overlap":     {{Start: 0, End: 4}, {Start: 2, End: 5}},
	} {
		if got, err := applyEdits([]byte(text), edits); err == nil {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestReplaceFilesLeavesEverythingWhenItCannotGoOn(t *testing.T) {
	original := map[string]string{"a": "a", "b": "b"}
	dir := folder(t, original)
	files := []replacement{
		{path: filepath.Join(dir, "a"), original: []byte("a"), content: []byte("A"), exists: true},
		{path: filepath.Join(dir, "b"), original: []byte("b"), content: []byte("B"), exists: true},
	}
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	if err := replaceFiles(interrupted, files); err == nil {
		t.Error("it went on after an interrupt")
	}
	same(t, contents(t, dir), original)

	check(t, os.Chmod(files[1].path, 0o444))
	if err := replaceFiles(t.Context(), files); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("a read-only file gives %v", err)
	}
	same(t, contents(t, dir), original)
}

func TestReplaceFilesIsAllOrNothing(t *testing.T) {
	dir := folder(t, map[string]string{"a": "a", "b": "edited meanwhile"})
	a := replacement{path: filepath.Join(dir, "a"), original: []byte("a"), content: []byte("A"), exists: true}
	b := replacement{path: filepath.Join(dir, "b"), original: []byte("b"), content: []byte("B"), exists: true}
	if err := replaceFiles(t.Context(), []replacement{a, b}); err == nil {
		t.Error("a file that had changed was replaced")
	}
	same(t, contents(t, dir), map[string]string{"a": "a", "b": "edited meanwhile"})

	check(t, os.Chmod(a.path, 0o750))
	check(t, replaceFiles(t.Context(), []replacement{a, {path: filepath.Join(dir, "c"), content: []byte("C")}}))
	same(t, contents(t, dir), map[string]string{"a": "A", "b": "edited meanwhile", "c": "C"})
	if runtime.GOOS != "windows" {
		same(t, must(os.Stat(a.path)).Mode(), 0o750)
	}
}
