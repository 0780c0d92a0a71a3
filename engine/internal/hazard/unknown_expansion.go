package hazard

import (
	"github.com/plangraph/plangraph/engine/wire"
)

var unknownExpansion = &Rule{
	ID:       UnknownExpansion,
	Doc:      "The plan stops because `count`, or the keys of `for_each`, are known only after the apply.",
	Signal:   "They derive from a computed attribute of a new or replaced resource, or from a delayed lookup.",
	NotWhen:  "Only the values of a map are unknown; the attribute is set in the configuration; or the resource exists already.",
	Remedy:   "Use fixed map keys or a separate boolean, or apply the source first with `-target`.",
	Severity: "Always `error`.",
	find:     findUnknownExpansion,
	tell:     tellUnknownExpansion,
	blocks:   nodeBlock,
}

func findUnknownExpansion(s *search) []*Match {
	var matches []*Match
	for i := range s.Plan.Unexpanded {
		block := &s.Plan.Unexpanded[i]
		whole := Match{Block: block, Node: block.Node, Path: block.Argument, Range: block.Range, Certain: true, names: []string{block.Address}}
		sources := s.awaitedBy(block.Value)
		if len(sources) == 0 {
			matches = append(matches, &whole)
		}
		for _, source := range sources {
			m := whole
			if m.Target, m.Attribute = s.behind(source.on), source.attribute; m.Target != source.on {
				m.Via = source.on
			}
			m.others, matches = s.replacedBecauseOf(m.Target), append(matches, &m)
		}
	}
	return matches
}

func tellUnknownExpansion(s *search, m *Match) account {
	const outcome = " The real tool must know every instance while it plans, so the plan fails."
	told := account{
		summary: "The " + m.Path + " of " + m.Block.Address + " is known only after apply",
		detail:  "It depends on a value that is worked out during the apply." + outcome,
	}
	switch {
	case m.Via != nil:
		told.detail = "It depends on " + m.Via.Name() + ", which is read only after the change to " + m.Target.Name() + "." + outcome
	case m.Target != nil:
		told.detail = "It depends on " + either(m.Attribute == "", "", "the "+m.Attribute+" of ") + m.Target.Name() + ", which is known only once that is applied." + outcome
	default:
		return told
	}
	told.steps, told.related = []string{WriteStep(m.Target)}, []wire.Note{s.noteCause(m.Target)}
	return told
}
