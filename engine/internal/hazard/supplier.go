package hazard

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
)

// supplier is an object that may meet a need, with what its argument holds.
type supplier struct {
	entry
	tie
}

// suppliers finds the objects that may meet a need by what they hold.
type suppliers struct {
	byObject map[*change.Change][]*supplier
	byValue  map[uint64][]*supplier
}

func (n *needSearch) tieOrSetting(c *change.Change, path string, need *facts.Need) tie {
	t := n.tieAt(c, path)
	if args, _ := n.bodies(c); need.OrUnset && (t.isEmpty() || args != nil && !isSet(valueAt(args, path))) {
		if setting := n.setting(c, path); setting != nil {
			t.add(setting...)
		} else {
			t.values = append(t.values, 0) // It comes from the environment.
		}
	}
	return t
}

func (n *needSearch) suppliersOf(need *facts.Need) *suppliers {
	if all := n.suppliers[need]; all != nil {
		return all
	}
	all := &suppliers{map[*change.Change][]*supplier{}, map[uint64][]*supplier{}}
	for _, from := range need.From {
		for _, c := range n.ofKind(from.Type) {
			if !n.hasValues(c, need.Where) {
				continue
			}
			p := &supplier{entry{c, from.Path}, n.tieOrSetting(c, from.Path, need)}
			for _, object := range p.objects {
				all.byObject[object] = append(all.byObject[object], p)
			}
			for _, key := range p.values {
				all.byValue[key] = append(all.byValue[key], p)
			}
		}
	}
	n.suppliers[need] = all
	return all
}

func (sd *side) hasValues(c *change.Change, want map[string]string) bool {
	for path, written := range want {
		if !sd.read(c, path).is(written) {
			return false
		}
	}
	return true
}

// meeting returns the first few suppliers that hold the same thing as an argument.
func (all *suppliers) meeting(own tie) []*supplier {
	var found []*supplier
	take := func(candidates []*supplier) {
		for _, p := range candidates[:min(len(candidates), maxNamesakes)] {
			if len(found) < maxNamesakes && own.meets(p.tie) && !slices.ContainsFunc(found, func(q *supplier) bool { return q.object == p.object }) {
				found = append(found, p)
			}
		}
	}
	for _, object := range own.objects {
		take(all.byObject[object])
	}
	for _, key := range own.values {
		take(all.byValue[key])
	}
	return found
}

// serves reports whether nothing shows that a tied prerequisite is meant for another object.
func (n *needSearch) serves(p *supplier, c *change.Change, need *facts.Need) bool {
	for theirs, ours := range need.Agree {
		if a, b := n.tieAt(p.object, theirs), n.tieAt(c, ours); !a.isEmpty() && !b.isEmpty() && !a.meets(b) {
			return false
		}
	}
	return p.object != c && (need.OrUnset || len(p.objects) > 0 || !apart(n.side, p.object, n.side, c))
}

// forCaller keeps the grants to whoever runs the apply. When there is none it keeps those that may be, and sure is false.
func (n *needSearch) forCaller(need *facts.Need, tied []*supplier) (kept []*supplier, sure bool) {
	if len(need.Caller) == 0 {
		return tied, true
	}
	var perhaps []*supplier
	for _, p := range tied {
		caller, managed := false, false
		for path, lookup := range need.Caller {
			for _, v := range slices.Concat(n.read(p.object, path), n.future.read(p.object, path)) {
				for _, origin := range v.Origins(fewOrigins) {
					caller = caller || origin.Instance.Type == lookup
					managed = managed || origin.Instance.Mode == addr.Managed && *origin.Instance != p.object.Addr
				}
			}
		}
		if caller {
			kept = append(kept, p)
		} else if !managed {
			perhaps = append(perhaps, p)
		}
	}
	if kept == nil {
		return perhaps, false
	}
	return kept, true
}
