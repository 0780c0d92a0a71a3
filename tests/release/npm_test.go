package release_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/tools/txtar"
)

const tsc = "jsbridge/node_modules/.bin/tsc"

// These match the declarations that tsc writes, which have one layout.
var (
	// exportAll matches `export * from "./api.js"`, exportList `export { type A, b }`, and exportOne `export interface A`.
	exportAll  = regexp.MustCompile(`(?m)^export (?:type )?\* from "\./(.+)\.js"`)
	exportList = regexp.MustCompile(`(?m)^export (type )?\{(.+)\}`)
	exportOne  = regexp.MustCompile(`(?m)^export (?:declare )?(\w+) (\w+)`)
	// privateMarker makes two copies of a class incompatible, although callers cannot see its private members.
	privateMarker = regexp.MustCompile(`(?m)^ *#private;\n`)
)

// recordNPM stores the package's type declarations, and a section "exports" that lists what each entry point exports.
func recordNPM(t *testing.T, release *checkout) []byte {
	files := typeDeclarations(t, release)
	var lines []string
	for _, e := range npmExports(t, release, files) {
		lines = append(lines, e.String())
	}
	archive := &txtar.Archive{Files: []txtar.File{{Name: "exports", Data: joinLines(lines)}}}
	delete(files, "wire") // checkNPM does not read it.
	for _, name := range slices.Sorted(maps.Keys(files)) {
		archive.Files = append(archive.Files, txtar.File{Name: "released/" + name + ".d.ts", Data: []byte(files[name])})
	}
	return txtar.Format(archive)
}

// checkNPM checks that every export is still there, and has tsc compare its released type with today's.
//
// Both sides use today's wire.ts, because the unions in it may grow. It is generated from package wire,
// which checkGoAPI and listJSONFields cover.
func checkNPM(t *testing.T, record []byte, today *checkout) {
	if _, err := os.Stat(filepath.Join(today.dir, tsc)); testing.Short() || err != nil && os.Getenv("CI") == "" {
		t.Skip("it needs TypeScript; run `make test-go`")
	}
	dir, files := unpack(t, txtar.Parse(record)), typeDeclarations(t, today)
	for name, text := range files {
		write(t, filepath.Join(dir, "today", name+".d.ts"), []byte(text))
	}
	write(t, filepath.Join(dir, "released", "wire.d.ts"), []byte(`export type * from "../today/wire.js";`))

	current := map[string]npmExport{}
	for _, e := range npmExports(t, today, files) {
		current[e.String()] = e
	}
	released := must(os.ReadFile(filepath.Join(dir, "exports")))(t)
	if checkLines(t, released, slices.Collect(maps.Keys(current))); t.Failed() {
		return
	}
	program := string(must(os.ReadFile("testdata/compare.ts"))(t))
	for line := range strings.Lines(string(released)) {
		if e := current[strings.TrimSpace(line)]; e.name != "" {
			program += e.comparison()
		}
	}
	write(t, filepath.Join(dir, "compare.ts"), []byte(program))
	run(t, dir, filepath.Join(today.dir, tsc), "--strict", "--noEmit", "--pretty",
		"--module", "esnext", "--moduleResolution", "bundler", "--lib", "es2022,webworker", "compare.ts")
}

// typeDeclarations returns the text of each .d.ts file of the package, by a module name such as "index".
func typeDeclarations(t *testing.T, c *checkout) map[string]string {
	out := t.TempDir()
	run(t, c.dir, filepath.Join(c.dir, tsc), "-p", "jsbridge/tsconfig.build.json", "--emitDeclarationOnly", "--removeComments", "--outDir", out)
	files := map[string]string{}
	for _, name := range must(doublestar.Glob(os.DirFS(out), "**/*.d.ts"))(t) {
		text := must(os.ReadFile(filepath.Join(out, name)))(t)
		files[strings.TrimSuffix(name, ".d.ts")] = privateMarker.ReplaceAllString(string(text), "")
	}
	return files
}

// npmExport is an entry point of the package or, when it has a name, one thing that the entry point exports.
type npmExport struct {
	// entry is an import path and its condition, such as "plangraph/web (default)". file is where it leads.
	entry, file string
	name        string
	isType      bool
}

func (e npmExport) String() string {
	switch {
	case e.name == "":
		return e.entry + " is " + e.file
	case e.isType:
		return e.entry + " exports the type " + e.name
	}
	return e.entry + " exports " + e.name
}

// moduleOf turns a file such as "./lib/index.js" into the module name "index".
func moduleOf(file string) string {
	return strings.TrimSuffix(strings.TrimPrefix(file, "./lib/"), ".js")
}

// comparison returns a statement that compiles only if today's export can take the place of the released one.
func (e npmExport) comparison() string {
	format := `keptValue<typeof import("./released/%[1]s.js").%[2]s, typeof import("./today/%[1]s.js").%[2]s>();`
	if e.isType {
		format = `nothing<Lost<import("./released/%[1]s.js").%[2]s, import("./today/%[1]s.js").%[2]s>>();`
	}
	return fmt.Sprintf(format+"\n", moduleOf(e.file), e.name)
}

func npmExports(t *testing.T, c *checkout, files map[string]string) (exports []npmExport) {
	var manifest struct {
		Name    string
		Exports map[string]any
	}
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(c.dir, "jsbridge/package.json")))(t), &manifest); err != nil {
		t.Fatal(err)
	}
	for subpath, target := range manifest.Exports {
		conditions, ok := target.(map[string]any)
		if !ok {
			conditions = map[string]any{"default": target}
		}
		for condition, file := range conditions {
			entry := npmExport{entry: fmt.Sprintf("%s (%s)", path.Join(manifest.Name, subpath), condition), file: fmt.Sprint(file)}
			exports = append(exports, entry)
			for name, isType := range exportedNames(files, moduleOf(entry.file)) {
				exports = append(exports, npmExport{entry.entry, entry.file, name, isType})
			}
		}
	}
	return exports
}

// exportedNames returns the names that a module exports, and whether each is only a type.
func exportedNames(files map[string]string, module string) map[string]bool {
	names := map[string]bool{}
	for _, match := range exportAll.FindAllStringSubmatch(files[module], -1) {
		maps.Copy(names, exportedNames(files, path.Join(path.Dir(module), match[1])))
	}
	for _, match := range exportList.FindAllStringSubmatch(files[module], -1) {
		for item := range strings.SplitSeq(match[2], ",") {
			if words := strings.Fields(item); len(words) > 0 {
				names[words[len(words)-1]] = match[1] != "" || words[0] == "type"
			}
		}
	}
	for _, match := range exportOne.FindAllStringSubmatch(files[module], -1) {
		names[match[2]] = match[1] == "interface" || match[1] == "type"
	}
	return names
}
