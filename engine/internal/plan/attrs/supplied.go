package attrs

import (
	"maps"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
)

// Supplied holds the attribute values that the user gives in a --data file, and tracks which entries are used.
type Supplied struct {
	byAddress map[string]*value.Value
	used      map[string]bool
}

// NewSupplied takes objects of attributes by resource or instance address.
func NewSupplied(byAddress map[string]*value.Value) *Supplied {
	return &Supplied{byAddress: byAddress, used: map[string]bool{}}
}

// Apply adds the supplied attributes to an instance's value. An entry for the instance wins over one for its whole resource.
func (s *Supplied) Apply(c *change.Change, v *value.Value) *value.Value {
	if len(s.byAddress) == 0 {
		return v
	}
	edits := map[string]*value.Value{}
	for _, key := range []string{c.Node.Addr.String(), c.Addr.Module.Qualify(c.Addr.Block.String()), c.Addr.String()} {
		if given := s.byAddress[key]; given != nil {
			s.used[key] = true
			for i, name := range given.Keys() {
				edits[name] = given.At(i)
			}
		}
	}
	return c.Node.Type.Conceal(With(v, edits)).OwnedBy(&c.Addr, c.Node.Type)
}

// Unused returns the sorted addresses of the entries that matched no instance.
func (s *Supplied) Unused() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.byAddress)), func(address string) bool { return s.used[address] })
}
