package fix

import (
	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/fix/draft"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/links"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
)

// Candidate is a fix that is not yet verified.
type Candidate struct {
	Title, Note string
	Stages      []Stage
	// Doubt says what the candidate takes on trust, such as that two objects are one. It is then offered, but not as verified.
	Doubt string
	// Harm says what it costs even when it works: an outage, or lost data. Such a fix comes last.
	Harm string
	// OnlyOrders says that the edits only add to depends_on, which means the same whatever the variables are.
	OnlyOrders bool
	// ForAnyCaller says that the edits mean the same whatever arguments a module is called with. OnlyOrders implies it.
	ForAnyCaller bool
	// Premise, if set, reports whether what the edits take for granted, such as that two names are equal, is true of a plan.
	// It is asked about the user's own change in each other environment.
	Premise func(*change.Plan) bool
	// unlinks are the holders that must let go of an object before it is destroyed.
	unlinks []unlink
	AllowedDeviations
}

// AllowedDeviations say how the end state of a candidate may differ from the one that the user asked for.
type AllowedDeviations struct {
	// OriginalAddress gives the address that the request's own plan has for an instance that the fix moves.
	OriginalAddress func(addr.Instance) addr.Instance
	// Rekeys reports whether the fix gives an instance a new key. The request's own plan may then have kept the wrong objects.
	Rekeys func(addr.Instance) bool
	// Forgets are the resources that leave the state without being destroyed.
	Forgets []addr.Resource
	// Replaces are the resources that the fix replaces, although the user's own apply does not.
	Replaces []addr.Resource
	// MovesUnseen, if set, reports whether an object is in a module, not at hand, that the fix moves. It is then kept,
	// although no change shows that, and whatever reads the module's outputs keeps its value.
	MovesUnseen func(addr.Instance) bool
	// alters holds the arguments that get another value on purpose. Whatever reads their resource may change too.
	alters map[addr.Resource][]string
}

type unlink struct{ holder, held addr.Instance }

// Stage is one apply of a candidate.
type Stage struct {
	Title string
	// Edits is nil for a stage that applies the request's own files.
	Edits *draft.Draft
	Mode  change.Mode
	// installs says that the edits call a module, which must be installed first.
	installs bool
}

// Edit returns the candidate that makes some edits, and then applies as the user would have.
func (t *Task) Edit(d *draft.Draft, title, note string) *Candidate {
	return &Candidate{Title: title, Note: note, Stages: []Stage{{Title: "Make the edit and apply", Edits: d, Mode: t.Mode}}}
}

// Rollout returns the candidate that runs some stages, and then the user's own apply under the title last.
func (t *Task) Rollout(title, note string, stages []Stage, last string) *Candidate {
	return &Candidate{Title: title, Note: note, Stages: append(stages, Stage{Title: last, Mode: t.Mode})}
}

// Targeted returns the user's options with other targets. OpenTofu does not take -exclude beside them.
func (t *Task) Targeted(targets []addr.Target) change.Mode {
	mode := t.Mode
	mode.Targets, mode.Excludes = targets, nil
	return mode
}

// One returns a list of one candidate.
func One(c *Candidate) []*Candidate { return []*Candidate{c} }

// maxUnlinks bounds the holders whose order the verifier checks itself. The search for hazards covers the others.
const maxUnlinks = 32

// Unlinking requires that the Subject of each match lets go of its Target before that is destroyed.
func (c *Candidate) Unlinking(matches []*hazard.Match) *Candidate {
	for _, m := range matches[:min(len(matches), maxUnlinks)] {
		c.unlinks = append(c.unlinks, unlink{m.Subject.Addr, m.Target.Addr})
	}
	return c
}

// UnlinkingAll requires that each of some holders lets go of one object before that is destroyed.
func (c *Candidate) UnlinkingAll(holders []*change.Change, held *change.Change) *Candidate {
	for _, holder := range holders[:min(len(holders), maxUnlinks)] {
		c.unlinks = append(c.unlinks, unlink{holder.Addr, held.Addr})
	}
	return c
}

// Altering allows some arguments of a resource to end up with other values, and whatever is read from that resource.
func (c *Candidate) Altering(resource addr.Resource, paths ...string) *Candidate {
	if c.alters == nil {
		c.alters = map[addr.Resource][]string{}
	}
	c.alters[resource] = []string{}
	for _, path := range paths {
		c.alters[resource] = append(c.alters[resource], links.TopOf(path))
	}
	return c
}
