package links

import (
	"slices"
	"strings"
	"unicode"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
)

// heldByLink returns the objects that a leaf names in an argument that the facts know.
func (sd *Side) heldByLink(c *change.Change, l Leaf) []Hold {
	var holds []Hold
	for _, ref := range l.link.To {
		for _, object := range sd.LookUp(ref, l.value, sd, c, l.Path) {
			written, _ := Text(l.value)
			named := sd.names(object, ref.Path)
			if !named && distinctive(written) || sd.within(c, object) && (!named || !sd.spellsOtherPlace(written, object)) {
				holds = append(holds, Hold{Entry: Entry{object, ref.Path}, Path: l.Path, Link: l.link})
			}
		}
	}
	return holds
}

// heldInText returns the objects whose stored ids are words of a longer text, in an argument that the facts know.
func (sd *Side) heldInText(c *change.Change, l Leaf) []Hold {
	written, _ := Text(l.value)
	if !sd.IsBefore || !strings.ContainsFunc(written, isWordSeparator) {
		return nil
	}
	var holds []Hold
	for word := range strings.FieldsFuncSeq(written, isWordSeparator) {
		if l.value = value.String(word); distinctive(word) {
			holds = append(holds, slices.DeleteFunc(sd.heldByLink(c, l), func(h Hold) bool { return !slices.Contains(identifiers, h.Attribute) })...)
		}
	}
	return holds
}

// within reports whether a name that c gives can mean the other object: it is global, or both are in one account and region.
func (sd *Side) within(c, other *change.Change) bool {
	unique, _ := sd.FactsOf(other).Unique()
	return unique.Global || !Apart(sd, c, sd, other)
}

// heldByValue returns the objects whose stored id or name a leaf repeats, whole or as a word of a longer text.
func (sd *Side) heldByValue(c *change.Change, l Leaf) []Hold {
	written, _ := Text(l.value)
	if slices.Contains(identifiers, l.fullPath) || sd.names(c, l.fullPath) {
		return nil
	}
	var holds []Hold
	consider := func(id string) {
		sharers := sd.identifiedBy(value.String(id))
		for _, e := range sharers {
			if e.Object == c || e.Attribute == l.fullPath && sd.Kind(e.Object) == sd.Kind(c) {
				continue
			}
			called := pointsAt(l.fullPath, e.Object.Addr.Type) && facts.ProviderOf(c.Addr.Type) == facts.ProviderOf(e.Object.Addr.Type)
			if !called && mentions(l.Path) {
				continue
			}
			isID := slices.Contains(identifiers, e.Attribute)
			// With the previous configuration at hand, a value that came from the object would have it as its origin.
			listed := c.Prior.Args == nil && isID && sd.dependsOn(c, e.Object)
			// A part of an object, such as a bucket's policy, often has the id of the whole.
			borrowed := func(other Entry) bool {
				return other.Object.Node != e.Object.Node && sd.dependsOn(e.Object, other.Object)
			}
			likely := isID && (distinctive(id) || holdsID(c, l, e, sharers)) || listed && l.value.Kind() == value.StringKind
			if called && sd.within(c, e.Object) || likely && !slices.ContainsFunc(sharers, borrowed) && !sd.hasIDOfWhole(e.Object) {
				holds = append(holds, Hold{Entry: e, Path: l.Path, Guessed: !called && !listed})
			}
		}
	}
	if consider(written); strings.ContainsFunc(written, isWordSeparator) && !mentions(l.Path) {
		for word := range strings.FieldsFuncSeq(written, isWordSeparator) {
			if distinctive(word) {
				consider(word)
			}
		}
	}
	return holds
}

// holdsID reports whether an argument says that it holds an id, and only one other object of its provider has that id.
func holdsID(c *change.Change, l Leaf, e Entry, sharers []Entry) bool {
	const shortest = 3
	written, _ := Text(l.value)
	return len(written) >= shortest && endsWithWords(Singular(LastOf(l.fullPath, ".")), "id") && !pointsAt(l.fullPath, c.Addr.Type) &&
		facts.ProviderOf(c.Addr.Type) == facts.ProviderOf(e.Object.Addr.Type) &&
		!slices.ContainsFunc(sharers, func(other Entry) bool { return other.Object != e.Object })
}

// hasIDOfWhole reports whether an object only borrows the id of the thing that it is part of.
// An acme_project_settings does, if its id equals its project_id.
func (sd *Side) hasIDOfWhole(c *change.Change) bool {
	id, kind := sd.Read(c, "id"), noun(c.Addr.Type)
	for {
		end := strings.LastIndexByte(kind, '_')
		if end < 0 || len(id) == 0 {
			return false
		}
		kind = kind[:end]
		if whole := sd.Read(c, LastOf(kind, "_")+"_id"); len(whole) > 0 && Spelling(Verbatim).Compare(id, whole) == Same {
			return true
		}
	}
}

func isWordSeparator(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune(`"',;=()[]{}`, r)
}
