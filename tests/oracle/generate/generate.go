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
func New(seed int) *Change { return build(seed, map[string]bool{}) }

func build(seed int, off map[string]bool) *Change {
	d := &dice{seed: seed, off: off, seen: map[string]bool{}}
	pace := 0.4 + d.roll("pace")
	before, after := sided{d, false, pace}, sided{d, true, pace}
	oldRoot, newRoot := before.layOut("", 0), after.layOut("", 0)

	c := &Change{Before: scenario.Files{}, After: scenario.Files{}, dice: d, damages: d.chance("damage", 0.22)}
	// When an edge between providers closes a loop, the tools drop an edge at random. Reversals make such loops.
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

// Shrink switches off random choices for as long as the change stays interesting,
// and returns one in which no single choice can be switched off.
func (c *Change) Shrink(interesting func(*Change) bool) *Change {
	for size := 8; size > 0; {
		shrunk := false
		for start := 0; start < len(c.dice.taken); {
			off := maps.Clone(c.dice.off)
			for _, name := range c.dice.taken[start:min(start+size, len(c.dice.taken))] {
				off[name] = true
			}
			if smaller := build(c.dice.seed, off); interesting(smaller) {
				c, shrunk = smaller, true
			} else {
				start += size
			}
		}
		if size > 1 || !shrunk {
			size /= 2
		}
	}
	return c
}
