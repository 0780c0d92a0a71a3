package wire

// GateStatus says whether a change passes Options.FailOnDestroy and Options.FailOnUnseen.
type GateStatus string

// The statuses of a gate.
const (
	GatePassed GateStatus = "passed"
	GateFailed GateStatus = "failed"
	// GateUndecided is for a plan that has errors, when the part that could be planned does not fail the gate.
	GateUndecided GateStatus = "undecided"
)

// Gate is the answer to Options.FailOnDestroy and Options.FailOnUnseen.
type Gate struct {
	Status GateStatus `json:"status"`
	// Reasons say why the gate failed, in one sentence for each pattern or option that it failed on.
	Reasons []string `json:"reasons"`
	// Destroys are the addresses that fail FailOnDestroy, with " (deposed KEY)" for a deposed object.
	// Each is written as an allow-destroy comment must name it.
	Destroys []string `json:"destroys"`
	// UnusedPatterns match nothing in the plan, whatever its action. They may be misspelt.
	UnusedPatterns []string `json:"unused_patterns"`
}

// MayDestroy reports whether the apply deletes or replaces the object, or may do so.
func (c *Change) MayDestroy() bool {
	return !c.NotApplied && (c.Action == Delete || c.Action == Replace || c.Action == ReplaceCreateFirst || c.MayReplace)
}

// MayDestroy reports whether the apply destroys a whole module instance, or may do so.
// It is false for a module that stays, although a change to its call may replace something inside it.
func (u *Unseen) MayDestroy() bool {
	for _, cause := range u.Causes {
		if cause.Kind == CauseInstances {
			return true
		}
	}
	return u.Action == Delete
}
