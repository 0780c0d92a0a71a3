package applylog

import (
	"slices"
	"strconv"
	"time"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/wire"
)

// run is an Apply that is being read.
type run struct {
	*Apply
	reader *reader
	// planning says that a line of the plan was seen, and planEnded that its last line was.
	// applying says that a managed object's step was seen, and completed that the tool said "Apply complete!".
	planning, planEnded, applying, completed bool
	// hasVersion says that the run starts with the first line of -json output.
	hasVersion bool
	// lastPlanned is the object whose heading was last in the printed plan.
	lastPlanned *Object
	block       errorBlock
	clock       clock
}

// phase is the part of a step that a line reports.
type phase uint8

const (
	started phase = iota
	progressed
	completed
	errored
)

// event is one line about a step. Its slices are valid only until the next line is read.
type event struct {
	address, key, id []byte
	op               wire.Op
	phase            phase
	elapsed          time.Duration
	timed            bool
}

// maxIDBytes bounds the id that is kept. A longer one is some resource's whole content.
const maxIDBytes = 512

// object returns the object at an address, or nil if the text is no address.
func (run *run) object(address []byte) *Object {
	if o := run.objects[string(address)]; o != nil {
		return o
	}
	text := string(address)
	instance, ok := parseAddress(text)
	if !ok {
		return nil
	}
	o := &Object{Addr: instance}
	run.objects[text], run.Objects = o, append(run.Objects, o)
	run.reader.entries++
	return o
}

func parseAddress(text string) (addr.Instance, bool) {
	const maxAddressBytes = 2048
	if len(text) > maxAddressBytes {
		return addr.Instance{}, false
	}
	instance, err := addr.ParseInstance(text)
	return instance, err == nil && instance.Mode != addr.Ephemeral && !instance.HasWildcard()
}

// step records a line about a step.
func (r *reader) step(e event) {
	if len(e.id) > maxIDBytes {
		e.id = nil
	}
	run := r.run()
	if run.block.quotesProvisioner() && run.objects[string(e.address)] == nil {
		return
	}
	if e.phase == started && run.endsBefore(e) {
		run = r.newRun()
	}
	o := run.object(e.address)
	if o == nil || (e.op == wire.OpRead) != (o.Addr.Mode == addr.Data) {
		return
	}
	if e.op != wire.OpRead && !run.applying {
		run.beginApplying()
	}
	run.block.close()
	s := o.running(e)
	if s == nil && (e.phase != started && o.Step(e.op) != nil || len(o.Steps) >= maxStepsPerObject) {
		return // A ticker may print once more after its step has ended.
	}
	if s == nil {
		s = &Step{Object: o, Op: e.op, Key: string(e.key), Status: wire.StepRunning}
		o.Steps, run.Steps = append(o.Steps, s), append(run.Steps, s)
		run.LacksStart = run.LacksStart || e.phase != started && e.op != wire.OpRead
		r.entries++
	}
	if s.ObjectID == "" && len(e.id) > 0 {
		if s.ObjectID = string(e.id); o.ID == "" && (e.op == wire.OpUpdate || e.op == wire.OpDestroy) {
			o.ID = s.ObjectID
		}
	}
	run.clock.record(s, e, r.prefix.stamp)
	switch e.phase {
	case completed:
		s.Status = wire.StepDone
	case errored:
		s.Status = wire.StepFailed
	default:
	}
}

// maxStepsPerObject leaves room for several deposed objects.
const maxStepsPerObject = 32

// running returns the step that a line of progress or an end is about, or nil.
func (o *Object) running(e event) *Step {
	if e.phase == started {
		return nil
	}
	var found *Step
	for _, s := range o.Steps {
		if s.Op == e.op && s.Status == wire.StepRunning && (found == nil || len(e.id) > 0 && s.ObjectID == string(e.id)) {
			found = s
		}
	}
	return found
}

// endsBefore reports whether a step that starts belongs to a later run than this one.
func (run *run) endsBefore(e event) bool {
	o := run.objects[string(e.address)]
	switch {
	case run.completed || len(run.Errors) > 0 && (!run.applying || e.op == wire.OpRead):
		return true
	case o == nil || e.op == wire.OpRead:
		return false
	default:
		return slices.ContainsFunc(o.Steps, func(s *Step) bool {
			return s.Op == e.op && s.Key == string(e.key) && (e.op != wire.OpDestroy || s.ObjectID == string(e.id))
		})
	}
}

func (run *run) beginApplying() {
	run.applying = true
	// The apply of a saved plan lists its changes with -json, and has no summary of them.
	if run.hasVersion && run.lastPlanned != nil {
		run.HasWholePlan = true
	}
}

