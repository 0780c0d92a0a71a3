package hazard_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/wire"
)

var update = flag.Bool("update", false, "rewrite the text of each rule in docs/reference/hazards.md")

const page = "../../../docs/reference/hazards.md"

var (
	embed    = regexp.MustCompile("(?s)^(?:```hcl before\n(.*?)```\n\n)?```hcl live([^\n]*)\n(.*?)```")
	fileLine = regexp.MustCompile(`(?m)^# file: (.*)\n`)
)

func embeddedFiles(text string) map[string]wire.Content {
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

func embeddedRequest(before, attributes, config string) wire.Request {
	req := wire.Request{Files: embeddedFiles(config), Before: embeddedFiles(before)}
	for attribute := range strings.FieldsSeq(attributes) {
		switch name, text, _ := strings.Cut(attribute, "="); name {
		case "engine":
			req.Options.Engine = wire.Engine(text)
		case "engine-version":
			req.Options.EngineVersion = text
		}
	}
	return req
}

// Each rule's section is its own text, and then an example that gives its finding.
func TestReferencePage(t *testing.T) {
	data, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	var written strings.Builder
	rest := strings.ReplaceAll(string(data), "\r\n", "\n")
	for _, rule := range hazard.Rules() {
		heading := "\n### " + rule.ID + "\n\n"
		above, section, found := strings.Cut(rest, heading)
		example := strings.Index(section, "```")
		if !found || example < 0 {
			t.Fatalf("%s has no section with an example, in its place among the rules", rule.ID)
		}
		want := fmt.Sprintf("%s\n\n- **Signal:** %s\n- **Not when:** %s\n- **Severity:** %s\n- **Remedy:** %s\n\n",
			rule.Doc, rule.Signal, rule.NotWhen, rule.Severity, rule.Remedy)
		if section[:example] != want && !*update {
			t.Errorf("the text of %s is out of date; run this test with -update", rule.ID)
		}
		written.WriteString(above + heading + want)
		rest = section[example:]
		blocks := embed.FindStringSubmatch(rest)
		if blocks == nil {
			t.Fatalf("the example of %s is not live", rule.ID)
		}
		findings := find(embeddedRequest(blocks[1], blocks[2], blocks[3]))
		if !slices.ContainsFunc(findings, func(f wire.Finding) bool { return f.Rule == rule.ID }) {
			t.Errorf("the example of %s gives %q", rule.ID, ids(findings))
		}
	}
	if *update {
		if err := os.WriteFile(page, []byte(written.String()+rest), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
