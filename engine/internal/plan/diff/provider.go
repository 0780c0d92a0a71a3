package diff

import (
	"slices"
	"strings"
	"unicode"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

// decideEffects settles the differences that replace only for some values, where the values are known.
func (c *Comparer) decideEffects(r Result, want *value.Value, have Object) {
	edit := provider.Edit{Stored: have.Stored, Previous: have.Previous, Configured: want, Changes: r.changes}
	for i, d := range r.Changed {
		if d.Effect == provider.Sometimes {
			r.Changed[i].Effect = c.Type.ReplacesIn(d.Path, edit)
		}
	}
}

// changes says whether a top-level argument changes.
func (r Result) changes(argument string) provider.Answer {
	changes := provider.No
	if slices.ContainsFunc(r.Doubts, func(d Doubt) bool { return Difference{Path: d.Path}.Top() == argument }) {
		changes = provider.Maybe
	}
	for _, d := range r.Changed {
		if d.Top() == argument && d.When == nil {
			return provider.Yes
		} else if d.Top() == argument {
			changes = provider.Maybe
		}
	}
	return changes
}

// mayBeRespelt reports whether the provider may take two different strings as one value, in a way that no fact spells out.
// State may hold any other form of it, such as a hash or a full link. Two configured values must at least look alike.
func (c *comparison) mayBeRespelt(at position, want, have *value.Value) bool {
	if want.Kind() != value.StringKind || have.Kind() != value.StringKind || !c.Type.Lenient(at.full) {
		return false
	}
	a, b := letters(want.Str()), letters(have.Str())
	return c.againstState && !contradictsJSON(want, have) || a == b || sameJSON(want.Str(), have.Str()) ||
		strings.HasSuffix(want.Str(), "/"+have.Str()) || strings.HasSuffix(have.Str(), "/"+want.Str())
}

// letters returns a text in lower case, without its spaces or a final dot or slash.
func letters(text string) string {
	return strings.TrimRight(strings.Join(strings.FieldsFunc(strings.ToLower(text), unicode.IsSpace), ""), "./")
}

// possibleChange records a difference that depends on something which only the provider knows.
func (c *comparison) possibleChange(at position, want *value.Value, unknown string) {
	term := unknown
	if c.Instance != nil {
		term += " of " + c.Instance.String()
	}
	other := value.Offline(value.Source{Kind: wire.InputOther, Name: unknown}, value.String(term))
	c.under(c.differs(at, want, other, false), func() { c.change(at, want) })
}
