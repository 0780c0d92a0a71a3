package hazard

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/change"
	"github.com/plangraph/plangraph/engine/internal/facts"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/refgraph"
	"github.com/plangraph/plangraph/engine/internal/value"
	"github.com/plangraph/plangraph/engine/wire"
)

// search is what the rules share while they look at one stage. Its indexes are built on first use.
type search struct {
	*analysis.Analysis
	// past reads the objects as they are, and future as the configuration wants them.
	past, future *side
	// byNode holds the changes and lookups of each resource.
	byNode map[*refgraph.Node][]*change.Change

	types  map[string]*facts.Type
	paths  *order.Paths
	listed map[*refgraph.Deps]map[addr.Resource]bool
	// originsLeft is how many more origins of computed values may be listed in full.
	originsLeft int
}

func newSearch(a *analysis.Analysis) *search {
	s := &search{
		Analysis: a, byNode: map[*refgraph.Node][]*change.Change{}, types: map[string]*facts.Type{},
		listed: map[*refgraph.Deps]map[addr.Resource]bool{}, originsLeft: originsBudget,
	}
	s.past, s.future = newSide(s, true), newSide(s, false)
	for _, c := range slices.Concat(a.Plan.Changes, a.Plan.Lookups) {
		s.byNode[c.Node] = append(s.byNode[c.Node], c)
	}
	return s
}

// factsOf returns the facts about an object's type, or nil.
func (s *search) factsOf(c *change.Change) *facts.Type {
	t, known := s.types[c.Addr.Type]
	if !known {
		t = s.Plan.Facts.Type(c.Addr.Type)
		s.types[c.Addr.Type] = t
	}
	return t
}

func (s *search) providerFacts(c *change.Change) facts.Provider {
	return s.Plan.Facts.Provider(facts.ProviderOf(c.Addr.Type))
}

// kind returns the name under which facts know an object's type.
func (s *search) kind(c *change.Change) string {
	if canonical := s.factsOf(c).Canonical(); canonical != "" {
		return canonical
	}
	return c.Addr.Type
}

// managed returns the changes of managed objects that pass keep, without those that are already deposed.
func (s *search) managed(keep func(*change.Change) bool) []*change.Change {
	var kept []*change.Change
	for _, c := range s.Plan.Changes {
		if c.Addr.Mode == addr.Managed && c.Deposed == "" && keep(c) {
			kept = append(kept, c)
		}
	}
	return kept
}

func (s *search) order() *order.Paths {
	if s.paths == nil {
		s.paths = order.NewPaths(&s.Apply.Graph)
	}
	return s.paths
}

// planSucceeded reports whether the real tool has made this plan, so that nothing can still fail while planning.
func (s *search) planSucceeded() bool { return s.Plan.Real != nil && !s.Plan.Real.Errored }

// hidesReferences reports whether the order may lack edges, because plan JSON leaves out local values.
func (s *search) hidesReferences() bool {
	return s.Plan.Real != nil && s.Plan.Config == s.Plan.Real.Outline && len(s.Plan.Real.UsesLocals) > 0
}

// dependsOn reports whether an object's dependencies list the resource of another, before or after a move.
func (s *search) dependsOn(c, target *change.Change) bool {
	if c.Deps == nil {
		return false
	}
	if s.listed[c.Deps] == nil {
		s.listed[c.Deps] = map[addr.Resource]bool{}
		for _, resource := range c.Deps.All() {
			s.listed[c.Deps][resource] = true
		}
	}
	return s.listed[c.Deps][target.Node.Addr] || target.Prior != nil && s.listed[c.Deps][target.Prior.Previous.Resource()]
}

// longestChain bounds how far a cause or a value is followed through other objects.
const longestChain = 16

// replacedBecauseOf returns the changes that lead to a replacement, the nearest first.
func (s *search) replacedBecauseOf(c *change.Change) []*change.Change {
	var chain []*change.Change
	for c.Replaces() && len(c.Causes) > 0 && len(c.Causes[0].From) > 0 && len(chain) < longestChain {
		if c = s.Plan.Current(c.Causes[0].From[0]); c == nil {
			break
		}
		chain = append(chain, c)
	}
	return chain
}

// mostSources bounds the sources of one unknown that are looked at.
const mostSources = 64

// awaited is an attribute of a pending change that keeps a value unknown until the apply.
type awaited struct {
	on        *change.Change
	attribute string
}

func (s *search) awaitedBy(v *value.Value) []awaited {
	if v == nil || !v.HasAfterApply() {
		return nil
	}
	var all []awaited
	for _, source := range v.Sources(mostSources) {
		if !source.AfterApply || source.Instance == nil {
			continue
		}
		if c := s.Plan.Current(*source.Instance); c != nil && c.Action != wire.Delete {
			all = append(all, awaited{c, source.Attribute})
		}
	}
	slices.SortStableFunc(all, func(a, b awaited) int { return a.on.Addr.Compare(b.on.Addr) })
	return all
}

// behind returns the managed change that a lookup is deferred for. For any other change, it returns that change.
func (s *search) behind(c *change.Change) *change.Change {
	for range longestChain {
		if c.Addr.Mode == addr.Managed {
			break
		}
		if unknown := s.awaitedBy(c.Args); len(unknown) > 0 {
			c = unknown[0].on
		} else if c.WaitsOn != nil {
			c = c.WaitsOn
		}
	}
	return c
}

func creates(c *change.Change) bool  { return c.Creates() && !c.NotApplied }
func destroys(c *change.Change) bool { return c.Destroys() && !c.NotApplied }
func deletes(c *change.Change) bool  { return c.Action == wire.Delete && !c.NotApplied }
func updates(c *change.Change) bool  { return c.Action == wire.Update && !c.NotApplied }
func writes(c *change.Change) bool   { return creates(c) || updates(c) }

// WriteStep returns the id of the step that creates, updates or reads an object.
// For an object that does not change, that is the update that it would have.
func WriteStep(c *change.Change) string {
	switch {
	case c.Creates():
		return order.StepID(wire.OpCreate, c)
	case c.Action == wire.Read:
		return order.StepID(wire.OpRead, c)
	default:
		return order.StepID(wire.OpUpdate, c)
	}
}

// DestroyStep returns the id of the step that destroys an object.
func DestroyStep(c *change.Change) string { return order.StepID(wire.OpDestroy, c) }
