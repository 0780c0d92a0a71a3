package gate

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/directive"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/wire"
)

// AllowDirective starts a comment that lets one destroy pass the gate: "# plangraph:allow-destroy ADDRESS REASON".
const AllowDirective = "plangraph:allow-destroy"

// permit is what an allow-destroy comment says.
type permit struct {
	// address is that of an instance or a module. name adds the key of a deposed object.
	address, name, reason string
}

// permitSyntax splits a comment into its address, whose keys may hold spaces, a deposed key and the reason.
var permitSyntax = regexp.MustCompile(`(?s)^((?:` + quoted + `|[^\s:])*)( \(deposed \w+\))?:?(.*)`)

func parsePermit(comment directive.Comment) permit {
	parts := permitSyntax.FindStringSubmatch(comment.Text)
	return permit{address: parts[1], name: parts[1] + parts[2], reason: strings.Join(strings.Fields(parts[3]), " ")}
}

// hasReason is false for mere punctuation, and for the placeholder in the comment that a report suggests.
func (p permit) hasReason() bool {
	return p.reason != "REASON" && strings.ContainsFunc(p.reason, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

func commentsIn(plan *change.Plan, tree *config.Tree) []directive.Comment {
	if tree.Module == nil {
		return nil
	}
	var comments []directive.Comment
	for _, name := range tree.Files {
		comments = append(comments, directive.Read(plan.Files, name, AllowDirective)...)
	}
	return comments
}

// Allow marks each destroy in the result that a comment allows, and returns a warning for each comment that allows none.
//
// A comment allows one entry of the result, by its exact address. It counts only in the change that adds it,
// so that one left behind does not allow the next replacement of the same object.
func Allow(result *wire.Result, a *analysis.Analysis) hcl.Diagnostics {
	warnings := misplaced(a.Plan)
	comments := commentsIn(a.Plan, a.Plan.Config)
	if len(comments) == 0 {
		return warnings
	}
	spent := map[permit]bool{}
	if previous := a.Plan.Prior.Previous; previous != nil {
		for _, comment := range commentsIn(previous, previous.Config) {
			spent[parsePermit(comment)] = true
		}
	}
	// byName holds each destroy under its own name. inside holds one under the address of its resource and of its module.
	byName, inside := map[string]destroy{}, map[string]string{}
	for _, d := range slices.Backward(destroysIn(result)) {
		byName[d.name] = d
		if target, err := addr.ParseTarget(d.addresses[0]); err == nil {
			for _, around := range []string{d.addresses[0], string(target.Module), string(target.Module.Module()), target.Module.Qualify(target.Block.String())} {
				inside[around] = d.name
			}
		}
	}
	for _, comment := range comments {
		p := parsePermit(comment)
		warn := func(detail string, args ...any) { warnings = append(warnings, allowsNothing(comment, detail, args...)) }
		_, err := addr.ParseTarget(p.address)
		switch d, found := byName[p.name]; {
		case err != nil:
			warn("Write one whole address, with no wildcard, and a reason: %s ADDRESS REASON.", AllowDirective)
		case !p.hasReason():
			warn("Say why after the address, in words of your own.")
		case spent[p] && found:
			warn("The previous configuration has it too, so it was for an earlier change. To allow this destroy, give it a new reason.")
		case spent[p]:
			warn("It was for an earlier change. Remove it.")
		case found && *d.allowed != nil:
			warn("Another comment already allows this destroy. Remove one.")
		case found:
			*d.allowed = &wire.Note{Text: p.reason, Range: a.Inputs.Place(comment.Range)}
		case inside[p.name] != "":
			warn("A comment allows one object. Write one for each, by its whole address, such as %s.", inside[p.name])
		case a.Outcome == wire.OutcomeOK:
			warn("This change does not destroy or replace %.200s. Correct the address, or remove the comment.", p.name)
		}
	}
	return warnings
}

// misplaced warns about the comments in local modules. One there would apply to every call of the module, in every root.
func misplaced(plan *change.Plan) hcl.Diagnostics {
	var warnings hcl.Diagnostics
	read := map[*config.Module]bool{plan.Config.Module: true}
	for _, tree := range plan.Config.All() {
		if read[tree.Module] || tree.Downloaded {
			continue
		}
		read[tree.Module] = true
		for _, comment := range commentsIn(plan, tree) {
			warnings = append(warnings, allowsNothing(comment, "Put it in the root module, with the object's whole address."))
		}
	}
	return warnings
}

func allowsNothing(comment directive.Comment, detail string, args ...any) *hcl.Diagnostic {
	return diag.Warningf("allow-destroy-comment", comment.Range, "This comment allows nothing", detail, args...)
}
