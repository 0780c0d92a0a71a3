package source

import (
	"slices"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

func sample(answers ...wire.Answer) *Tree {
	return New(map[string]wire.Content{
		"env/main.tf": []byte("a\r\n"), "env/.#main.tf": nil, "env/main.tf~": nil, "env/files/a/b.txt": nil, "environment/x.tf": nil,
		"modules/m/main.tofu.json": nil,
	}, "env", wire.SideBefore, answers)
}

func need(kind wire.NeedKind, path, pattern string) wire.Need {
	return wire.Need{Path: path, Kind: kind, Side: wire.SideBefore, Pattern: pattern}
}

func TestDecode(t *testing.T) {
	for raw, want := range map[string]string{
		"é\n":                          "é\n",
		"\xef\xbb\xbfé\r\n":            "é\n",
		"\xff\xfe\xe9\x00\r\x00\n\x00": "é\n",
		"\xfe\xff\x00\xe9\x00\n":       "é\n",
		"\xe9 kept\r":                  "\xe9 kept\r",
	} {
		if got := string(Decode([]byte(raw))); got != want {
			t.Errorf("%q: got %q, want %q", raw, got, want)
		}
	}
}

func TestRead(t *testing.T) {
	tree := sample(
		wire.Answer{Need: need(wire.NeedFile, "env/gone", ""), Missing: true},
		wire.Answer{Need: need(wire.NeedFile, "env/big", ""), Refused: "too large"},
		wire.Answer{Need: wire.Need{Path: "other", Kind: wire.NeedFile}, Missing: true},
	)
	for name, want := range map[string]Status{
		"./main.tf": Found, "../env/main.tf": Found, "gone": Missing, "big": Unavailable, "../other": Unavailable,
		"/env/main.tf": Unavailable, `C:\x`: Unavailable, "~/.ssh/id.pub": Unavailable, "../../x": Unavailable,
	} {
		if _, got := tree.Read(name); got != want {
			t.Errorf("%s: got %d, want %d", name, got, want)
		}
	}
	tree.Sealed().Read("unasked")
	if got, want := tree.Needs(), []wire.Need{need(wire.NeedFile, "other", "")}; !slices.Equal(got, want) {
		t.Errorf("got needs %v, want %v", got, want)
	}
	if tree.Refusal("big") != "too large" || tree.Refusal("../../x") == "" || tree.Refusal("../other") != "" {
		t.Error("wrong refusals")
	}
}

func TestFolders(t *testing.T) {
	tree := sample(wire.Answer{Need: need(wire.NeedListing, "env/files", "*"), Entries: []string{"z", "y"}})
	check := func(wantStatus Status, want ...string) func([]string, Status) {
		return func(got []string, status Status) {
			t.Helper()
			if status != wantStatus || !slices.Equal(got, want) {
				t.Errorf("got %v, %d; want %v, %d", got, status, want, wantStatus)
			}
		}
	}
	check(Found, "main.tf")(tree.ModuleFiles("."))
	check(Found, "main.tofu.json")(tree.ModuleFiles("../modules/m"))
	check(Unavailable)(tree.ModuleFiles("files"))
	check(Found, "y", "z")(tree.List("files", "*"))
	check(Found, "a/b.txt")(tree.List("files", "**"))
	check(Unavailable)(tree.Sealed().List(".", "*"))
	want := []wire.Need{need(wire.NeedListing, "env/files", "**"), need(wire.NeedModule, "env/files", "")}
	if got := tree.Needs(); !slices.Equal(got, want) {
		t.Errorf("got needs %v, want %v", got, want)
	}
}

func TestWithLeavesTheOriginal(t *testing.T) {
	tree := sample()
	edited := tree.With(map[string][]byte{"main.tf": []byte("b"), "added.tf": nil})
	original, _ := tree.Text("main.tf")
	changed, _ := edited.Text("main.tf")
	if string(original) != "a\n" || string(changed) != "b" {
		t.Errorf("got %q and %q", original, changed)
	}
	if names, _ := edited.ModuleFiles("."); !slices.Equal(names, []string{"added.tf", "main.tf"}) {
		t.Errorf("got %v", names)
	}
	if edited.Read("x"); len(tree.Needs()) != 1 {
		t.Error("needs are not shared")
	}
}
