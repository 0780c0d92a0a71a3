package funcs_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

var record = flag.Bool("record", false, "record the cases again, with the terraform and tofu on PATH")

func TestRecord(t *testing.T) {
	if !*record {
		t.Skip("needs -record")
	}
	entries, tools := readEntries(t), map[wire.Engine]tool{}
	cases := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !e.isCase() })
	for engine, program := range map[wire.Engine]string{wire.Terraform: "terraform", wire.OpenTofu: "tofu"} {
		c := console{t: t, program: program, dir: t.TempDir()}
		if err := os.CopyFS(c.dir, os.DirFS(moduleDir)); err != nil {
			t.Fatal(err)
		}
		c.mustRun("init")
		tools[engine] = c.describe()
		c.record(engine, slices.DeleteFunc(slices.Clone(cases), entry.needsProvider))
		c.throughOutput = true
		c.record(engine, slices.DeleteFunc(slices.Clone(cases), func(e entry) bool { return !e.needsProvider() }))
	}
	described, err := json.MarshalIndent(tools, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{casesFile: formatEntries(entries), toolsFile: string(described) + "\n"} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func (e entry) needsProvider() bool { return strings.HasPrefix(e.text, "provider::") }

func formatEntries(entries []entry) string {
	var out strings.Builder
	for _, e := range entries {
		fmt.Fprintln(&out, e.text)
		if terraform, tofu := e.results[wire.Terraform], e.results[wire.OpenTofu]; terraform != tofu {
			fmt.Fprintf(&out, "  %s = %s\n  %s = %s\n", wire.Terraform, terraform, wire.OpenTofu, tofu)
		} else if e.isCase() {
			fmt.Fprintf(&out, "  = %s\n", terraform)
		}
	}
	return out.String()
}

// console runs a real tool in a copy of the test module.
type console struct {
	t            *testing.T
	program, dir string
	// throughOutput applies an output and prints that, since OpenTofu's console cannot call a provider.
	throughOutput bool
}

func (c console) run(input string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(c.t.Context(), c.program, args...)
	cmd.Dir, cmd.Stdin = c.dir, strings.NewReader(input)
	cmd.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1", "TF_CLI_CONFIG_FILE="+os.DevNull)
	return cmd.Output()
}

func (c console) mustRun(args ...string) []byte {
	out, err := c.run("", args...)
	if err != nil {
		c.t.Fatalf("%s %v: %v", c.program, args, err)
	}
	return out
}

func (c console) describe() tool {
	var metadata struct {
		Signatures map[string]any `json:"function_signatures"`
	}
	if err := json.Unmarshal(c.mustRun("metadata", "functions", "-json"), &metadata); err != nil {
		c.t.Fatal(err)
	}
	names := slices.Sorted(maps.Keys(metadata.Signatures))
	names = slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "core::") })
	version, _, _ := strings.Cut(string(c.mustRun("version")), "\n")
	return tool{version, strings.Join(names, " ")}
}

// record fills in the engine's results. The console stops at an error, so a first run finds the cases that fail.
func (c console) record(engine wire.Engine, cases []entry) {
	var probes, working []string
	for _, e := range cases {
		probes = append(probes, "can("+e.text+")")
	}
	var pending []entry
	for i, works := range c.evaluate(probes) {
		if cases[i].results[engine] = failed; works != "false" && works != failed {
			pending, working = append(pending, cases[i]), append(working, cases[i].text)
		}
	}
	for i, result := range c.evaluate(working) {
		pending[i].results[engine] = result
	}
}

// evaluate runs expressions as one tuple. If that fails, it halves them to find those at fault.
func (c console) evaluate(expressions []string) []string {
	out, err := c.print("[" + strings.Join(expressions, ", ") + "]")
	switch half := len(expressions) / 2; {
	case err != nil && half == 0:
		return []string{failed}
	case err != nil:
		return append(c.evaluate(expressions[:half]), c.evaluate(expressions[half:])...)
	}
	results := tupleElements(string(out))
	if len(results) != len(expressions) {
		c.t.Fatalf("%s gave %d results for %d expressions:\n%s", c.program, len(results), len(expressions), out)
	}
	return results
}

func (c console) print(expression string) ([]byte, error) {
	if !c.throughOutput {
		return c.run(expression+"\n", "console", "-no-color")
	}
	output := fmt.Appendf(nil, "output \"result\" {\n  value = %s\n}\n", expression)
	if err := os.WriteFile(filepath.Join(c.dir, "output.tf"), output, 0o600); err != nil {
		c.t.Fatal(err)
	}
	if _, err := c.run("", "apply", "-auto-approve"); err != nil {
		return nil, err
	}
	return c.mustRun("output", "-no-color", "result"), nil
}

var heredoc = regexp.MustCompile(`(?s)<<-?EOT\n(.*?)\n( *)EOT`)

// tupleElements puts each element of a tuple that the console printed on one line.
func tupleElements(printed string) (elements []string) {
	printed = heredoc.ReplaceAllStringFunc(printed, func(text string) string {
		match := heredoc.FindStringSubmatch(text)
		return strconv.Quote(strings.ReplaceAll("\n"+match[1], "\n"+match[2], "\n")[1:])
	})
	lines := strings.Split(strings.TrimSpace(printed), "\n")
	for _, line := range lines[1 : len(lines)-1] {
		text := strings.TrimSuffix(strings.TrimSpace(line), ",")
		closes := strings.ContainsAny(text[:1], "]}")
		if !closes && !strings.HasPrefix(line, "   ") {
			elements = append(elements, text)
			continue
		}
		last := &elements[len(elements)-1]
		if !closes && !strings.HasSuffix(*last, "[") && !strings.HasSuffix(*last, "{") {
			*last += ", "
		}
		*last += text
	}
	return elements
}
