package links

import (
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider"
)

// Leaf is a string, number or unknown somewhere in an object's arguments.
type Leaf struct {
	value *value.Value
	// Path is the argument, for showing to users. It stops before the keys of a map, which may come from state.
	Path string
	// fullPath is Path with those keys.
	fullPath string
	// link is what the facts say about the argument, or nil.
	link *provider.Link
}

// Walker visits the leaves of many objects, looking for one kind of thing.
//
// The instances of a block may share one large list. It is walked in full for the first of them.
// For the others, only a few of the leaves in which visit found something are visited, which keeps the work linear.
type Walker struct {
	*Side
	mattered map[sharedList][]Leaf
}

type sharedList struct {
	node *refgraph.Node
	path string
	hash uint64
}

const (
	// A collection of more than minSharedList values is walked once for a block. maxRevisited of its leaves are remembered.
	minSharedList = 64
	maxRevisited  = 8
	maxLeafDepth  = 24
)

// Walker returns a new walker over the objects of this side.
func (sd *Side) Walker() *Walker { return &Walker{sd, map[sharedList][]Leaf{}} }

// Walk calls visit for each leaf of an object, outside its tags and descriptions. visit reports whether it found something in the leaf.
func (w *Walker) Walk(c *change.Change, visit func(Leaf) bool) {
	args, attributes := w.Bodies(c)
	if args != nil && !w.IsBefore && !w.Plan.IsImported() {
		attributes = nil // They add nothing to the arguments.
	}
	for _, body := range []*value.Value{args, attributes} {
		if body != nil && body.IsMapping() {
			w.fields(c, Leaf{value: body}, true, 0, visit)
		}
	}
}

// fields visits the entries of an object or map. inBlock says that its keys are the names of arguments.
func (w *Walker) fields(c *change.Change, at Leaf, inBlock bool, depth int, visit func(Leaf) bool) {
	for i, key := range at.value.Keys() {
		inner := Leaf{value: at.value.At(i), Path: at.Path, fullPath: key, link: at.link}
		if at.fullPath != "" {
			inner.fullPath = at.fullPath + "." + key
		}
		if link, known := c.Node.Type.Link(inner.fullPath); known {
			inner.Path, inner.link = inner.fullPath, new(link)
		} else if inner.link == nil && c.Node.Type.Descriptive(key) {
			continue
		} else if inBlock {
			inner.Path = inner.fullPath
		}
		w.descend(c, inner, false, depth+1, visit)
	}
}

func (w *Walker) descend(c *change.Change, at Leaf, inBlock bool, depth int, visit func(Leaf) bool) {
	v := at.value
	// Whoever owns the budget reports that it is spent.
	if !IsSet(v) || v.Kind() == value.BoolKind || depth > maxLeafDepth || w.Plan.Budget.SpendOutside(1) != nil {
		return
	}
	if !v.IsSequence() && !v.IsMapping() {
		visit(at)
		return
	}
	if v.Count() > minSharedList {
		key, outer := sharedList{c.Node, at.fullPath, v.Hash()}, visit
		if leaves, walked := w.mattered[key]; walked {
			for _, l := range leaves {
				visit(l)
			}
			return
		}
		w.mattered[key] = nil
		visit = func(l Leaf) bool {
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
