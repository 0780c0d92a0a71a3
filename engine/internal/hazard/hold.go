package hazard

import (
	"slices"
	"strings"
	"unicode"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
)

// hold says that an argument holds the identity of another object.
type hold struct {
	entry
	path string
	// link is set when the facts know that the argument points at this kind of object.
	link *facts.Link
	// through is the object that the value was read from, when it only passes it on.
	through *change.Change
	// guessed says that the only evidence is an equal value.
	guessed bool
}

func (h hold) match(subject *change.Change) *Match {
	m := &Match{Subject: subject, Target: h.object, Path: h.path, Attribute: h.attribute, Link: h.link}
	if h.through != nil {
		m.others = []*change.Change{h.through}
	}
	return m
}

// blocking returns an existing object's holds on the objects that pass want, one for each,
// without those that are known not to get in the way of a delete.
func (w *walker) blocking(c *change.Change, want func(*change.Change) bool) []hold {
	var holds []hold
	places, allowed := map[*change.Change]int{}, map[*change.Change]bool{}
	w.walk(c, func(l leaf) bool {
		matters := false
		for _, h := range w.held(c, l) {
			if !want(h.object) || !w.shareAPI(c, h.object) {
				continue
			}
			if !w.blocks(h) {
				allowed[h.object] = true
			} else if at, seen := places[h.object]; !seen {
				places[h.object], holds, matters = len(holds), append(holds, h), true
			} else if matters = true; holds[at].link == nil && h.link != nil {
				holds[at] = h
			}
		}
		return matters
	})
	// State may repeat a harmless link in an attribute that the facts do not know.
	return slices.DeleteFunc(holds, func(h hold) bool { return h.link == nil && allowed[h.object] })
}

// shareAPI reports whether an API may know of both objects. Two built-in ones count, because they stand in for others.
func (s *search) shareAPI(a, b *change.Change) bool {
	return !s.providerFacts(a).NoAPI && !s.providerFacts(b).NoAPI || isStandIn(a) && isStandIn(b)
}

func isStandIn(c *change.Change) bool { return c.Addr.Type == "terraform_data" }

// ownHolds is blocking for an object that stays. It leaves out what its state only mirrors,
// as that of a group lists the rules that other resources add to it.
func (w *walker) ownHolds(c *change.Change, want func(*change.Change) bool) []hold {
	return slices.DeleteFunc(w.blocking(c, want), func(h hold) bool {
		if c.Prior.Args != nil {
			return !isSet(valueAt(c.Prior.Args, topOf(h.path)))
		}
		return !configures(c, h.path) && !differs(c, h.path) && !w.dependsOn(c, h.object)
	})
}

// unstoredHolds returns the holds that an object's block writes in arguments which its state leaves out, on objects that the state depends on.
// w must be a walker of the future.
func (w *walker) unstoredHolds(c *change.Change, want func(*change.Change) bool) []hold {
	if c.Prior.Args != nil || c.Prior.Stored == nil || c.Args == nil || !c.Args.IsMapping() ||
		!slices.ContainsFunc(c.Args.Keys(), func(key string) bool { return valueAt(c.Prior.Stored, key) == nil }) {
		return nil
	}
	return slices.DeleteFunc(w.blocking(c, want), func(h hold) bool {
		return valueAt(c.Prior.Stored, topOf(h.path)) != nil || !w.lists(c.Prior.Deps, h.object.Node.Addr)
	})
}

// blocks reports whether a hold may get in the way of deleting its object.
func (sd *side) blocks(h hold) bool {
	if h.link == nil {
		return !sd.isTrue(h.object, "force_delete") && !sd.isTrue(h.object, "force_destroy")
	}
	return h.link.OnDelete != facts.Allowed && (h.link.LiftedBy == "" || !sd.isTrue(h.object, h.link.LiftedBy))
}

// held returns the objects whose identity a leaf of c holds: by provenance if it has any, and otherwise by its value.
func (sd *side) held(c *change.Change, l leaf) []hold {
	if holds := sd.heldByOrigin(c, l); len(holds) > 0 {
		return holds
	}
	if l.link != nil {
		return slices.Concat(sd.heldByLink(c, l), sd.heldInText(c, l))
	}
	if !sd.isPast || !l.value.IsKnown() {
		return nil
	}
	return sd.heldByValue(c, l)
}

