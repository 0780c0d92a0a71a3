package rule

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/links"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

var deferredRead = &Rule{
	ID: "deferred-read",
	Doc: Doc{
		Brief:    "A delayed lookup replaces objects for nothing",
		Problem:  "`depends_on` delays a lookup, its results become unknown, and resources are replaced for nothing.",
		Signal:   "A data source, or its module, waits for something with a pending change, and its result reaches an argument that forces the replacement of an existing object.",
		NotWhen:  "Nothing that it waits for changes; the consumer is new, or is replaced anyway; or the argument changes in place.",
		Severity: "Always `warning`: the apply succeeds, but destroys more than it has to.",
		Remedy:   "Remove the module's `depends_on`, narrow it to one resource, or pass the value in.",
		Example:  deferredReadExample,
	},
	Requires: hazard.AllChanges,
	Find:     findDeferredRead,
	GroupBy:  hazard.BySubjectAndTarget,
	Describe: describeDeferredRead,
	Order:    keepRealOrder,
	Remedy: fix.Remedy{
		Strategies: []fix.Strategy{{Propose: narrowDependsOn}, {Propose: dropDependsOn}, {Propose: applyAwaitedFirst, Joint: true}},
		Advise:     adviseReadingEarly,
	},
}

// delayingDependsOn returns the Evidence of a deferred read: the depends_on, on the data source or on a module around it,
// that makes it wait. That is nil when none was found.
func delayingDependsOn(m *hazard.Match) *refgraph.Edge { return m.Evidence.(*refgraph.Edge) }

// findDeferredRead matches each existing Subject whose Path reads the Attribute of a Target, a data source that waits for the change Via.
func findDeferredRead(s *hazard.Search) []*hazard.Match {
	var matches []*hazard.Match
	edges := map[[2]*refgraph.Node]*refgraph.Edge{}
	for _, c := range s.Managed(func(c *change.Change) bool { return c.Prior != nil && writes(c) && !replacedAnyway(c) }) {
		found := map[*change.Change]bool{}
		for _, d := range c.Differences {
			if d.Effect != provider.Always && (d.Effect == provider.Never || c.Node.Type.Listed() || c.Node.Type.LikelyUpdates(d.Top())) {
				continue
			}
			sources := s.AwaitedBy(d.Want)
			if s.Plan.IsOutline() {
				sources = s.AwaitedAt(c, d.Path)
			}
			for _, source := range sources {
				dataSource := needlesslyDeferred(s, source.Change)
				if dataSource == nil || found[dataSource] {
					continue
				}
				key := [2]*refgraph.Node{dataSource.Node, s.WaitsOn(dataSource).Node}
				if _, known := edges[key]; !known {
					edges[key] = delayingEdge(s, dataSource)
				}
				found[dataSource], matches = true, append(matches, &hazard.Match{
					Subject: c, Target: dataSource, Via: s.WaitsOn(dataSource), Path: d.Path, Attribute: source.Attribute, Evidence: edges[key],
					Others: []*change.Change{source.Change},
				})
			}
		}
	}
	return matches
}

// replacedAnyway reports whether something that is known already replaces an object.
func replacedAnyway(c *change.Change) bool {
	return slices.ContainsFunc(c.Causes, func(cause change.Cause) bool {
		if d := cause.Difference; d != nil {
			return d.Effect == provider.Always && (d.Want == nil || !d.Want.HasAfterApply())
		}
		return cause.Kind == wire.CauseTainted || cause.Kind == wire.CauseRequested
	})
}

// needlesslyDeferred returns the data source that keeps c from being read during the plan, although its own arguments are known.
// That is c itself, or one that it reads. It is nil when the read really has to wait.
func needlesslyDeferred(s *hazard.Search, c *change.Change) *change.Change {
	for range links.MaxChain {
		if c.Action != wire.Read {
			return nil
		}
		if unknown := s.AwaitedByRead(c); len(unknown) > 0 {
			if slices.ContainsFunc(unknown, func(a hazard.Awaited) bool { return a.Change.Action != wire.Read }) {
				return nil
			}
			c = unknown[0].Change
			continue
		}
		if s.WaitsOn(c) == nil || c.Args != nil && c.Args.HasAfterApply() || findsNewObject(s, c) {
			return nil
		}
		return c
	}
	return nil
}

// findsNewObject reports whether a data source looks for an object that the apply creates.
func findsNewObject(s *hazard.Search, c *change.Change) bool {
	lookup, _ := s.LookupOf(c)
	for path := range lookup.By {
		if slices.ContainsFunc(s.After.FoundBy(c, lookup, path), creates) {
			return true
		}
	}
	return false
}

// delayingEdge returns the depends_on that makes a data source wait, on its own block or on a module around it.
func delayingEdge(s *hazard.Search, dataSource *change.Change) *refgraph.Edge {
	if dataSource.Node.ID < 0 {
		return nil
	}
	nodes := []*refgraph.Node{dataSource.Node}
	for m := dataSource.Node.Module; m.Expand != nil; m = m.Parent {
		nodes = append(nodes, m.Expand)
	}
	for _, node := range nodes {
		for _, arc := range s.Plan.Graph.Waits[node.ID] {
			if edge := arc.Label; edge.Rule == refgraph.DependsOn && s.Lists(edge.Before.WithDeps(), s.WaitsOn(dataSource).Node.Addr) {
				return edge
			}
		}
	}
	return nil
}

func describeDeferredRead(s *hazard.Search, m *hazard.Match) hazard.Description {
	consumer, dataSource := m.Subject.Name(), m.Target.Name()
	d := hazard.Description{
		Summary: consumer + either(m.Subject.Replaces(), " is", " may be") + " replaced only because " + dataSource + " is read late",
		Detail: dataSource + " waits for the change to " + m.Via.Name() + ", so it is read during the apply and the plan does not know its result. " +
			"That makes the " + m.Path + " of " + consumer + " unknown, which " + either(m.Subject.Replaces(), "forces", "may force") +
			" a replacement even if the value turns out to be the same.",
		Steps:   []order.Step{order.WriteStep(m.Via), order.WriteStep(m.Target), order.WriteStep(m.Subject), order.DestroyStep(m.Subject)},
		Related: []wire.Note{s.Note(m.Target, "", dataSource+" is read during the apply."), s.NoteCause(m.Via)},
	}
	if edge := delayingDependsOn(m); edge != nil {
		d.Related = slices.Insert(d.Related, 0, wire.Note{Text: edge.Text(), Range: s.Place(edge.Range)})
	}
	return d
}

func adviseReadingEarly(t *fix.Task) fix.Advice {
	return fix.Advice{
		Title: "Let " + t.First().Target.Node.Name + " be read during the plan",
		How:   "Take out the depends_on that holds it back, or look the value up outside the module and pass it in.",
	}
}

var deferredReadExample = Example{
	Before: `
resource "aws_s3_bucket" "logs" {
  bucket = "logs"
  tags   = { Round = "1" }
}

data "aws_ami" "base" {
  most_recent = true
  depends_on  = [aws_s3_bucket.logs]
}

resource "aws_instance" "web" {
  ami = data.aws_ami.base.id
}
`,
	After: `
resource "aws_s3_bucket" "logs" {
  bucket = "logs"
  tags   = { Round = "2" }
}

data "aws_ami" "base" {
  most_recent = true
  depends_on  = [aws_s3_bucket.logs]
}

resource "aws_instance" "web" {
  ami = data.aws_ami.base.id
}
`,
}
