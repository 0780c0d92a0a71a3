package safe

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/wire"
)

// wisher says what each rule's findings ask of the order.
type wisher struct {
	*analysis.Analysis
	// instances holds the changes of each resource.
	instances map[*refgraph.Node][]*change.Change
	finding   *hazard.Finding
	// made counts the wishes.
	made int
}

func newWisher(a *analysis.Analysis) *wisher {
	w := &wisher{Analysis: a, instances: map[*refgraph.Node][]*change.Change{}}
	for _, c := range a.Plan.Changes {
		w.instances[c.Node] = append(w.instances[c.Node], c)
	}
	return w
}

// pairing is some subjects of a finding, each of which is to be ordered against all of some targets.
type pairing struct {
	*hazard.Match
	subjects, targets []*change.Change
}

// pairings returns a finding's matches one by one. Where many hold many it returns all as one, since the matches may not list every pair.
func pairings(f *hazard.Finding) []pairing {
	var single []pairing
	all, seen := pairing{Match: f.Matches[0]}, map[*change.Change]bool{}
	for _, m := range f.Matches {
		if m.Subject == nil || m.Target == nil {
			continue
		}
		single = append(single, pairing{m, []*change.Change{m.Subject}, []*change.Change{m.Target}})
		if !seen[m.Subject] {
			seen[m.Subject], all.subjects = true, append(all.subjects, m.Subject)
		}
		if !seen[m.Target] {
			seen[m.Target], all.targets = true, append(all.targets, m.Target)
		}
	}
	unlike := func(p pairing) bool {
		return p.Subject.Node == p.Target.Node || p.KeepsName != all.KeepsName || p.Subject.Action == wire.Delete != (all.Subject.Action == wire.Delete)
	}
	if len(single) <= max(len(all.subjects), len(all.targets)) || slices.ContainsFunc(single, unlike) {
		return single
	}
	return []pairing{all}
}

func (w *wisher) needs(f *hazard.Finding) []*need {
	// The order takes a change that may replace as an update, and so does the safe one.
	planned := *f
	planned.Matches = slices.DeleteFunc(slices.Clone(f.Matches), func(m *hazard.Match) bool { return m.IfReplaced })
	if f = &planned; len(f.Matches) == 0 {
		return nil
	}
	w.finding = f
	var needs []*need
	add := func(ways ...[]*wish) {
		for i := range ways {
			ways[i] = slices.DeleteFunc(ways[i], func(w *wish) bool { return len(w.before) == 0 || len(w.after) == 0 })
		}
		if len(ways[len(ways)-1]) > 0 {
			needs = append(needs, &need{ways})
		}
	}
	if f.Rule == hazard.NameCollision {
		for _, m := range f.Matches {
			add(w.destroyFirst(m))
		}
		return needs
	}
	if f.Rule == hazard.PrematureRead {
		add(w.readLater())
		return needs
	}
	for _, p := range pairings(f) {
		if ways := w.ways(p); ways != nil {
			add(ways...)
		}
	}
	return needs
}

func (w *wisher) ways(p pairing) [][]*wish {
	subject, target := p.Subject.Name(), p.Target.Name()
	if len(p.subjects)+len(p.targets) > 2 {
		subject, target = p.Subject.Node.Name, p.Target.Node.Name
	}
	one := func(rule string, before, after []wire.Step, text string) [][]*wish {
		return [][]*wish{{w.wish(p.Match, rule, before, after, text)}}
	}
	switch rule := w.finding.Rule; {
	case rule == hazard.DestroyBeforeUnlink || rule == hazard.ReplaceWhileLinked:
		return w.letGo(p, subject, target)
	case rule == hazard.MissingStateDependency || rule == hazard.MissingPrerequisite && p.Subject.Action == wire.Delete:
		return one(ruleDependency, destroys(p.subjects), destroys(p.targets), subject+" needs "+target+", so it is destroyed first.")
	case rule == hazard.HiddenDependency || rule == hazard.MissingPrerequisite:
		return one(ruleDependency, writers(p.targets), writers(p.subjects), subject+" needs "+target+", so it waits for it.")
	case rule == hazard.EmptyResourceGap || rule == hazard.LostModuleDependency:
		return one(ruleDependency, writers(w.allOf(p.targets)), writers(w.allOf(p.subjects)),
			p.Subject.Node.Name+" depends on "+p.Target.Node.Name+" through something that has no steps.")
	case rule == hazard.RenameWithoutMove || rule == hazard.IndexShift:
		frees := destroys(p.targets)
		if len(frees) == 0 {
			frees = writers(p.targets)
		}
		return one(ruleFreeName, frees, writers(p.subjects), target+" gives up the name before "+subject+" takes it.")
	default:
		return nil
	}
}

// letGo frees the targets before they are destroyed: by the subjects' own updates if that can be, or else by an unlink.
func (w *wisher) letGo(p pairing, subject, target string) [][]*wish {
	gone, made := destroys(p.targets), writers(p.targets)
	text := subject + " lets go of " + target + " before that is destroyed."
	unlinking := append(w.unlink(p.Match, p.subjects, p.targets, text),
		w.wish(p.Match, ruleRelink, made, stepsOf(wire.OpUpdate, stay(p.subjects)), subject+" links to the new "+target+"."))
	idle := func(c *change.Change) bool { return c.Action != wire.Update || c.NotApplied }
	if len(made) > 0 && p.KeepsName || slices.ContainsFunc(p.subjects, idle) {
		return [][]*wish{append(unlinking, w.eachOwn(p.Match, p.targets, false)...)}
	}
	updating := []*wish{w.wish(p.Match, ruleUnlinkFirst, writers(p.subjects), gone, text)}
	updating[0].overrides = true
	return [][]*wish{
		append(updating, w.eachOwn(p.Match, w.withGenerators(p.targets), true)...),
		append(unlinking, w.eachOwn(p.Match, p.targets, false)...),
	}
}

