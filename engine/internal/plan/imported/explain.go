package imported

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/input/planfile"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/attrs"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/walk"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

// differencesOf lists the paths that the imported plan says force replacement, and the other top-level attributes that differ.
func differencesOf(c *change.Change, decided *planfile.Change) []diff.Difference {
	var differences []diff.Difference
	want := func(path string) *value.Value {
		top, _, _ := strings.Cut(path, ".")
		if c.Args != nil && attrs.IsSet(c.Args.Get(top)) {
			return c.Args.Get(top)
		}
		return c.Value.Get(top)
	}
	for _, path := range decided.ReplacePaths {
		differences = append(differences, diff.Difference{Path: path, Effect: provider.Always, Want: want(path)})
	}
	if !c.Value.IsMapping() || decided.Before == nil || !decided.Before.IsMapping() {
		return differences
	}
	for i, name := range c.Value.Keys() {
		before, after := decided.Before.Get(name), c.Value.At(i)
		if before == nil {
			before = value.Null(cty.DynamicPseudoType)
		}
		computed := (c.Creates() || after.IsAfterApply()) && !c.Sets(name)
		if !computed && !value.Same(before, after) && !slices.ContainsFunc(differences, func(d diff.Difference) bool { return d.Top() == name }) {
			differences = append(differences, diff.Difference{Path: name, Effect: provider.Never, Want: want(name)})
		}
	}
	return differences
}

// actionReasons words each action_reason of plan JSON.
var actionReasons = map[string]change.Cause{
	"replace_because_tainted":                    {Kind: wire.CauseTainted, Text: "Its object is tainted."},
	"replace_by_request":                         {Kind: wire.CauseRequested, Text: "-replace asks for it."},
	"replace_by_triggers":                        {Kind: wire.CauseTriggered, Text: "Something in its replace_triggered_by changes."},
	"delete_because_no_resource_config":          {Kind: wire.CauseOrphan, Text: "Its block is no longer in the configuration."},
	"delete_because_no_module":                   {Kind: wire.CauseOrphan, Text: "Its module instance is no longer in the configuration."},
	"delete_because_wrong_repetition":            {Kind: wire.CauseOrphan, Text: "Its block now keys its instances in another way."},
	"delete_because_count_index":                 {Kind: wire.CauseOrphan, Text: "Its index is no longer below count."},
	"delete_because_each_key":                    {Kind: wire.CauseOrphan, Text: "Its key is no longer in for_each."},
	"delete_because_no_move_target":              {Kind: wire.CauseOrphan, Text: "It moves to an address that has no block."},
	"delete_because_enabled_false":               {Kind: wire.CauseOrphan, Text: "Its block is no longer enabled."},
	"forgot_because_lifecycle_destroy_in_config": {Kind: wire.CauseSkipDestroy, Text: "Its block has destroy = false, so the object leaves the state and is not destroyed."},
	"forgot_because_lifecycle_destroy_in_state":  {Kind: wire.CauseSkipDestroy, Text: "It was last applied with destroy = false, so the object leaves the state and is not destroyed."},
	"read_because_config_unknown":                {Kind: wire.CauseDeferred, Text: "It is read during the apply, because an argument is known only then."},
	"read_because_dependency_pending":            {Kind: wire.CauseDeferred, Text: "It is read during the apply, because something that it waits for changes."},
	"read_because_check_nested":                  {Kind: wire.CauseDeferred, Text: "It belongs to a check, so it is read again at the end of the apply."},
}

// reasons returns the causes of a change other than its arguments. s is nil when the instance was not evaluated.
func (a *adopter) reasons(s *walk.Scope, c *change.Change, decided *planfile.Change) []change.Cause {
	reason, known := actionReasons[decided.Reason]
	switch {
	case reason.Kind == wire.CauseTriggered && s != nil:
		if causes, _ := a.causes.Triggers(s, c); causes != nil {
			return causes
		}
		return []change.Cause{reason}
	case c.ForgetsOld && known:
		return []change.Cause{reason, actionReasons["forgot_because_lifecycle_destroy_in_config"]}
	case c.ForgetsOld:
		return []change.Cause{actionReasons["forgot_because_lifecycle_destroy_in_config"]}
	case c.Action == wire.Forget && reason.Kind != wire.CauseSkipDestroy:
		return []change.Cause{{Kind: wire.CauseRemovedBlock, Text: "A removed block takes it out of state without destroying it."}}
	case known:
		return []change.Cause{reason}
	case c.Action == wire.Create:
		return []change.Cause{{Kind: wire.CauseNew, Text: "It does not exist yet."}}
	case c.Action == wire.NoOp || len(c.Differences) > 0:
		return nil
	case c.Deposed != "":
		return c.Causes
	default:
		return []change.Cause{{Kind: wire.CausePlan, Text: "The plan says so."}}
	}
}
