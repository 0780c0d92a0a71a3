package postmortem

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/input/applylog"
	"github.com/plangraph/plangraph/engine/internal/input/state"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/replay"
	"github.com/plangraph/plangraph/engine/wire"
)

// alignment is a plan that has the actions of a log.
type alignment struct {
	*analysis.Analysis
	log *applylog.Apply
	// alone says that there is no plan to hold beside the log, and foreign that the log is of some other configuration.
	alone, foreign bool
	// guessed says that the request has no state or previous configuration, and the log shows that objects existed.
	// Those are then taken to be as the configuration now describes them.
	guessed bool
	// corrected lists the objects for which the log has another action than the one that was certain.
	corrected []string
	// setsChangeAside says that the log is of a destroy, while the request describes a change.
	setsChangeAside bool
}

// align plans again with the actions of a log, where they differ from the predicted ones.
// The log knows what no offline plan does: which edits replace an object, and which instances a data source gave.
func align(a *analysis.Analysis, log *applylog.Apply) alignment {
	aligned := alignment{Analysis: a, log: log, alone: lacksConfiguration(a)}
	hasPrior := a.Inputs.Before != nil || a.Stage.Prior.FromState
	aligned.foreign = !aligned.alone && knownObjects(a, log) == 0 && slices.ContainsFunc(log.Objects, func(o *applylog.Object) bool {
		return (hasPrior || o.Action() != wire.Delete) && !inOpaqueModule(a, o.Addr)
	})
	if aligned.alone || aligned.foreign || a.Plan.IsImported() || a.Outcome == wire.OutcomeError {
		return aligned
	}
	stage, guessed := a.Stage, !hasPrior && slices.ContainsFunc(log.Objects, existed)
	stage.Logged = loggedActions(a, log)
	stage.Destroy = stage.Destroy || destroysEverything(a, log)
	differs := changesAnAction(a.Plan, stage.Logged)
	if guessed {
		stage.Prior = asConfigured(a.Plan)
	}
	stage.Prior = withLoggedObjects(stage.Prior, a.Plan, log, stage.Logged)
	if log.HasWholePlan || guessed && log.HasEveryStep() {
		differs = keepUnlisted(&stage, a.Plan, guessed) || differs
	}
	if !differs && !guessed && stage.Destroy == a.Stage.Destroy && len(stage.Prior.Objects) == len(a.Stage.Prior.Objects) {
		return aligned
	}
	in := *a.Inputs
	if in.Budget = new(*in.Budget); guessed {
		in.Assumptions = append(slices.Clip(in.Assumptions), &change.Assumption{
			Kind: wire.AssumedFromLog, Remedy: "Pass the configuration or the state from before the apply.",
			Text: "Only the log tells what existed before the apply. Those objects are taken to have had the arguments and dependencies " +
				"that they have now, and a deleted one to have had none.",
		})
	}
	if again := in.Run(stage); again.Outcome == wire.OutcomeOK || again.Outcome == wire.OutcomeCycle && log.PlanFailed {
		aligned.Analysis, aligned.guessed = again, guessed
		if hasPrior {
			aligned.corrected = corrections(a.Plan, again.Plan)
			aligned.setsChangeAside = stage.Destroy != a.Stage.Destroy && slices.ContainsFunc(a.Plan.Changes, func(c *change.Change) bool {
				return c.Action != wire.NoOp && c.Action != wire.Read
			})
		}
	}
	return aligned
}

// existed reports whether the log shows that an object was there before the apply.
func existed(o *applylog.Object) bool {
	action := o.Action()
	return o.Addr.Mode == addr.Managed && !o.Importing && action != wire.Create && (o.Refreshed || action != "")
}

// inOpaqueModule reports whether an instance is inside a module whose source is not at hand.
func inOpaqueModule(a *analysis.Analysis, instance addr.Instance) bool {
	_, module := a.Plan.OpaqueAround(instance.Module)
	return module != nil
}

// loggedActions returns the action of each managed object that the log shows one for.
// Where the log has one half of what the plan takes for a replacement, and no printed plan, the plan is believed.
func loggedActions(a *analysis.Analysis, log *applylog.Apply) map[addr.Instance]wire.Action {
	actions := map[addr.Instance]wire.Action{}
	for _, o := range log.Objects {
		action, predicted := o.Action(), a.Plan.Current(o.Addr)
		if action == "" || o.Addr.Mode != addr.Managed || inOpaqueModule(a, o.Addr) {
			continue
		}
		if o.Planned == "" && predicted != nil && !log.HasEveryStep() {
			stays := predicted.Action != wire.Delete && predicted.Action != wire.Forget
			if action == wire.Create && (predicted.Replaces() || predicted.MayReplace()) || action == wire.Delete && stays {
				action = wire.Replace
			}
		}
		// With -json, the delete of a deposed object looks like that of the current one.
		if action != wire.Delete || predicted == nil || !hasDeposed(a.Plan, predicted) {
			actions[o.Addr] = action
		}
	}
	return actions
}

func hasDeposed(plan *change.Plan, c *change.Change) bool {
	i, _ := slices.BinarySearchFunc(plan.Changes, c.Key(), func(other *change.Change, key change.ObjectKey) int { return other.Key().Compare(key) })
	return i+1 < len(plan.Changes) && plan.Changes[i+1].Addr == c.Addr
}