// originsBudget is how many origins one search lists in full. Past it, each computed value gives only fewOrigins.
const (
	originsBudget = 2_000_000
	fewOrigins    = 16
)

func (sd *side) heldByOrigin(c *change.Change, l leaf) []hold {
	if !l.value.HasOrigin() {
		return nil
	}
	var holds []hold
	_, copied := l.value.Copied()
	var follow func(origins []value.Origin, through *change.Change, depth int)
	follow = func(origins []value.Origin, through *change.Change, depth int) {
		sd.originsLeft -= len(origins)
		for _, origin := range origins {
			owner := sd.at(*origin.Instance)
			if owner != nil && owner != c && owner.Addr.Mode == addr.Managed {
				h := hold{entry: entry{owner, origin.Attribute}, path: l.path, through: through}
				if l.link != nil && l.link.Targets(sd.kind(owner)) {
					h.link = l.link
				}
				if sd.isIdentity(c, l, h, copied) {
					holds = append(holds, h)
					continue
				}
			}
			if owner == c {
				owner = nil
			}
			if depth < longestChain && sd.originsLeft > -originsBudget {
				follow(origin.Through(fewOrigins), firstOf(through, owner), depth+1)
			}
		}
	}
	follow(l.value.Origins(max(fewOrigins, sd.originsLeft)), nil, 0)
	return holds
}

func firstOf(a, b *change.Change) *change.Change {
	if a != nil {
		return a
	}
	return b
}

// isIdentity reports whether a leaf that was read from an attribute holds its object, and not just a value of it.
func (sd *side) isIdentity(c *change.Change, l leaf, h hold, copied bool) bool {
	linked := h.link != nil && slices.Contains(h.link.To, facts.Ref{Type: sd.kind(h.object), Path: h.attribute})
	// Any attribute that the provider chose, such as a fingerprint, stands for the object in an argument that is called after it.
	called := copied && l.link == nil && pointsAt(l.path, h.object.Addr.Type) && !wasConfigured(h.object, h.attribute)
	if !linked && !called && !sd.identifies(h.object, h.attribute) {
		return false
	}
	written, known := text(l.value)
	// A function's result has the origins of all its operands, also of those that it passed over.
	if own := sd.read(h.object, h.attribute); !copied && known && len(own) > 0 {
		if id, known := text(own[len(own)-1]); known && !strings.Contains(strings.ToLower(written), strings.ToLower(id)) {
			return false
		}
	}
	switch {
	case h.link != nil:
		return true
	case sd.names(c, l.path) || l.link != nil && sd.names(h.object, h.attribute):
		return false
	case copied:
		return !mentions(l.path) || pointsAt(l.path, h.object.Addr.Type)
	default:
		return !mentions(l.path) && (!sd.names(h.object, h.attribute) || !known || isJSON(written))
	}
}

func isJSON(s string) bool { return strings.HasPrefix(s, "{") || strings.HasPrefix(s, "[") }

// heldByLink returns the objects that a leaf names in an argument that the facts know.
func (sd *side) heldByLink(c *change.Change, l leaf) []hold {
	var holds []hold
	for _, ref := range l.link.To {
		for _, object := range sd.lookUp(ref, l.value, sd, c, l.path) {
			written, _ := text(l.value)
			named := sd.names(object, ref.Path)
			if !named && distinctive(written) || sd.within(c, object) && (!named || !sd.spellsOtherPlace(written, object)) {
				holds = append(holds, hold{entry: entry{object, ref.Path}, path: l.path, link: l.link})
			}
		}
	}
	return holds
}

// heldInText returns the objects whose stored ids are words of a longer text, in an argument that the facts know.
func (sd *side) heldInText(c *change.Change, l leaf) []hold {
	written, _ := text(l.value)
	if !sd.isPast || !strings.ContainsFunc(written, partsWords) {
		return nil
	}
	var holds []hold
	for word := range strings.FieldsFuncSeq(written, partsWords) {
		if l.value = value.String(word); distinctive(word) {
			holds = append(holds, slices.DeleteFunc(sd.heldByLink(c, l), func(h hold) bool { return !slices.Contains(identifiers, h.attribute) })...)
		}
	}
	return holds
}

