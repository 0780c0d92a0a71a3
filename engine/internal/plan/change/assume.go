package change

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/wire"
)

// Assumption is something that could not be known offline. See wire.Assumption.
type Assumption struct {
	Kind, Text, Remedy string
	Addresses          []string
	Range              hcl.Range
	Inputs             []wire.Input
}

const (
	assumedCount   = "count"
	assumedForEach = "for-each"

	passPlan = "Pass a real plan with --plan."
)

// assumptions gathers the instances of one block, or of one kind of doubt, under one assumption.
type assumptions struct {
	byKey map[assumptionKey]*Assumption
}

type assumptionKey struct {
	kind   string
	node   *refgraph.Node
	detail string
}

// assume adds an address to an assumption, which describe words when it is new.
func (p *planner) assume(key assumptionKey, address string, describe func() Assumption) {
	if p.outcome != nil {
		return
	}
	a := p.byKey[key]
	if a == nil {
		if p.byKey == nil {
			p.byKey = map[assumptionKey]*Assumption{}
		}
		a = new(describe())
		a.Kind, p.byKey[key], p.Assumptions = key.kind, a, append(p.Assumptions, a)
	}
	if n := len(a.Addresses); address != "" && (n == 0 || a.Addresses[n-1] != address) {
		a.Addresses = append(a.Addresses, address)
	}
}

// settledBy returns the inputs that would make a value known, and how to give them.
func settledBy(v *value.Value) ([]wire.Input, string) {
	var inputs []wire.Input
	for _, source := range v.Sources(maxSources) {
		input := wire.Input{Kind: source.Kind, Name: source.Name, Attribute: source.Attribute}
		if source.Instance != nil {
			input.Name = source.Instance.String()
		}
		if !slices.Contains(inputs, input) {
			inputs = append(inputs, input)
		}
	}
	slices.SortFunc(inputs, func(a, b wire.Input) int { return strings.Compare(a.Name+"."+a.Attribute, b.Name+"."+b.Attribute) })
	var remedies []string
	for _, input := range inputs {
		name := strings.TrimSuffix(input.Name+"."+input.Attribute, ".")
		remedy := map[string]string{
			"variable": "Set " + input.Name + " with -var or a variables file.",
			"data":     "Give " + name + " in a --data file.",
			"state":    "Give " + name + " with --state or in a --data file.",
			"module":   "Supply " + input.Name + " with --module, or run init first.",
			"file":     "Supply the file " + input.Name + ".",
		}[input.Kind]
		if remedy != "" && !slices.Contains(remedies, remedy) {
			remedies = append(remedies, remedy)
		}
	}
	if len(remedies) == 0 {
		return inputs, passPlan
	}
	return inputs, strings.Join(remedies[:min(len(remedies), 3)], " ")
}

func (p *planner) assumeKeys(block Unexpanded, of siblings, existing int) {
	kind, guess := assumedCount, "One instance, written [*], stands for however many there are."
	if block.Argument == byForEach {
		kind = assumedForEach
	}
	if existing > 0 {
		guess = "It is taken to keep the instances that it has."
	} else if block.Argument == byEnabled {
		guess = "It is taken as enabled."
	}
	if previous := p.Prior.previous; previous != nil && previous.unknownKeys[of] != nil && !value.Same(previous.unknownKeys[of], block.Value) {
		guess += " It is computed in another way than before, so expect instances to come or go."
	}
	p.assume(assumptionKey{kind, block.Node, guess}, block.Address, func() Assumption {
		inputs, remedy := settledBy(block.Value)
		return Assumption{Range: block.Range, Inputs: inputs, Remedy: remedy, Text: fmt.Sprintf(
			"The %s of %s depends on %s, not known offline. %s", block.Argument, block.Node.Name, describeSources(block.Value), guess)}
	})
}

func (p *planner) assumeAmong(c *Change) {
	p.assume(assumptionKey{kind: "previous-instances", node: c.Node}, c.Addr.String(), func() Assumption {
		return Assumption{
			Text:   "The previous instances of " + c.Node.Name + " are not known offline. Each instance that it has now is taken to exist.",
			Remedy: "Give the previous values with --before-var or --data, or pass --state.", Range: c.Node.Range,
		}
	})
}

func (p *planner) assumeUnchanged(c *Change, doubts []diff.Doubt) {
	for _, doubt := range doubts {
		key := assumptionKey{"unchanged", c.Node, doubt.Path}
		a := Assumption{Remedy: "Pass the previous configuration with --before or --since, or a real plan with --plan."}
		switch doubt.Kind {
		case diff.NotKnown:
			if diff.Failed(doubt.Want) {
				continue
			}
		case diff.NotStored:
			key = assumptionKey{kind: "not-stored"}
			a.Text = "State does not hold some arguments as they were written, such as " + doubt.Path + " of " + c.Node.Name + ". They are taken as unchanged."
		case diff.NotDefault:
			key.kind = "not-default"
			a.Text = doubt.Path + " of " + c.Node.Name + " is not set, and state holds something other than its default, " +
				"so it may have been removed. It is taken as unchanged."
		case diff.Zero:
			key, a.Remedy = assumptionKey{kind: "zero-is-unset"}, passPlan
			a.Text = "Some arguments go from not set to false or 0, or back, such as " + doubt.Path + " of " + c.Node.Name +
				". Most providers do not tell these apart, so they are taken as unchanged."
		case diff.Reordered:
			key, a.Remedy = assumptionKey{kind: "reordered"}, passPlan
			a.Text = "Some lists have the same elements in another order, such as " + doubt.Path + " of " + c.Node.Name + ". They are taken as sets, and so as unchanged."
		}
		p.assume(key, c.Addr.String(), func() Assumption {
			_, a.Range = Locate(c.Node.Resource.Body, doubt.Path, c.Node.Range)
			if doubt.Kind == diff.NotKnown {
				a.Inputs, a.Remedy = settledBy(doubt.Want)
				a.Text = fmt.Sprintf("%s of %s depends on %s, not known offline. It is taken as unchanged.", doubt.Path, c.Node.Name, describeSources(doubt.Want))
			}
			return a
		})
	}
}

