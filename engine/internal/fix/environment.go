package fix

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/input/vars"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/links"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// An edit goes into code that every environment shares. This file checks that it does no harm in the others.

// environment is the user's own change, planned with other variables.
type environment struct {
	analysis.Environment
	// planned is nil until the environment is first needed.
	planned *analysis.Analysis
	// findings holds the severity of each finding in planned, by its id.
	findings map[string]wire.Severity
}

// maxVarFiles bounds the variables files for which an edit is planned. The symbolic plan covers the others.
const maxVarFiles = 8

// otherEnvironments lists the one that stands for all, and then one for each variables file at hand that the request does not use.
// There are none if the configuration has no input that could differ.
func otherEnvironments(a *analysis.Analysis) []*environment {
	if len(a.Plan.Config.Variables) == 0 && !mentionsWorkspace(a.Plan) {
		return nil
	}
	environments := []*environment{{}}
	for _, name := range a.Stage.Files.Below(".") {
		inUse := slices.ContainsFunc(a.Inputs.Options.VarFlags, func(flag wire.VarFlag) bool { return path.Clean(flag.File) == name })
		ofAnotherRoot := path.Dir(name) != "." && slices.ContainsFunc(a.Stage.Files.Names(path.Dir(name)), source.IsConfiguration)
		if source.IsVariablesFile(name) && !vars.IsAutomatic(name) && !inUse && !ofAnotherRoot && len(environments) <= maxVarFiles {
			environments = append(environments, &environment{Environment: analysis.Environment{VarFile: name}})
		}
	}
	return environments
}

func mentionsWorkspace(plan *change.Plan) bool {
	return slices.ContainsFunc(plan.Config.All(), func(tree *config.Tree) bool {
		return tree.Module != nil && slices.ContainsFunc(tree.Files, func(name string) bool {
			text, _ := plan.Files.Text(name)
			return bytes.Contains(text, []byte(".workspace"))
		})
	})
}

// doubtElsewhere plans an edit in the other environments, and says for which values it holds if that is not all of them.
// here is the edit's plan in the request's own environment.
func (t *Task) doubtElsewhere(c *Candidate, texts map[string][]byte, here *change.Plan) string {
	if shared := t.sharedModuleOf(texts); shared != "" && !c.OnlyOrders && !c.ForAnyCaller {
		return "It edits " + shared + ", which other root modules may call too, and holds for the arguments that this one passes."
	}
	var harmed, unharmed []string
	var harmedBlock *refgraph.Node
	for _, env := range t.environments {
		if c.OnlyOrders && (env.VarFile == "" || t.isLargePlan()) {
			continue // What waits for what is the same for all values.
		}
		if env.planned == nil && t.Spend(2*t.planCost) {
			env.planned = t.analysis.In(env.Environment, t.Budget)
			env.findings = severities(hazard.Find(env.planned, t.rules.Detectors))
		}
		var edited *analysis.Analysis
		if env.planned != nil {
			edited = t.replan(env.planned, texts, env.planned.Stage.Prior, change.Mode{})
		}
		if edited == nil {
			return "It holds for the values that this plan has. The steps allowed for verifying fixes ran out before others were tried."
		}
		t.round.seeEnvironment(env.planned, edited)
		switch block, holds := holdsIn(c, env.planned, edited, here); {
		case holds && (c.Premise == nil || c.Premise(env.planned.Plan)) && !t.bringsHazard(env, edited):
			unharmed = append(unharmed, env.VarFile)
		default:
			harmed = append(harmed, env.VarFile)
			if harmedBlock == nil {
				harmedBlock = block
			}
		}
	}
	if len(harmed) == 0 {
		return ""
	}
	doubt := "It holds for the value that this plan has of " + inputsBehind(harmedBlock, here) + ", and may not in an environment with another."
	if files := slices.DeleteFunc(unharmed, func(name string) bool { return name == "" }); len(files) > 0 {
		doubt += " It also holds with " + strings.Join(files, ", ") + "."
	}
	if files := slices.DeleteFunc(harmed, func(name string) bool { return name == "" }); len(files) > 0 {
		doubt += " With " + strings.Join(files, ", ") + " it would destroy or change other objects, or fail."
	}
	return doubt
}

// sharedModuleOf returns the folder of an edited module that lies outside the root module's, or "".
// That is how teams with a root module for each environment share code.
func (t *Task) sharedModuleOf(texts map[string][]byte) string {
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if name = t.Files.FromRoot(name); strings.HasPrefix(name, "../") {
			return path.Dir(name)
		}
	}
	return ""
}

// bringsHazard reports whether an edit gives another environment a warning or an error that it did not have.
// A search that runs out of fuel counts as one.
func (t *Task) bringsHazard(env *environment, edited *analysis.Analysis) bool {
	return slices.ContainsFunc(hazard.Find(edited, t.rules.Detectors), func(f *hazard.Finding) bool {
		was := env.findings[f.ID]
		return f.Severity != wire.Info && was != f.Severity && was != wire.Error
	}) || !t.Spend(0)
}

