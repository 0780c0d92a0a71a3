// Package applylog reads what "apply" or "plan" printed, as text or with -json.
//
// It takes a log as people have it: in colour, behind a CI server's timestamps or Terragrunt's prefixes, among other output,
// and cut off at either end. A line that it does not know is skipped. A log can hold secrets, so of the text kept here only
// Error.Summary may be shown, and only once it is masked.
package applylog

import (
	"time"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/wire"
)

// Log is the applies in one file.
type Log struct {
	// Applies are in the order in which they start. A plan that is followed by its apply is one with it.
	Applies []*Apply
	// Engine is the tool that wrote the log, and Version its release, where those can be told.
	Engine  wire.Engine
	Version string
}

// Apply is one run of the tool.
type Apply struct {
	// Line, Unit and Status are as in wire.LoggedApply.
	Line   int
	Unit   string
	Status wire.ApplyStatus
	// Objects are the instances that the log names, and Steps what it shows being done to them. Both are in the order of the log.
	Objects []*Object
	Steps   []*Step
	Errors  []*Error
	// HasWholePlan says that the log lists every planned change, so that an object with no Planned action does not change.
	HasWholePlan bool
	// Totals are those of the last summary line, and zero without one. A log that is cut names fewer steps than they count.
	Totals Totals
	// LacksStart says that the log begins in the middle of the apply, or holds only its errors.
	LacksStart bool
	// PlanFailed says that the errors came while the tool planned, so that nothing was applied.
	PlanFailed bool
	// Interrupted says that the tool was told to stop.
	Interrupted bool
	// ErrorAfterEnd is the line of the first error after "Apply complete!", or 0. It may be another run's, or another program's.
	ErrorAfterEnd int

	// objects holds each of Objects by its address, as the log spells it.
	objects map[string]*Object
}

// Totals are the numbers in the last line of a plan or of an apply.
type Totals struct{ Add, Change, Destroy int }

// Object returns what the log says about an instance, or nil.
func (a *Apply) Object(address addr.Instance) *Object { return a.objects[address.String()] }

// HasEveryStep reports whether the log runs from the start of an apply to its successful end.
func (a *Apply) HasEveryStep() bool { return a.Status == wire.ApplyComplete && !a.LacksStart }

// Object is one resource instance.
type Object struct {
	Addr addr.Instance
	// Planned is the action in the printed plan, or "". With -json, every replacement is wire.Replace.
	Planned wire.Action
	// Previous is its address before a move, or nil.
	Previous *addr.Instance
	// Deposed holds the keys of its deposed objects that the printed plan destroys.
	Deposed []string
	// Refreshed says that it existed when the plan was made.
	Refreshed, Importing bool
	// ID is the id of the object that existed, if the log gives it.
	ID    string
	Steps []*Step
}

// Step is one operation that the log shows.
type Step struct {
	*Object
	Op wire.Op
	// Key is the deposed key of the object that is destroyed. Output with -json has none.
	Key string
	// ObjectID is the id of the object that the step acts on, if the log gives it.
	ObjectID string
	// Status is done, failed or running.
	Status wire.StepStatus
	// Elapsed is the time that the tool printed, in whole seconds, and Timed says that it printed one.
	// Inexact says that this is from a line of progress, and not from the step's end.
	Elapsed        time.Duration
	Timed, Inexact bool
	// Provisioned says that a provisioner of the step started.
	Provisioned bool
	// First and Last are the first and the last sign of the step. First.Order is 0 if the log lacks the step's start.
	First, Last Moment
}

// Moment is when something in the log happened.
type Moment struct {
	// Order numbers the events of an apply from 1.
	Order int
	// At counts from the start of the first step. It is from timestamps if the log has good ones,
	// and is otherwise worked out from the elapsed times.
	At time.Duration

	stamp stamp
}

// DoneBefore reports whether the log shows that s was done before other started.
func (s *Step) DoneBefore(other *Step) bool {
	return s.Status == wire.StepDone && s.Last.Order < other.First.Order
}

// Error is one error that the tool printed.
type Error struct {
	Line    int
	Summary string
	// Detail is for matching only. It has no source lines.
	Detail  string
	Symptom wire.Symptom
	// Addr is the instance that the tool names. It names none for the destroy of an object that has no block.
	Addr *addr.Instance
	// Block is the resource around the source line that the error points at, and SourceLine is that line's number. Both may be zero.
	Block      addr.Block
	SourceLine int
	// Step is the step that the error ended, or nil if the log does not show one.
	Step *Step

	// words is the error's text as Says searches it.
	words string
	// printed counts the times that the log has it.
	printed int
	// isOwn says that its box, or its JSON, shows it to be the tool's.
	isOwn bool
}

// Text returns all the words of the error.
func (e *Error) Text() string { return e.Summary + "\n" + e.Detail }

// Step returns the object's last step with an operation, or nil.
func (o *Object) Step(op wire.Op) *Step {
	for i := len(o.Steps) - 1; i >= 0; i-- {
		if o.Steps[i].Op == op {
			return o.Steps[i]
		}
	}
	return nil
}

// Action returns what the apply was to do to the object: by the printed plan, or else as far as its steps show.
// A replacement of which the log has only one step then reads as a create or a delete. It is "" if the log shows nothing.
func (o *Object) Action() wire.Action {
	create, destroy := o.Step(wire.OpCreate), o.Step(wire.OpDestroy)
	switch {
	case create != nil && destroy != nil && (o.Planned == "" || o.Planned == wire.Replace) && len(o.Deposed) == 0:
		if create.Last.Order < destroy.Last.Order {
			return wire.ReplaceCreateFirst
		}
		return wire.Replace
	case o.Planned != "":
		return o.Planned
	case create != nil:
		return wire.Create
	case o.Step(wire.OpUpdate) != nil:
		return wire.Update
	case o.Step(wire.OpRead) != nil:
		return wire.Read
	case destroy != nil && destroy.Key == "":
		return wire.Delete
	default:
		return ""
	}
}
