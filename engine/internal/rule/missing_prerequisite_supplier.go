package rule

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/links"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider"
)

// supplier is an object that may meet a prerequisite, with what its argument holds. A role's policy, say, holds the role.
type supplier struct {
	links.Entry
	links.Tie
}

// suppliers indexes the objects that may meet one prerequisite by what they hold.
type suppliers struct {
	byObject map[*change.Change][]*supplier
	byValue  map[uint64][]*supplier
}

// tieOrSetting returns what an argument holds. Where the prerequisite allows, an unset one holds the provider's setting of that name.
func (ps *prerequisiteSearch) tieOrSetting(c *change.Change, path string, prerequisite *provider.Prerequisite) links.Tie {
	t := ps.TieAt(c, path)
	if args, _ := ps.Bodies(c); prerequisite.OrUnset && (t.IsEmpty() || args != nil && !links.IsSet(links.ValueAt(args, path))) {
		if setting := ps.Setting(c, path); setting != nil {
			t.Add(setting...)
		} else {
			t.Values = append(t.Values, 0) // It comes from the environment.
		}
	}
	return t
}

func (ps *prerequisiteSearch) suppliersOf(prerequisite *provider.Prerequisite) *suppliers {
	if all := ps.suppliers[prerequisite]; all != nil {
		return all
	}
	all := &suppliers{map[*change.Change][]*supplier{}, map[uint64][]*supplier{}}
	for _, from := range prerequisite.From {
		for _, c := range ps.OfKind(from.Type) {
			if !hasValues(ps.Side, c, prerequisite.Where) {
				continue
			}
			p := &supplier{links.Entry{Object: c, Attribute: from.Path}, ps.tieOrSetting(c, from.Path, prerequisite)}
			for _, object := range p.Objects {
				all.byObject[object] = append(all.byObject[object], p)
			}
			for _, key := range p.Values {
				all.byValue[key] = append(all.byValue[key], p)
			}
		}
	}
	ps.suppliers[prerequisite] = all
	return all
}

func hasValues(sd *links.Side, c *change.Change, want map[string]string) bool {
	for path, written := range want {
		if !sd.Read(c, path).Is(written) {
			return false
		}
	}
	return true
}

// meeting returns the first few suppliers that hold the same thing as an argument.
func (all *suppliers) meeting(own links.Tie) []*supplier {
	var found []*supplier
	take := func(candidates []*supplier) {
		for _, p := range candidates[:min(len(candidates), links.MaxNamesakes)] {
			if len(found) < links.MaxNamesakes && own.Meets(p.Tie) && !slices.ContainsFunc(found, func(q *supplier) bool { return q.Object == p.Object }) {
				found = append(found, p)
			}
		}
	}
	for _, object := range own.Objects {
		take(all.byObject[object])
	}
	for _, key := range own.Values {
		take(all.byValue[key])
	}
	return found
}

// serves reports whether a supplier may be meant for c, as opposed to some other object that holds the same thing.
func (ps *prerequisiteSearch) serves(p *supplier, c *change.Change, prerequisite *provider.Prerequisite) bool {
	for theirs, ours := range prerequisite.Agree {
		if a, b := ps.TieAt(p.Object, theirs), ps.TieAt(c, ours); !a.IsEmpty() && !b.IsEmpty() && !a.Meets(b) {
			return false
		}
	}
	return p.Object != c && (prerequisite.OrUnset || len(p.Objects) > 0 || !links.Apart(ps.Side, p.Object, ps.Side, c))
}

// forCaller keeps, of suppliers that grant access, those that grant it to whoever runs the apply.
// When none is known to, it keeps those that may, and sure is false.
func (ps *prerequisiteSearch) forCaller(prerequisite *provider.Prerequisite, tied []*supplier) (kept []*supplier, sure bool) {
	if len(prerequisite.Caller) == 0 {
		return tied, true
	}
	var perhaps []*supplier
	for _, p := range tied {
		caller, managed := false, false
		for path, dataSourceType := range prerequisite.Caller {
			for _, v := range slices.Concat(ps.Read(p.Object, path), ps.After.Read(p.Object, path)) {
				for _, origin := range v.Origins(links.FewOrigins) {
					caller = caller || origin.Instance.Type == dataSourceType
					managed = managed || origin.Instance.Mode == addr.Managed && *origin.Instance != p.Object.Addr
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
