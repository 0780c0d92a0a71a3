package safe

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// Kind is the ordering rule that an edge of the safe order cites. The ordering page of the docs lists them.
type Kind string

// The kinds of edge that the safe order adds.
const (
	UnlinkFirst  Kind = "safe-unlink-first"
	Relink       Kind = "safe-relink"
	CreateFirst  Kind = "safe-create-first"
	FreeName     Kind = "safe-free-name"
	Dependency   Kind = "safe-dependency"
	refreshOrder Kind = "safe-refresh"
)

// Constraint asks that every step in before finish before any in after starts. A step that the real order lacks is added.
type Constraint struct {
	finding       string
	before, after []order.Step
	why           order.Worded
	// overrides says that the real order's edges between a destroy and a create or update give way to the constraint.
	overrides bool
	// rank decides between constraints that contradict each other. The lower one wins.
	rank int
}

// Overriding makes the real order's edges between a destroy and a create or update give way to the constraint.
func (c *Constraint) Overriding() *Constraint {
	c.overrides = true
	return c
}

// goal is one call of Require. Each alternative is a set of constraints that would meet it, and the best comes first.
type goal struct{ alternatives [][]*Constraint }

// Source is what an edge is about: a finding, and the place in the configuration or else the object in state.
type Source struct {
	Finding string
	Range   hcl.Range
	Object  *change.Change
}

// Builder collects what the findings of one plan ask of its order.
type Builder struct {
	Plan  *change.Plan
	place order.Placer

	goals []*goal
	// made counts the constraints.
	made int
	// refreshFinding is the finding that asks for an ordered refresh, or "".
	refreshFinding string
	instances      map[*refgraph.Node][]*change.Change
}

// NewBuilder returns a builder that requires nothing yet.
func NewBuilder(plan *change.Plan, place order.Placer) *Builder {
	b := &Builder{Plan: plan, place: place, instances: map[*refgraph.Node][]*change.Change{}}
	for _, c := range plan.Changes {
		b.instances[c.Node] = append(b.instances[c.Node], c)
	}
	return b
}

// Constraint returns the constraint that puts the steps in before ahead of those in after, with text as its reason.
// It has no effect until it is passed to Require.
func (b *Builder) Constraint(source Source, kind Kind, before, after []order.Step, text string) *Constraint {
	b.made++
	reason := wire.Reason{Rule: string(kind), Text: text, Range: b.place(source.Range)}
	if reason.Range == nil && source.Object != nil {
		reason.State = source.Object.Addr.String()
	}
	return &Constraint{finding: source.Finding, rank: b.made, before: before, after: after, why: order.Worded{reason}}
}

// Require asks for one of some alternatives: the first whose constraints make no loop. Constraints with no steps on one side are ignored.
func (b *Builder) Require(alternatives ...[]*Constraint) {
	for i := range alternatives {
		alternatives[i] = slices.DeleteFunc(alternatives[i], func(c *Constraint) bool { return len(c.before) == 0 || len(c.after) == 0 })
	}
	if len(alternatives[len(alternatives)-1]) > 0 {
		b.goals = append(b.goals, &goal{alternatives})
	}
}

// Unlink returns the constraints that give each holder an extra update, in which it only lets go of the held objects.
// That update comes before they are destroyed, and before the holder's own update.
func (b *Builder) Unlink(source Source, holders, held []*change.Change, text string) []*Constraint {
	holders = Surviving(holders...)
	constraints := []*Constraint{b.Constraint(source, UnlinkFirst, Steps(wire.OpUnlink, holders...), Destroys(held...), text)}
	for _, c := range holders {
		constraints = append(constraints, b.Constraint(source, Relink, Steps(wire.OpUnlink, c), Writers(c), c.Name()+" is updated twice: first only to let go."))
	}
	return constraints
}

// unlinkFromReversed handles the create-first replacements that became destroy-first only because one of their dependencies
// had to. It gives each of their holders an extra update that unlinks it. reversed holds the finding behind each replacement.
func (b *Builder) unlinkFromReversed(reversed map[addr.Instance]string) []*Constraint {
	var constraints []*Constraint
	for _, c := range b.Plan.Changes {
		if len(reversed) == 0 || c.Action != wire.Update {
			continue
		}
		for _, cause := range c.Causes {
			for _, from := range cause.From {
				if finding, found := reversed[from]; found && from.Mode == addr.Managed {
					constraints = append(constraints, b.Unlink(Source{Finding: finding, Range: cause.Range},
						[]*change.Change{c}, []*change.Change{b.Plan.Current(from)}, c.Name()+" lets go of "+from.String()+" before that is destroyed.")...)
				}
			}
		}
	}
	return constraints
}

// Instances returns the changes of every instance of a resource.
func (b *Builder) Instances(resource *refgraph.Node) []*change.Change { return b.instances[resource] }
