package hazard

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
)

// entry is an object, under the value of one of its attributes.
type entry struct {
	object    *change.Change
	attribute string
}

// index finds the objects of one kind by an attribute.
type index struct {
	spell spelling
	// scope lists the arguments that tell namesakes apart.
	scope []string
	// byValue holds the objects by the attribute, and byPlace by their scope too.
	byValue map[uint64][]*change.Change
	byPlace map[[2]uint64][]*change.Change
}

// indexKey says which attribute is indexed, and whose argument gives the spelling.
type indexKey struct {
	of, spelledAs facts.Ref
	scope         string
}

// maxNamesakes bounds the objects with one name that are each examined.
const maxNamesakes = 32

// lookUp returns the objects whose attribute has a value that the argument of another object holds.
// It leaves out those that the two objects' other arguments rule out.
func (sd *side) lookUp(of facts.Ref, v *value.Value, askerSide *side, asker *change.Change, path string) []*change.Change {
	if len(sd.ofKind(of.Type)) == 0 {
		return nil
	}
	unique, _ := sd.factsOf(sd.ofKind(of.Type)[0]).Unique()
	return sd.lookUpWithin(of, unique.Scope, v, askerSide, asker, path)
}

// lookUpWithin is lookUp with the arguments that tell namesakes apart. The kind must have an object.
func (sd *side) lookUpWithin(of facts.Ref, scope []string, v *value.Value, askerSide *side, asker *change.Change, path string) []*change.Change {
	ix := sd.index(of, scope, asker, path)
	key, ok := ix.spell.key(v)
	if !ok {
		return nil
	}
	found := ix.byValue[key]
	if len(found) > maxNamesakes {
		if placed := ix.byPlace[[2]uint64{key, askerSide.placeKey(asker, ix.scope)}]; len(placed) > 0 {
			found = placed
		}
	}
	var kept []*change.Change
	for _, c := range found[:min(len(found), maxNamesakes)] {
		elsewhere := func(scope string) bool {
			return scope != path && conflict(sd.spellingAt(c, scope), askerSide.read(asker, scope), sd.read(c, scope))
		}
		if c != asker && (slices.Contains(identifiers, of.Path) || !slices.ContainsFunc(ix.scope, elsewhere)) {
			kept = append(kept, c)
		}
	}
	return kept
}

func (sd *side) index(of facts.Ref, scope []string, asker *change.Change, path string) *index {
	key := indexKey{of, facts.Ref{Type: asker.Addr.Type, Path: path}, strings.Join(scope, " ")}
	if ix := sd.indexes[key]; ix != nil {
		return ix
	}
	objects := sd.ofKind(of.Type)
	asked, own := sd.spellingAt(asker, path), sd.spellingAt(objects[0], of.Path)
	ix := &index{
		spell: func(s string) string { return own(asked(s)) }, scope: scope,
		byValue: map[uint64][]*change.Change{}, byPlace: map[[2]uint64][]*change.Change{},
	}
	for _, c := range objects {
		for _, v := range sd.read(c, of.Path) {
			if k, ok := ix.spell.key(v); ok && (len(ix.byValue[k]) == 0 || ix.byValue[k][len(ix.byValue[k])-1] != c) {
				place := [2]uint64{k, sd.placeKey(c, ix.scope)}
				ix.byValue[k], ix.byPlace[place] = append(ix.byValue[k], c), append(ix.byPlace[place], c)
			}
		}
	}
	sd.indexes[key] = ix
	return ix
}

// placeKey is equal for objects that have the same values at some paths.
func (sd *side) placeKey(c *change.Change, scope []string) uint64 {
	var values []*value.Value
	for _, path := range scope {
		if r := sd.read(c, path); len(r) > 0 {
			values = append(values, r[len(r)-1])
		}
	}
	return value.Tuple(values).Hash()
}

// identifiedBy returns the objects of any type that have a value as their id or name.
func (sd *side) identifiedBy(v *value.Value) []entry {
	if sd.byID == nil {
		sd.byID = map[uint64][]entry{}
		for _, c := range sd.managed(sd.exists) {
			name := sd.nameOf(c)
			sd.enter(c, name)
			for _, handle := range handles {
				if handle != name && !sd.factsOf(c).Listed() {
					sd.enter(c, handle)
				}
			}
			if _, attributes := sd.bodies(c); attributes != nil && sd.isPast {
				for _, attribute := range identifiers {
					sd.enter(c, attribute)
				}
			}
		}
	}
	key, ok := spelling(verbatim).key(v)
	if !ok {
		return nil
	}
	return sd.byID[key][:min(len(sd.byID[key]), maxNamesakes)]
}

func (sd *side) enter(c *change.Change, attribute string) {
	if attribute == "" {
		return
	}
	for _, v := range sd.read(c, attribute) {
		if key, ok := spelling(verbatim).key(v); ok {
			sd.byID[key] = append(sd.byID[key], entry{c, attribute})
		}
	}
}
