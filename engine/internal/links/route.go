package links

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider"
)

// A route leads from an object to an argument, perhaps of another object that it holds: "subnet_id>vpc_id". See provider.Relation.

// FirstHop returns the object's own argument, with which a route starts.
func FirstHop(route string) string {
	first, _, _ := strings.Cut(route, ">")
	return first
}

// follow returns the objects at the end of a route, and the path of their argument.
func (sd *Side) follow(c *change.Change, route string) ([]*change.Change, string) {
	objects, hops := []*change.Change{c}, strings.Split(route, ">")
	for _, hop := range hops[:len(hops)-1] {
		var next []*change.Change
		for _, object := range objects {
			for _, held := range sd.TieAt(object, hop).Objects {
				if len(next) < MaxNamesakes && !slices.Contains(next, held) {
					next = append(next, held)
				}
			}
		}
		objects = next
	}
	return objects, hops[len(hops)-1]
}

// TieAlong returns what the argument at the end of a route holds. An object's id holds that object.
func (sd *Side) TieAlong(c *change.Change, route string) Tie {
	var t Tie
	objects, path := sd.follow(c, route)
	for _, object := range objects {
		if path != object.Node.Type.IDAttribute() {
			t.Merge(sd.TieAt(object, path))
			continue
		}
		t.Objects = append(t.Objects, object)
		t.Add(sd.Read(object, path)...)
		if name := sd.NameOf(object); name != "" {
			t.Add(sd.Read(object, name)...)
		}
	}
	return t
}

// LeavesAlong returns the first few strings, numbers and unknowns at the end of a route.
func (sd *Side) LeavesAlong(c *change.Change, route string) []*value.Value {
	var leaves []*value.Value
	objects, path := sd.follow(c, route)
	for _, object := range objects {
		leaves = append(leaves, flatten(sd.Read(object, path))...)
	}
	return leaves
}

// RangesAlong returns the known address ranges at the end of a route.
func (sd *Side) RangesAlong(c *change.Change, route string) []netip.Prefix {
	var ranges []netip.Prefix
	for _, v := range sd.LeavesAlong(c, route) {
		if r, ok := rangeOf(v); ok {
			ranges = append(ranges, r)
		}
	}
	return ranges
}

// PathsAlong returns the known texts at the end of a route, with no slash at either end.
func (sd *Side) PathsAlong(c *change.Change, route string) []string {
	var paths []string
	for _, v := range sd.LeavesAlong(c, route) {
		if written, known := Text(v); known {
			paths = append(paths, strings.Trim(written, "/"))
		}
	}
	return paths
}

// rangeOf takes a single address as a range of one.
func rangeOf(v *value.Value) (netip.Prefix, bool) {
	written, _ := Text(v)
	if !strings.Contains(written, "/") {
		address, err := netip.ParseAddr(written)
		return netip.PrefixFrom(address, address.BitLen()), err == nil
	}
	r, err := netip.ParsePrefix(written)
	return r.Masked(), err == nil
}

// Meets says whether an object meets a condition. It is Undecided when that rests on a value that is not known.
func (sd *Side) Meets(c *change.Change, condition provider.Condition) Likeness {
	result := Same
	for route, pattern := range condition {
		objects, path := sd.follow(c, route)
		best := likenessOf(len(objects) == 0 && pattern.Matches(""))
		for _, object := range objects {
			best = max(best, sd.matches(object, path, pattern))
		}
		result = min(result, best)
	}
	return result
}

// matches says whether an argument, or any element of it, matches a pattern. A block, which has no text, matches ".+".
func (sd *Side) matches(c *change.Change, path string, pattern provider.Pattern) Likeness {
	r := sd.Read(c, path)
	if len(r) == 0 {
		fallback, _ := defaultText(c, path)
		return likenessOf(pattern.Matches(fallback))
	}
	best := likenessOf(pattern.String() == ".+" && !r[0].MayBeNull())
	for _, v := range flatten(r) {
		if written, known := Text(v); known {
			best = max(best, likenessOf(pattern.Matches(written)))
		} else if pattern.String() != "" {
			best = max(best, Undecided)
		}
	}
	return best
}

func likenessOf(same bool) Likeness {
	if same {
		return Same
	}
	return Different
}
