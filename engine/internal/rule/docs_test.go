package rule_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/internal/rule"
	"github.com/plangraph/plangraph/engine/wire"
)

var update = flag.Bool("update", false, "write the table of rules, and their sections, in the reference page")

const page = "../../../docs/reference/hazards.md"

var (
	fileLine = regexp.MustCompile(`(?m)^# file: (.*)\n`)
	table    = regexp.MustCompile(`(?m)^\| Rule \| What goes wrong \|\n(\|.*\n)+`)
	sections = regexp.MustCompile(`(?s)(\n## The rules\n.*?\n)### .*?\n(## )`)
)

func exampleFiles(text string) map[string]wire.Content {
	if text == "" {
		return nil
	}
	parts := fileLine.Split(text, -1)
	files := oneFile(parts[0])
	for i, name := range fileLine.FindAllStringSubmatch(text, -1) {
		files[name[1]] = wire.Content(parts[i+1])
	}
	return files
}

func exampleRequest(example rule.Example) wire.Request {
	req := wire.Request{Files: exampleFiles(example.After), Before: exampleFiles(example.Before)}
	for attribute := range strings.FieldsSeq(example.Options) {
		switch name, text, _ := strings.Cut(attribute, "="); name {
		case "engine":
			req.Options.Engine = wire.Engine(text)
		case "engine-version":
			req.Options.EngineVersion = text
		}
	}
	return req
}

func TestEachExampleGivesItsFindingWithAFixAndASafeOrder(t *testing.T) {
	for _, r := range rule.All() {
		req := exampleRequest(r.Doc.Example)
		req.Options.Order = wire.SafeOrder
		result, err := engine.Plan(req)
		if err != nil {
			t.Fatalf("%s: %v", r.ID, err)
		}
		if !slices.ContainsFunc(result.Findings, func(f wire.Finding) bool { return f.Rule == r.ID && len(f.Fixes) > 0 }) {
			t.Errorf("the example of %s gives %q", r.ID, ids(result.Findings))
		}
	}
}

func section(r *rule.Rule) string {
	doc := r.Doc
	text := fmt.Sprintf("### %s\n\n%s\n\n- **Signal:** %s\n- **Not when:** %s\n- **Severity:** %s\n- **Remedy:** %s\n\n",
		r.ID, doc.Problem, doc.Signal, doc.NotWhen, doc.Severity, doc.Remedy)
	if doc.Example.Before != "" {
		text += "```hcl before" + doc.Example.Before + "```\n\n"
	}
	return text + strings.TrimSpace("```hcl live "+doc.Example.Options) + doc.Example.After + "```\n\n"
}

func TestReferencePage(t *testing.T) {
	data, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	rows, entries := "| Rule | What goes wrong |\n|---|---|\n", ""
	for _, r := range rule.All() {
		rows += fmt.Sprintf("| [`%s`](#%[1]s) | %s |\n", r.ID, r.Doc.Brief)
		entries += section(r)
	}
	have := strings.ReplaceAll(string(data), "\r\n", "\n")
	at := sections.FindStringSubmatchIndex(have)
	if at == nil || !table.MatchString(have) {
		t.Fatal("the page lacks the table of rules, or the sections under \"The rules\"")
	}
	want := table.ReplaceAllLiteralString(have[:at[3]]+entries+have[at[4]:], rows)
	switch {
	case have == want:
	case *update:
		if err := os.WriteFile(page, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	default:
		t.Error("the reference page is out of date; run this test with -update")
	}
}
