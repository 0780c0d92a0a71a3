package rule_test

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The worked example in CONTRIBUTING.md is one new file and one line of the list. With just those, its finding has a verified fix.
func TestTheRuleInContributing(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the command line")
	}
	read := func(name string) string {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	dir := t.TempDir()
	write := func(name, text string) string {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
		return name
	}
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(read("../../../CONTRIBUTING.md"), 2)
	const list = "var all = []*Rule{\n"
	overlay, _ := json.Marshal(map[string]map[string]string{"Replace": {
		"needless_outage.go": write("needless_outage.go", blocks[0][1]),
		"rule.go":            write("rule.go", strings.Replace(read("rule.go"), list, list+blocks[1][1], 1)),
	}})
	write("before/main.tf", `resource "aws_sqs_queue" "jobs" { name = "jobs-1" }`)
	write("after/main.tf", `resource "aws_sqs_queue" "jobs" { name = "jobs-2" }`)

	out, err := exec.Command("go", "run", "-overlay", write("overlay.json", string(overlay)), "../../../hostrunner/cmd/plangraph",
		"plan", "--order", "safe", "--before", filepath.Join(dir, "before"), filepath.Join(dir, "after")).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, want := range []string{"[needless-outage]", "Set create_before_destroy on aws_sqs_queue.jobs (verified", "0  create aws_sqs_queue.jobs"} {
		if !strings.Contains(string(out), want) {
			t.Errorf("the output lacks %q:\n%s", want, out)
		}
	}
}
