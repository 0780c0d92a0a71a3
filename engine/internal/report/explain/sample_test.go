package explain

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

// sample builds a result from paths such as "create a.x > local.j > create b.y".
// A name with a space is a step, one that starts with "module." is an opaque module, and any other is a join.
func sample(paths ...string) *wire.Result {
	result, known := &wire.Result{Outcome: wire.OutcomeOK}, map[string]bool{}
	actions := map[string]wire.Action{"create": wire.Create, "update": wire.Update, "destroy": wire.Delete}
	for _, path := range paths {
		names := strings.Split(path, " > ")
		for i, name := range names {
			if i > 0 {
				result.Edges = append(result.Edges, wire.Edge{
					Before: names[i-1], After: name, Reason: wire.Reason{Rule: "reference", Text: name + " needs " + names[i-1]},
				})
			}
			if known[name] {
				continue
			}
			known[name] = true
			if op, address, isStep := strings.Cut(name, " "); isStep {
				result.Steps = append(result.Steps, wire.Step{ID: name, Op: wire.Op(op), Address: address})
				result.Changes = append(result.Changes, wire.Change{Address: address, Action: actions[op]})
			} else if strings.HasPrefix(name, "module.") {
				result.Joins = append(result.Joins, wire.Join{ID: name, Opaque: name})
			} else {
				result.Joins = append(result.Joins, wire.Join{ID: name})
			}
		}
	}
	return result
}

func ends(links []wire.Link) []string {
	var pairs []string
	for _, link := range links {
		pairs = append(pairs, link.Before+" > "+link.After)
	}
	return pairs
}

func sortedEnds(links []wire.Link) []string { return slices.Sorted(slices.Values(ends(links))) }

func texts(link wire.Link) []string {
	var sentences []string
	for _, reason := range link.Reasons {
		sentences = append(sentences, reason.Text)
	}
	return sentences
}
