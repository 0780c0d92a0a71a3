package provider

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/internal/provider/heuristic"
)

// tableType is a type that the fact tables or a user's facts files describe.
// The methods of facts.Type take the place of the guesses of the same name. Those below combine facts with guesses.
type tableType struct {
	guessedType
	*facts.Type
}

func (t *tableType) Kind() string { return cmp.Or(t.Canonical(), t.Name()) }

func (t *tableType) Family() string { return heuristic.Family(t.Kind()) }

// HoldsData guesses for a listed type too, because most entries do not say.
func (t *tableType) HoldsData() bool {
	if holds, known := t.Type.HoldsData(); known {
		return holds
	}
	return t.guessedType.HoldsData()
}

// Settable relies on the entry of a listed type naming every argument.
func (t *tableType) Settable(path string) bool {
	return t.guessedType.Settable(path) && (!t.Listed() || t.Replaces(path) != Unknown)
}

// BorrowsName also holds for any argument that the facts know as a link.
func (t *tableType) BorrowsName(attribute string) bool {
	_, isLink := t.Link(attribute)
	return isLink || t.guessedType.BorrowsName(attribute)
}

// IsName counts the unique name too, unless that is another object's identity, as the bucket of a bucket policy is.
func (t *tableType) IsName(attribute string) bool {
	if unique, known := t.Unique(); known && attribute == unique.Name && !strings.HasSuffix(attribute, "_id") {
		if _, isLink := t.Link(attribute); !isLink {
			return true
		}
	}
	return t.guessedType.IsName(attribute)
}

func (t *tableType) Identifies(attribute string) bool {
	return t.guessedType.Identifies(attribute) || t.IsName(attribute) && !heuristic.UsefulByItself(attribute)
}

func (t *tableType) NamePaths() []string {
	if unique, known := t.Unique(); known {
		return []string{unique.Name}
	}
	if t.Listed() {
		return t.UsualNamePaths()
	}
	return t.guessedType.NamePaths()
}

func (t *tableType) Handles() []string {
	if t.Listed() {
		return nil
	}
	return t.guessedType.Handles()
}

// Renamable is false for a name that is unique together with a type, which marks a DNS record.
func (t *tableType) Renamable(argument string) bool {
	unique, _ := t.Unique()
	return t.guessedType.Renamable(argument) && !slices.Contains(unique.Scope, "type")
}

// ImportID assumes the form "namespace/name" for a Kubernetes object when there is no id in state to confirm it.
func (t *tableType) ImportID(name string, scope []string, storedID string) (string, bool) {
	if unique, _ := t.Unique(); storedID == "" && unique.Name == heuristic.KubernetesName {
		storedID = heuristic.ScopedID(name, scope)
	}
	return t.guessedType.ImportID(name, scope, storedID)
}

// TooVague is stricter for a listed type, because the facts already list its links to the types that they know.
// An argument such as "database" then points into another service only if it spells out the target's whole noun.
func (t *tableType) TooVague(path, targetType string) bool {
	return t.Listed() && !t.SpellsOutOrSharesService(path, targetType)
}

func (t *tableType) Lookup() (Lookup, bool) {
	if lookup, known := t.Type.Lookup(); known {
		return lookup, true
	}
	return t.guessedType.Lookup()
}
