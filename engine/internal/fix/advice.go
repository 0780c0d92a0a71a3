package fix

import (
	"github.com/plangraph/plangraph/engine/wire"
)

// Advice is a remedy in words.
type Advice struct {
	Title, How string
	// Beside says whether to give the advice even when there is a verified fix. It is always given when there is none.
	Beside Beside
}

// Beside says when advice adds something to a verified fix.
type Beside uint8

// The choices. The zero value gives the advice only when nothing was verified.
const (
	// BesideRollout gives it too when the best fix is a rollout, which mends only one apply.
	BesideRollout Beside = iota + 1
	// BesideAnyFix always gives it, because in the long run it is better than any fix that plangraph can write.
	BesideAnyFix
)

// withAdvice adds the remedy in words to a finding's verified fixes, if it is wanted.
func (t *Task) withAdvice(fixes []wire.Fix) []wire.Fix {
	advice, caveat := t.advice(), "Not verified: plangraph does not plan such a change."
	switch {
	case len(fixes) == 0:
		caveat = t.whyUnverified()
	// A fix that does harm should not be the only way out that the user is told of.
	case fixes[0].Harm != "", advice.Beside == BesideAnyFix, advice.Beside == BesideRollout && fixes[0].Kind == wire.FixRollout:
	default:
		return fixes
	}
	return append(fixes, wire.Fix{Kind: wire.FixAdvice, Title: advice.Title, Note: Sentences(advice.How, caveat), Stages: []wire.Stage{}})
}

func (t *Task) advice() Advice {
	if t.cause == nil {
		return t.remedy.Advise(t)
	}
	return Advice{
		Title: "Fix the " + t.cause.Rule + " of " + t.First().Target.Node.Name + " first",
		How:   "It destroys an object that could stay. Then run plangraph again.",
	}
}

func (t *Task) whyUnverified() string {
	m := t.First()
	switch module := downloadedModuleOf(t.Findings[0]); {
	case module != nil:
		return "Not verified: it all lies inside " + module.Expand.Name + ", which is downloaded. Ask the module's authors for this change."
	case t.isInfoInLargePlan(t.Findings[0]):
		return "Not verified: nothing is expected to fail, and a plan of this size is not made again for a note."
	case t.cutShort:
		return "Not verified: the steps allowed for verifying fixes ran out. Fix other findings, or narrow the plan with -target, and run again."
	case t.partial:
		return "Not verified: some of the input did not load. Mend that, and run again."
	case t.base == nil:
		return "Not verified: plan JSON has no source to edit or plan again. Pass the configuration's folder too."
	case !t.reproduced():
		return "Not verified: the finding rests on something that only the real plan knows."
	case m.Range.Filename != "" && !t.Draft().CanEdit(m.Range.Filename):
		return "Not verified: plangraph does not edit JSON, downloaded modules or the files in a saved plan."
	default:
		return "Not verified: no edit or rollout that plangraph can write passed its checks."
	}
}
