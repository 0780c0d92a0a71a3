// Package scenario reads the recorded scenarios, turns them into requests,
// and checks a result against a recording and against the invariants of every result.
//
// It imports only the wire types, so that the engine's own tests and every host can use it.
// docs/contributing/testing.md describes the file format.
package scenario

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/scenarios"
)

// Engines are the tools that a scenario may hold a recording of.
var Engines = []wire.Engine{wire.OpenTofu, wire.Terraform}

// Scenario is one change to a configuration, with what the real tools did about it.
type Scenario struct {
	Name string
	// About says what the scenario shows.
	About string
	// Args are the flags of "plan".
	Args []string
	// BeforeArgs are the -var flags under which Before was applied, where they differ from Args.
	BeforeArgs []string
	// Before is the previous configuration. It is set only when State is exactly the result of applying it.
	Before Files
	Config Files
	State  []byte
	// PlanJSON holds each tool's plan as "show -json" prints it.
	PlanJSON map[wire.Engine][]byte
	// SavedPlans are files written by "plan -out".
	SavedPlans map[wire.Engine][]byte
	Recordings map[wire.Engine]Recording
}

// All returns the scenarios of tests/scenarios, sorted by name.
func All() ([]*Scenario, error) {
	names, err := fs.Glob(scenarios.FS, "*.txtar")
	if err != nil {
		return nil, err
	}
	all := make([]*Scenario, len(names))
	for i, name := range names {
		data, err := scenarios.FS.ReadFile(name)
		if err != nil {
			return nil, err
		}
		if all[i], err = Parse(strings.TrimSuffix(name, ".txtar"), data); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Parse reads a scenario's txtar form.
func Parse(name string, data []byte) (*Scenario, error) {
	archive := txtar.Parse(data)
	s := &Scenario{
		Name:       name,
		About:      string(bytes.TrimSpace(archive.Comment)),
		Config:     Files{},
		PlanJSON:   map[wire.Engine][]byte{},
		SavedPlans: map[wire.Engine][]byte{},
		Recordings: map[wire.Engine]Recording{},
	}
	for _, file := range archive.Files {
		if err := s.read(file); err != nil {
			return nil, fmt.Errorf("scenario %s, section %s: %w", name, file.Name, err)
		}
	}
	return s, nil
}

func (s *Scenario) read(file txtar.File) (err error) {
	section, path, _ := strings.Cut(file.Name, "/")
	switch section {
	case "args":
		s.Args = lines(file.Data)
	case "before-args":
		s.BeforeArgs = lines(file.Data)
	case "before":
		if s.Before == nil {
			s.Before = Files{}
		}
		s.Before[path] = file.Data
	case "config":
		s.Config[path] = file.Data
	case "state.json":
		s.State = file.Data
	case "plan-json":
		s.PlanJSON[wire.Engine(path)] = file.Data
	case "saved-plan":
		s.SavedPlans[wire.Engine(path)], err = base64.StdEncoding.DecodeString(string(file.Data))
	case "recording":
		err = s.readRecording(file.Data)
	default:
		err = errors.New("unknown section")
	}
	return err
}

// Format returns the scenario's txtar form.
func (s *Scenario) Format() []byte {
	archive := &txtar.Archive{Comment: []byte(s.About + "\n\n")}
	add := func(name string, data []byte) {
		if len(data) > 0 {
			archive.Files = append(archive.Files, txtar.File{Name: name, Data: data})
		}
	}
	addFolder := func(folder string, files Files) {
		for _, path := range slices.Sorted(maps.Keys(files)) {
			archive.Files = append(archive.Files, txtar.File{Name: folder + "/" + path, Data: files[path]})
		}
	}
	add("args", []byte(strings.Join(s.Args, "\n")))
	add("before-args", []byte(strings.Join(s.BeforeArgs, "\n")))
	addFolder("before", s.Before)
	addFolder("config", s.Config)
	for _, text := range s.formatRecordings() {
		add("recording", []byte(text))
	}
	add("state.json", s.State)
	for _, engine := range Engines {
		add("plan-json/"+string(engine), s.PlanJSON[engine])
		encoded := base64.StdEncoding.AppendEncode(nil, s.SavedPlans[engine])
		add("saved-plan/"+string(engine), bytes.Join(slices.Collect(slices.Chunk(encoded, 120)), []byte("\n")))
	}
	return txtar.Format(archive)
}

// lines returns the lines of a section that are not blank.
func lines(data []byte) []string {
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
}
