// Package claims holds what the engine says about a change, with its variables withheld, against what OpenTofu planned for
// several values of them. docs/contributing/testing.md describes the checks and the file format.
package claims

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/scenario"
)

// Case is a change with variables that have no value, and its plan in several worlds.
type Case struct {
	// About says what the case shows.
	About          string
	Before, Config scenario.Files
	Worlds         []World
}

// World is one set of values, and what was planned for Config after Before was applied, both with those values.
type World struct {
	Variables map[string]json.RawMessage `json:"variables"`
	// Errors are the summaries of the errors that stopped the plan.
	Errors []string `json:"errors,omitempty"`
	// Changes has the action of every instance, no-op included.
	Changes map[string]wire.Action `json:"changes,omitempty"`
	// State is what applying Before left. A world that has it is also asked about from that state.
	State json.RawMessage `json:"state,omitempty"`
}

// Given returns the files with a variables file that holds the world's values.
func (w World) Given(files scenario.Files) scenario.Files {
	files = maps.Clone(files)
	files["terraform.tfvars.json"] = encode(w.Variables)
	return files
}

func (w World) plans() bool { return len(w.Errors) == 0 }

func (w World) String() string { return string(encode(w.Variables)) }

// encode returns JSON on one line, for a value that was itself read from JSON or is plain data.
func encode(v any) []byte {
	encoded, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return encoded
}

// Parse reads a case's txtar form.
func Parse(data []byte) (*Case, error) {
	archive := txtar.Parse(data)
	c := &Case{About: strings.TrimSpace(string(archive.Comment)), Before: scenario.Files{}, Config: scenario.Files{}}
	for _, file := range archive.Files {
		switch section, path, _ := strings.Cut(file.Name, "/"); section {
		case "before":
			c.Before[path] = file.Data
		case "config":
			c.Config[path] = file.Data
		case "worlds":
			for line := range strings.Lines(string(file.Data)) {
				var w World
				if err := json.Unmarshal([]byte(line), &w); err != nil {
					return nil, fmt.Errorf("world %d: %w", len(c.Worlds)+1, err)
				}
				c.Worlds = append(c.Worlds, w)
			}
		default:
			return nil, fmt.Errorf("unknown section %s", file.Name)
		}
	}
	return c, nil
}

// Format returns the case's txtar form.
func (c *Case) Format() []byte {
	archive := &txtar.Archive{Comment: []byte(c.About + "\n\n")}
	add := func(folder string, files scenario.Files) {
		for _, path := range slices.Sorted(maps.Keys(files)) {
			archive.Files = append(archive.Files, txtar.File{Name: folder + path, Data: files[path]})
		}
	}
	add("before/", c.Before)
	add("config/", c.Config)
	worlds := txtar.File{Name: "worlds"}
	for _, w := range c.Worlds {
		worlds.Data = fmt.Appendf(worlds.Data, "%s\n", encode(w))
	}
	archive.Files = append(archive.Files, worlds)
	return txtar.Format(archive)
}
