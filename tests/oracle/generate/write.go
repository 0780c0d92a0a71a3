package generate

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/plangraph/plangraph/tests/scenario"
)

const (
	upstreamFile  = "upstream.json"
	upstreamState = `{"version": 4, "terraform_version": "1.5.7", "serial": 1, "lineage": "upstream", "resources": [],
 "outputs": {"region": {"value": "north", "type": "string"}}}
`
)

// writer turns a layout into files.
type writer struct {
	sided
	files scenario.Files
	// aliases allows a second provider configuration in the root module.
	aliases bool
}

func list(items ...string) string { return "[" + strings.Join(items, ", ") + "]" }

// nested writes a block. Empty lines of its body are left out.
func nested(header string, body ...string) string {
	text := header + " {\n"
	for _, line := range body {
		if line != "" {
			text += line + "\n"
		}
	}
	return text + "}"
}

// listArgument writes an argument, or nothing for an empty list.
func listArgument(name string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return name + " = " + list(items...)
}

// condition writes a block whose condition refers to the expressions and always holds.
func condition(header string, expressions []string) string {
	if len(expressions) == 0 {
		return ""
	}
	return nested(header, "condition = "+strings.Join(expressions, ` != "never" && `)+` != "never"`, `error_message = "Never."`)
}

// module writes a module and those it calls. The previous layout of the module may be nil.
func (w writer) module(m, previous *module) {
	var parts []string
	if w.aliases && m.dir == "" {
		parts = append(parts, nested(`provider "terraform"`, `alias = "other"`))
	}
	for _, b := range m.blocks {
		parts = append(parts, w.block(m, b))
		if b.kind == call {
			var child *module
			if previous != nil && previous.find(b.id) != nil {
				child = previous.find(b.id).child
			}
			w.module(b.child, child)
		}
	}
	if previous != nil {
		parts = append(parts, w.refactorings(m, previous)...)
	}
	w.files[m.dir+"main.tf"] = hclwrite.Format([]byte(strings.Join(parts, "\n\n") + "\n"))
}

func (w writer) block(m *module, b *block) string {
	refs := w.references(m, b)
	dependsOn := listArgument("depends_on", refs[inDependsOn])
	switch b.kind {
	case resource:
		return w.resource(m, b, refs)
	case data:
		return w.data(b.name, w.value(b.id, 0.1, refs[inValue]), repetition(b, refs), dependsOn, lifecycle(
			condition("precondition", refs[inPrecondition]), condition("postcondition", refs[inPostcondition])))
	case local:
		return nested("locals", b.name+" = "+w.value(b.id, 0.2, refs[inValue]))
	case variable:
		var validation string
		if len(refs[inPrecondition]) > 0 || w.chance(b.id+" validation", 0.15) {
			validation = condition("validation", append(refs[inPrecondition], b.address()))
		}
		return nested(fmt.Sprintf("variable %q", b.name), "default = "+w.value(b.id, 0.2, nil), validation)
	case output:
		return nested(fmt.Sprintf("output %q", b.name),
			"value = "+w.value(b.id, 0.1, refs[inValue]), dependsOn, condition("precondition", refs[inPrecondition]))
	case check:
		// Inside a module, a check's data source makes a cycle as soon as anything waits for the whole module.
		if m.dir != "" && !w.edited(b.id+" reads in a module", 0.08) || !w.chance(b.id+" reads", 0.5) {
			return nested(fmt.Sprintf("check %q", b.name),
				condition("assert", slices.Concat(refs[inPrecondition], refs[inValue], []string{"path.module"})))
		}
		return nested(fmt.Sprintf("check %q", b.name), w.data(b.name, w.value(b.id, 0.1, refs[inValue])),
			condition("assert", append(refs[inPrecondition], "data.terraform_remote_state."+b.name+".outputs.region")))
	default:
		body := []string{fmt.Sprintf(`source = "./%s"`, path.Base(b.child.dir)), repetition(b, refs)}
		for _, v := range b.child.all(variable) {
			where := pick(w.dice, v.id+" argument", inValue, inValue, inSecondValue)
			if len(refs[where]) > 0 {
				body = append(body, v.name+" = "+w.value(v.id+" argument", 0.1, refs[where]))
			}
		}
		return nested(fmt.Sprintf("module %q", b.name), append(body, dependsOn)...)
	}
}

// value writes an expression that holds the references, and a literal that an edit may change.
func (w writer) value(name string, edit float64, expressions []string) string {
	if w.edited(name+" literal", edit) {
		expressions = append([]string{`"edited"`}, expressions...)
	}
	switch len(expressions) {
	case 0:
		return `"same"`
	case 1:
		return expressions[0]
	default:
		return list(expressions...)
	}
}

// repetition writes count or for_each, with a value that is known at plan time even when it refers to other blocks.
func repetition(b *block, refs map[channel][]string) string {
	var value string
	switch chained := refs[asRepetition]; {
	case b.shape.argument == "":
		return ""
	case b.shape.argument == "count" && chained != nil:
		value = "length(" + chained[0] + ")"
	case b.shape.argument == "count":
		value = fmt.Sprint(len(b.shape.keys))
	case chained != nil:
		value = chained[0]
	default:
		value = "toset(" + list(b.shape.keys...) + ")"
	}
	if len(refs[inRepetition]) > 0 {
		value = list(append([]string{value}, refs[inRepetition]...)...) + "[0]"
	}
	return b.shape.argument + " = " + value
}

func lifecycle(body ...string) string {
	if strings.Join(body, "") == "" {
		return ""
	}
	return nested("lifecycle", body...)
}

func when(wanted bool, text string) string {
	if wanted {
		return text
	}
	return ""
}

func (w writer) resource(m *module, b *block, refs map[channel][]string) string {
	input, triggers := w.value(b.id+" input", 0.35, refs[inValue]), w.value(b.id+" triggers", 0.3, refs[inTriggers])
	createFirst := w.chance("create-first", 0.45) && w.has(b.id+" create-first", 0.25, 0.3)
	ignored := pick(w.dice, b.id+" ignored", "[input]", "[input]", "[triggers_replace]", "all")
	return nested(fmt.Sprintf(`resource "terraform_data" %q`, b.name),
		repetition(b, refs),
		when(w.aliases && m.dir == "" && w.chance(b.id+" aliased", 0.4), "provider = terraform.other"),
		when(input != `"same"` || w.chance(b.id+" has input", 0.7), "input = "+input),
		when(triggers != `"same"`, "triggers_replace = "+triggers),
		listArgument("depends_on", refs[inDependsOn]),
		when(len(refs[inProvisioner]) > 0, nested(`provisioner "local-exec"`,
			`command = "true"`, "environment = { SEEN = length("+list(refs[inProvisioner]...)+") }")),
		lifecycle(
			when(createFirst, "create_before_destroy = true"),
			when(w.chance(b.id+" protected", 0.004), "prevent_destroy = true"),
			when(w.has(b.id+" ignores", 0.08, 0.2), "ignore_changes = "+ignored),
			listArgument("replace_triggered_by", refs[inTriggeredBy]),
			condition("precondition", refs[inPrecondition]),
			condition("postcondition", refs[inPostcondition]),
		))
}

func (w writer) data(name, hint string, more ...string) string {
	w.files[upstreamFile] = []byte(upstreamState)
	body := []string{`backend = "local"`, fmt.Sprintf("config = { path = %q }", upstreamFile), "defaults = { hint = " + hint + " }"}
	return nested(fmt.Sprintf(`data "terraform_remote_state" %q`, name), append(body, more...)...)
}
