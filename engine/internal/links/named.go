package links

import (
	"slices"
	"strings"
	"unicode"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider"
)

// Named returns the objects that a leaf names by its value alone, and that must exist for the API to accept it.
func (sd *Side) Named(c *change.Change, l Leaf) []Hold {
	// A computed attribute of an object names that object, and a reference orders them.
	if origin, copied := l.value.Copied(); copied && l.link != nil {
		if owner := sd.At(*origin.Instance); owner != nil && isAssignedID(owner, origin.Attribute) && l.link.Targets(owner.Node.Type.Kind()) {
			return nil
		}
	}
	switch {
	case l.link == nil:
		return sd.namedByGuess(c, l)
	case !l.link.MustExist:
		return nil
	}
	if holds := sd.heldByLink(c, l); len(holds) > 0 {
		return holds
	}
	return sd.namedInID(c, l)
}

// namedInID returns the objects whose name ends an id that is spelt out, such as an ARN.
func (sd *Side) namedInID(c *change.Change, l Leaf) []Hold {
	written, known := Text(l.value)
	if !known {
		return nil
	}
	var holds []Hold
	for _, ref := range l.link.To {
		target := c.Node.Type.Related(ref.Type)
		unique, named := target.Unique()
		name, inID := target.NameInID(ref.Path, written)
		if !named || !inID {
			continue
		}
		for _, object := range sd.LookUp(provider.Ref{Type: ref.Type, Path: unique.Name}, value.String(name), sd, c, l.Path) {
			if sd.within(c, object) && !sd.spellsOtherPlace(written, object) {
				holds = append(holds, Hold{Entry: Entry{object, ref.Path}, Path: l.Path, Link: l.link, Guessed: true})
			}
		}
	}
	return holds
}

// spellsOtherPlace reports whether an id that ends in an object's name puts it in another project, region or account.
func (sd *Side) spellsOtherPlace(id string, c *change.Change) bool {
	spelt, vendors := c.Node.Type.PlacesInID(id)
	return vendors || slices.ContainsFunc(c.Node.Type.Provider().Scope, func(scope string) bool {
		own := sd.Read(c, scope)
		if len(own) == 0 {
			own = sd.Setting(c, scope)
		}
		// A project may be given by its number.
		return strings.ContainsFunc(spelt[scope], unicode.IsLetter) && Conflict(Verbatim, own, Reading{value.String(spelt[scope])})
	})
}

// namedByGuess returns the objects of the same provider that have a leaf as their name, and that its argument is called after.
func (sd *Side) namedByGuess(c *change.Change, l Leaf) []Hold {
	if !sd.mayPoint(c, l.fullPath) || l.Path != l.fullPath && c.Node.Type.FreeText(l.Path) {
		return nil
	}
	var holds []Hold
	for _, e := range sd.identifiedBy(l.value) {
		if e.Object == c || !sameProvider(c, e.Object) || !e.Object.Node.Type.SuggestedBy(l.fullPath) || l.fullPath == sd.NameOf(c) {
			continue
		}
		if e.Object.Node.Type.BorrowsName(e.Attribute) {
			continue
		}
		vague := c.Node.Type.TooVague(l.fullPath, e.Object.Addr.Type)
		if !vague && ShareAPI(c, e.Object) && sd.within(c, e.Object) && !sd.inOtherParent(c, e.Object, l.fullPath) {
			holds = append(holds, Hold{Entry: e, Path: l.Path, Guessed: true})
		}
	}
	return holds
}

// inOtherParent reports whether two objects both say what they are inside, by an argument other than path, and disagree.
func (sd *Side) inOtherParent(c, other *change.Change, path string) bool {
	return c.Args != nil && c.Args.IsMapping() && slices.ContainsFunc(c.Args.Keys(), func(key string) bool {
		return key != path && c.Node.Type.NamesParent(key) && !other.Node.Type.SuggestedBy(key) &&
			KnownToDiffer(Verbatim, sd.Read(c, key), sd.Read(other, key))
	})
}

// mayPoint reports whether an argument ends in the same word as the type of some object does. Most do not.
func (sd *Side) mayPoint(c *change.Change, path string) bool {
	if sd.lastWords == nil {
		sd.lastWords = map[string]bool{}
		for _, objects := range sd.kinds() {
			sd.lastWords[objects[0].Node.Type.LastWord()] = true
		}
	}
	return c.Node.Type.MaySuggest(path, sd.lastWords)
}
