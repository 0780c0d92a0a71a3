package order

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// The rule ids of docs/reference/ordering.md, beside those of refgraph.
const (
	ruleInstance               = "instance"
	ruleAllInstances           = "all-instances"
	ruleCheck                  = "check"
	ruleReplace                = "replace"
	ruleCreateFirst            = "create-first"
	ruleDependentsFirst        = "destroy-dependents-first"
	ruleDestroyThenWrite       = "destroy-before-dependency-changes"
	ruleDependencyDestroyed    = "destroy-before-dependent-changes"
	ruleFlaggedAfterDependency = "create-first-after-dependency"
	ruleFlaggedAfterDependent  = "create-first-after-dependent"
)

// label is why one node waits for another: an edge of the reference graph, or a rule and what it is about.
type label struct {
	edge *refgraph.Edge
	rule string
	// group is the steps whose dependency list a lane's rule reads, or those that a join gathers.
	// listed is the steps that the list names. A path through joins has the two on different labels.
	group, listed *group
	subject       *change.Change
	resource      *refgraph.Node

	reason *wire.Reason
}

type structureKey struct {
	after, before *refgraph.Node
}

func (b *builder) structural(after, before *refgraph.Node, rule refgraph.Rule) *label {
	return b.shared(structureKey{after, before}, func() *label {
		return &label{edge: &refgraph.Edge{After: after, Before: before, Rule: rule, Range: before.Range}}
	})
}

func (b *builder) closes(closer, resource *refgraph.Node) *label {
	return b.structural(closer, resource, refgraph.ClosesModule)
}

func (b *builder) instanceOf(resource *refgraph.Node) *label {
	return b.shared(structureKey{after: resource}, func() *label { return &label{rule: ruleInstance, resource: resource} })
}

// shared gives all the instances of a resource one label, and so one sentence.
func (b *builder) shared(key structureKey, create func() *label) *label {
	if b.structure[key] == nil {
		b.structure[key] = create()
	}
	return b.structure[key]
}

// implied reports whether a label adds nothing to the others on its path.
func (l *label) implied() bool {
	if l.edge != nil {
		return l.edge.Implied()
	}
	return l.rule == ruleInstance || l.rule == ruleAllInstances || l.group == nil && l.listed == nil && l.subject == nil
}

// explainer words labels.
type explainer struct {
	*builder
	place  Placer
	joined map[[2]*label]*label
}

func newExplainer(b *builder, place Placer) *explainer {
	return &explainer{builder: b, place: place, joined: map[[2]*label]*label{}}
}

func (e *explainer) edge(before, after string, labels []*label) wire.Edge {
	var told []*label
	for _, l := range labels {
		if l.implied() {
			continue
		}
		if last := len(told) - 1; last >= 0 && l.edge == nil && told[last].rule == l.rule && (l.group == nil) != (told[last].group == nil) {
			told[last] = e.join(told[last], l)
		} else {
			told = append(told, l)
		}
	}
	if len(told) == 0 {
		told = labels[:1]
	}
	edge := wire.Edge{Before: before, After: after, Reason: e.reason(told[0])}
	for _, l := range told[1:] {
		edge.Via = append(edge.Via, e.reason(l))
	}
	return edge
}

// join puts the two halves of "X lists R" back together.
func (e *explainer) join(a, b *label) *label {
	if a.group == nil {
		a, b = b, a
	}
	key := [2]*label{a, b}
	if e.joined[key] == nil {
		e.joined[key] = &label{rule: a.rule, group: a.group, listed: b.listed}
	}
	return e.joined[key]
}

func (e *explainer) reason(l *label) wire.Reason {
	if l.reason == nil {
		l.reason = new(e.word(l))
	}
	return *l.reason
}

