package explain

import (
	"slices"

	"github.com/plangraph/plangraph/engine/wire"
)

// maxRaceSteps is the size of the largest order in which races are looked for, since that takes a second plan.
const maxRaceSteps = 300

// safeOrder returns the safe counterpart of a real order, or nil if there is none to be had.
func (o *order) safeOrder() *order {
	if o.planSafely == nil || o.Result.Order == wire.SafeOrder {
		return nil
	}
	return o.planSafely().orderOf(o.isRefresh())
}

// races returns the pairs of steps that the safe order puts in sequence and the real order leaves to chance.
// They are the links that the safe order adds for findings that no edge of the real order causes.
func (o *order) races() ([]wire.Link, error) {
	racing := map[string]bool{}
	for _, f := range o.Result.Findings {
		if len(f.Edges) == 0 && (o.isRefresh() || f.Severity != wire.Info && len(f.FailsAt) > 0) {
			racing[f.ID] = true
		}
	}
	if o.Result.Outcome != wire.OutcomeOK || len(racing) == 0 || len(o.graph.Steps) > maxRaceSteps {
		return nil, nil
	}
	safe := o.safeOrder()
	if safe == nil {
		return nil, nil
	}
	view, err := safe.View(wire.ViewOptions{Refresh: o.isRefresh()})
	if err != nil {
		return nil, err
	}
	isRealStep := func(id string) bool {
		node, found := o.byID[id]
		return found && node < len(o.graph.Steps)
	}
	return slices.DeleteFunc(view.Links, func(link wire.Link) bool {
		return !racing[link.Finding] || !isRealStep(link.Before) || !isRealStep(link.After)
	}), nil
}

// addRaces adds a link for each race whose steps are in two nodes that have no link yet.
func (d *drawing) addRaces() error {
	races, err := d.races()
	if len(races) == 0 {
		return err
	}
	linked := map[linkEnds]bool{}
	for _, link := range d.view.Links {
		linked[linkEnds{link.Before, link.After}] = true
	}
	for _, race := range races {
		pair := linkEnds{d.nodeID(race.Before), d.nodeID(race.After)}
		if pair.before != "" && pair.after != "" && pair.before != pair.after && !linked[pair] {
			race.Before, race.After, race.Race, linked[pair] = pair.before, pair.after, true, true
			d.view.Links = append(d.view.Links, race)
		}
	}
	return nil
}
