package fix

import (
	"fmt"

	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/wire"
)

// advise adds the remedy in words: when nothing was verified, or when it lasts longer than what was.
func (t *task) advise() {
	f := t.findings[0]
	title, how := t.advice()
	why := "Not verified: plangraph does not plan such a change."
	switch {
	case len(f.Fixes) == 0:
		why = t.whyUnverified()
	case t.rule == hazard.ProviderDependsOnResource, t.rule == hazard.EmptyResourceGap:
	case t.rule == hazard.UnknownExpansion && f.Fixes[0].Kind == wire.FixRollout:
	default:
		return
	}
	f.Fixes = append(f.Fixes, wire.Fix{Kind: wire.FixAdvice, Title: title, Note: sentences(how, why), Stages: []wire.Stage{}})
}

func (t *task) whyUnverified() string {
	m := t.first()
	switch module := foreign(t.findings[0]); {
	case module != nil:
		return "Not verified: it all lies inside " + module.Expand.Name + ", which is downloaded. Ask the module's authors for this change."
	case t.slight(t.findings[0]):
		return "Not verified: nothing is expected to fail, and a plan of this size is not made again for a note."
	case t.cutShort:
		return "Not verified: the steps allowed for verifying fixes ran out. Fix other findings, or narrow the plan with -target, and run again."
	case t.partial:
		return "Not verified: some of the input did not load. Mend that, and run again."
	case t.base == nil:
		return "Not verified: plan JSON has no source to edit or plan again. Pass the configuration's folder too."
	case !t.reproduced():
		return "Not verified: the finding rests on something that only the real plan knows."
	case m.Range.Filename != "" && !t.draft().CanEdit(m.Range.Filename):
		return "Not verified: plangraph does not edit JSON, downloaded modules or the files in a saved plan."
	default:
		return "Not verified: no edit or rollout that plangraph can write passed its checks."
	}
}

// advice returns the remedy for the finding, and how to go about it.
func (t *task) advice() (title, how string) {
	m := t.first()
	name := func(c *change.Change) string {
		if c == nil {
			return "its source"
		}
		return c.Node.Name
	}
	subject, target := name(m.Subject), name(m.Target)
	if t.cause != nil {
		return "Fix the " + t.cause.rule + " of " + target + " first", "It destroys an object that could stay. Then run plangraph again."
	}
	switch t.rule {
	case hazard.DestroyBeforeUnlink:
		if m.Subject.Action == wire.NoOp {
			return "Take " + target + " out of the " + m.Path + " of " + subject + " first",
				"Nothing in this change makes it let go. Apply that edit while the object is still configured, and delete it in the next apply."
		}
		return "Update " + subject + " in one apply, and delete " + target + " in the next",
			"Keep it in the configuration for the first apply. Neither depends_on, nor create_before_destroy in the same apply, changes the order."
	case hazard.ReplaceWhileLinked:
		if m.Link != nil && m.Link.OnDelete == facts.Cascades {
			return "Keep the old " + target + " until " + subject + " has left it",
				"Add the new one as a second resource with another name, and move what is inside. If that may be lost instead, give it a replace_triggered_by."
		}
		return "Create the new " + target + " before the old one is deleted",
			"Set create_before_destroy, give the new object another name, and have " + subject + " refer to it. " +
				"Or add it as a second resource, switch over in one apply, and delete the old one in the next."
	case hazard.NameCollision:
		return "Give the new " + subject + " another name, or let the old one be deleted first",
			"create_before_destroy spreads from a resource to everything that it depends on, so take it out there too."
	case hazard.HiddenDependency:
		return fmt.Sprintf("Set %s of %s from the %s of %s", m.Path, subject, m.Attribute, target),
			"Pass it through outputs and variables if they are in different modules."
	case hazard.MissingPrerequisite, hazard.LostModuleDependency:
		return "Make " + subject + " wait for " + target, "Use depends_on, on the resource or on a module output that it reads."
	case hazard.PrematureRead:
		return "Read from " + target + " itself, and delete " + subject, "Or give the data source a depends_on, so that it is read during the apply."
	case hazard.DeferredRead:
		return "Let " + target + " be read during the plan", "Take out the depends_on that holds it back, or look the value up outside the module and pass it in."
	case hazard.RenameWithoutMove:
		return t.moveAdvice()
	case hazard.IndexShift:
		return "Use for_each, keyed by name, for " + subject,
			"Add a moved block from each old index to its key. Until then, add and remove only at the end of the list."
	case hazard.ProviderDependsOnResource:
		return "Keep " + target + " and what runs on it in separate configurations", "The provider's settings are then known whenever it plans."
	case hazard.UnknownExpansion:
		return "Make the instances depend only on values that are known when planning",
			"For for_each, use a map with fixed keys and put the unknown values in its values. For count, use a separate boolean or number."
	case hazard.Cycle:
		return t.cycleAdvice()
	case hazard.MissingStateDependency:
		return "Delete " + subject + " before " + target, "With both blocks in the configuration, and one referring to the other, apply -refresh-only records the order."
	case hazard.UnorderedRefresh:
		return "Apply once with -refresh=false", "This is needed only if the provider relies on the order of its reads."
	default:
		return "Upgrade to Terraform 1.6 or later", "Those releases keep the order through a resource with no instances. Until then, make " + subject + " depend on " + target + "."
	}
}

func (t *task) moveAdvice() (title, how string) {
	from, to := t.first().Target.Addr, t.first().Subject.Addr
	switch {
	case from.Type != to.Type:
		return fmt.Sprintf("Forget %s, and import the object as %s", from, to),
			"Use a removed block with destroy = false, and an import block with the object's id. Some providers accept a moved block between the two types."
	case !t.Plan.Dialect.HasMoved:
		return "Move the object in state before the apply", fmt.Sprintf("Run: %s state mv %s %s.", t.commands.tool, quote(from.String()), quote(to.String()))
	default:
		return fmt.Sprintf("Add a moved block from %s to %s", from, to), ""
	}
}

func (t *task) cycleAdvice() (title, how string) {
	links := t.links()
	if len(links) == 0 {
		return "Split the change into two applies", sentences(t.cheapestStep(), "Remove the old dependency in one apply, and make the rest of the change in the next.")
	}
	l := links[0]
	title = "Cut the link from " + l.After.Name + " to " + l.Before.Name
	how = fmt.Sprintf("It is the cheapest link to cut, at %s line %d.", t.Inputs.Place(l.Range).Filename, l.Range.Start.Line)
	switch {
	case l.Rule == refgraph.DependsOn:
		return title, how + " Take it out of depends_on."
	case l.cost == cutPart:
		return title, how + " Move " + l.Argument + " into a resource of the type " + partType(l.Edge) + ", which can refer to both."
	case l.After.Resource != nil && l.Argument != "":
		return title, how + " Move " + l.Argument + " into a resource of its own, if the provider has one, or set it from a value that both can share."
	default:
		return title, how + " Give it a value that does not come from the loop."
	}
}
