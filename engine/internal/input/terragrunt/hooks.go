package terragrunt

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/source"
)

// This file finds the hooks that may bear on the plan, and makes them comparable between two sides. They are never run.

var (
	// earlyCommands run before the plan, and so do the hooks that come after them.
	earlyCommands = []string{"init", "init-from-module", "read-config", "terragrunt-read-config"}
	// scriptEndings tell a hook's scripts from its other files, such as a linter's settings or a report that it writes.
	scriptEndings = []string{".sh", ".bash", ".py", ".rb", ".js", ".ps1"}
	// readingPrograms only print or check. A hook has no shell, so their output cannot be sent to a file.
	readingPrograms = []string{"cat", "checkov", "conftest", "echo", "ls", "printf", "pwd", "tflint", "tfsec", "trivy", "true"}
)

// earlyHooks returns the hooks that run before the plan.
func (d *document) earlyHooks() []*hclsyntax.Block {
	var hooks []*hclsyntax.Block
	for _, settings := range d.blocksOf("terraform") {
		for _, hook := range settings.Body.Blocks {
			if hook.Type == "before_hook" || hook.Type == "after_hook" && d.followsEarlyCommand(hook) {
				hooks = append(hooks, hook)
			}
		}
	}
	return hooks
}

func hookName(hook *hclsyntax.Block) string { return "the " + hook.Type + " " + labelOf(hook) }

// hookParts returns a Part for each hook that runs before the plan, and for each script of the repository that it names.
func (d *document) hookParts(working *source.Tree) []Part {
	var parts []Part
	for _, hook := range d.earlyHooks() {
		parts = append(parts, d.writtenPart(hookName(hook), hook))
		for _, word := range d.knownWords(hook, "execute") {
			if isPlainPath(word) && slices.Contains(scriptEndings, path.Ext(word)) && strings.HasPrefix(working.Absolute(word), working.Top()+"/") {
				text, _ := working.Read(word)
				parts = append(parts, Part{Name: "the script " + path.Base(word) + " of " + hookName(hook), Value: value.String(string(text)), Range: hook.DefRange()})
			}
		}
	}
	return parts
}

// guessOfHooks names the first hook, of the unit or its includes, that runs before the plan and may write a file or the state.
func (d *document) guessOfHooks() []Guess {
	for _, member := range d.family() {
		for _, hook := range member.earlyHooks() {
			if words := member.knownWords(hook, "execute"); len(words) == 0 || !slices.Contains(readingPrograms, words[0]) {
				return []Guess{{"terraform.hooks", "Hooks are not run, so " + hookName(hook) + " is taken to change no configuration, variable or state.", hook.DefRange()}}
			}
		}
	}
	return nil
}

func (d *document) followsEarlyCommand(hook *hclsyntax.Block) bool {
	return slices.ContainsFunc(d.knownWords(hook, "commands"), func(command string) bool { return slices.Contains(earlyCommands, command) })
}

// knownWords returns the words of a hook's list that are known and not secret. An error in the list is not reported.
func (d *document) knownWords(hook *hclsyntax.Block, argument string) []string {
	written := hook.Body.Attributes[argument]
	if written == nil {
		return nil
	}
	list, _ := d.eval.Expr(written.Expr, d)
	if !list.IsSequence() {
		return nil
	}
	var words []string
	for _, element := range list.Elements() {
		if element.Kind() == value.StringKind && !element.IsSecret() {
			words = append(words, strings.Fields(element.Str())...)
		}
	}
	return words
}

// writtenPart returns the text of a block, without its spacing.
func (d *document) writtenPart(name string, b *hclsyntax.Block) Part {
	text, _ := d.files.Text(d.name)
	written := strings.Join(strings.Fields(string(b.Range().SliceBytes(text))), "")
	return Part{Name: name, Value: value.String(written), Range: b.DefRange()}
}