func (e *explainer) word(l *label) wire.Reason {
	if edge := l.edge; edge != nil {
		reason := wire.Reason{Rule: string(edge.Rule), Text: edge.Text(), Range: e.place(firstPlace(edge.Range, edge.After.Range))}
		if reason.Range == nil && (edge.Rule == refgraph.Recorded || edge.After.Kind == refgraph.Orphan) {
			reason.State = edge.After.Name
		}
		return reason
	}
	reason := wire.Reason{Rule: l.rule}
	about := l.resource
	switch l.rule {
	case ruleInstance:
		reason.Text = "Every instance of " + about.Name + " waits for all that its block waits for."
	case ruleAllInstances:
		about = l.group.resource
		reason.Text = "The order is between whole resources, so it holds for all the " + l.group.describe() + "."
	case ruleCheck:
		reason.Text = "A data source inside a check is read after every create and update."
		if l.subject != nil {
			about = l.subject.Node
		}
	case ruleReplace:
		about = l.subject.Node
		reason.Text = "The old object of " + l.subject.Addr.String() + " is destroyed before its replacement is created."
	case ruleCreateFirst:
		reason.Text = "The old object of " + l.subject.Addr.String() + " is destroyed last, because " + whyFlagged(l.subject) + "."
		reason.Range, reason.State = e.flagSource(l.subject)
		return reason
	default:
		return e.wordLane(l)
	}
	if about != nil {
		if reason.Range = e.place(about.Range); reason.Range == nil && about.Kind == refgraph.Orphan {
			reason.State = about.Name
		}
	}
	return reason
}

// laneTexts take the resource that lists (1), the one that is listed (2), and why a destroy is flagged (3).
var laneTexts = map[string]string{
	ruleDependentsFirst:        "%[1]s depends on %[2]s, so it is destroyed first.",
	ruleDestroyThenWrite:       "%[1]s depends on %[2]s, so it is destroyed before that is created or updated.",
	ruleDependencyDestroyed:    "%[1]s depends on %[2]s, and a dependency is destroyed before its dependent is created or updated.",
	ruleFlaggedAfterDependency: "%[1]s depends on %[2]s, and is destroyed only after that is created or updated, because %[3]s.",
	ruleFlaggedAfterDependent:  "%[1]s depends on %[2]s, which is destroyed only after its dependents are created or updated, because %[3]s.",
}

func (e *explainer) wordLane(l *label) wire.Reason {
	reason := wire.Reason{Rule: l.rule}
	lister, listed, flagged := "The resource", "each resource in its list", "it has create_before_destroy"
	if l.listed != nil {
		c := e.nodes[l.listed.members[0]].change
		listed = l.listed.resource.Name
		if reason.Range = e.place(c.Node.Range); c.Prior != nil {
			reason.State = c.Addr.String()
		}
		if l.rule == ruleFlaggedAfterDependent {
			flagged = whyFlagged(c)
		}
	}
	if l.group != nil {
		c := e.nodes[l.group.members[0]].change
		lister, reason.Range, reason.State = l.group.resource.Name, e.place(c.Node.Range), ""
		if c.Prior != nil {
			reason.State = c.Addr.String()
		}
		if l.rule == ruleFlaggedAfterDependency {
			flagged = whyFlagged(c)
		}
		if l.listed != nil {
			if rng, direct := e.referenceTo(l.group.resource, l.listed.resource); direct {
				reason.Range = e.place(rng)
			} else if c.Prior != nil {
				lister = "By its entry in state, " + lister
			}
		}
	}
	reason.Text = fmt.Sprintf(laneTexts[l.rule], lister, listed, flagged)
	return reason
}

// maxScanned bounds the search for the reference behind a dependency.
const maxScanned = 200

// referenceTo returns where one block names another, if it does so directly.
func (e *explainer) referenceTo(from, to *refgraph.Node) (hcl.Range, bool) {
	if from.ID < 0 {
		return hcl.Range{}, false
	}
	arcs := e.plan.Graph.Waits[from.ID]
	for _, arc := range arcs[:min(len(arcs), maxScanned)] {
		if arc.Label.Before == to {
			return arc.Label.Range, true
		}
	}
	return hcl.Range{}, false
}

func whyFlagged(c *change.Change) string {
	switch {
	case c.Deposed != "":
		return "it is deposed"
	case c.FlaggedBy == nil && c.Replaces():
		return "the plan creates its replacement first"
	case c.FlaggedBy == nil:
		return "state records create_before_destroy for it"
	case c.FlaggedBy == c.Node:
		return "it has create_before_destroy"
	default:
		return fmt.Sprintf("it gets create_before_destroy from %s, which depends on it", c.FlaggedBy.Name)
	}
}

func (e *explainer) flagSource(c *change.Change) (*wire.Range, string) {
	if c.FlaggedBy != nil {
		return e.place(*c.FlaggedBy.Resource.CreateBeforeDestroy), ""
	}
	return nil, c.Name()
}

func firstPlace(ranges ...hcl.Range) hcl.Range {
	if i := slices.IndexFunc(ranges, func(r hcl.Range) bool { return r.Filename != "" }); i >= 0 {
		return ranges[i]
	}
	return hcl.Range{}
}
