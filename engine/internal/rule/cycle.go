package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// Cycle is the rule for a plan that has no order at all. It is exported so that a report can print its findings with the result's cycles.
var Cycle = &Rule{
	ID: "cycle",
	Doc: Doc{
		Brief:    "No order exists",
		Problem:  "No order exists, because steps or values wait for each other.",
		Signal:   "There is a loop among references, or one that appears once deletes, the dependencies in state and create-first flags are added.",
		NotWhen:  "Modules refer to each other, but the values inside them form no loop.",
		Severity: "`error`, or `warning` when a step on the loop is only possible.",
		Remedy:   "Move one link into a resource of its own. For a loop through deletes, split the change into two applies.",
		Example:  cycleExample,
	},
	Requires: hazard.SomeBlocks,
	Find:     findCycle,
	GroupBy:  func(m *hazard.Match) string { return loopOf(m).blocks },
	Describe: describeCycle,
	Order:    keepRealOrder,
	Remedy: fix.Remedy{
		Strategies: []fix.Strategy{{Propose: cutReference}, {Propose: splitApply}, {Propose: replaceCreateFirst}, {Propose: keepStoredDependencies}},
		Advise:     adviseCuttingLoop,
	},
}

// loop is the Evidence of a cycle. Either references or steps is set, depending on what the cycle runs through.
type loop struct {
	*wire.Cycle
	references []*refgraph.Edge
	steps      []order.Hop
	// blocks names the first few blocks on the loop. The loops of several instances of the same blocks are one match.
	blocks string
}

func loopOf(m *hazard.Match) *loop { return m.Evidence.(*loop) }

// findCycle gives a match for each loop. It has no Subject or Target.
func findCycle(s *hazard.Search) []*hazard.Match {
	var matches []*hazard.Match
	byBlocks := map[string]*hazard.Match{}
	for i := range s.Cycles {
		var m *hazard.Match
		if len(s.Plan.Graph.Loops) > 0 {
			m = matchReferenceLoop(s, i)
		} else {
			m = matchStepLoop(s, i)
		}
		same := byBlocks[loopOf(m).blocks]
		if same == nil {
			byBlocks[loopOf(m).blocks], matches = m, append(matches, m)
			continue
		}
		if loopOf(same).Possible && !loopOf(m).Possible {
			same.RestsOn = nil // This loop is there whatever the values are.
		}
		same.Names, same.Others = append(same.Names, m.Names...), slices.Concat(same.Others, m.Others)
		same.SilencedAt = append(same.SilencedAt, m.SilencedAt...)
	}
	return matches
}

func matchReferenceLoop(s *hazard.Search, i int) *hazard.Match {
	l := &loop{Cycle: &s.Cycles[i]}
	m := &hazard.Match{Evidence: l, Certain: true, Names: slices.Clone(l.Addresses)}
	for _, hop := range s.Plan.Graph.Loops[i] {
		l.references, m.SilencedAt = append(l.references, hop.Label), append(m.SilencedAt, hop.Label.After)
		if len(l.Addresses) == 0 {
			m.Names = append(m.Names, hop.Label.After.Name)
		}
	}
	for _, id := range s.Plan.Graph.SCCs[i] {
		if node := s.Plan.Graph.Nodes[id]; node.Kind == refgraph.Resource {
			m.Names = append(m.Names, node.Name)
		}
	}
	l.blocks = firstBlocks(m.Names)
	return m
}

func matchStepLoop(s *hazard.Search, i int) *hazard.Match {
	l := &loop{Cycle: &s.Cycles[i], steps: s.Order.Loops[i].Hops}
	m := &hazard.Match{Evidence: l, Certain: true, Names: slices.Clone(l.Addresses), Others: s.Order.Loops[i].Changes}
	for _, c := range m.Others {
		m.SilencedAt = append(m.SilencedAt, c.Node)
	}
	var blocks []string
	for _, hop := range l.steps {
		blocks, m.RestsOn = append(blocks, hop.Before.Addr.Resource().String()), append(m.RestsOn, s.Plan.Current(hop.Before.Addr))
	}
	l.blocks = firstBlocks(blocks)
	return m
}

// maxBlocksInID bounds the blocks of a loop that its finding's ID names, and maxHopsDescribed the hops that its text describes.
const (
	maxBlocksInID    = 4
	maxHopsDescribed = 8
)

func firstBlocks(names []string) string {
	blocks := slices.Compact(slices.Sorted(slices.Values(names)))
	return strings.Join(blocks[:min(len(blocks), maxBlocksInID)], ":")
}

// CycleDetail is the sentence that says when a cycle stops the real tool.
func CycleDetail(cycle *wire.Cycle) string {
	if cycle.Graph == wire.CycleInPlan {
		return "The loop is among references, so the real tool stops before it plans anything."
	}
	return "The configuration has no loop, but the steps of this apply do, so the plan fails."
}

func describeCycle(_ *hazard.Search, m *hazard.Match) hazard.Description {
	l := loopOf(m)
	hops := l.Hops
	d := hazard.Description{Detail: CycleDetail(l.Cycle), Hops: l.steps, Explains: "cycle"}
	for i, hop := range hops {
		if i < maxHopsDescribed {
			d.Detail += " " + hop.Reason.Text
			d.Related = append(d.Related, wire.Note{Text: hop.Reason.Text, Range: hop.Reason.Range})
		}
	}
	for _, hop := range l.steps {
		d.Steps = append(d.Steps, hop.Before.Step)
	}
	if len(hops) > maxHopsDescribed {
		d.Detail += fmt.Sprintf(" The loop has %d links in all.", len(hops))
	}
	switch names := hazard.Addresses([]*hazard.Match{m}); len(names) {
	case 0:
		d.Summary = "Some steps wait for each other"
	case 1:
		d.Summary = names[0] + " waits for itself"
	case 2:
		d.Summary = names[0] + " and " + names[1] + " wait for each other"
	default:
		d.Summary = fmt.Sprintf("%s, %s and %d more wait for each other", names[0], names[1], len(names)-2)
	}
	return d
}

func adviseCuttingLoop(t *fix.Task) fix.Advice {
	cuts := possibleCuts(t)
	if len(cuts) == 0 {
		return fix.Advice{
			Title: "Split the change into two applies",
			How:   fix.Sentences(cheapestHop(t), "Remove the old dependency in one apply, and make the rest of the change in the next."),
		}
	}
	c := cuts[0]
	how := "Give it a value that does not come from the loop."
	switch {
	case c.Rule == refgraph.DependsOn:
		how = "Take it out of depends_on."
	case c.cost == cutPart:
		how = "Move " + c.Argument + " into a resource of the type " + c.After.Type.ResourceFor(c.Argument).Name() + ", which can refer to both."
	case c.After.Resource != nil && c.Argument != "":
		how = "Move " + c.Argument + " into a resource of its own, if the provider has one, or set it from a value that both can share."
	}
	return fix.Advice{
		Title: "Cut the link from " + c.After.Name + " to " + c.Before.Name,
		How:   fmt.Sprintf("It is the cheapest link to cut, at %s line %d. %s", t.Place(c.Range).Filename, c.Range.Start.Line, how),
	}
}

var cycleExample = Example{
	After: `
data "aws_iam_policy_document" "key" {
  statement {
    resources = [aws_iam_role.app.arn]
  }
}

resource "aws_kms_key" "main" {
  policy = data.aws_iam_policy_document.key.json
}

resource "aws_iam_role" "app" {
  name = "app"
  inline_policy {
    policy = aws_kms_key.main.arn
  }
}
`,
}
