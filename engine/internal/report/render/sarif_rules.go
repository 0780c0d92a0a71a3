package render

import (
	"strings"

	"github.com/plangraph/plangraph/engine/internal/rule"
	"github.com/plangraph/plangraph/engine/wire"
)

// The ids of the SARIF rules that are not hazard rules.
const (
	destroyRule          = "destroy"
	unseenRule           = "unseen"
	diagnosticRulePrefix = "input/"
)

// ruleText describes a SARIF rule: in a few words, in full, and by what to do about it.
type ruleText struct{ short, full, help string }

// sarifRule describes a rule. It has no helpUri, because the docs have no fixed address: help holds all there is to say.
func sarifRule(id string) object {
	text := describeRule(id)
	return object{
		"id": id, "shortDescription": sarifMessage(text.short), "fullDescription": sarifMessage(text.full), "help": sarifMessage(text.help),
	}
}

func describeRule(id string) ruleText {
	if doc, isRule := rule.DocOf(id); isRule {
		return ruleText{doc.Brief, doc.Problem, doc.Signal + "\n\n" + doc.Remedy +
			"\n\nX is the object that is needed, and Y the one that needs it. `plangraph fix` shows the edits." +
			" If the finding does not apply, put `# plangraph:ignore " + id + "` above the block."}
	}
	kind := strings.TrimPrefix(id, diagnosticRulePrefix)
	words := strings.ReplaceAll(kind, "-", " ")
	title := capitalized(words)
	switch {
	case id == destroyRule:
		return ruleText{
			"An object that the check protects is destroyed",
			"An object that matches --fail-on-destroy is, or may be, deleted or replaced.",
			"Undo the edit that causes it, or add a moved block if the object is only renamed. If the destroy is intended, add the comment that the message gives.",
		}
	case id == unseenRule:
		return ruleText{
			"A part of the change could not be looked into",
			"A module or provider is new, differs or goes, and what that does to real objects is missing from this report.",
			"Supply what the message asks for, or read the real plan for this part. `plangraph check --fail-on-unseen` fails while anything is unseen.",
		}
	case kind == rule.Cycle.ID:
		return describeRule(kind)
	case strings.HasPrefix(kind, wire.LimitPrefix):
		return ruleText{
			title, "The input is larger than one of plangraph's limits, so the analysis stopped and hazards may be missing.",
			"The message names the limit. Check a smaller root module, or raise the limit if the request or the server lowered it.",
		}
	default:
		return ruleText{
			title, "The configuration, or a file given with it, has a problem of this kind: " + words + ". While there is an error, changes and hazards may be missing.",
			"Correct the line that the message names. If the real tool accepts it, give plangraph the same -var, -var-file, --workspace and --engine as the real run.",
		}
	}
}
