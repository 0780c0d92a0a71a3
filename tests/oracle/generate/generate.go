// Package generate makes random before-and-after configurations of built-in resources from a seed,
// over every feature that affects the order of an apply, and shrinks them.
package generate

import (
	"maps"
	"slices"

	"github.com/plangraph/plangraph/tests/scenario"
)

// Change is a configuration that applies cleanly, an edited one, and the flags to plan that with.
type Change struct {
	Before, After scenario.Files
	Args          []string

	damages bool
	dice    *dice
}

// New returns the change of a seed.
func New(seed int) *Change { return build(newDice(seed, map[string]bool{})) }

func build(d *dice) *Change {
	pace := 0.4 + d.roll("pace")
	before, after := sided{d, false, pace}, sided{d, true, pace}
	oldRoot, newRoot := before.layOut("", 0), after.layOut("", 0)

	c := &Change{Before: scenario.Files{}, After: scenario.Files{}, dice: d, damages: d.chance("damage", 0.22)}
	// Aliases and reversed references together can make a cycle through providers, where the real tools drop an edge at random.
	aliases := !after.reverses() && d.chance("aliases", 0.12)
	writer{before, c.Before, aliases}.module(oldRoot, nil)
	writer{after, c.After, aliases}.module(newRoot, oldRoot)
	c.Args = flags(d, oldRoot, newRoot)
	return c
}

func flags(d *dice, oldRoot, newRoot *module) []string {
	var args []string
	if d.chance("destroy", 0.1) {
		args = append(args, "-destroy")
	} else if d.chance("replace", 0.12) {
		newRoot.walk("", func(prefix string, b *block) {
			for _, suffix := range b.shape.suffixes() {
				if b.kind == resource && d.chance(prefix+b.id+suffix+" replaced", 0.2) {
					args = append(args, "-replace="+prefix+b.address()+suffix)
				}
			}
		})
	}
	if d.chance("no refresh", 0.12) {
		args = append(args, "-refresh=false")
	}
	if d.targets() {
		targets := map[string]bool{}
		visit := func(prefix string, b *block) {
			if (b.kind == resource || b.kind == call) && d.chance(prefix+b.id+" targeted", 0.25) {
				suffix := pick(d, prefix+b.id+" target key", append([]string{""}, b.shape.suffixes()...)...)
				targets["-target="+prefix+b.address()+suffix] = true
			}
		}
		oldRoot.walk("", visit)
		newRoot.walk("", visit)
		args = append(args, slices.Sorted(maps.Keys(targets))...)
	}
	return args
}

// Shrink switches off random choices for as long as the change stays interesting.
func (c *Change) Shrink(interesting func(*Change) bool) *Change {
	return build(c.dice.shrink(func(d *dice) bool { return interesting(build(d)) }))
}
