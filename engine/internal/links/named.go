package links

import (
	"slices"
	"strings"
	"unicode"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
)

// Named returns the objects that a leaf names by its value alone, and that must exist for the API to accept it.
func (sd *Side) Named(c *change.Change, l Leaf) []Hold {
	// A computed attribute of an object names that object, and a reference orders them.
	if origin, copied := l.value.Copied(); copied && slices.Contains(identifiers, origin.Attribute) && l.link != nil {
		if owner := sd.At(*origin.Instance); owner != nil && l.link.Targets(sd.Kind(owner)) {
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
	name := value.String(LastOf(written, "/:"))
	for _, ref := range l.link.To {
		unique, named := sd.Plan.Facts.Type(ref.Type).Unique()
		if !named || !slices.Contains(identifiers, ref.Path) || ref.Path == "arn" && name.Str() == written {
			continue
		}
		for _, object := range sd.LookUp(facts.Ref{Type: ref.Type, Path: unique.Name}, name, sd, c, l.Path) {
			if sd.within(c, object) && !sd.spellsOtherPlace(written, object) {
				holds = append(holds, Hold{Entry: Entry{object, ref.Path}, Path: l.Path, Link: l.link, Guessed: true})
			}
		}
	}
	return holds
}

// spellsOtherPlace reports whether an id that ends in an object's name puts it in another project, region or account.
func (sd *Side) spellsOtherPlace(id string, c *change.Change) bool {
	spelt := map[string]string{}
	const arnFields = 6
	if fields := strings.SplitN(id, ":", arnFields); len(fields) == arnFields && fields[0] == "arn" {
		// An account is a number. A word in its place stands for the vendor.
		if strings.ContainsFunc(fields[4], unicode.IsLetter) {
			return true
		}
		spelt["region"] = fields[3]
	}
	segments := strings.Split(id, "/")
	for i := 1; i < len(segments)-1; i++ {
		spelt[Singular(segments[i-1])] = segments[i]
	}
	return slices.ContainsFunc(sd.ProviderFacts(c).Scope, func(scope string) bool {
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
	if !sd.mayPoint(l.fullPath) || l.Path != l.fullPath && mentions(l.Path) {
		return nil
	}
	var holds []Hold
	for _, e := range sd.identifiedBy(l.value) {
		own, other := c.Addr.Type, e.Object.Addr.Type
		if e.Object == c || facts.ProviderOf(own) != facts.ProviderOf(other) || !pointsAt(l.fullPath, other) || l.fullPath == sd.NameOf(c) {
			continue
		}
		// The facts list the links between the types that they know, so there a lone word such as "database" is not enough.
		vague := sd.FactsOf(c).Listed() && product(own) != product(other) && !strings.Contains(l.fullPath, Singular(noun(other)))
		if !vague && sd.ShareAPI(c, e.Object) && sd.within(c, e.Object) && !sd.inOtherParent(c, e.Object, l.fullPath) {
			holds = append(holds, Hold{Entry: e, Path: l.Path, Guessed: true})
		}
	}
	return holds
}

// inOtherParent reports whether two objects both say what they are inside, by an argument other than path, and disagree.
func (sd *Side) inOtherParent(c, other *change.Change, path string) bool {
	return c.Args != nil && c.Args.IsMapping() && slices.ContainsFunc(c.Args.Keys(), func(key string) bool {
		return key != path && slices.Contains(parents, stem(key)) && !pointsAt(key, other.Addr.Type) && KnownToDiffer(Verbatim, sd.Read(c, key), sd.Read(other, key))
	})
}

// mayPoint reports whether an argument ends in the same word as the type of some object does. Most do not.
func (sd *Side) mayPoint(path string) bool {
	if sd.lastWords == nil {
		sd.lastWords = map[string]bool{}
		for _, objects := range sd.kinds() {
			sd.lastWords[Singular(LastOf(noun(objects[0].Addr.Type), "_"))] = true
		}
	}
	return sd.lastWords[LastOf(stem(path), "_")] || sd.lastWords[Singular(LastOf(path, "._"))] || roles[stem(path)] != nil
}
