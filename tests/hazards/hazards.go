// Package hazards holds small configurations with the findings that each must give, one txtar file each.
// The expected findings are model-labelled: no case was run against a cloud provider.
//
// A file starts with a sentence of intent. Its sections are "args", "before/PATH", "config/PATH",
// "state.json", "plan.json", "facts.json" and "want". Each line of "want" is one of
//
//	SEVERITY RULE ADDRESS...   a finding that names at least these addresses
//	quiet RULE                 the rule that a near miss is about
//	diagnostic ID              a diagnostic that the result has
//
// A finding or a diagnostic with no line fails the case.
package hazards

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/scenario"
)

//go:embed *.txtar
var files embed.FS

// Case is one request, with what its result must hold.
type Case struct {
	Name, About string
	Request     wire.Request
	Findings    []Finding
	// Quiet lists the rules that the case comes close to, but must not trigger. Diagnostics lists the ids of the expected diagnostics.
	Quiet, Diagnostics []string
}

// Finding is a finding that a case expects.
type Finding struct {
	Severity  wire.Severity
	Rule      string
	Addresses []string
}

// All returns the cases, sorted by name.
func All() ([]*Case, error) {
	names, err := fs.Glob(files, "*.txtar")
	if err != nil {
		return nil, err
	}
	cases := make([]*Case, len(names))
	for i, name := range names {
		data, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		archive := txtar.Parse(data)
		cases[i] = &Case{Name: strings.TrimSuffix(name, ".txtar"), About: strings.TrimSpace(string(archive.Comment))}
		for _, file := range archive.Files {
			if err := cases[i].read(file); err != nil {
				return nil, fmt.Errorf("case %s, section %s: %w", name, file.Name, err)
			}
		}
	}
	return cases, nil
}

func (c *Case) read(file txtar.File) error {
	add := func(to map[string]wire.Content, path string) map[string]wire.Content {
		if to == nil {
			to = map[string]wire.Content{}
		}
		to[path] = file.Data
		return to
	}
	switch section, path, _ := strings.Cut(file.Name, "/"); section {
	case "args":
		return c.readArgs(strings.Fields(string(file.Data)))
	case "before":
		c.Request.Before = add(c.Request.Before, path)
	case "config":
		c.Request.Files = add(c.Request.Files, path)
	case "state.json":
		c.Request.State = file.Data
	case "plan.json":
		c.Request.Plan = file.Data
	case "facts.json":
		c.Request.Options.Facts = []wire.Document{file.Data}
	case "want":
		return c.readWant(string(file.Data))
	default:
		return errors.New("unknown section")
	}
	return nil
}

func (c *Case) readArgs(args []string) (err error) {
	var engine, version string
	plan := &scenario.Scenario{}
	for _, arg := range args {
		switch flag, value, _ := strings.Cut(arg, "="); flag {
		case "--engine":
			engine = value
		case "--engine-version":
			version = value
		default:
			plan.Args = append(plan.Args, arg)
		}
	}
	c.Request.Options, err = plan.Options()
	c.Request.Options.Engine, c.Request.Options.EngineVersion = wire.Engine(engine), version
	return err
}

func (c *Case) readWant(text string) error {
	for line := range strings.Lines(text) {
		switch words := strings.Fields(line); {
		case len(words) == 2 && words[0] == "quiet":
			c.Quiet = append(c.Quiet, words[1])
		case len(words) == 2 && words[0] == "diagnostic":
			c.Diagnostics = append(c.Diagnostics, words[1])
		case len(words) > 2:
			c.Findings = append(c.Findings, Finding{wire.Severity(words[0]), words[1], words[2:]})
		default:
			return fmt.Errorf("cannot read %q", line)
		}
	}
	return nil
}

// Check compares a result's findings and diagnostics with those that the case expects.
func (c *Case) Check(result *wire.Result) error {
	var ids []string
	for _, d := range result.Diagnostics {
		// A case leaves out the arguments that its hazard does not depend on.
		if d.ID != "schema-required" {
			ids = append(ids, d.ID)
		}
	}
	if !slices.Equal(ids, c.Diagnostics) {
		return fmt.Errorf("the diagnostics are %+v, want %q", result.Diagnostics, c.Diagnostics)
	}
	return c.CheckFindings(result.Findings)
}

// CheckFindings pairs each finding with one that the case expects, and reports those that are left on either side.
func (c *Case) CheckFindings(findings []wire.Finding) error {
	var errs []error
	left := slices.Clone(findings)
	for _, want := range c.Findings {
		if i := slices.IndexFunc(left, want.isMetBy); i >= 0 {
			left = slices.Delete(left, i, i+1)
		} else {
			errs = append(errs, fmt.Errorf("missing: %s %s %s", want.Severity, want.Rule, strings.Join(want.Addresses, " ")))
		}
	}
	for _, f := range left {
		errs = append(errs, fmt.Errorf("unexpected: %s %s %s", f.Severity, f.Rule, strings.Join(f.Addresses, " ")))
	}
	return errors.Join(errs...)
}

func (want Finding) isMetBy(f wire.Finding) bool {
	lacks := func(address string) bool { return !slices.Contains(f.Addresses, address) }
	return f.Rule == want.Rule && f.Severity == want.Severity && !slices.ContainsFunc(want.Addresses, lacks)
}
