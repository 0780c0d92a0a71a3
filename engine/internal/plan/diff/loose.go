package diff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/provider"
)

// loose compares as a provider is likely to, after it has converted the value to its schema's type.
// inList says that the value is an element of a list, where an object is a block and not a map.
func (c *comparison) loose(at position, want, have *value.Value, inList bool) {
	switch {
	case !c.Shared.spend(), have != nil && !have.IsKnown() && Failed(have):
	case want == nil || want.IsNull() || want.IsBlocks() && want.Len() == 0:
		if have != nil && have.IsOffline() {
			c.under(c.differs(at, unset, have, inList), func() { c.notSet(at, have) })
		} else {
			c.notSet(at, have)
		}
	case c.againstState && c.leftToProvider(at, want, have):
		c.doubt(NotStored, at, want)
	case want.IsAfterApply() || want.Rest() != nil && want.HasAfterApply():
		c.change(at, want)
	case have != nil && value.Same(want, have), !want.IsKnown() && Failed(want):
	case c.againstState && (have == nil || c.Type.Opaque(at.full) && !contradictsJSON(want, have)):
		c.notStored(at, want)
	case c.againstState && (!want.IsKnown() || want.Rest() != nil):
		c.offline(at, want, have)
	case want.IsOffline() || have != nil && have.IsOffline(),
		have != nil && !c.againstState && !want.HasAfterApply() && want.IsSequence() && have.IsSequence() && (!want.LengthKnown() || !have.LengthKnown()):
		c.under(c.differs(at, want, have, inList), func() { c.change(at, want) })
	case have == nil || have.IsNull():
		c.newlySet(at, want)
	case have.IsAfterApply():
		c.change(at, want)
	default:
		c.knownCached(at, want, have, inList)
	}
}

// known compares two values that are known and not null, although their parts may be unknown.
func (c *comparison) known(at position, want, have *value.Value, inList bool) {
	switch {
	case want.IsSequence() && have.IsSequence():
		c.sequence(at, want, have)
	case want.IsMapping() && have.IsMapping():
		for _, name := range names(want, have) {
			c.entry(at, name, want.Get(name), have.Get(name), inList)
		}
	// One block may be written, or stored, as an object or as a list of one.
	case want.IsSequence() && want.Len() == 1 && have.IsMapping():
		c.loose(at, want.At(0), have, true)
	case want.IsMapping() && have.IsSequence() && have.Len() == 1:
		c.loose(at, want, have.At(0), true)
	case isScalar(want) && isScalar(have) && c.sameScalar(at, want, have), isEmpty(want) && isEmpty(have):
	case c.mayBeRespelt(at, want, have):
		c.possibleChange(at, want, "the provider's spelling of "+at.reported)
	default:
		c.change(at, want)
	}
}

// entry compares one attribute of a block, or one key of a map.
func (c *comparison) entry(parent position, name string, want, have *value.Value, inBlock bool) {
	at := parent.child(name, inBlock)
	switch {
	case inBlock:
		c.loose(at, want, have, false)
	case want == nil && !isEmpty(have) && have.IsKnown() && (!c.againstState || !c.Lookup && c.Type.Cleared(parent.full)):
		c.change(at, nil)
	case have == nil && want.IsKnown() && !want.IsNull() && !c.Type.Opaque(at.full):
		c.change(at, want)
	default:
		c.loose(at, want, have, false)
	}
}

// newlySet compares an argument that is set now, and was null or absent.
func (c *comparison) newlySet(at position, want *value.Value) {
	switch {
	case isEmpty(want) || c.isDefault(at, want) || c.againstState && isZero(want):
	case isZero(want) && c.Type.Cleared(at.full) && at.reported == at.full:
		c.doubt(Zero, at, want)
	case !c.againstState && c.Type.FillsIn(at.full) && c.Type.Replaces(at.full) == provider.Always && isScalar(want):
		c.possibleChange(at, want, "the "+at.reported+" that the provider chose")
	default:
		c.change(at, want)
	}
}

