// Package release_test checks that today's code keeps the public surface of every release.
//
// Each folder of testdata/releases is the record of one release: a file for each entry of surfaces, and
// browser.json, which site/tests/release.spec.ts reads. `make record-release RELEASE=COMMIT` writes such a folder.
// The tests need only the records, so they work in a shallow clone.
package release_test

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

var recordFlag = flag.String("record", "", "write the record of the release at this `commit` or tag")

const releasesDir = "testdata/releases"

// surface is one kind of thing that users depend on.
type surface struct {
	// file is the name of its record.
	file string
	// record describes it, as it is in a release.
	record func(t *testing.T, release *checkout) []byte
	// check fails the test for each thing in a record that today's code has lost.
	check func(t *testing.T, record []byte, today *checkout)
}

var surfaces = []surface{
	{"go.txtar", recordGoAPI, checkGoAPI},
	{"npm.txtar", recordNPM, checkNPM},
	{"facts.txtar", recordFacts, checkFacts},
	{"routes.txt", recordRoutes, checkRoutes},
	listed("commands.txt", listCommands),
	listed("json.txt", listJSONFields),
}

// listed makes a surface whose record is a list of lines. Today's list may add lines, but must have every recorded one.
func listed(file string, list func(*testing.T, *checkout) []string) surface {
	return surface{
		file:   file,
		record: func(t *testing.T, release *checkout) []byte { return joinLines(list(t, release)) },
		check:  func(t *testing.T, record []byte, today *checkout) { checkLines(t, record, list(t, today)) },
	}
}

func joinLines(lines []string) []byte {
	return []byte(strings.Join(slices.Compact(slices.Sorted(slices.Values(lines))), "\n") + "\n")
}

func checkLines(t *testing.T, record []byte, today []string) {
	t.Helper()
	for line := range strings.SplitSeq(strings.TrimSpace(string(record)), "\n") {
		if !slices.Contains(today, line) {
			t.Errorf("the release has this, and today's code does not: %s", line)
		}
	}
}

func TestReleasedSurfaceIsKept(t *testing.T) {
	releases := must(os.ReadDir(releasesDir))(t)
	today := &checkout{dir: must(filepath.Abs("../.."))(t), scratch: t.TempDir()}
	for _, release := range releases {
		for _, s := range surfaces {
			t.Run(release.Name()+"/"+s.file, func(t *testing.T) {
				s.check(t, must(os.ReadFile(filepath.Join(releasesDir, release.Name(), s.file)))(t), today)
			})
		}
	}
}

// TestRecord builds the release that -record names, from git, and writes its record.
func TestRecord(t *testing.T) {
	if *recordFlag == "" {
		t.Skip("run `make record-release RELEASE=COMMIT`")
	}
	release := &checkout{dir: t.TempDir(), scratch: t.TempDir()}
	archive := filepath.Join(release.scratch, "release.tar")
	run(t, "../..", "git", "archive", "--output", archive, "--end-of-options", *recordFlag)
	run(t, release.dir, "tar", "-xf", archive)
	for _, dir := range []string{"jsbridge", "site"} {
		run(t, filepath.Join(release.dir, dir), "npm", "ci", "--no-audit", "--no-fund")
	}
	files := map[string][]byte{
		"browser.json": run(t, "../../site", "node", "--import", "tsx", "tests/release/record.ts", filepath.Join(release.dir, "site")),
	}
	for _, s := range surfaces {
		files[s.file] = s.record(t, release)
	}
	for name, content := range files {
		write(t, filepath.Join(releasesDir, filepath.Base(*recordFlag), name), content)
	}
}

// checkout is a copy of the repository: a release, or today's code.
type checkout struct {
	dir string
	// scratch is a temporary folder for what is built from dir.
	scratch string
}

// plangraph runs the checkout's command line in a folder, and builds it first if need be.
func (c *checkout) plangraph(t *testing.T, dir string, args ...string) []byte {
	t.Helper()
	binary := filepath.Join(c.scratch, "plangraph.exe")
	if _, err := os.Stat(binary); err != nil {
		run(t, c.dir, "go", "build", "-o", binary, "./hostrunner/cmd/plangraph")
	}
	return run(t, dir, binary, args...)
}

// run returns the standard output of a command, which must succeed.
func run(t *testing.T, dir, name string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return out
}

func write(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
}

// unpack writes the files of an archive to a new temporary folder, and returns the folder.
func unpack(t *testing.T, archive *txtar.Archive) string {
	dir := t.TempDir()
	for _, file := range archive.Files {
		write(t, filepath.Join(dir, file.Name), file.Data)
	}
	return dir
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
