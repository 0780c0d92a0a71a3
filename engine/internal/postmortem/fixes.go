package postmortem

import (
	"slices"
	"sync"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/rule"
	"github.com/plangraph/plangraph/engine/wire"
)

// Start returns the plan from whose objects Fixes start: that of a second apply, if there is one.
func (v *Review) Start() *analysis.Analysis {
	if v.stop == nil || v.stop.next == nil {
		return v.Analysis
	}
	start := *v.Analysis
	start.Stage.Prior = v.stop.next.Stage.Prior
	return &start
}

// Fixes returns the fixes of each of Findings. With a log, they start from where the apply stopped.
func (v *Review) Fixes() [][]wire.Fix {
	s := v.stop
	if s == nil || s.next == nil || s.next == s.Analysis || len(v.Findings) == 0 {
		return rule.Fixes(v.Analysis, v.Findings)
	}
	caveat := ""
	if slices.ContainsFunc(s.fates, fate.isUnsure) {
		caveat = "This takes the steps that the log does not show as done to be still undone."
	}
	fixes := make([][]wire.Fix, len(v.Findings))
	fromStop := sync.OnceValue(func() [][]wire.Fix { return rule.Fixes(s.next, s.remaining) })
	fromStart := sync.OnceValue(func() [][]wire.Fix { return rule.Fixes(v.Analysis, v.Findings) })
	for i, f := range v.Findings {
		switch at := s.remains(f.ID); {
		case at >= 0:
			for _, offered := range fromStop()[at] {
				offered.Note = fix.Sentences(offered.Note, caveat)
				fixes[i] = append(fixes[i], offered)
			}
		case !s.gotAnywhereWith(f):
			// The second plan lacks the finding only because it is made offline, without the log's actions or the request's plan.
			fixes[i] = fromStart()[i]
		case slices.ContainsFunc(f.Matches, involvesOldObject):
			fixes[i] = s.withNothingToUndo(f, nil) // An edit about an object that is gone comes too late.
		default:
			// An edit that orders two creates still helps wherever they are next created.
			edits := slices.DeleteFunc(fromStart()[i], func(offered wire.Fix) bool { return offered.Kind == wire.FixRollout })
			fixes[i] = s.withNothingToUndo(f, edits)
		}
	}
	return fixes
}

// gotAnywhereWith reports whether the apply did some step of a finding.
func (s *stop) gotAnywhereWith(f *hazard.Finding) bool {
	return s.log.Status == wire.ApplyComplete || slices.ContainsFunc(f.Steps, func(step order.Step) bool {
		own, _ := s.fateOf(step)
		return own.isDone()
	})
}

func involvesOldObject(m *hazard.Match) bool {
	return m.Subject != nil && m.Subject.Destroys() || m.Target != nil && m.Target.Destroys()
}

// withNothingToUndo adds the last fix of a finding that a second apply does not have: to apply again.
func (s *stop) withNothingToUndo(f *hazard.Finding, fixes []wire.Fix) []wire.Fix {
	if s.log.Status == wire.ApplyComplete {
		if len(fixes) > 0 {
			return fixes
		}
		return []wire.Fix{{Kind: wire.FixAdvice, Title: "Nothing is left to fix", Note: "The log shows that this change was applied.", Stages: []wire.Stage{}}}
	}
	again := fix.PlainApply(s.next, "Apply again", "A plan from where the apply stopped no longer has this finding.")
	again.Verified = s.second != nil && s.second.Outcome == wire.SecondSucceeds && !s.guessed
	if !again.Verified && slices.ContainsFunc(s.failuresWithErrors(), func(own *failure) bool { return own.confirms(f) }) {
		again.Note = fix.Sentences(again.Note, s.second.Text)
	}
	firstUnverified := slices.IndexFunc(fixes, func(offered wire.Fix) bool { return !offered.Verified })
	if firstUnverified < 0 {
		firstUnverified = len(fixes)
	}
	return slices.Insert(fixes, firstUnverified, again)
}
