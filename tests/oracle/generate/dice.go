package generate

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// dice makes random choices, each with a name. A choice depends only on the seed and its name, never on the choices made
// earlier, so shrinking can switch one off and leave the others as they were. Zero always picks the simplest option.
type dice struct {
	seed int
	off  map[string]bool
	// taken lists the names of the choices that were not zero, in the order in which they were first made.
	taken []string
	seen  map[string]bool
}

func newDice(seed int, off map[string]bool) *dice {
	return &dice{seed: seed, off: off, seen: map[string]bool{}}
}

func (d *dice) roll(name string) float64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", d.seed, name))
	return float64(binary.BigEndian.Uint32(sum[:])) / (1 << 32)
}

func (d *dice) take(name string) bool {
	if d.off[name] {
		return false
	}
	if !d.seen[name] {
		d.seen[name] = true
		d.taken = append(d.taken, name)
	}
	return true
}

func (d *dice) chance(name string, probability float64) bool {
	return d.roll(name) < probability && d.take(name)
}

// pick returns one of the options. An option that is listed twice is twice as likely.
func pick[T any](d *dice, name string, options ...T) T {
	if i := int(d.roll(name) * float64(len(options))); i > 0 && d.take(name) {
		return options[i]
	}
	return options[0]
}

// shrink switches off choices for as long as what the dice generate stays interesting.
// Whole blocks go first, since each takes many choices with it.
func (d *dice) shrink(interesting func(*dice) bool) *dice {
	isBlock := func(name string) bool { return !strings.Contains(strings.TrimSuffix(name, " added edited"), " ") }
	for _, size := range []int{2, 1} {
		d = d.switchOff(size, isBlock, interesting)
	}
	for _, size := range []int{6, 2, 1} {
		d = d.switchOff(size, func(string) bool { return true }, interesting)
	}
	return d
}

// switchOff tries to switch off the chosen names, in groups of the given size, starting from the last.
func (d *dice) switchOff(size int, chosen func(name string) bool, interesting func(*dice) bool) *dice {
	names := slices.DeleteFunc(slices.Clone(d.taken), func(name string) bool { return !chosen(name) })
	slices.Reverse(names)
	for some := range slices.Chunk(names, size) {
		off := maps.Clone(d.off)
		for _, name := range some {
			off[name] = true
		}
		if smaller := newDice(d.seed, off); interesting(smaller) {
			d = smaller
		}
	}
	return d
}

// sided makes the choices for one side of a change. The side after repeats the choices of the side before, except
// where it is edited.
type sided struct {
	*dice
	after bool
	// pace scales the probability of every edit, so that some seeds leave much unchanged.
	pace float64
}

func (s sided) edited(name string, probability float64) bool {
	return s.after && s.chance(name+" edited", probability*s.pace)
}

// has says whether a feature is present. An edit drops it with the given probability, or adds it less often.
func (s sided) has(name string, probability, edit float64) bool {
	if s.chance(name, probability) {
		return !s.edited(name, edit)
	}
	// Adding is a choice of its own, so that switching a feature off cannot turn its removal into an addition.
	return s.roll(name) >= probability && s.edited(name+" added", edit*min(1, probability/(1-probability)))
}

// choose is like pick, but the side after picks again with the probability edit.
func choose[T any](s sided, name string, edit float64, options ...T) T {
	if s.edited(name, edit) {
		name += " anew"
	}
	return pick(s.dice, name, options...)
}