// notSet compares an argument that the configuration leaves out. In state, a value there is
// most often a default or a computed one, and then no change.
func (c *comparison) notSet(at position, have *value.Value) {
	_, hasDefault := c.Type.Default(at.full)
	switch cleared := c.Type.Cleared(at.full); {
	case have == nil || isEmpty(have) || c.isDefault(at, have) || c.Lookup && c.againstState:
	case cleared && isZero(have) && !hasDefault && !c.againstState && at.reported == at.full:
		c.doubt(Zero, at, nil)
	case cleared && (!c.againstState || !isZero(have)), c.againstState && c.Type.Settable(at.full) && c.holdsReleased(have):
		c.change(at, nil)
	case c.againstState && hasDefault && isScalar(have):
		// The default may be another in the release of the provider that wrote the state.
		c.doubt(NotDefault, at, nil)
	case !c.againstState && c.Type.KeepsOldValue(at.full):
		c.doubt(Kept, at, nil)
	case !c.againstState:
		c.change(at, nil)
		// The provider may keep the old value of an argument that it can also compute.
		if last := &c.Changed[len(c.Changed)-1]; last.Path == at.reported && last.Want == nil && last.Effect == provider.Always && !hasDefault {
			last.Effect = provider.Sometimes
		}
	}
}

// notStored handles an argument that state lacks, or holds in another form.
func (c *comparison) notStored(at position, want *value.Value) {
	if want.HasAfterApply() {
		c.change(at, want)
	} else if !isEmpty(want) {
		c.doubt(NotStored, at, want)
	}
}

// leftToProvider reports whether an argument that the provider can compute is set to "". Most providers take that as not set.
func (c *comparison) leftToProvider(at position, want, have *value.Value) bool {
	_, hasDefault := c.Type.Default(at.full)
	return want.Kind() == value.StringKind && want.Str() == "" && have != nil && !isEmpty(have) &&
		(c.Type.Listed() || c.Type.FillsIn(at.full)) && !strings.Contains(at.full, ".") && !c.Type.Cleared(at.full) && !hasDefault && !c.holdsReleased(have)
}

// holdsReleased reports whether any string in a value is Released.
func (c *comparison) holdsReleased(v *value.Value) bool {
	if c.Released == nil {
		return false
	}
	for i := range v.Len() {
		if c.holdsReleased(v.At(i)) {
			return true
		}
	}
	return v.Kind() == value.StringKind && c.Released(v.Str())
}

func (c *comparison) isDefault(at position, v *value.Value) bool {
	text, ok := c.Type.Default(at.full)
	return ok && isScalar(v) && strings.EqualFold(strings.Trim(string(text), `"`), v.Text())
}

// sequence compares two lists or sets. Where no pack says which the provider has, another order is
// only a doubt, unless the facts say that order matters or the two configurations of an unlisted type show the edit.
func (c *comparison) sequence(at position, want, have *value.Value) {
	ordered := c.Type.Ordered(at.full) || !c.againstState && !want.IsBlocks() && !c.Type.Listed() && !c.Type.IsSet(at.full) && !c.Type.Lenient(at.full)
	wanted, had := want.Elements(), have.Elements()
	if len(wanted) != len(had) && !ordered {
		wanted, had = distinct(wanted), distinct(had)
	}
	if len(wanted) != len(had) {
		if c.againstState && want.HasOffline() && !want.LengthKnown() {
			c.doubt(NotKnown, at, want)
		} else {
			c.change(at, want)
		}
		return
	}
	inOrder := c.pairs(at, wanted, had)
	if len(inOrder.Changed) > 0 && !ordered && len(wanted) > 1 {
		wanted, had = c.unmatched(at, wanted, had)
		inOrder = c.pairs(at, wanted, had)
		if len(inOrder.Changed) == 0 && want.Kind() != value.SetKind && !c.Type.IsSet(at.full) {
			c.doubt(Reordered, at, want)
		}
	}
	c.merge(inOrder)
}

// pairs compares the elements of two slices of one length, in order, and returns the result without recording it.
func (c *comparison) pairs(at position, wanted, had []*value.Value) Result {
	trial := comparison{Comparer: c.Comparer, againstState: c.againstState}
	for i := range wanted {
		if wanted[i].IsNull() && !had[i].MayBeNull() {
			trial.change(at, wanted[i])
		}
		trial.loose(at, wanted[i], had[i], true)
	}
	return trial.Result
}