// provisioner records a line from a provisioner of an object's running step.
func (r *reader) provisioner(address []byte) {
	run := r.run()
	if o := run.objects[string(address)]; o != nil {
		if i := slices.IndexFunc(o.Steps, func(s *Step) bool { return s.Status == wire.StepRunning }); i >= 0 {
			o.Steps[i].Provisioned = true
			run.clock.record(o.Steps[i], event{phase: progressed}, r.prefix.stamp)
		}
	}
}

// refreshed records that an object existed when the plan was made.
func (r *reader) refreshed(address, key, id []byte) {
	run := r.planningRun()
	run.planning = true
	if o := run.object(address); o != nil && len(key) == 0 && o.Addr.Mode == addr.Managed {
		if o.Refreshed = true; o.ID == "" && len(id) <= maxIDBytes {
			o.ID = string(id)
		}
	}
}

// planned records one change of a plan, and returns its object or nil. The action is "" for an import or a move alone.
func (r *reader) planned(address, key []byte, action wire.Action) *Object {
	run := r.planningRun()
	o := run.object(address)
	if o == nil || (action == wire.Read) != (o.Addr.Mode == addr.Data) {
		return nil
	}
	if run.lastPlanned == nil {
		run.dropPlanTimeReads()
	}
	run.planning, run.lastPlanned = true, o
	switch {
	case len(key) > 0 && len(o.Deposed) < maxStepsPerObject:
		o.Deposed = append(o.Deposed, string(key))
	case len(key) > 0:
	case o.Planned == "" || o.Planned == wire.Delete && action != "":
		// With -json a deposed object's delete has no key. The current object's action counts.
		o.Planned = action
	}
	return o
}

// planSummary records the last line of a plan.
func (r *reader) planSummary(stated Totals) {
	run := r.run()
	if run.applying || run.completed {
		run = r.newRun()
	}
	run.dropPlanTimeReads()
	var listed Totals
	for _, o := range run.Objects {
		listed.Destroy += len(o.Deposed)
		switch o.Planned {
		case wire.Create:
			listed.Add++
		case wire.Update:
			listed.Change++
		case wire.Delete:
			listed.Destroy++
		case wire.Replace, wire.ReplaceCreateFirst:
			listed.Add, listed.Destroy = listed.Add+1, listed.Destroy+1
		default:
		}
	}
	run.Totals = stated
	run.planning, run.planEnded, run.HasWholePlan = true, true, run.hasVersion || listed == stated
}

// dropPlanTimeReads forgets the reads that were done so far, which belong to the plan and not to the apply.
func (run *run) dropPlanTimeReads() {
	run.Steps = slices.DeleteFunc(run.Steps, func(s *Step) bool {
		if s.Status == wire.StepDone {
			s.Steps = nil
		}
		return s.Status == wire.StepDone
	})
}

// applySummary records the last line of an apply that succeeded.
func (r *reader) applySummary(stated Totals) {
	run := r.run()
	if len(run.Errors) > 0 {
		// Errors before a successful end are another program's, or those of an earlier try.
		if run.applying && slices.ContainsFunc(run.Steps, func(s *Step) bool { return s.Status != wire.StepDone }) {
			run = r.newRun()
		}
		run.Errors = nil
	}
	run.block.close()
	run.completed, run.Totals = true, stated
	shown := 0
	for _, s := range run.Steps {
		if s.Op != wire.OpRead {
			shown++
		}
	}
	run.LacksStart = run.LacksStart || !run.HasWholePlan && shown < stated.Add+stated.Change+stated.Destroy
}

func number(digits []byte) int {
	n, _ := strconv.Atoi(string(digits)) // What is no number counts as none.
	return n
}

// finish settles what only the end of a run tells.
func (run *run) finish() {
	run.block.close()
	if run.planning && !run.planEnded && !run.applying {
		run.dropPlanTimeReads()
	}
	run.settleErrors()
	switch hasFailed := slices.ContainsFunc(run.Steps, func(s *Step) bool { return s.Status == wire.StepFailed }); {
	case run.completed:
		run.Status = wire.ApplyComplete
	case len(run.Errors) > 0 || hasFailed:
		run.Status = wire.ApplyFailed
	case len(run.Steps) == 0:
		run.Status = wire.ApplyPlanned
	default:
		run.Status = wire.ApplyUnfinished
	}
	run.clock.finish(run.Steps)
	run.Objects = slices.DeleteFunc(run.Objects, func(o *Object) bool {
		return len(o.Steps)+len(o.Deposed) == 0 && o.Planned == "" && o.Previous == nil && !o.Refreshed && !o.Importing
	})
}