// withGenerators adds the replaced objects that only generate values for some changes, such as a random name.
// Nothing collides when they are created first.
func (w *wisher) withGenerators(changes []*change.Change) []*change.Change {
	all, seen := slices.Clone(changes), map[*change.Change]bool{}
	for i := 0; i < len(all); i++ {
		for _, cause := range all[i].Causes {
			for _, from := range cause.From {
				if c := w.Plan.Current(from); c != nil && c.Action == wire.Replace && !seen[c] && w.Plan.Facts.Provider(facts.ProviderOf(from.Type)).NoAPI {
					seen[c], all = true, append(all, c)
				}
			}
		}
	}
	return all
}

// eachOwn orders the two steps of each change that is a replacement.
func (w *wisher) eachOwn(m *hazard.Match, changes []*change.Change, createFirst bool) []*wish {
	var wishes []*wish
	for i, c := range changes {
		rule, before, after, text := ruleFreeName, destroys(changes[i:i+1]), writers(changes[i:i+1]), "The old "+c.Name()+" goes before the new one is created."
		if createFirst {
			rule, before, after, text = ruleCreateFirst, after, before, "The new "+c.Name()+" is created while the old one is still in use."
		}
		wishes = append(wishes, w.wish(m, rule, before, after, text))
	}
	return wishes
}

// unlink adds an update that comes before the targets' destroys, and before each subject's own update.
func (w *wisher) unlink(m *hazard.Match, subjects, targets []*change.Change, text string) []*wish {
	subjects = stay(subjects)
	wishes := []*wish{w.wish(m, ruleUnlinkFirst, stepsOf(wire.OpUnlink, subjects), destroys(targets), text)}
	for i, c := range subjects {
		wishes = append(wishes, w.wish(m, ruleRelink, stepsOf(wire.OpUnlink, subjects[i:i+1]), writers(subjects[i:i+1]),
			c.Name()+" is updated twice: first only to let go."))
	}
	return wishes
}

// destroyFirst frees a unique name before it is asked for again. What holds the object lets go meanwhile.
func (w *wisher) destroyFirst(m *hazard.Match) []*wish {
	own, name := []*change.Change{m.Subject}, m.Subject.Name()
	free := w.wish(m, ruleFreeName, destroys(own), writers(own), "The old "+name+" gives up its name before the new one takes it.")
	free.overrides = true
	return append(w.unlink(m, m.Holders, own, "What uses "+name+" lets go before that is destroyed."), free,
		w.wish(m, ruleRelink, writers(own), stepsOf(wire.OpUpdate, stay(m.Holders)), "What used "+name+" links to the new one."))
}

// readLater moves a lookup into the apply: after what it looks for, and before what reads it.
func (w *wisher) readLater() []*wish {
	var wishes []*wish
	var reads []wire.Step
	first := w.finding.Matches[0]
	for _, m := range w.finding.Matches {
		read := stepsOf(wire.OpRead, []*change.Change{m.Subject})
		if made := writers([]*change.Change{m.Target}); len(made) > 0 {
			wishes = append(wishes, w.wish(m, ruleDependency, made, read, m.Subject.Name()+" looks for "+m.Target.Name()+", so it waits for it."))
			reads = append(reads, read...)
		}
	}
	var readers []*change.Change
	reaches := map[*refgraph.Deps]bool{}
	for _, node := range w.Plan.Graph.Nodes {
		if w.Plan.Budget.SpendOutside(1) == nil && refgraph.Fold(node.ApplyDeps, reaches, func(set *refgraph.Deps) bool {
			return slices.Contains(set.Members, first.Subject.Node.Addr) || slices.ContainsFunc(set.Parts, func(part *refgraph.Deps) bool { return reaches[part] })
		}) {
			readers = append(readers, w.instances[node]...)
		}
	}
	return append(wishes, w.wish(first, ruleDependency, reads, writers(readers), "It depends on "+first.Subject.Node.Name+", which is now read during the apply."))
}

// unlinkFrom frees the objects that became destroy-first only because something that they depend on had to.
func (w *wisher) unlinkFrom(turned map[string]string) []*wish {
	var wishes []*wish
	for _, c := range w.Plan.Changes {
		for i := 0; len(turned) > 0 && c.Action == wire.Update && i < len(c.Causes); i++ {
			for _, from := range c.Causes[i].From {
				finding, found := turned[from.String()]
				if !found || from.Mode != addr.Managed {
					continue
				}
				m, held := &hazard.Match{Range: c.Causes[i].Range}, []*change.Change{w.Plan.Current(from)}
				for _, wish := range w.unlink(m, []*change.Change{c}, held, c.Name()+" lets go of "+from.String()+" before that is destroyed.") {
					wish.finding, wishes = finding, append(wishes, wish)
				}
			}
		}
	}
	return wishes
}

func (w *wisher) wish(m *hazard.Match, rule string, before, after []wire.Step, text string) *wish {
	w.made++
	reason := wire.Reason{Rule: rule, Text: text, Range: w.Inputs.Place(m.Range)}
	if reason.Range == nil && m.Subject != nil {
		reason.State = m.Subject.Addr.String()
	}
	return &wish{finding: w.finding.ID, rank: w.made, before: before, after: after, reason: reason}
}

// allOf returns every instance of the resources of some changes.
func (w *wisher) allOf(changes []*change.Change) []*change.Change {
	var all []*change.Change
	seen := map[*refgraph.Node]bool{}
	for _, c := range changes {
		if !seen[c.Node] {
			seen[c.Node], all = true, append(all, w.instances[c.Node]...)
		}
	}
	return all
}
