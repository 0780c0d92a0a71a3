package hazard

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/wire"
)

// search is what the rules share while they look at one stage. Its indexes are built on first use.
type search struct {
	*analysis.Analysis
	// past reads the objects as they are, and future as the configuration wants them.
	past, future *side
	// byNode holds the changes and lookups of each resource.
	byNode map[*refgraph.Node][]*change.Change

	// objects are the managed objects that are not deposed. One that -target leaves out of the plan is a no-op that is not applied.
	objects []*change.Change

	types     map[string]*facts.Type
	providers map[string]facts.Provider
	paths     *order.Paths
	listed    map[*refgraph.Deps]map[addr.Resource]bool
	// originsLeft is how many more origins of computed values may be listed in full.
	originsLeft int
	// pairs counts the matches of the current rule, and paired holds their targets.
	pairs  int
	paired map[*change.Change]bool
	// renames holds, by their new objects, the renames found so far. It is set only while they are sought.
	renames map[*change.Change]*Match
	// usesLocals is the memo of hidesOrder, and pending that of waitsOn.
	usesLocals []bool
	pending    map[*refgraph.Deps]*change.Change
}

func newSearch(a *analysis.Analysis) *search {
	s := &search{
		Analysis: a, byNode: map[*refgraph.Node][]*change.Change{}, types: map[string]*facts.Type{},
		listed: map[*refgraph.Deps]map[addr.Resource]bool{}, originsLeft: originsBudget, providers: map[string]facts.Provider{},
		pending: map[*refgraph.Deps]*change.Change{},
	}
	s.past, s.future = newSide(s, true), newSide(s, false)
	for _, c := range slices.Concat(a.Plan.Changes, a.Plan.PlanTimeReads) {
		s.byNode[c.Node] = append(s.byNode[c.Node], c)
		if c.Addr.Mode == addr.Managed && c.Deposed == "" {
			s.objects = append(s.objects, c)
		}
	}
	if len(a.Plan.Targets) > 0 || a.Plan.IsImported() {
		s.addUntargeted()
	}
	return s
}

func (s *search) addUntargeted() {
	planned := map[addr.Instance]bool{}
	for _, c := range s.objects {
		if planned[c.Addr] = true; c.Prior != nil {
			planned[c.Prior.Previous] = true
		}
	}
	for _, object := range s.Plan.Prior.Objects {
		if node := s.Plan.Graph.Resource(object.Addr.Resource()); node != nil && object.Deposed == "" && !planned[object.Addr] {
			s.objects = append(s.objects, &change.Change{
				Addr: object.Addr, Action: wire.NoOp, NotApplied: true, Node: node, Prior: object, Deps: object.Deps,
			})
		}
	}
}

// maxPairs is how many matches a rule lists before it lists only those that name a further object.
const maxPairs = 20_000

// mayAdmit reports whether a match is worth listing. first says that its subject has no other.
func (s *search) mayAdmit(target *change.Change, first bool) bool {
	return s.pairs < maxPairs || first || !s.paired[target]
}

// admits is mayAdmit for a match that is then listed.
func (s *search) admits(target *change.Change, first bool) bool {
	if !s.mayAdmit(target, first) {
		return false
	}
	s.pairs++
	s.paired[target] = true
	return true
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
	name := facts.ProviderOf(c.Addr.Type)
	p, known := s.providers[name]
	if !known {
		p = s.Plan.Facts.Provider(name)
		s.providers[name] = p
	}
	return p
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
	for _, c := range s.objects {
		if keep(c) {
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
func (s *search) planSucceeded() bool { return s.Plan.ImportedPlanSucceeded() }

// lists reports whether a set of dependencies has a resource.
func (s *search) lists(deps *refgraph.Deps, resource addr.Resource) bool {
	if deps != nil && s.listed[deps] == nil {
		s.listed[deps] = map[addr.Resource]bool{}
		for _, member := range deps.AllWithin(s.Plan.Budget) {
			s.listed[deps][member] = true
		}
	}
	return s.listed[deps][resource]
}

// dependsOn reports whether an object's dependencies list the resource of another, before or after a move.
func (s *search) dependsOn(c, target *change.Change) bool {
	return s.lists(c.Deps, target.Node.Addr) || target.Prior != nil && s.lists(c.Deps, target.Prior.Previous.Resource())
}

// ordered reports whether one of two steps waits for the other.
func (s *search) ordered(a, b string) bool {
	return s.order().Precedes(a, b) || s.order().Precedes(b, a)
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

// maxSources bounds the sources of one unknown that are looked at.
const maxSources = 64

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
	for _, source := range v.Sources(maxSources) {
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

// stays reports whether an object exists, and outlives the apply.
func stays(c *change.Change) bool { return c.Prior != nil && !destroys(c) }

// differs reports whether a change alters the top-level argument of a path.
func differs(c *change.Change, path string) bool {
	return slices.ContainsFunc(c.Differences, func(d diff.Difference) bool { return d.Top() == topOf(path) })
}

// sets reports whether the apply sends an argument to the API with a value that the object does not have yet.
func sets(c *change.Change, path string) bool { return creates(c) || updates(c) && differs(c, path) }

// assumed reports whether an instance stands for a count or for_each that is not known, and so may not exist.
func assumed(c *change.Change) bool {
	return c.Addr.Key.Kind == addr.AnyKey || strings.Contains(string(c.Addr.Module), "[*]")
}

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