// merge records the result of a trial comparison.
func (c *comparison) merge(other Result) {
	for _, d := range other.Changed {
		i := slices.IndexFunc(c.Changed, func(seen Difference) bool { return seen.Path == d.Path && seen.Effect == d.Effect })
		switch {
		case i < 0:
			c.Changed = append(c.Changed, d)
		case c.Changed[i].When != nil:
			if d.When != nil {
				d.When = value.Or(c.Changed[i].When, d.When)
			}
			c.Changed[i] = d
		}
	}
	for _, d := range other.Doubts {
		c.doubt(d.Kind, position{reported: d.Path}, d.Want)
	}
}

// maxUnpaired bounds the search for each element's partner, which takes time in the square of their number.
const maxUnpaired = 500

// unmatched pairs off the elements that do not differ, and returns the others.
func (c *comparison) unmatched(at position, wanted, had []*value.Value) (restWanted, restHad []*value.Value) {
	spare := map[uint64]int{}
	for _, elem := range had {
		spare[elem.Hash()]++
	}
	take := func(counts map[uint64]int, from []*value.Value) (rest []*value.Value) {
		for _, elem := range from {
			if counts[elem.Hash()]--; counts[elem.Hash()] < 0 {
				rest = append(rest, elem)
			}
		}
		return rest
	}
	asked := map[uint64]int{}
	for _, elem := range wanted {
		asked[elem.Hash()]++
	}
	wanted, had = take(spare, wanted), take(asked, had)
	if len(wanted) > maxUnpaired {
		return wanted, had
	}
	// An element with unknown parts fits many partners, so it chooses last.
	slices.SortStableFunc(wanted, func(a, b *value.Value) int { return unknownLast(a) - unknownLast(b) })
	for _, elem := range wanted {
		var fit Result
		partner := -1
		if !elem.HasAfterApply() { // A value that is known after apply matches nothing.
			partner = slices.IndexFunc(had, func(other *value.Value) bool {
				fit = c.pairs(at, []*value.Value{elem}, []*value.Value{other})
				return len(fit.Changed) == 0
			})
		}
		if partner < 0 {
			restWanted = append(restWanted, elem)
			continue
		}
		c.merge(fit)
		had = slices.Delete(had, partner, partner+1)
	}
	return restWanted, had
}

// unknownLast is a sort key that puts wholly known values first.
func unknownLast(v *value.Value) int {
	if v.IsWhollyKnown() {
		return 0
	}
	return 1
}

func distinct(elems []*value.Value) []*value.Value {
	seen := map[uint64]bool{}
	return slices.DeleteFunc(elems, func(elem *value.Value) bool {
		repeated := seen[elem.Hash()]
		seen[elem.Hash()] = true
		return repeated
	})
}

// sameScalar reports whether two strings, numbers or booleans are equal once the provider has converted and normalized them.
func (c *comparison) sameScalar(at position, want, have *value.Value) bool {
	a, b := want.Text(), have.Text()
	if want.Kind() == value.NumberKind || have.Kind() == value.NumberKind {
		x, errX := strconv.ParseFloat(a, 64)
		y, errY := strconv.ParseFloat(b, 64)
		const exactInFloat = 1 << 53
		return a == b || errX == nil && errY == nil && x == y && max(x, -x) < exactInFloat
	}
	// Source files are read with LF line ends, so a heredoc saved on Windows must still match its state.
	return a == strings.ReplaceAll(b, "\r\n", "\n") || c.Type.Normalize(at.full, a) == c.Type.Normalize(at.full, b) ||
		(c.Type.Replaces(at.full) != provider.Always || c.Type.Opaque(at.full)) && sameJSON(a, b)
}

func isScalar(v *value.Value) bool {
	return v.Kind() == value.StringKind || v.Kind() == value.NumberKind || v.Kind() == value.BoolKind
}

// isEmpty reports whether a value is null, or an empty string or collection. Providers store any of them for another.
func isEmpty(v *value.Value) bool {
	return v.IsNull() || v.Kind() == value.StringKind && v.Str() == "" || (v.IsSequence() || v.IsMapping()) && v.Len() == 0
}

// isZero reports whether a value is false or 0, which many providers do not tell from null.
func isZero(v *value.Value) bool { return isScalar(v) && (v.Text() == "false" || v.Text() == "0") }
