// Package generate makes random before-and-after configurations of built-in resources from a seed,
// over every feature that affects the order of an apply, and shrinks them.
package generate

import (
	"maps"
	"slices"
	"strings"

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
// Whole blocks go first, since each takes many choices with it.
func (c *Change) Shrink(interesting func(*Change) bool) *Change {
	isBlock := func(name string) bool { return !strings.Contains(strings.TrimSuffix(name, " added edited"), " ") }
	for _, size := range []int{2, 1} {
		c = c.switchOff(size, isBlock, interesting)
	}
	for _, size := range []int{6, 2, 1} {
		c = c.switchOff(size, func(string) bool { return true }, interesting)
	}
	return c
}

// switchOff tries to switch off the chosen names, in groups of the given size, starting from the last.
func (c *Change) switchOff(size int, chosen func(name string) bool, interesting func(*Change) bool) *Change {
	names := slices.DeleteFunc(slices.Clone(c.dice.taken), func(name string) bool { return !chosen(name) })
	slices.Reverse(names)
	for some := range slices.Chunk(names, size) {
		off := maps.Clone(c.dice.off)
		for _, name := range some {
			off[name] = true
		}
		if smaller := build(c.dice.seed, off); interesting(smaller) {
			c = smaller
		}
	}
	return c
}
