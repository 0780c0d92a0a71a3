package diff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
)

// loose compares as a provider is likely to, after it has converted the value to its schema's type.
// inList says that the value is an element of a list, where an object is a block and not a map.
func (w *walk) loose(at place, want, have *value.Value, inList bool) {
	switch {
	case !w.Shared.spend(), have != nil && !have.IsKnown() && Failed(have):
	case want == nil || want.IsNull() || want.IsBlocks() && want.Len() == 0:
		w.notSet(at, have)
	case w.stored && w.leftToProvider(at, want, have):
		w.doubt(NotStored, at, want)
	case want.IsAfterApply() || want.Rest() != nil && want.HasAfterApply():
		w.change(at, want, have)
	case have != nil && value.Same(want, have), !want.IsKnown() && Failed(want):
	case w.stored && (have == nil || w.Facts.Opaque(at.full) && !contradictsJSON(want, have)):
		w.notStored(at, want, have)
	case w.stored && (!want.IsKnown() || want.Rest() != nil):
		w.offline(at, want, have)
	case have == nil || have.IsNull():
		w.newlySet(at, want, have)
	case !want.IsKnown() || !have.IsKnown():
		w.change(at, want, have)
	default:
		w.knownOnce(at, want, have, inList)
	}
}

func (w *walk) known(at place, want, have *value.Value, inList bool) {
	switch {
	case want.IsSequence() && have.IsSequence():
		w.sequence(at, want, have)
	case want.IsMapping() && have.IsMapping():
		for _, name := range names(want, have) {
			w.entry(at, name, want.Get(name), have.Get(name), inList)
		}
	// One block may be written, or stored, as an object or as a list of one.
	case want.IsSequence() && want.Len() == 1 && have.IsMapping():
		w.loose(at, want.At(0), have, true)
	case want.IsMapping() && have.IsSequence() && have.Len() == 1:
		w.loose(at, want, have.At(0), true)
	case isScalar(want) && isScalar(have) && w.sameScalar(at, want, have), isEmpty(want) && isEmpty(have):
	default:
		w.change(at, want, have)
	}
}

// entry compares one attribute of a block, or one key of a map.
func (w *walk) entry(parent place, name string, want, have *value.Value, inBlock bool) {
	at := parent.child(name, inBlock)
	switch {
	case inBlock:
		w.loose(at, want, have, false)
	case want == nil && !isEmpty(have) && (!w.stored || !w.Lookup && w.Facts.Cleared(parent.full)):
		w.change(at, nil, have)
	case have == nil && want.IsKnown() && !want.IsNull() && !w.Facts.Opaque(at.full):
		w.change(at, want, nil)
	default:
		w.loose(at, want, have, false)
	}
}

// newlySet compares an argument that had no value.
func (w *walk) newlySet(at place, want, have *value.Value) {
	switch {
	case isEmpty(want) || w.isDefault(at, want) || w.stored && isZero(want):
	case isZero(want) && w.Facts.Cleared(at.full) && at.shown == at.full:
		w.doubt(Zero, at, want)
	default:
		w.change(at, want, have)
	}
}

// notSet compares an argument that the configuration leaves out. In state, a value there is
// most often a default or a computed one, and then no change.
func (w *walk) notSet(at place, have *value.Value) {
	_, hasDefault := w.Facts.Default(at.full)
	switch cleared := w.Facts.Cleared(at.full); {
	case have == nil || isEmpty(have) || w.isDefault(at, have) || w.Lookup && w.stored:
	case cleared && isZero(have) && !hasDefault && !w.stored && at.shown == at.full:
		w.doubt(Zero, at, nil)
	case cleared && (!w.stored || !isZero(have)), w.stored && w.mayBeArgument(at) && w.holdsReleased(have):
		w.change(at, nil, have)
	case w.stored && hasDefault && isScalar(have):
		// The default may be another in the release of the provider that wrote the state.
		w.doubt(NotDefault, at, nil)
	case !w.stored:
		w.change(at, nil, have)
		// The provider may keep the old value of an argument that it can also compute.
		if last := &w.Changed[len(w.Changed)-1]; last.Path == at.shown && last.Want == nil && last.Effect == facts.Always && !hasDefault {
			last.Effect = facts.Sometimes
		}
	}
}

func (w *walk) notStored(at place, want, have *value.Value) {
	if want.HasAfterApply() {
		w.change(at, want, have)
	} else if !isEmpty(want) {
		w.doubt(NotStored, at, want)
	}
}

// leftToProvider reports whether an argument is "", which most providers take as not set, and one that they can compute.
func (w *walk) leftToProvider(at place, want, have *value.Value) bool {
	_, hasDefault := w.Facts.Default(at.full)
	return want.Kind() == value.StringKind && want.Str() == "" && have != nil && !isEmpty(have) &&
		w.Facts.Listed() && !strings.Contains(at.full, ".") && !w.Facts.Cleared(at.full) && !hasDefault && !w.holdsReleased(have)
}

