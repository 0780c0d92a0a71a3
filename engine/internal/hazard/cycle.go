package hazard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

var cycle = &Rule{
	ID:       Cycle,
	Doc:      "No order exists, because steps or values wait for each other.",
	Signal:   "There is a loop among references, or one that appears once deletes, the dependencies in state and create-first flags are added.",
	NotWhen:  "Modules refer to each other, but the values inside them form no loop.",
	Remedy:   "Move one link into a resource of its own. For a loop through deletes, split the change into two applies.",
	Severity: "Always `error`.",
	find:     findCycle,
	tell:     tellCycle,
	blocks:   cycleBlocks,
}

func findCycle(s *search) []*Match {
	var matches []*Match
	byBlocks := map[string]*Match{}
	for i := range s.Cycles {
		m := &Match{Cycle: &s.Cycles[i], Certain: true, names: slices.Clone(s.Cycles[i].Addresses)}
		if m.Cycle.Graph == "plan" {
			for _, hop := range s.Plan.Graph.Loops[i] {
				if m.Loop = append(m.Loop, hop.Label); len(m.Cycle.Addresses) == 0 {
					m.names = append(m.names, hop.Label.After.Name)
				}
			}
			for _, id := range s.Plan.Graph.SCCs[i] {
				if node := s.Plan.Graph.Nodes[id]; node.Kind == refgraph.Resource {
					m.names = append(m.names, node.Name)
				}
			}
		} else {
			m.others = s.Apply.Tangled[i]
		}
		key := cycleBlocks(m)
		if same := byBlocks[key]; same != nil {
			same.names, same.others = append(same.names, m.names...), slices.Concat(same.others, m.others)
		} else {
			byBlocks[key], matches = m, append(matches, m)
		}
	}
	return matches
}

// maxInID bounds the blocks of a loop that its id names, and maxHops those that its text does.
const (
	maxInID = 4
	maxHops = 8
)

func cycleBlocks(m *Match) string {
	blocks := slices.Clone(m.names)
	for i, name := range blocks {
		if address, err := addr.ParseInstance(name); err == nil {
			blocks[i] = address.Resource().String()
		}
	}
	slices.Sort(blocks)
	blocks = slices.Compact(blocks)
	return strings.Join(blocks[:min(len(blocks), maxInID)], ":")
}

func tellCycle(_ *search, m *Match) account {
	hops := m.Cycle.Hops
	told := account{detail: "The loop is among references, so the real tool stops before it plans anything."}
	if m.Loop == nil {
		told.detail = "The configuration has no loop, but the steps of this apply do, so the plan fails."
		told.edges = hops
	}
	for i, hop := range hops {
		if i < maxHops {
			told.detail += " " + hop.Reason.Text
			told.related = append(told.related, wire.Note{Text: hop.Reason.Text, Range: hop.Reason.Range})
		}
		if m.Loop == nil {
			told.steps = append(told.steps, hop.Before)
		}
	}
	if len(hops) > maxHops {
		told.detail += fmt.Sprintf(" The loop has %d links in all.", len(hops))
	}
	switch names := addresses([]*Match{m}); len(names) {
	case 0:
		told.summary = "Some steps wait for each other"
	case 1:
		told.summary = names[0] + " waits for itself"
	case 2:
		told.summary = names[0] + " and " + names[1] + " wait for each other"
	default:
		told.summary = fmt.Sprintf("%s, %s and %d more wait for each other", names[0], names[1], len(names)-2)
	}
	return told
}
