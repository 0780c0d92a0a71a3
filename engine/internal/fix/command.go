package fix

import (
	"maps"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/redact"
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
	line := commandLine{tool: toolName(a.Plan)}
	if a.Inputs.Unit != nil {
		line = terragruntLine(a.Inputs.Options.Terragrunt.Features)
	}
	if workspace := a.Plan.Workspace; workspace != "" && workspace != "default" {
		line.tool = "TF_WORKSPACE=" + quote(workspace) + " " + line.tool
	}
	options, secret := a.Inputs.Options, secretVariables(a.Plan.Graph)
	for _, flag := range options.VarFlags {
		switch name, text, _ := strings.Cut(flag.Var, "="); {
		case flag.File != "":
			line.variables = append(line.variables, "-var-file="+quote(flag.File))
		case secret[name] || redact.InValue(text):
			// A flag keeps its precedence over files, which TF_VAR_ would lose. The shell stops if the variable is not set.
			shellName := "VAR_" + strings.Map(func(r rune) rune {
				if isPlain(r, "") {
					return r
				}
				return '_'
			}, name)
			line.variables = append(line.variables, "-var "+quote(name+"=")+`"${`+shellName+`?}"`)
			line.note = Sentences(line.note, "Set "+shellName+" in your shell to the value of var."+name+", which is not shown.")
		default:
			line.variables = append(line.variables, "-var "+quote(flag.Var))
		}
	}
	if len(options.Variables) > 0 || len(a.Stage.Variables) > 0 {
		line.note = Sentences(line.note, "Give each command the variables that this plan had.")
	}
	return line
}

// terragruntLine keeps the request's feature flags. They go in the environment, which every command of Terragrunt reads.
func terragruntLine(features map[string]string) commandLine {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(features)) {
		// A comma would end the value.
		if text := features[name]; redact.IsSecretName(name) || redact.InValue(text) || strings.Contains(text, ",") {
			return commandLine{tool: "terragrunt", note: "Give each command the feature flags that this plan had."}
		}
		pairs = append(pairs, name+"="+features[name])
	}
	if len(pairs) == 0 {
		return commandLine{tool: "terragrunt"}
	}
	return commandLine{tool: "TG_FEATURE=" + quote(strings.Join(pairs, ",")) + " terragrunt"}
}

func toolName(plan *change.Plan) string {
	if plan.Dialect.Engine == wire.OpenTofu {
		return "tofu"
	}
	return "terraform"
}

// ToolName returns the name of the program that the user runs: terraform or tofu.
func (s *Session) ToolName() string { return toolName(s.Plan) }

// Command returns a command of that program, quoted for a POSIX shell, in the request's workspace.
func (s *Session) Command(words ...string) string {
	command := s.commands.tool
	for _, word := range words {
		command += " " + quote(word)
	}
	return command
}

// secretVariables returns the root variables that are sensitive or named like a secret, or feed a variable or output that is.
func secretVariables(g *refgraph.Graph) map[string]bool {
	names, secret := map[string]bool{}, make([]bool, len(g.Nodes))
	for _, node := range slices.Backward(g.Order) {
		switch node.Kind {
		case refgraph.Variable:
			v := node.Variable
			secret[node.ID] = secret[node.ID] || v.Sensitive || v.Ephemeral || redact.IsSecretName(v.Name)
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
	for _, target := range mode.Excludes {
		words = append(words, "-exclude="+quote(target.String()))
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
