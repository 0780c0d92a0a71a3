package hazard

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
)

// condition returns the condition, on values that are not known offline, under which the changes and instances of a match
// are there at all. It is nil when they always are.
func (m *Match) condition() *value.Value {
	var when *value.Value
	for _, c := range slices.Concat([]*change.Change{m.Subject, m.Target, m.Via}, m.RestsOn) {
		if c == nil {
			continue
		}
		own := c.When
		if c == m.Subject && m.Target != nil && m.Target.Destroys() && !c.Destroys() {
			own = nil // What holds a destroyed object holds it whether or not it is updated.
		}
		if own == nil && !c.Presence.IsCertain() {
			own = c.Presence.When
		}
		switch {
		case own == nil:
		case when == nil:
			when = own
		default:
			when = value.And(when, own)
		}
	}
	return when
}

// caveat names the values that decide whether a match happens, or is "" for one that always does.
func (m *Match) caveat() string {
	when := m.condition()
	if when == nil {
		return ""
	}
	return " Whether this happens depends on " + change.DescribeSources(when) + ", not known offline."
}