// mayBeArgument reports whether an attribute can be set. The facts of a listed type name every argument.
func (w *walk) mayBeArgument(at place) bool {
	return !slices.Contains([]string{"id", "arn", "self_link"}, at.full) && (!w.Facts.Listed() || w.Facts.Replaces(at.full) != facts.Unknown)
}

func (w *walk) holdsReleased(v *value.Value) bool {
	if w.Released == nil {
		return false
	}
	for i := range v.Len() {
		if w.holdsReleased(v.At(i)) {
			return true
		}
	}
	return v.Kind() == value.StringKind && w.Released(v.Str())
}

func (w *walk) isDefault(at place, v *value.Value) bool {
	text, ok := w.Facts.Default(at.full)
	return ok && isScalar(v) && strings.EqualFold(strings.Trim(string(text), `"`), v.Text())
}

// sequence compares two lists, or two sets: with no schema, either may be the other.
func (w *walk) sequence(at place, want, have *value.Value) {
	ordered := w.Facts.Ordered(at.full) || !w.stored && !want.IsBlocks() && !w.Facts.Listed()
	wanted, had := elements(want), elements(have)
	if len(wanted) != len(had) && !ordered {
		wanted, had = distinct(wanted), distinct(had)
	}
	if len(wanted) != len(had) {
		if w.stored && want.HasOffline() && !want.LengthKnown() {
			w.doubt(NotKnown, at, want)
		} else {
			w.change(at, want, have)
		}
		return
	}
	inOrder := w.pairs(at, wanted, had)
	if len(inOrder.Changed) > 0 && !ordered && len(wanted) > 1 {
		wanted, had = w.unmatched(at, wanted, had)
		inOrder = w.pairs(at, wanted, had)
		if len(inOrder.Changed) == 0 && want.Kind() != value.SetKind {
			w.doubt(Reordered, at, want)
		}
	}
	w.absorb(inOrder)
}

func (w *walk) pairs(at place, wanted, had []*value.Value) Result {
	trial := walk{Comparer: w.Comparer, stored: w.stored}
	for i := range wanted {
		if wanted[i].IsNull() && !had[i].IsNull() {
			trial.change(at, wanted[i], had[i])
		}
		trial.loose(at, wanted[i], had[i], true)
	}
	return trial.Result
}

func (w *walk) absorb(other Result) {
	for _, d := range other.Changed {
		if !slices.ContainsFunc(w.Changed, func(seen Difference) bool { return seen.Path == d.Path && seen.Effect == d.Effect }) {
			w.Changed = append(w.Changed, d)
		}
	}
	for _, d := range other.Doubts {
		w.doubt(d.Kind, place{shown: d.Path}, d.Want)
	}
}

// maxUnpaired bounds the search for each element's partner, which takes time in the square of their number.
const maxUnpaired = 500

// unmatched pairs off the elements that do not differ, and returns the others.
func (w *walk) unmatched(at place, wanted, had []*value.Value) (restWanted, restHad []*value.Value) {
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
	slices.SortStableFunc(wanted, func(a, b *value.Value) int { return rank(a) - rank(b) })
	for _, elem := range wanted {
		var fit Result
		partner := -1
		if !elem.HasAfterApply() { // That differs from whatever exists.
			partner = slices.IndexFunc(had, func(other *value.Value) bool {
				fit = w.pairs(at, []*value.Value{elem}, []*value.Value{other})
				return len(fit.Changed) == 0
			})
		}
		if partner < 0 {
			restWanted = append(restWanted, elem)
			continue
		}
		w.absorb(fit)
		had = slices.Delete(had, partner, partner+1)
	}
	return restWanted, had
}

func rank(v *value.Value) int {
	if v.IsWhollyKnown() {
		return 0
	}
	return 1
}

func elements(v *value.Value) []*value.Value {
	elems := make([]*value.Value, v.Len())
	for i := range elems {
		elems[i] = v.At(i)
	}
	return elems
}

func distinct(elems []*value.Value) []*value.Value {
	seen := map[uint64]bool{}
	return slices.DeleteFunc(elems, func(elem *value.Value) bool {
		repeated := seen[elem.Hash()]
		seen[elem.Hash()] = true
		return repeated
	})
}

func (w *walk) sameScalar(at place, want, have *value.Value) bool {
	a, b := want.Text(), have.Text()
	if want.Kind() == value.NumberKind || have.Kind() == value.NumberKind {
		x, errX := strconv.ParseFloat(a, 64)
		y, errY := strconv.ParseFloat(b, 64)
		const exactInFloat = 1 << 53
		return a == b || errX == nil && errY == nil && x == y && max(x, -x) < exactInFloat
	}
	// Source files are read with LF line ends, so a heredoc saved on Windows must still match its state.
	return a == strings.ReplaceAll(b, "\r\n", "\n") || w.Facts.Normalize(at.full, a) == w.Facts.Normalize(at.full, b) ||
		(w.Facts.Replaces(at.full) != facts.Always || w.Facts.Opaque(at.full)) && sameJSON(a, b)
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
