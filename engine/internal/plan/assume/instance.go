package assume

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

// Keys records that a block's count, for_each or enabled is not known offline.
// keeps says that the instances in state are taken to stay, and wildcard that there is a [*] instance.
func (l *Log) Keys(block change.Unexpanded, keeps, wildcard bool) {
	kind, guess := wire.AssumedCount, "Its instances may or may not be there."
	if block.Argument == change.ByForEach {
		kind = wire.AssumedForEach
	}
	switch {
	case keeps:
		guess = "It is taken to keep the instances that it has, unless a change says otherwise."
	case wildcard:
		guess = "One instance, written [*], stands for those whose keys are not known."
	}
	l.assume(assumptionKey{kind, block.Node, guess}, block.Address, func() change.Assumption {
		inputs, remedy := settledBy(block.Value)
		return change.Assumption{Range: block.Range, Inputs: inputs, Remedy: remedy, Text: fmt.Sprintf(
			"The %s of %s depends on %s, not known offline. %s", block.Argument, block.Node.Name, change.DescribeSources(block.Value), guess)}
	})
}

// PreviousInstances records that a delete with [*] in its address stands for any number of instances, or for none.
func (l *Log) PreviousInstances(c *change.Change) {
	made := c.Prior.Presence.Condition()
	if made.IsTrue() {
		return // The previous count or for_each had an error.
	}
	l.assume(assumptionKey{kind: wire.AssumedPreviousInstances, node: c.Node}, c.Addr.String(), func() change.Assumption {
		inputs, remedy := settledBy(made)
		return change.Assumption{Range: c.Node.Range, Inputs: inputs, Remedy: remedy, Text: fmt.Sprintf(
			"Which instances of %s there were depends on %s, not known offline. One, written [*], stands for all that go, which may be none.",
			c.Node.Name, change.DescribeSources(made))}
	})
}

// NoOverlap records that a key which joins or leaves the known entries of a for_each map is only created or destroyed.
// inRest is the condition under which the entries that are not known have that key too.
func (l *Log) NoOverlap(block change.Unexpanded, key addr.Key, inRest *value.Value) {
	l.assume(assumptionKey{kind: wire.AssumedNoOverlap, node: block.Node}, block.Address+key.String(), func() change.Assumption {
		inputs, remedy := settledBy(inRest)
		return change.Assumption{Range: block.Range, Inputs: inputs, Remedy: remedy, Text: fmt.Sprintf(
			"A key joins or leaves the for_each of %s. %s, not known offline, is taken not to give that key another value.",
			block.Node.Name, change.DescribeSources(inRest))}
	})
}

// Unchanged records the arguments that are taken as unchanged although the comparison could not tell.
func (l *Log) Unchanged(c *change.Change, doubts []diff.Doubt) {
	for _, doubt := range doubts {
		key := assumptionKey{wire.AssumedUnchanged, c.Node, doubt.Path}
		a := change.Assumption{Remedy: "Pass the previous configuration with --before or --since, or a real plan with --plan."}
		switch doubt.Kind {
		case diff.NotKnown:
			if diff.Failed(doubt.Want) {
				continue
			}
		case diff.NotStored:
			key = assumptionKey{kind: wire.AssumedNotStored}
			a.Text = "State does not hold some arguments as they were written, such as " + doubt.Path + " of " + c.Node.Name + ". They are taken as unchanged."
		case diff.NotDefault:
			key.kind = wire.AssumedNotDefault
			a.Text = doubt.Path + " of " + c.Node.Name + " is not set, and state holds something other than its default, " +
				"so it may have been removed. It is taken as unchanged."
		case diff.Zero:
			key, a.Remedy = assumptionKey{kind: wire.AssumedZeroIsUnset}, passPlan
			a.Text = "Some arguments go from not set to false or 0, or back, such as " + doubt.Path + " of " + c.Node.Name +
				". Most providers do not tell these apart, so they are taken as unchanged."
		case diff.Kept:
			key.kind, a.Remedy = wire.AssumedKept, passPlan
			a.Text = doubt.Path + " of " + c.Node.Name + " is no longer set. The provider can compute it, so it is taken to keep its value."
		case diff.Reordered:
			key, a.Remedy = assumptionKey{kind: wire.AssumedReordered}, passPlan
			a.Text = "Some lists have the same elements in another order, such as " + doubt.Path + " of " + c.Node.Name + ". They are taken as sets, and so as unchanged."
		}
		l.assume(key, c.Addr.String(), func() change.Assumption {
			_, a.Range = change.Locate(c.Node.Resource.Body, doubt.Path, c.Node.Range)
			if doubt.Kind == diff.NotKnown {
				a.Inputs, a.Remedy = settledBy(doubt.Want)
				a.Text = fmt.Sprintf("%s of %s depends on %s, not known offline. It is taken as unchanged.", doubt.Path, c.Node.Name, change.DescribeSources(doubt.Want))
			}
			return a
		})
	}
}