// doubtInOtherUnits objects to an edit of a Terragrunt unit's source for the sake of a block that only this unit adds to it.
func (t *Task) doubtInOtherUnits(texts map[string][]byte) string {
	onlyHere := func(c *change.Change) bool { return c != nil && t.Files.IsLaidOver(c.Node.Range.Filename) }
	if !slices.ContainsFunc(t.Matches, func(m *hazard.Match) bool { return onlyHere(m.Subject) || onlyHere(m.Target) }) {
		return ""
	}
	for name := range texts {
		if !t.Files.IsLaidOver(name) {
			return "It edits the source, which other units may use, and is about a block that only this unit has. Make the edit beside that block."
		}
	}
	return ""
}

// holdsIn reports whether an edit leaves another environment with the objects that it would have had, and destroys no more there.
// If not, it also returns a block at fault, where one is known.
func holdsIn(c *Candidate, asked, edited *analysis.Analysis, here *change.Plan) (*refgraph.Node, bool) {
	wanted, left := newGoal(asked.Plan), map[addr.Instance]bool{}
	p := newProgress(wanted, c)
	unexpanded := func(node *refgraph.Node) bool {
		return slices.ContainsFunc(asked.Plan.Unexpanded, func(block change.Unexpanded) bool {
			return block.Node.Addr == node.Addr || block.Node.Kind == refgraph.Expand && block.Node.Module.Path.Contains(node.Addr.Module)
		})
	}
	for _, got := range appliedChanges(edited.Plan) {
		// Moved blocks with keys in them are right only where the instances are those that they were written for.
		if c.Rekeys != nil && c.Rekeys(got.Addr) {
			if own := here.Current(got.Addr); own == nil || asked.Stage.Prior.Previous != nil && !sameMove(own, got) {
				return got.Node, false
			}
		} else if wanted.keepsWhatIsDestroyed(got) && !slices.Contains(c.Replaces, got.Node.Addr) || wanted.deletesWhatIsRenamed(got) {
			return got.Node, false
		}
		if !ExistsAfter(got) || unexpanded(got.Node) {
			continue
		}
		at := p.address(got.Addr)
		if want := wanted.changes[at]; want == nil || !ExistsAfter(want) || !p.sameArguments(want, got) {
			return got.Node, false
		}
		left[at] = true
	}
	for _, at := range slices.SortedFunc(maps.Keys(wanted.changes), addr.Instance.Compare) {
		if want := wanted.changes[at]; ExistsAfter(want) && !left[at] && !unexpanded(want.Node) {
			return want.Node, false
		}
	}
	return nil, !hasNewProblems(countProblems(asked), edited) && !destroysMoreUnseen(asked.Plan, edited.Plan)
}

// keepsWhatIsDestroyed reports whether a change destroys an object that the goal keeps, for all values or for some.
func (g *goal) keepsWhatIsDestroyed(got *change.Change) bool {
	if !got.Destroys() {
		return false
	}
	asked := g.changes[got.Addr]
	if asked != nil && asked.Replaces() && asked.When != nil && (got.When == nil || !value.Same(asked.When, got.When)) {
		return true
	}
	return !g.destroys[got.Addr] && !g.destroys[got.Prior.Previous]
}

// deletesWhatIsRenamed reports whether a change keeps an object that the goal deletes, and gives it another identity.
// A moved block then joins two objects that are not one.
func (g *goal) deletesWhatIsRenamed(got *change.Change) bool {
	if got.Prior == nil || got.Action != wire.Update {
		return false
	}
	asked := g.changes[got.Prior.Previous]
	return asked != nil && asked.Action == wire.Delete &&
		slices.ContainsFunc(got.Node.Type.Identity(), func(argument string) bool { return links.Alters(got, argument) })
}

// sameMove reports whether two changes take their objects from the same address, or both have none.
func sameMove(a, b *change.Change) bool {
	return a.Prior == nil && b.Prior == nil || a.Prior != nil && b.Prior != nil && a.Prior.Previous == b.Prior.Previous
}

// inputsBehind names the root variables that a block depends on, and the workspace if the configuration reads it. block may be nil.
func inputsBehind(block *refgraph.Node, plan *change.Plan) string {
	g := plan.Graph
	var upstream []bool
	if block != nil && g.Resource(block.Addr) != nil {
		upstream = g.Upstream([]int{g.Resource(block.Addr).ID})
	}
	var names []string
	for _, name := range slices.Sorted(maps.Keys(g.Root.Variables)) {
		if upstream == nil || upstream[g.Root.Variables[name].ID] {
			names = append(names, "var."+name)
		}
	}
	if mentionsWorkspace(plan) {
		names = append(names, "terraform.workspace")
	}
	if len(names) == 0 {
		return "each variable"
	}
	return Listed(names)
}
