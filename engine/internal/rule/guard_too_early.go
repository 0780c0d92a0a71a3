package rule

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/links"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/order/safe"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

var guardTooEarly = &Rule{
	ID: "guard-too-early",
	Doc: Doc{
		Brief:   "A lock or a deny policy may be in place before the writes that it refuses",
		Problem: "A lock or a deny policy is unordered with the writes in its scope, so it may refuse them. On a destroy, it may still be there.",
		Signal:  "The facts know Y as a guard over X. Y is created and does not wait for a step of X, or Y is destroyed and that step does not wait for it.",
		NotWhen: "Y waits for X; its level allows the step; or Y does not change.",
		Severity: "`error` when the facts say that the step is refused. `warning` when that depends on the set-up. " +
			"`info` when plan JSON hides a local value that may give the order.",
		Remedy:  "Make Y wait for everything in its scope with `depends_on`. It is then also destroyed first.",
		Example: guardTooEarlyExample,
	},
	Requires: hazard.WholeOrder,
	Find:     findGuardTooEarly,
	GroupBy:  hazard.BySubject,
	Describe: describeGuardTooEarly,
	Order:    keepGuardOutOfTheWay,
	Remedy: fix.Remedy{
		Strategies: []fix.Strategy{{Propose: dependOn}, {Propose: applyTargetsFirst, Joint: true}, {Propose: removeGuardFirst, Joint: true}},
		Advise:     adviseGuardLast,
	},
}

// guardedStep is the Evidence of a match: a step of its Target that its Subject would refuse.
type guardedStep struct {
	*provider.Relation
	step order.Step
	// lingers says that the guard is destroyed too late. Otherwise it is created too early.
	lingers bool
}

// findGuardTooEarly matches each Subject, which is a guard, with the Targets whose steps it may be in place for.
func findGuardTooEarly(s *hazard.Search) []*hazard.Match {
	var matches []*hazard.Match
	for _, sd := range []*links.Side{s.After, s.Before} {
		rs := newRelationSearch(s, sd)
		for _, c := range s.Managed(func(c *change.Change) bool { return writes(c) || destroys(c) }) {
			for r := range rs.related(c, provider.GuardedBy) {
				for _, p := range r.others {
					if at, refused := refusedStep(s, p.Object, c, r.Relation, sd.IsBefore); refused && s.RecordPair(c, false) {
						m := &hazard.Match{Subject: p.Object, Target: c, Path: p.Attribute, Attribute: r.path, Evidence: at, Certain: r.sure, Harmless: r.UsuallyWorks}
						matches = append(matches, lowerIfUnsure(s, m))
					}
				}
			}
		}
	}
	return matches
}

// refusedStep returns a step of c that may run while a guard is in place: the old guard if old is true, and otherwise the new one.
func refusedStep(s *hazard.Search, guard, c *change.Change, relation *provider.Relation, old bool) (guardedStep, bool) {
	var steps []order.Step
	if writes(c) && !relation.DestroyOnly {
		steps = append(steps, order.WriteStep(c))
	}
	if destroys(c) && (relation.OnDestroy || relation.DestroyOnly) {
		steps = append(steps, order.DestroyStep(c))
	}
	for _, step := range steps {
		if old && destroys(guard) && !s.Order.Precedes(order.DestroyStep(guard), step) ||
			!old && creates(guard) && !s.Order.Precedes(step, order.WriteStep(guard)) {
			return guardedStep{relation, step, old}, true
		}
	}
	return guardedStep{}, false
}

func describeGuardTooEarly(s *hazard.Search, m *hazard.Match) hazard.Description {
	guard, guarded, at := m.Subject.Name(), m.Target.Name(), m.Evidence.(guardedStep)
	what := "the " + either(at.step.Removes(), "delete of ", "write to ") + guarded
	d := hazard.Description{
		Summary: guard + " may be in place before " + what,
		Detail:  guard + " is " + at.Name + ", and does not wait for " + what + ". Once it exists, that ",
		Steps:   []order.Step{at.step, order.WriteStep(m.Subject)},
		FailsAt: []order.Step{at.step},
		Related: []wire.Note{s.Note(m.Target, m.Attribute, guarded+" is in its scope.")},
	}
	if at.lingers {
		d.Summary = guard + " may still be in place during " + what
		d.Detail = guard + " is " + at.Name + ", and nothing destroys it before " + what + ". While it exists, that "
		d.Steps = []order.Step{order.DestroyStep(m.Subject), at.step}
	}
	d.Detail += either(m.Certain, "is", "may be") + " refused." + orderCaveat(s, m) + citation(at.Evidence)
	return d
}

// keepGuardOutOfTheWay creates a guard after the steps that it refuses, and destroys it before them.
func keepGuardOutOfTheWay(b *safe.Builder, f *hazard.Finding) {
	for _, m := range f.Matches {
		at := m.Evidence.(guardedStep)
		before, after := []order.Step{at.step}, safe.Writers(m.Subject)
		if at.lingers {
			before, after = safe.Destroys(m.Subject), before
		}
		b.Require([]*safe.Constraint{b.Constraint(sourceOf(f, m), safe.Dependency, before, after, m.Target.Name()+" changes while "+m.Subject.Name()+" is absent.")})
	}
}

// removeGuardFirst deletes the guards in a stage of their own, with -target.
func removeGuardFirst(t *fix.Task) []*fix.Candidate {
	if slices.ContainsFunc(t.Subjects(), fix.ExistsAfter) {
		return nil
	}
	return fix.One(t.ApplyFirst(t.Subjects(), ""))
}

func adviseGuardLast(t *fix.Task) fix.Advice {
	guard, _ := blockNames(t)
	return fix.Advice{Title: "Make " + guard + " wait for everything in its scope", How: "Use depends_on. Apply that once before a destroy, so that the state records it."}
}

var guardTooEarlyExample = Example{
	After: `
resource "azurerm_resource_group" "main" {
  name     = "main"
  location = "westeurope"
}

resource "azurerm_management_lock" "frozen" {
  name       = "frozen"
  scope      = azurerm_resource_group.main.id
  lock_level = "ReadOnly"
}

resource "azurerm_public_ip" "edge" {
  name                = "edge"
  location            = "westeurope"
  resource_group_name = azurerm_resource_group.main.name
  allocation_method   = "Static"
}
`,
}
