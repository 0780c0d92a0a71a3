package fix

import (
	"path"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/fix/draft"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// The allowance for verifying is a fixed number of steps, and a multiple of what the request's own plan took.
const (
	leastAllowance = 3_000_000
	plansAllowed   = 3
	// allowanceForMore is the part of it within which a finding that has a fix gets others.
	allowanceForMore = 1_000_000
	// smallPlan is the most that a plan may take for those to be looked for at all, or for a note to get more than advice.
	smallPlan = 100_000
)

// What a plan costs beside evaluation, in steps: loading, ordering and the search for hazards.
const (
	stepsPerPlan   = 1_000
	stepsPerNode   = 60
	stepsPerChange = 100
	// stepsPerByte is for an edited file, which is parsed and compared.
	stepsPerByte = 6
	// proposalsPerPlan is how many times a way can look over a plan for the cost of making one.
	proposalsPerPlan = 16
)

// session is what the fixes of one request share.
type session struct {
	*analysis.Analysis
	// budget is apart from the request's, so that running out spoils nothing else.
	budget    *limit.Budget
	exhausted bool
	// size is the cost of one plan beside evaluation.
	size int64

	// base is the plan that candidates are compared with. It is nil when there is nothing to plan them from.
	base *baseline
	// partial says that some of the input did not load.
	partial bool
	// forced are the objects that a real plan replaces, for reasons that a plan of our own may not see.
	forced []addr.Target

	downloaded map[string]bool
	byNode     map[*refgraph.Node][]*change.Change
	commands   commandLine
	// moved are the objects that the request's plan moves.
	moved []*change.Object
	// tasks has one for each finding, since a fix for one may have to mend others too.
	tasks []*task
}

func newSession(a *analysis.Analysis, findings []*hazard.Finding) *session {
	s := &session{
		Analysis: a, budget: new(*a.Inputs.Budget), downloaded: map[string]bool{}, byNode: map[*refgraph.Node][]*change.Change{},
		size:     stepsPerPlan + stepsPerNode*int64(len(a.Plan.Graph.Nodes)) + stepsPerChange*int64(len(a.Plan.Changes)+len(a.Plan.PlanTimeReads)),
		commands: newCommandLine(a), partial: a.Inputs.Diagnostics.HasErrors() || a.Inputs.BeforeDiagnostics.HasErrors(),
	}
	spent := s.budget.Spent()
	s.budget.TotalSteps.Max = min(s.budget.TotalSteps.Max, spent+leastAllowance+plansAllowed*(spent+s.size))
	for _, m := range a.Plan.Graph.Modules {
		if m.Downloaded && m.Module != nil {
			s.downloaded[path.Clean(m.Dir)] = true
		}
		s.partial = s.partial || m.Broken || m.Module != nil && m.Incomplete
	}
	for _, c := range a.Plan.Changes {
		if c.Deposed == "" {
			s.byNode[c.Node] = append(s.byNode[c.Node], c)
		}
		if c.Prior != nil && c.Prior.Previous != c.Prior.Addr {
			s.moved = append(s.moved, c.Prior)
		}
	}
	switch {
	case s.partial:
	case !a.Plan.IsImported():
		s.base = newBaseline(a, findings)
	case !a.Plan.IsOutline():
		s.replan(findings)
	}
	return s
}

// maxForced bounds the replacements that are taken over from a real plan.
const maxForced = 64

// replan makes the baseline for a real plan. Candidates are planned without it, so the baseline is too.
func (s *session) replan(findings []*hazard.Finding) {
	for _, f := range findings {
		for _, m := range f.Matches {
			for _, c := range []*change.Change{m.Subject, m.Target, m.Via} {
				if c != nil && c.Replaces() && len(s.forced) < maxForced {
					s.forced = append(s.forced, instanceTarget(c.Addr))
				}
			}
		}
	}
	mode := s.Stage.Mode
	mode.Replace = slices.Concat(mode.Replace, s.forced)
	if own := s.plan(nil, s.Stage.Prior, mode); own != nil {
		s.base = newBaseline(own, hazard.Find(own))
	}
}

// settleForLess lowers the allowance to that for further fixes.
func (s *session) settleForLess() {
	s.budget.TotalSteps.Max = min(s.budget.TotalSteps.Max, s.Inputs.Budget.Spent()+allowanceForMore)
	s.exhausted = s.exhausted || s.large()
}

func (s *session) large() bool { return s.Inputs.Budget.Spent()+s.size > smallPlan }

// slight reports whether a finding expects nothing to fail, in a plan that is too large to make again for that.
func (s *session) slight(f *hazard.Finding) bool { return f.Severity == wire.Info && s.large() }

// spend counts steps, and reports whether verifying may go on.
func (s *session) spend(steps int64) bool {
	s.exhausted = s.exhausted || s.budget.SpendOutside(steps) != nil
	return !s.exhausted
}

// plan plans the request's files with some replaced. It returns nil once the allowance is spent.
func (s *session) plan(texts map[string][]byte, prior *change.Prior, mode change.Mode) *analysis.Analysis {
	cost := s.size
	for _, text := range texts {
		cost += stepsPerByte * int64(len(text))
	}
	if !s.spend(cost) {
		return nil
	}
	a := s.Replan(analysis.Variant{Edits: texts, Prior: prior, Mode: mode, Budget: s.budget})
	if !s.spend(0) {
		return nil
	}
	return a
}

// reproduced reports whether the baseline has the findings. If not, their absence after a fix would prove nothing.
func (t *task) reproduced() bool {
	return t.base != nil && !slices.ContainsFunc(t.findings, func(f *hazard.Finding) bool { return t.base.findings[f.ID] == "" })
}

// foreign returns the call of the downloaded module that a finding lies wholly inside, if it is not an error.
// Such a finding is for the module's authors, and not worth a plan.
func foreign(f *hazard.Finding) *refgraph.Module {
	m := f.Matches[0]
	if f.Severity == wire.Error || m.Subject == nil || m.Target == nil {
		return nil
	}
	module := common(m.Subject.Node.Module, m.Target.Node.Module)
	if !module.Downloaded {
		return nil
	}
	for module.Parent.Downloaded {
		module = module.Parent
	}
	return module
}

// editable reports whether a file is the user's own.
func (s *session) editable(name string) bool {
	return s.Stage.Files.IsRequests(name) && !s.downloaded[path.Dir(name)] && !slices.Contains(strings.Split(name, "/"), ".terraform")
}

func (s *session) draft() *draft.Draft { return draft.New(s.Stage.Files, s.editable) }