// within reports whether a name that c gives can mean the other object.
func (sd *side) within(c, other *change.Change) bool {
	unique, _ := sd.factsOf(other).Unique()
	return unique.Global || !apart(sd, c, sd, other)
}

// heldByValue returns the objects whose stored id or name a leaf repeats, whole or as a word of a longer text.
func (sd *side) heldByValue(c *change.Change, l leaf) []hold {
	written, _ := text(l.value)
	if slices.Contains(identifiers, l.fullPath) || sd.names(c, l.fullPath) {
		return nil
	}
	var holds []hold
	consider := func(id string) {
		sharers := sd.identifiedBy(value.String(id))
		for _, e := range sharers {
			if e.object == c || e.attribute == l.fullPath && sd.kind(e.object) == sd.kind(c) {
				continue
			}
			called := pointsAt(l.fullPath, e.object.Addr.Type) && facts.ProviderOf(c.Addr.Type) == facts.ProviderOf(e.object.Addr.Type)
			if !called && mentions(l.path) {
				continue
			}
			isID := slices.Contains(identifiers, e.attribute)
			// With the previous configuration at hand, a value that came from the object would have it as its origin.
			listed := c.Prior.Args == nil && isID && sd.dependsOn(c, e.object)
			// A part of an object, such as a bucket's policy, often has the id of the whole.
			borrowed := func(other entry) bool {
				return other.object.Node != e.object.Node && sd.dependsOn(e.object, other.object)
			}
			likely := isID && (distinctive(id) || holdsID(c, l, e, sharers)) || listed && l.value.Kind() == value.StringKind
			if called && sd.within(c, e.object) || likely && !slices.ContainsFunc(sharers, borrowed) && !sd.hasIDOfWhole(e.object) {
				holds = append(holds, hold{entry: e, path: l.path, guessed: !called && !listed})
			}
		}
	}
	if consider(written); strings.ContainsFunc(written, partsWords) && !mentions(l.path) {
		for word := range strings.FieldsFuncSeq(written, partsWords) {
			if distinctive(word) {
				consider(word)
			}
		}
	}
	return holds
}

// holdsID reports whether an argument says that it holds an id, and only one other object of its provider has that id.
func holdsID(c *change.Change, l leaf, e entry, sharers []entry) bool {
	const shortest = 3
	written, _ := text(l.value)
	return len(written) >= shortest && endsWithWords(singular(lastOf(l.fullPath, ".")), "id") && !pointsAt(l.fullPath, c.Addr.Type) &&
		facts.ProviderOf(c.Addr.Type) == facts.ProviderOf(e.object.Addr.Type) &&
		!slices.ContainsFunc(sharers, func(other entry) bool { return other.object != e.object })
}

// hasIDOfWhole reports whether an object's id is that of what it is a part of, as "project_id" shows for "acme_project_settings".
func (sd *side) hasIDOfWhole(c *change.Change) bool {
	id, kind := sd.read(c, "id"), noun(c.Addr.Type)
	for {
		end := strings.LastIndexByte(kind, '_')
		if end < 0 || len(id) == 0 {
			return false
		}
		kind = kind[:end]
		if whole := sd.read(c, lastOf(kind, "_")+"_id"); len(whole) > 0 && spelling(verbatim).compare(id, whole) == same {
			return true
		}
	}
}

func partsWords(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"',;=()[]{}`, r) }

// consequence says what deleting the object of a match does while it is held.
func consequence(m *Match) string {
	switch onDelete(m) {
	case facts.Refused:
		return "The API refuses to delete an object that is in use."
	case facts.Cascades:
		return "The delete takes " + m.Subject.Name() + " with it."
	default:
		return "No fact says whether the API allows that. If it does not, the delete fails."
	}
}

func failsWhileHeld(m *Match) bool {
	return onDelete(m) == facts.Refused || onDelete(m) == facts.Cascades
}

func onDelete(m *Match) facts.OnDelete {
	if m.Link == nil {
		return ""
	}
	return m.Link.OnDelete
}

// heldFailure returns the step that fails when the object of a match is deleted under a holder that stays.
func heldFailure(m *Match) []string {
	if onDelete(m) == facts.Cascades {
		return []string{WriteStep(m.Subject)}
	}
	return []string{DestroyStep(m.Target)}
}
