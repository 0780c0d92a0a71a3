package render

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/report/explain"
	"github.com/plangraph/plangraph/engine/wire"
)

func TestNoRenderingPassesControlCharacters(t *testing.T) {
	text := string(must(json.Marshal(sample())))
	for _, word := range []string{"service", "main.tf", "Unused", "store", "hand"} {
		text = strings.ReplaceAll(text, word, word+`\u001b[2J\r\u202e\u009b`)
	}
	var result wire.Result
	if err := json.Unmarshal([]byte(text), &result); err != nil {
		t.Fatal(err)
	}
	for name, got := range renderings(&result) {
		if strings.ContainsAny(string(got), "\x1b\r\u202e\u009b") {
			t.Errorf("%s has a control character:\n%q", name, got)
		}
	}
}

func TestColorChangesNoText(t *testing.T) {
	colored, uncolored := string(Text(sample(), Options{Color: true})), string(Text(sample(), Options{}))
	if stripped := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(colored, ""); colored == uncolored || stripped != uncolored {
		t.Errorf("got\n%s", colored)
	}
}

func TestEscapes(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{dotText(`a["\N"] &lt;`, "b"), `"a[\"\\N\"] &amp;lt;\nb"`},
		{dotText(strings.Repeat("x", 2001)), `"` + strings.Repeat("x", 2000) + `" + "x"`},
		{mermaidText(`a_b["<i>_x_ %%{init}"]`), `"a_b[#34;#60;i#62;#95;x_ #37;#37;#123;init#125;#34;]"`},
		{inline("<b> [x](https://y) @z *a* _b_ c_d\n# e"), `&lt;b&gt; \[x\](https:&#8203;//y) @&#8203;z \*a\* \_b_ c_d \#&#8203; e`},
		{inline("1. item"), `1\. item`},
		{inline("- item"), `\- item`},
		{code("a`b"), "`` a`b ``"},
		{fenced("diff", "+```\n"), "````diff\n+```\n````\n\n"},
		{sarifMessage("{0} [a](1)")["text"].(string), "{{0}} [a] (1)"},
	} {
		if c.got != c.want {
			t.Errorf("got  %s\nwant %s", c.got, c.want)
		}
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	result := sample()
	for i := range 5000 {
		address := fmt.Sprintf("thing.number_%d", i)
		result.Changes = append(result.Changes, wire.Change{Address: address, Action: wire.Delete})
		result.Steps = append(result.Steps, step(wire.OpDestroy, address, 3+i))
		result.Findings = append(result.Findings, result.Findings[0])
		result.Diagnostics = append(result.Diagnostics, result.Diagnostics[0])
		result.Assumptions = append(result.Assumptions, result.Assumptions[0])
	}
	result.Findings[0].Fixes[0].Stages[0].Diff = strings.Repeat("+a long diff\n", 10_000)
	text := string(Markdown(result, Options{}, explain.NewIndex(result, nil).Sketch))
	if len(text) > 65_536 || strings.Count(text, "```")%2 != 0 || strings.Count(text, "<details>") != strings.Count(text, "</details>") {
		t.Errorf("the comment has %d bytes, or an open block", len(text))
	}
	for _, want := range []string{"5001 findings", "### Error: store.old", "### More findings", "### Changes", "5001 assumptions", "is shortened"} {
		if !strings.Contains(text, want) {
			t.Errorf("the comment lacks %q", want)
		}
	}
}

func TestFolding(t *testing.T) {
	for want, addresses := range map[string][]string{
		`a.x[0]; a.x[1]; a.x[2]`:                     {`a.x[0]`, `a.x[1]`, `a.x[2]`},
		`a.x[1..3, 9] (4 instances); b.x`:            {`a.x[1]`, `a.x[2]`, `b.x`, `a.x[3]`, `a.x[9]`},
		`a.x["a", "b", "c", "d"] (4 instances)`:      {`a.x["a"]`, `a.x["b"]`, `a.x["c"]`, `a.x["d"]`},
		`a.x[0, 2, 4, 6, 8, 10, …] (7 instances)`:    {`a.x[0]`, `a.x[2]`, `a.x[4]`, `a.x[6]`, `a.x[8]`, `a.x[10]`, `a.x[12]`},
		`module.m[0].a.x and 3 more instances; junk`: {`module.m[0].a.x`, `module.m[1].a.x`, `module.m[2].a.x`, `module.m[3].a.x`, `junk`},
	} {
		var labels []string
		for _, f := range foldInstances(addresses, func(address string) (string, string) { return address, "" }) {
			labels = append(labels, f.label)
		}
		if got := strings.Join(labels, "; "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
