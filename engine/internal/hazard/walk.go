package hazard

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
)

// leaf is a string, number or unknown somewhere in an object's arguments.
type leaf struct {
	value *value.Value
	// path is the argument. It goes no deeper than blocks and the facts do, because the keys of a map may come from state.
	path string
	// fullPath has those keys too.
	fullPath string
	// link is what the facts say about the argument, or nil.
	link *facts.Link
}

// walker visits the leaves of many objects for one purpose.
//
// The instances of a block may share one large list. It is walked for the first of them,
// and the others are shown only a few of the leaves that mattered then.
type walker struct {
	*side
	mattered map[sharedList][]leaf
}

type sharedList struct {
	node *refgraph.Node
	path string
	hash uint64
}

const (
	largeList    = 64
	maxRevisited = 8
	deepestLeaf  = 24
)

func (sd *side) walker() *walker { return &walker{sd, map[sharedList][]leaf{}} }

// walk calls visit for each leaf of an object, outside its tags and descriptions. visit reports whether the leaf matters.
func (w *walker) walk(c *change.Change, visit func(leaf) bool) {
	args, attributes := w.bodies(c)
	if args != nil && !w.isPast && !w.Plan.IsImported() {
		attributes = nil // They add nothing to the arguments.
	}
	for _, body := range []*value.Value{args, attributes} {
		if body != nil && body.IsMapping() {
			w.fields(c, leaf{value: body}, true, 0, visit)
		}
	}
}

// fields visits the entries of an object or map. inBlock says that its keys are the names of arguments.
func (w *walker) fields(c *change.Change, at leaf, inBlock bool, depth int, visit func(leaf) bool) {
	for i, key := range at.value.Keys() {
		inner := leaf{value: at.value.At(i), path: at.path, fullPath: key, link: at.link}
		if at.fullPath != "" {
			inner.fullPath = at.fullPath + "." + key
		}
		if link, known := w.factsOf(c).Link(inner.fullPath); known {
			inner.path, inner.link = inner.fullPath, new(link)
		} else if inner.link == nil && slices.Contains(descriptive, key) {
			continue
		} else if inBlock {
			inner.path = inner.fullPath
		}
		w.descend(c, inner, false, depth+1, visit)
	}
}

func (w *walker) descend(c *change.Change, at leaf, inBlock bool, depth int, visit func(leaf) bool) {
	v := at.value
	// Whoever owns the budget reports that it is spent.
	if !isSet(v) || v.Kind() == value.BoolKind || depth > deepestLeaf || w.Plan.Budget.SpendOutside(1) != nil {
		return
	}
	if !v.IsSequence() && !v.IsMapping() {
		visit(at)
		return
	}
	if v.Count() > largeList {
		key, outer := sharedList{c.Node, at.fullPath, v.Hash()}, visit
		if leaves, walked := w.mattered[key]; walked {
			for _, l := range leaves {
				visit(l)
			}
			return
		}
		w.mattered[key] = nil
		visit = func(l leaf) bool {
			matters := outer(l)
			if matters && len(w.mattered[key]) < maxRevisited {
				w.mattered[key] = append(w.mattered[key], l)
			}
			return matters
		}
	}
	if v.IsMapping() {
		w.fields(c, at, inBlock, depth, visit)
		return
	}
	for i := range v.Len() {
		at.value = v.At(i)
		w.descend(c, at, v.IsBlocks(), depth+1, visit)
	}
}
