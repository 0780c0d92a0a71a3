// Package fix gives each finding the ways to make the real tool run safely, and verifies them by planning them.
//
// A way proposes candidates from the finding's matches, and may guess. Only a candidate whose every stage
// plans well is offered, so no way needs to know when it would fail.
package fix

import (
	"cmp"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/hazard"
)

// way is one idea for a fix.
type way struct {
	// propose returns variants of the idea, best first. The first that is verified is offered.
	propose func(*task) []*candidate
	// joint says that one rollout should serve all the findings of the rule, since any that is left fails the apply.
	joint bool
	// lastResort says that the way is too roundabout to offer beside another.
	lastResort bool
}

func alone(propose func(*task) []*candidate) *way   { return &way{propose: propose} }
func jointly(propose func(*task) []*candidate) *way { return &way{propose: propose, joint: true} }

// ways lists, for each rule, the ways to fix it, best first.
var ways = map[string][]*way{
	hazard.DestroyBeforeUnlink: {
		alone(mendCause), jointly(keepBlocks), jointly(updateHoldersFirst), jointly(storeFlagFirst),
		{propose: setAside, joint: true, lastResort: true},
	},
	hazard.ReplaceWhileLinked: {
		alone(mendCause), alone(createFirst), alone(createFirstWithPrefix), jointly(unlinkReplaceRelink), alone(createFirstWithSuffix),
	},
	hazard.NameCollision:             {alone(dropInheritedFlag), alone(usePrefix), alone(dropOwnFlag), alone(useSuffix)},
	hazard.HiddenDependency:          {alone(refer), alone(dependOn), jointly(applyTargetsFirst)},
	hazard.MissingPrerequisite:       {alone(delayOutput), alone(dependOn), jointly(applyTargetsFirst), jointly(deleteHoldersFirst)},
	hazard.PrematureRead:             {alone(dropLookup), alone(dependOn), jointly(applyTargetsFirst)},
	hazard.DeferredRead:              {alone(narrowWait), alone(dropWait), jointly(applyAwaitedFirst)},
	hazard.RenameWithoutMove:         {alone(addMoved), alone(forgetAndImport)},
	hazard.IndexShift:                {alone(keyByName)},
	hazard.ProviderDependsOnResource: {jointly(applyTargetsFirst)},
	hazard.UnknownExpansion:          {alone(fixKeys), jointly(applyTargetsFirst)},
	hazard.Cycle:                     {alone(cutReference), alone(splitApply), alone(skipRefresh)},
	hazard.MissingStateDependency:    {jointly(recordDependencies), alone(dependOn), jointly(deleteHoldersFirst)},
	hazard.UnorderedRefresh:          {alone(skipRefresh)},
	hazard.EmptyResourceGap:          {alone(dependOn), jointly(applyTargetsFirst)},
	hazard.LostModuleDependency:      {alone(dependOn), jointly(applyTargetsFirst)},
}

const (
	// maxFixes bounds the verified fixes of one finding.
	maxFixes = 3
	// maxJoint bounds the findings that share a rollout, which each of them repeats in the result.
	maxJoint = 32
)

// task is one finding to fix, or all those of a rule.
type task struct {
	*session
	rule     string
	findings []*hazard.Finding
	matches  []*hazard.Match
	// cause is the task of the finding that brings this one about, or nil.
	cause *task
	// untried are the ways that are left.
	untried []*way
	offers  []*offer
	// cutShort says that the allowance ran out in the search for a first fix, or before it.
	cutShort bool
	// all is the task for every finding of the rule, if there are several. tried holds what its ways gave.
	all   *task
	tried map[*way]*offer
}

// Offer fills in the Fixes of each of a stage's findings, best first. It leaves the analysis and its budget as they are.
func Offer(a *analysis.Analysis, findings []*hazard.Finding) {
	if len(findings) == 0 {
		return
	}
	s := newSession(a, findings)
	tasks := newTasks(s, findings)
	s.tasks = tasks
	findCauses(tasks)
	// Every finding gets its first fix before any gets a second.
	for _, t := range tasks {
		t.search(1)
		t.cutShort = s.exhausted
	}
	s.settleForLess()
	for _, t := range tasks {
		t.search(maxFixes)
		t.conclude()
	}
}

func newTasks(s *session, findings []*hazard.Finding) []*task {
	byRule := map[string]*task{}
	tasks := make([]*task, len(findings))
	for i, f := range findings {
		if byRule[f.Rule] == nil {
			byRule[f.Rule] = &task{session: s, rule: f.Rule, tried: map[*way]*offer{}}
		}
		all := byRule[f.Rule]
		tasks[i] = &task{session: s, rule: f.Rule, findings: findings[i : i+1], matches: f.Matches, all: all}
		if foreign(f) == nil && !s.slight(f) {
			tasks[i].untried = ways[f.Rule]
			all.findings, all.matches = append(all.findings, f), append(all.matches, f.Matches...)
		}
	}
	return tasks
}

// search tries ways until the finding has as many fixes as wanted.
func (t *task) search(wanted int) {
	for ; len(t.untried) > 0 && len(t.offers) < wanted; t.untried = t.untried[1:] {
		var fix *offer
		w := t.untried[0]
		if w.lastResort && len(t.offers) > 0 {
			continue
		}
		if n := len(t.all.findings); w.joint && t.cause == nil && n > 1 && n <= maxJoint {
			if _, done := t.all.tried[w]; !done {
				t.all.tried[w] = t.all.try(w)
			}
			fix = t.all.tried[w]
		}
		if fix == nil {
			fix = t.try(w)
		}
		if fix != nil {
			t.offers = append(t.offers, fix)
		}
	}
}

// try returns the first variant of a way that is verified, if possible one that leaves no warning, or nil.
func (t *task) try(w *way) *offer {
	if !t.reproduced() || !t.spend(t.size/proposalsPerPlan+int64(len(t.matches))) {
		return nil
	}
	var best *offer
	for _, proposed := range w.propose(t) {
		if proposed == nil {
			continue
		}
		for _, c := range t.aroundMoves(proposed) {
			o := t.verify(c)
			if o != nil && o.warning == "" {
				return o
			}
			best = cmp.Or(best, o)
		}
	}
	return best
}

// conclude gives the finding its fixes: those with no drawback, then those that leave a warning, then advice.
func (t *task) conclude() {
	f := t.findings[0]
	f.Fixes = nil
	for _, warns := range []bool{false, true} {
		for _, o := range t.offers {
			if (o.warning != "") == warns {
				f.Fixes = append(f.Fixes, o.Fix)
			}
		}
	}
	t.advise()
}

// first returns the match that stands for the finding.
func (t *task) first() *hazard.Match { return t.matches[0] }
