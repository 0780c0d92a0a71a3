package generate

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/plangraph/plangraph/tests/scenario"
)

// Partial is a change whose root module has variables with no default, to be withheld from the engine.
type Partial struct {
	Before, After scenario.Files

	withheld []input
	dice     *dice
}

// NewPartial returns the change of a seed.
func NewPartial(seed int) *Partial { return buildPartial(newDice(seed, map[string]bool{})) }

func buildPartial(d *dice) *Partial {
	p := &Partial{Before: scenario.Files{}, After: scenario.Files{}, dice: d}
	pace := 0.3 + d.roll("pace")
	before, after := newFolder(sided{d, false, pace}, p.Before, ""), newFolder(sided{d, true, pace}, p.After, "")
	before.writeBlocks()
	after.writeBlocks()
	// Both sides declare the same variables, so that one set of values suits both.
	maps.Copy(before.used, after.used)
	maps.Copy(after.used, before.used)
	before.finish()
	after.finish()
	p.withheld = slices.DeleteFunc(after.usedVariables(), after.hasDefault)
	return p
}

// Shrink switches off random choices for as long as the change stays interesting.
func (p *Partial) Shrink(interesting func(*Partial) bool) *Partial {
	return buildPartial(p.dice.shrink(func(d *dice) bool { return interesting(buildPartial(d)) }))
}

// World returns a value, as JSON, for each withheld variable. In world 0 all is empty, false or zero. In world 1 each
// collection holds every name that the configurations may spell out, and in world 2 none of them. Later worlds are random.
func (p *Partial) World(number int) map[string]json.RawMessage {
	values := map[string]json.RawMessage{}
	for _, v := range p.withheld {
		values[v.name] = v.valueIn(world{p.dice, number})
	}
	return values
}