// Effects records the arguments that change only for some values, and those that are taken to update in place but may replace.
func (l *Log) Effects(c *change.Change) {
	for _, cause := range c.Causes {
		d := cause.Difference
		if d == nil {
			continue
		}
		if d.When != nil {
			l.assume(assumptionKey{wire.AssumedChanged, c.Node, d.Path}, c.Addr.String(), func() change.Assumption {
				inputs, remedy := settledBy(d.When)
				return change.Assumption{Range: cause.Range, Inputs: inputs, Remedy: remedy, Text: fmt.Sprintf(
					"Whether %s of %s changes depends on %s, not known offline. The change is shown as possible.", d.Path, c.Node.Name, change.DescribeSources(d.When))}
			})
		}
		if c.Action == wire.Update && d.Effect != provider.Never {
			l.assume(assumptionKey{wire.AssumedMayReplace, c.Node, d.Path}, c.Addr.String(), func() change.Assumption {
				return change.Assumption{
					Text:   fmt.Sprintf("Changing %s of %s may replace it. It is taken as an update in place.", d.Path, c.Node.Name),
					Remedy: "Add -replace for " + c.Addr.String() + " to see the other order, or settle it with --facts or --plan.", Range: cause.Range,
				}
			})
		}
	}
}

// ImportMatches records that an imported object is taken to have its block's arguments.
func (l *Log) ImportMatches(c *change.Change) {
	l.assume(assumptionKey{kind: wire.AssumedImport}, c.Addr.String(), func() change.Assumption {
		return change.Assumption{Text: "An imported object cannot be read offline. It is taken to match its block.", Remedy: passPlan, Range: c.Node.Range}
	})
}

// ConditionHolds records that a precondition, a postcondition or a validation is decided only during the apply.
func (l *Log) ConditionHolds(condition hcl.Range) {
	l.assume(assumptionKey{kind: wire.AssumedCondition, detail: condition.String()}, "", func() change.Assumption {
		return change.Assumption{Range: condition, Remedy: "Check it against the values that the apply will give.",
			Text: "This condition is decided only during the apply, which stops if it is false. It is taken to hold."}
	})
}

// NoImports records that an import block is skipped, because its for_each is not known offline.
func (l *Log) NoImports(imp *config.Import, each *value.Value) {
	l.assume(assumptionKey{kind: wire.AssumedImport, detail: imp.Resource.String()}, imp.Resource.String(), func() change.Assumption {
		inputs, remedy := settledBy(each)
		return change.Assumption{Range: imp.ForEach.Range(), Inputs: inputs, Remedy: remedy, Text: "The for_each of an import depends on " +
			change.DescribeSources(each) + ", not known offline. It is taken to import nothing."}
	})
}

// SameResult records that a data source is taken to return its result in state.
func (l *Log) SameResult(c *change.Change) {
	l.assume(assumptionKey{kind: wire.AssumedDataFromState}, c.Addr.String(), func() change.Assumption {
		return change.Assumption{Text: "Data sources are taken to return what they did when the state was written.", Remedy: "Give newer results in a --data file."}
	})
}