// assumeEffects records what is not certain about the arguments that change.
func (p *planner) assumeEffects(c *Change) {
	for _, cause := range c.Causes {
		d := cause.Difference
		if d == nil {
			continue
		}
		if d.Guessed {
			p.assume(assumptionKey{"changed", c.Node, d.Path}, c.Addr.String(), func() Assumption {
				inputs, remedy := settledBy(d.Want)
				return Assumption{Range: cause.Range, Inputs: inputs, Remedy: remedy, Text: fmt.Sprintf(
					"%s of %s is computed in another way than before, from values that are not known offline. It is taken as changed.", d.Path, c.Node.Name)}
			})
		}
		if c.Action == wire.Update && d.Effect != facts.Never {
			p.assume(assumptionKey{"may-replace", c.Node, d.Path}, c.Addr.String(), func() Assumption {
				return Assumption{
					Text:   fmt.Sprintf("Changing %s of %s may replace it. It is taken as an update in place.", d.Path, c.Node.Name),
					Remedy: "Add -replace for " + c.Addr.String() + " to see the other order, or settle it with --facts or --plan.", Range: cause.Range,
				}
			})
		}
	}
}

func (p *planner) assumeImported(c *Change) {
	p.assume(assumptionKey{kind: "import"}, c.Addr.String(), func() Assumption {
		return Assumption{Text: "An imported object cannot be read offline. It is taken to match its block.", Remedy: passPlan, Range: c.Node.Range}
	})
}

func (p *planner) assumeNoImports(imp *config.Import, each *value.Value) {
	p.assume(assumptionKey{kind: "import", detail: imp.Resource.String()}, imp.Resource.String(), func() Assumption {
		inputs, remedy := settledBy(each)
		return Assumption{Range: imp.ForEach.Range(), Inputs: inputs, Remedy: remedy, Text: "The for_each of an import depends on " +
			describeSources(each) + ", not known offline. It is taken to import nothing."}
	})
}

func (p *planner) assumeSameResult(c *Change) {
	p.assume(assumptionKey{kind: "data-from-state"}, c.Addr.String(), func() Assumption {
		return Assumption{Text: "Data sources are taken to return what they did when the state was written.", Remedy: "Give newer results in a --data file."}
	})
}

func (p *planner) assumeOpaque(node *refgraph.Node, f *frame) {
	p.assume(assumptionKey{kind: "module", node: node}, string(f.addr), func() Assumption {
		call := node.Module.Call
		text := "The source of " + node.Name + " is not at hand, so the changes inside it are not shown. " +
			"All its outputs are taken to wait for all its arguments."
		if previous := p.Prior.previous; previous != nil {
			old := previous.frames[f.addr]
			if old == nil || old.module.Opaque == nil || old.module.Call.Source != call.Source || old.module.Call.Version != call.Version ||
				old.values[old.module.Opaque.Slot] == nil || !value.Same(old.values[old.module.Opaque.Slot], f.values[node.Slot]) {
				text += " Its call differs from the previous configuration's, so expect changes there."
			}
		}
		remedy := "Run init in the root module, or say where the module is with --module " + call.Source + "=DIR."
		if strings.HasPrefix(call.Source, ".") {
			remedy = strings.TrimSpace("Supply the files in " + call.Source + ". " + p.Files.Refusal(node.Module.Parent.Dir+"/"+call.Source))
		}
		return Assumption{Text: text, Remedy: remedy, Range: call.SourceRange, Inputs: []wire.Input{{Kind: "module", Name: call.Source}}}
	})
}

// assumeAboutInputs records what the kinds of input leave open for the whole plan.
func (p *planner) assumeAboutInputs() {
	general := func(kind, address, text, remedy string) {
		p.assume(assumptionKey{kind: kind}, address, func() Assumption { return Assumption{Text: text, Remedy: remedy} })
	}
	for _, c := range p.Changes {
		switch {
		case c.Prior == nil || c.Deposed != "" || c.Addr.Mode != addr.Managed:
		case c.Action == wire.Delete && !c.CreateFirst && p.Prior.FromState && !p.Prior.FlagsKnown && !p.Destroy:
			general("stored-flags", c.Addr.String(),
				"The output of show -json does not say which removed objects have create_before_destroy. They are taken not to.",
				"Pass the state file itself with --state, the previous configuration with --before or --since, or the saved plan with --plan.")
		case c.Args != nil && c.Prior.Args == nil && c.Prior.Stored != nil && !isBuiltin(c.Node) && p.ImportedPlan == nil && !p.Destroy:
			general("provider-defaults", "",
				"Nothing is refreshed, so the objects are taken to be as state has them. A value in state that no argument sets is taken "+
					"as the provider's own, so an argument that was removed may be missed.",
				"Pass the previous configuration too with --before or --since, or a real plan with --plan.")
		}
	}
	if p.Prior.previous != nil && p.Prior.applies <= 1 && p.ImportedPlan == nil {
		p.assumeSameProviders()
		p.assumeAboutPreviousModules()
		p.assumeSameFiles()
	}
	if p.ImportedPlan != nil && p.Config == p.ImportedPlan.Outline {
		general("plan-outline", "", "Plan JSON leaves out locals, lifecycle settings, conditions and dynamic blocks. "+
			"Order that passes only through those is missing, unless state records it. Order taken from state may be out of date.",
			"Pass the configuration's folder too, or the saved plan file itself.")
	}
}
