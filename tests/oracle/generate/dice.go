package generate

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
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
