package roots

import (
	"maps"
	"slices"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/wire"
)

// progress is how far a root has come in the stage planAll.
type progress struct {
	// distance counts the links from the nearest root that the change may reach, up to maxDistance.
	distance int
	// decided says that the root's status and result are final.
	decided bool
	// outputs is nil until they have been evaluated.
	outputs *outputs
	// findings are those between this root and the ones that it reads.
	findings []wire.Finding
	// changesRead holds the changed files that its plan read, relative to the root.
	changesRead []string
	// failedBefore says that the previous configuration has errors.
	failedBefore bool
}

// maxDistance bounds how far unchanged roots are evaluated for their outputs. One at this distance is evaluated without the
// outputs that it reads itself, so that a change to the last root of a long chain does not evaluate them all.
const maxDistance = 4

// A batch of tasks runs in parallel. Once as many roots wait for the host, no further batch starts, because each of them
// keeps its parsed files.
const batchSize = 128

// task is the work on one root. Running it writes only to the task and to its root.
type task struct {
	*root
	// onlyOutputs is for an unchanged root that another one reads.
	onlyOutputs bool
	cache       *config.Cache
	needs       []wire.Need
	fuelSpent   int64
}

// planAll is the stage that plans each root that the change reaches.
func (r *Run) planAll() []wire.Need {
	r.measureDistances()
	return r.work(func(q *queue) {
		for _, t := range r.inReadOrder {
			if len(q.tasks) < batchSize && !t.decided {
				q.consider(t)
			}
		}
	})
}

func (r *Run) measureDistances() {
	for _, t := range r.roots {
		if t.distance = maxDistance; t.reach != unreached {
			t.distance = 0
		}
	}
	for _, t := range slices.Backward(r.inReadOrder) {
		for l := range t.outputLinks() {
			l.to.distance = min(l.to.distance, t.distance+1)
		}
	}
}

// work runs the batches of tasks that fill gives, until it gives none. It returns the needs of those that could not finish.
func (r *Run) work(fill func(*queue)) []wire.Need {
	var needs []wire.Need
	waiting := map[*root]bool{}
	for len(waiting) < batchSize {
		q := &queue{seen: maps.Clone(waiting)}
		if fill(q); len(q.tasks) == 0 || !r.hasFuel() {
			break
		}
		if !r.runBatch(q.tasks) {
			break
		}
		for _, t := range q.tasks {
			if needs = append(needs, t.needs...); r.gathering && len(t.needs) > 0 {
				waiting[t.root] = true
			} else {
				r.fuelSpent += t.fuelSpent
				r.releaseFiles(t.Path)
			}
		}
	}
	return needs
}

// runBatch runs tasks in parallel. The environments of one folder take turns, because they share its parsed files.
//
// Once the tasks have taken too much, no more start. Which have run by then depends on timing, so all are undone, and it
// returns false.
func (r *Run) runBatch(tasks []*task) bool {
	earlier := make([]root, len(tasks))
	for i, t := range tasks {
		earlier[i] = *t.root
	}
	var groups [][]*task
	groupOf := map[string]int{}
	for _, t := range tasks {
		t.cache = r.filesOf(t.Path)
		if _, known := groupOf[t.Path]; !known {
			groupOf[t.Path], groups = len(groups), append(groups, nil)
		}
		groups[groupOf[t.Path]] = append(groups[groupOf[t.Path]], t)
	}
	total := r.newBudget().TotalFuel
	var fuel atomic.Int64
	tooMuch := func() bool {
		// The results get half of the memory, and the roots being planned the rest.
		return total.Check(fuel.Load()/rootsInBudget) != nil || total.Check(limit.MemoryFuel(2*r.resultBytes.Load())) != nil
	}
	inParallel(r, groups, func(group []*task) {
		for _, t := range group {
			if tooMuch() {
				return
			}
			if bug := r.options.Guard(func() { r.run(t) }); bug != nil {
				r.fail(t, "engine-failure", "The engine failed", bug.Error())
			}
			if fuel.Add(t.fuelSpent); !t.onlyOutputs {
				r.resultBytes.Add(bytesOf(t.Result))
			}
		}
		if r.isDecided(group[0].Path) {
			*group[0].cache = config.Cache{} // The rest of the batch need not wait for this memory.
		}
	})
	if !tooMuch() {
		return true
	}
	for i, t := range tasks {
		*t.root = earlier[i]
		for _, l := range t.links {
			l.release = nil
		}
	}
	r.runOutOfFuel(total)
	return false
}

// bytesOf estimates the memory of a result, which may be nil.
func bytesOf(result *wire.Result) int64 {
	if result == nil {
		return 0
	}
	const perEntry = 300
	return perEntry * int64(len(result.Changes)+len(result.Steps)+len(result.Edges)+len(result.Refresh.Steps)+len(result.Refresh.Edges))
}

func (r *Run) filesOf(dir string) *config.Cache {
	if r.ownFiles[dir] == nil {
		r.ownFiles[dir] = &config.Cache{Outside: &r.sharedFiles}
	}
	return r.ownFiles[dir]
}

// releaseFiles drops a folder's parsed files, unless an environment of it has yet to be planned.
func (r *Run) releaseFiles(dir string) {
	if r.isDecided(dir) {
		delete(r.ownFiles, dir)
	}
}

// isDecided reports whether every environment of a folder is.
func (r *Run) isDecided(dir string) bool {
	return !slices.ContainsFunc(r.states.byDir[dir], func(t *root) bool { return !t.decided })
}

const rootsInBudget = 50

// hasFuel reports whether more roots may be planned, and reports the limit once if not. Each root has a budget of its own.
// Together they may spend that of rootsInBudget, or just one budget if the host has lowered it.
func (r *Run) hasFuel() bool {
	total := r.newBudget().TotalFuel
	if chosen := r.req.Options.Limits.TotalSteps; chosen == 0 || chosen > limit.Defaults.TotalSteps {
		total.Max *= rootsInBudget
	}
	if total.Check(r.fuelSpent) != nil && !r.outOfFuel {
		r.runOutOfFuel(total)
	}
	return !r.outOfFuel
}

func (r *Run) runOutOfFuel(total limit.Limit) {
	r.outOfFuel = true
	r.report(total.Diagnostic(hcl.Range{}))
}

// queue collects the tasks that are ready to run.
type queue struct {
	tasks []*task
	// seen holds the roots that have a task here, or that cannot have one yet.
	seen map[*root]bool
}

// consider decides that a root is unchanged, or queues what is needed to plan it.
func (q *queue) consider(t *root) {
	disturbed := false
	for l := range t.outputLinks() {
		if !l.to.decided {
			return
		}
		disturbed = disturbed || l.to.outputs.disturbReaders()
	}
	if t.reach == unreached && !disturbed && t.Status != wire.RootRemoved {
		t.decided, t.Status = true, wire.RootUnchanged
	} else if !q.seen[t] && q.requireOutputs(t) {
		q.seen[t], q.tasks = true, append(q.tasks, &task{root: t})
	}
}

// requireOutputs reports whether the outputs that a root reads are all at hand. It queues the work for those that are not.
func (q *queue) requireOutputs(t *root) bool {
	ready := true
	for l := range t.outputLinks() {
		if l.to.outputs != nil {
			continue
		}
		if ready = false; q.seen[l.to] {
			continue
		}
		if q.seen[l.to] = true; l.to.distance == maxDistance || q.requireOutputs(l.to) {
			q.tasks = append(q.tasks, &task{root: l.to, onlyOutputs: true})
		}
	}
	return ready
}
