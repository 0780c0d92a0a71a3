package fix

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/change"
	"github.com/plangraph/plangraph/engine/internal/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// commandLine is what every command of a request has in common.
type commandLine struct {
	// tool is the program, after any environment that it needs.
	tool string
	// variables are the user's variable flags, quoted.
	variables []string
	// note says what the user must add to them.
	note string
}

func newCommandLine(a *analysis.Analysis) commandLine {
	line := commandLine{tool: toolName(a)}
	if workspace := a.Plan.Workspace; workspace != "" && workspace != "default" {
		line.tool = "TF_WORKSPACE=" + quote(workspace) + " " + line.tool
	}
	options, secret := a.Inputs.Options, secretVariables(a.Plan.Graph)
	for _, flag := range options.VarFlags {
		switch name, _, _ := strings.Cut(flag.Var, "="); {
		case flag.File != "":
			line.variables = append(line.variables, "-var-file="+quote(flag.File))
		case secret[name]:
			// A flag keeps its precedence over files, which TF_VAR_ would lose. The shell stops if the variable is not set.
			shellName := "VAR_" + strings.Map(func(r rune) rune {
				if isPlain(r, "") {
					return r
				}
				return '_'
			}, name)
			line.variables = append(line.variables, "-var "+quote(name+"=")+`"${`+shellName+`?}"`)
			line.note = sentences(line.note, "Set "+shellName+" in your shell to the value of var."+name+", which is not shown.")
		default:
			line.variables = append(line.variables, "-var "+quote(flag.Var))
		}
	}
	if len(options.Variables) > 0 || len(a.Stage.Variables) > 0 {
		line.note = sentences(line.note, "Give each command the variables that this plan had.")
	}
	return line
}

func toolName(a *analysis.Analysis) string {
	if a.Plan.Dialect.Engine == wire.OpenTofu {
		return "tofu"
	}
	return "terraform"
}

// secretWords in a variable's name are taken to mean that it is sensitive, whether or not it says so.
var secretWords = []string{"password", "passphrase", "secret", "token", "credential", "private_key", "api_key", "access_key"}

// secretVariables returns the root variables that are sensitive, or feed a variable or output that is.
func secretVariables(g *refgraph.Graph) map[string]bool {
	names, secret := map[string]bool{}, make([]bool, len(g.Nodes))
	for _, node := range slices.Backward(g.Order) {
		switch node.Kind {
		case refgraph.Variable:
			v := node.Variable
			called := slices.ContainsFunc(secretWords, func(word string) bool { return strings.Contains(strings.ToLower(v.Name), word) })
			secret[node.ID] = secret[node.ID] || v.Sensitive || v.Ephemeral || called
			if node.Module == g.Root {
				names[v.Name] = secret[node.ID]
			}
		case refgraph.Output:
			secret[node.ID] = secret[node.ID] || node.Output.Sensitive || node.Output.Ephemeral
		case refgraph.Local:
		default:
			continue
		}
		for _, arc := range g.Waits[node.ID] {
			secret[arc.On] = secret[arc.On] || secret[node.ID]
		}
	}
	return names
}

// of returns the commands that apply a stage.
func (line commandLine) of(mode change.Mode, installs bool) []string {
	words := []string{line.tool, "apply"}
	switch {
	case mode.Destroy:
		words[1] = "destroy"
	case mode.RefreshOnly:
		words = append(words, "-refresh-only")
	}
	if mode.SkipRefresh {
		words = append(words, "-refresh=false")
	}
	for _, target := range mode.Targets {
		words = append(words, "-target="+quote(target.String()))
	}
	for _, target := range mode.Replace {
		words = append(words, "-replace="+quote(target.String()))
	}
	apply := strings.Join(append(words, line.variables...), " ")
	if installs {
		return []string{line.tool + " init", apply}
	}
	return []string{apply}
}

// quote makes a text one word for a POSIX shell.
func quote(word string) string {
	if word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !isPlain(r, "_-./=:,") }) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func isPlain(r rune, marks string) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune(marks, r)
}

// mostTargets bounds the -target flags of one command.
const mostTargets = 40

// mostInstanceTargets is how many instances are named one by one, when they are not all those of their resource.
const mostInstanceTargets = 8

// targetsFor returns the targets that select some changes, or nil if it would take too many.
func (s *session) targetsFor(changes []*change.Change) []addr.Target {
	chosen := map[*refgraph.Node]int{}
	for _, c := range changes {
		chosen[c.Node]++
	}
	var targets []addr.Target
	for _, c := range changes {
		target := instanceTarget(c.Addr)
		if n := chosen[c.Node]; n == len(s.byNode[c.Node]) || n > mostInstanceTargets || c.Addr.Key.Kind == addr.AnyKey {
			target.Key = addr.Key{}
		}
		if len(targets) == mostTargets || hasUnknownKey(target.Instance()) {
			return nil
		}
		if !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	if len(targets) == 0 {
		return nil
	}
	// The tools refuse a targeted plan that leaves out either end of a move.
	for _, c := range s.Plan.Changes {
		if c.Prior != nil && c.Prior.Previous != c.Addr {
			for _, end := range []addr.Instance{c.Prior.Previous, c.Addr} {
				if !(change.Mode{Targets: targets}).TargetsInstance(end) {
					end.Key = addr.Key{}
					targets = append(targets, instanceTarget(end))
				}
			}
		}
		if len(targets) > mostTargets {
			return nil
		}
	}
	return targets
}

func instanceTarget(instance addr.Instance) addr.Target {
	return addr.Target{Module: instance.Module, Block: instance.Block, Key: instance.Key}
}
