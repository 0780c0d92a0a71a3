package pipeline_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func TestHeredocsKeepTheirLineEnds(t *testing.T) {
	resource := func(value string) string {
		return "resource \"terraform_data\" \"a\" {\n  triggers_replace = " + value + "\n}\n"
	}
	holding := func(text string) []stored {
		quoted, _ := json.Marshal(text)
		return []stored{{address: "terraform_data.a", attributes: `{"id": "1", "triggers_replace": {"type": "string", "value": ` + string(quoted) + `}}`}}
	}
	heredoc, replaced := resource("<<-E\n    one\n\n    ${\"t\\nwo\"}\n  E"), list("replace terraform_data.a (triggers_replace)")
	const asLF, asCRLF = "one\n\nt\nwo\n", "one\r\n\r\nt\nwo\r\n"
	long := strings.Repeat("a line\n", 100)
	run(t, []example{
		{name: "applied with CRLF", config: crlf(heredoc), state: holding(asCRLF)},
		{name: "applied with LF", config: crlf(heredoc), state: holding(asLF), changes: replaced},
		{name: "state outweighs the previous files", config: crlf(heredoc), before: heredoc, state: holding(asCRLF)},
		{name: "both sides have CRLF", config: crlf(heredoc), before: crlf(heredoc)},
		{name: "converted to CRLF", config: crlf(heredoc), before: heredoc, changes: replaced},
		{name: "mixed", config: resource("<<E\none\r\ntwo\nE"), state: holding("one\r\ntwo\n")},
		{name: "long", config: crlf(resource("<<E\n" + long + "E")), state: holding(crlf(long))},
		{name: "a variables file", config: "variable \"v\" {}\n" + resource("var.v") + "-- terraform.tfvars --\n" + crlf("v = <<E\none\nE\n"), state: holding("one\r\n")},
	})
}

// An edit is offered only if planning the edited file shows that it works.
func TestAnEditIsOfferedInAFileWithCRLF(t *testing.T) {
	block := func(name string) string {
		return crlf("resource \"terraform_data\" \"" + name + "\" {\n  triggers_replace = <<E\none\nE\n}\n")
	}
	result := example{before: block("old"), config: block("new")}.plan()
	if len(result.Findings) != 1 || result.Findings[0].Fixes[0].Kind != "edit" {
		t.Errorf("want one finding with an edit, got %+v", result.Findings)
	}
}

func TestContentThatMakesNoBlockIsNotChecked(t *testing.T) {
	dynamic := func(forEach, content string) string {
		return "variable \"v\" {}\nresource \"x_y\" \"a\" {\ndynamic \"b\" {\nfor_each = " + forEach + "\ncontent {\n" + content + "\n}\n}\n}\n"
	}
	const mistakes = "c = each.value\nd = local.gone\ne = bare"
	created := list("create x_y.a")
	run(t, []example{
		{name: "no block", config: dynamic("[]", mistakes), changes: created},
		{name: "perhaps no block", config: dynamic("var.v", mistakes), changes: created},
		{name: "a block", config: dynamic("[1]", mistakes), changes: created, problems: list("misplaced-reference", "undeclared-reference", "invalid-reference")},
		{name: "an inner for_each", config: dynamic("[]", "dynamic \"c\" {\nfor_each = local.gone\ncontent {}\n}"), changes: created, problems: list("undeclared-reference")},
	})
}

func TestCredentialsReachNoResult(t *testing.T) {
	const source = "module \"m\" { source = \"git::https://bot:SECRET38@example.com/x.git?ref=v1\" }\n"
	const linked = "variable \"v\" {}\nresource \"x_store\" \"s\" {}\nresource \"x_service\" \"v\" { store_id = x_store.s.id }\n"
	const unlinked = "variable \"v\" {}\nresource \"x_service\" \"v\" {}\n"
	flag := func(text string) wire.Options { return wire.Options{VarFlags: []wire.VarFlag{{Var: "v=" + text}}} }
	for name, c := range map[string]struct {
		example
		shows string
	}{
		"a source":         {example{config: source}, "***@example.com"},
		"an edited source": {example{before: source, config: strings.Replace(source, "v1", "v2", 1)}, "***@example.com"},
		"from a variable":  {example{config: "variable \"v\" {}\n" + strings.Replace(source, "SECRET38", "${var.v}", 1), options: flag("SECRET38")}, "***@example.com"},
		"a query":          {example{config: `module "m" { source = "https://example.com/x.zip?token=SECRET38" }`}, "token=***"},
		"a snippet":        {example{config: `locals { a = ["https://bot:SECRET38@example.com", local.gone] }`}, "undeclared-reference"},
		"a message":        {example{config: `locals { a = tonumber("https://bot:SECRET38@example.com") }`}, "tonumber"},
		"a URL in -var":    {example{before: linked, config: unlinked, options: flag("postgres://u:SECRET38@db")}, "VAR_v"},
		"a key in -var":    {example{before: linked, config: unlinked, options: flag(`{ password = "SECRET38" }`)}, "VAR_v"},
		"near a diff":      {example{before: source + `resource "terraform_data" "old" { input = "x" }`, config: source + "resource \"terraform_data\" \"new\" { input = \"x\" }\n"}, "+moved"},
	} {
		result := c.plan()
		if text, _ := json.Marshal(result); strings.Contains(string(text), "SECRET38") || !strings.Contains(string(text), c.shows) {
			t.Errorf("%s: want %q and no secret in %s", name, c.shows, text)
		}
	}
}
