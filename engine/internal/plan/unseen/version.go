package unseen

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/input/lockfile"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

// requirement is what one configuration says about the release of a provider.
type requirement struct {
	// text is the locked version, or else the constraints.
	text string
	// lowest and highest are the major versions that it allows.
	lowest, highest int
	place           hcl.Range
}

// majorVersions finds the providers that move to another major version, in which any resource may behave differently.
func majorVersions(plan *change.Plan) []*change.Unseen {
	previous := previousWithObjects(plan)
	if previous == nil {
		return nil
	}
	lockedBefore, _ := lockfile.Read(previous.Files, plan.Budget)
	lockedAfter, _ := lockfile.Read(plan.Files, plan.Budget)
	before, after := requirements(previous, lockedBefore, lockedAfter), requirements(plan, lockedAfter, lockedBefore)
	var entries []*change.Unseen
	for _, source := range slices.Sorted(maps.Keys(after)) {
		was, known := before[source]
		will := after[source]
		verb := "moves"
		switch {
		case !known:
			continue
		case will.lowest > was.highest || will.highest < was.lowest:
		case will.lowest > was.lowest || will.highest > was.highest:
			verb = "may move"
		default:
			continue
		}
		text := fmt.Sprintf("The provider %s %s to another major version: from %s to %s.", source, verb, was.text, will.text)
		entries = append(entries, &change.Unseen{
			Address: "provider." + path.Base(source), Action: wire.Update, Range: will.place,
			Causes: []change.Cause{{Kind: wire.CauseVersion, Text: text, Range: will.place}},
			Remedy: "Read the provider's upgrade guide, and pass a real plan with --plan.",
		})
	}
	return entries
}

// requirements returns what a configuration asks of each provider, by source. Its lock file wins where the constraints
// allow the locked version, and the other side's file has the provider too: adding a lock file upgrades nothing.
func requirements(plan *change.Plan, own, other map[string]lockfile.Locked) map[string]requirement {
	found := map[string]requirement{}
	for source, constraint := range plan.Graph.ProviderConstraints() {
		r := requirement{text: constraint.Text, place: constraint.Range}
		r.lowest, r.highest = provider.AllowedMajors(constraint.Text)
		found[source] = r
	}
	for source, locked := range own {
		if _, both := other[source]; !both {
			continue
		}
		r, constrained := found[source]
		if major := locked.Version.Segments()[0]; !constrained || r.lowest <= major && major <= r.highest {
			found[source] = requirement{text: locked.Version.Original(), lowest: major, highest: major, place: locked.Range}
		}
	}
	return found
}