// destroysEverything reports whether the log is of a destroy: it only deletes, and not just what has left the configuration.
func destroysEverything(a *analysis.Analysis, log *applylog.Apply) bool {
	configured := false
	for _, o := range log.Objects {
		switch action, c := o.Action(), a.Plan.Current(o.Addr); {
		case action == wire.Delete:
			configured = configured || c != nil && c.Action != wire.Delete && c.IsCertain() && !hasDeposed(a.Plan, c)
		case action != "" && action != wire.Read || o.Refreshed && !log.LacksStart && log.HasWholePlan:
			return false
		}
	}
	return configured && (log.HasWholePlan || log.HasEveryStep())
}

// changesAnAction reports whether the log changes some action of a plan, or settles one that was not sure.
func changesAnAction(plan *change.Plan, logged map[addr.Instance]wire.Action) bool {
	for address, action := range logged {
		c := plan.Current(address)
		if c == nil || c.Possible || c.MayReplace() || c.Action != action && (action != wire.Replace || !c.Replaces()) {
			return true
		}
	}
	return false
}

// corrections lists the objects whose action was predicted for sure, and differs in the log for no reason that a plan can find.
func corrections(predicted, aligned *change.Plan) []string {
	var corrected []string
	for _, c := range aligned.Changes {
		was := predicted.Current(c.Addr)
		switch {
		case was != nil || c.Action != wire.Delete || c.Deposed != "":
		case predicted.Prior.FromState:
			corrected = append(corrected, c.Addr.String()+" (delete, but it is not in the state)")
		case predicted.Graph.Resource(c.Addr.Resource()) == nil:
			corrected = append(corrected, c.Addr.String()+" (delete, but it is not in the previous configuration)")
		}
		if was == nil || c.Deposed != "" || was.Action == c.Action || was.Possible || was.MayReplace() {
			continue
		}
		if isOnlyLogged(c) || (was.Prior == nil) != (c.Prior == nil) {
			corrected = append(corrected, c.Addr.String()+" ("+string(c.Action)+", not "+string(was.Action)+")")
		}
	}
	return corrected
}

// isOnlyLogged reports whether the log is the only cause of a change.
func isOnlyLogged(c *change.Change) bool {
	return len(c.Causes) == 1 && c.Causes[0].Kind == wire.CauseLog
}

// asConfigured returns the objects that a plan's configuration has once it is applied, without those whose keys are not known.
func asConfigured(plan *change.Plan) *change.Prior {
	input := plan.Input
	input.Budget = new(*input.Budget)
	prior, _ := replay.Configuration(input) // The plan itself reports the configuration's problems.
	prior.Objects = slices.DeleteFunc(prior.Objects, func(o *change.Object) bool { return o.Addr.HasWildcard() })
	return prior
}

// withLoggedObjects returns prior without the objects that the log creates, and with those that it shows to have existed.
func withLoggedObjects(prior *change.Prior, plan *change.Plan, log *applylog.Apply, actions map[addr.Instance]wire.Action) *change.Prior {
	had, deposed := map[addr.Instance]bool{}, map[addr.Instance]bool{}
	for _, c := range plan.Changes {
		if c.Prior != nil && c.Prior.Previous != c.Addr {
			had[c.Addr] = true // It moves there.
		}
	}
	aligned := *prior
	aligned.Objects = slices.DeleteFunc(slices.Clone(prior.Objects), func(o *change.Object) bool {
		had[o.Addr], deposed[o.Addr] = had[o.Addr] || o.Deposed == "", deposed[o.Addr] || o.Deposed != ""
		return o.Deposed == "" && actions[o.Addr] == wire.Create
	})
	add := func(o *applylog.Object, key string) {
		vendor, _, _ := strings.Cut(o.Addr.Type, "_")
		object := &change.Object{Addr: o.Addr, Previous: o.Addr, Deposed: key, Provider: providerNamed(plan, vendor)}
		object.Rest = change.Identity(&object.Previous, 0)
		if o.ID != "" && key == "" {
			object.Stored = value.Object(map[string]*value.Value{"id": value.String(o.ID)})
		}
		aligned.Objects = append(aligned.Objects, object)
	}
	for _, o := range log.Objects {
		action, isLogged := actions[o.Addr]
		inKnownModule := plan.Graph.Resource(o.Addr.Resource()) != nil || action == wire.Delete
		// A refreshed object with no action is of use only to tell the keys of its block.
		if !had[o.Addr] && inKnownModule && existed(o) && (isLogged || plan.Current(o.Addr) == nil) {
			add(o, "")
		}
		for _, key := range o.Deposed {
			if !deposed[o.Addr] {
				add(o, key)
			}
		}
	}
	change.SortObjects(aligned.Objects)
	return &aligned
}

// providerNamed returns the root module's default configuration of the provider that a type's name starts with.
func providerNamed(plan *change.Plan, name string) state.Provider {
	source := map[string]string{"terraform": "builtin/terraform"}[name]
	return state.Provider{Source: cmp.Or(plan.Config.ProviderSources[name], source, "hashicorp/"+name)}
}

// keepUnlisted takes the objects that a whole plan does not list to stay as they are, where the prediction is not sure.
// It reports whether that settles a possible change.
func keepUnlisted(stage *analysis.Stage, predicted *change.Plan, guessed bool) (settles bool) {
	absent := map[addr.Instance]bool{}
	for _, c := range predicted.Changes {
		_, isLogged := stage.Logged[c.Addr]
		if isLogged || c.Deposed != "" || c.Addr.Mode != addr.Managed || !guessed && !c.Possible {
			continue
		}
		if settles = true; c.Action == wire.Delete && len(c.Alternatives) == 0 {
			absent[c.Prior.Previous] = true
		} else {
			stage.Logged[c.Addr] = wire.NoOp
		}
	}
	stage.Prior.Objects = slices.DeleteFunc(stage.Prior.Objects, func(o *change.Object) bool { return absent[o.Addr] })
	return settles
}
