package settings

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/funcs"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// project is an entry of projects in atlantis.yaml.
type project struct {
	entry                *value.Value
	name, dir, workspace string
}

// readAtlantis makes a Root, with one environment, of each project in an atlantis.yaml.
func readAtlantis(name string, text []byte, files *source.Tree, budget *limit.Budget) ([]Root, hcl.Diagnostics) {
	place := diag.StartOf(name)
	document, err := funcs.DecodeYAML(string(text), budget)
	if err != nil {
		return nil, hcl.Diagnostics{limit.DiagnosticOr(err, place,
			diag.Errorf("settings-invalid", place, "Invalid settings", "The environments cannot be read from this file: %v.", err))}
	}
	var diags hcl.Diagnostics
	var projects []project
	for i, entry := range items(field(document, "projects")) {
		dir := textOf(field(entry, "dir"))
		if dir == "" || !isUsablePattern(path.Clean(dir)) {
			diags = append(diags, diag.Errorf("settings-invalid", place, "Invalid settings", "Project %d needs a dir in or below this folder.", i+1))
			continue
		}
		projects = append(projects, project{entry, textOf(field(entry, "name")), path.Clean(dir), cmp.Or(textOf(field(entry, "workspace")), "default")})
	}
	roots := make([]Root, len(projects))
	var absent []string
	for i, p := range projects {
		env, unread := p.environment(document, files)
		env.Name = p.environmentName(projects)
		for _, dependency := range items(field(p.entry, "depends_on")) {
			if at := slices.IndexFunc(projects, func(other project) bool { return other.name == textOf(dependency) }); at >= 0 {
				env.DependsOn = append(env.DependsOn, Dependency{projects[at].dir, projects[at].environmentName(projects), place})
			} else {
				absent = append(absent, "the project "+textOf(dependency))
			}
		}
		if workflow := textOf(field(p.entry, "workflow")); workflow != "" && workflow != "default" && field(field(document, "workflows"), workflow) == nil {
			absent = append(absent, "the workflow "+workflow)
		}
		if len(unread) > 0 {
			diags = append(diags, diag.Warningf("settings-unread", place, "A workflow's flag is not followed",
				"The plan of %s uses %s with a value that only Atlantis has. Give the environment in %s instead.", p.dir, unread[0], wire.SettingsFile))
		}
		if flag := planOption(p.planWords(document)); flag != "" {
			diags = append(diags, diag.Warningf("settings-unread", place, "A workflow's flag is not followed",
				"Atlantis plans %s with %s, and this plan is made without it. Plan that root by itself to give the flag.", p.dir, flag))
		}
		roots[i] = Root{Pattern: p.dir, Range: place, Environments: []Environment{env}}
	}
	if len(absent) > 0 {
		diags = append(diags, diag.Warningf("settings-unread", place, "A project names something that is not in this file",
			"These are not followed: %.400s. If one is on the server and passes variables, give the environments in %s instead.",
			strings.Join(slices.Compact(slices.Sorted(slices.Values(absent))), ", "), wire.SettingsFile))
	}
	return roots, diags
}

// environmentName is the project's workspace if that tells it from the other projects in its folder, and otherwise its name.
// It is "" for a folder's only project, in the default workspace.
func (p project) environmentName(all []project) string {
	inFolder, inWorkspace := 0, 0
	for _, other := range all {
		if other.dir == p.dir {
			inFolder++
		}
		if other.dir == p.dir && other.workspace == p.workspace {
			inWorkspace++
		}
	}
	switch {
	case p.workspace != "default" && inWorkspace == 1:
		return p.workspace
	case inFolder > 1:
		return cmp.Or(p.name, p.workspace)
	default:
		return ""
	}
}

// environment reads a project's engine, and the flags of its workflow. unread names the flags whose values are not known.
func (p project) environment(document *value.Value, files *source.Tree) (env Environment, unread []string) {
	env.Workspace = p.workspace
	if distribution := wire.Engine(textOf(field(p.entry, "terraform_distribution"))); distribution == wire.OpenTofu || distribution == wire.Terraform {
		env.Engine = distribution
	}
	if release, err := version.NewVersion(textOf(field(p.entry, "terraform_version"))); err == nil {
		env.EngineVersion = release.String()
	}
	words := p.planWords(document)
	for i, word := range words {
		flag, given, joined := strings.Cut(strings.TrimPrefix(word, "-"), "=")
		if !joined && i+1 < len(words) {
			given = words[i+1]
		}
		given, known := p.expand(strings.Trim(given, `"'`))
		switch flag = strings.TrimPrefix(flag, "-"); {
		case !strings.HasPrefix(word, "-") || !slices.Contains([]string{"var", "var-file", "backend-config"}, flag):
		case !known && flag != "backend-config":
			unread = append(unread, "-"+flag)
		case flag == "var-file":
			env.VarFlags = append(env.VarFlags, wire.VarFlag{File: path.Clean(given)})
		case flag == "var":
			env.VarFlags = append(env.VarFlags, wire.VarFlag{Var: given})
		case known:
			env.BackendConfig = append(env.BackendConfig, given)
		}
	}
	// Atlantis adds this file by itself.
	automatic := path.Join("env", p.workspace+".tfvars")
	if _, found := files.Text(path.Join(p.dir, automatic)); found {
		env.VarFlags = append(env.VarFlags, wire.VarFlag{File: automatic})
	}
	return env, unread
}

// planOption returns the first flag among words that changes what is planned, other than by variables, or "".
func planOption(words []string) string {
	for _, word := range words {
		name, given, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if strings.HasPrefix(word, "-") && given != "false" && slices.Contains([]string{"destroy", "target", "exclude", "replace", "refresh-only"}, name) {
			return "-" + name
		}
	}
	return ""
}

// planWords lists the arguments in the plan steps of a project's workflow: those of extra_args, and the words of each command.
func (p project) planWords(document *value.Value) []string {
	workflow := field(field(document, "workflows"), cmp.Or(textOf(field(p.entry, "workflow")), "default"))
	var words []string
	for _, step := range items(field(field(workflow, "plan"), "steps")) {
		for _, argument := range slices.Concat(items(field(field(step, "init"), "extra_args")), items(field(field(step, "plan"), "extra_args"))) {
			if flag, given, hasSpace := strings.Cut(textOf(argument), " "); hasSpace && strings.HasPrefix(flag, "-") && !strings.Contains(flag, "=") {
				words = append(words, flag, given)
			} else {
				words = append(words, textOf(argument))
			}
		}
		run := field(step, "run")
		words = append(words, strings.Fields(cmp.Or(textOf(run), textOf(field(run, "command"))))...)
	}
	return words
}

// expand fills in the environment variables that Atlantis sets for a project, and reports whether there are no others.
func (p project) expand(text string) (string, bool) {
	values := map[string]string{"WORKSPACE": p.workspace, "PROJECT_NAME": p.name, "DIR": ".", "REPO_REL_DIR": p.dir}
	known := true
	text = os.Expand(text, func(name string) string {
		known = known && values[name] != ""
		return values[name]
	})
	return text, known
}

// field, items and textOf read a YAML document of any shape. What is absent, or of another kind, is nil or "".
func field(v *value.Value, name string) *value.Value {
	if v == nil || !v.IsMapping() {
		return nil
	}
	return v.Get(name)
}

func items(v *value.Value) []*value.Value {
	var all []*value.Value
	for i := 0; v != nil && v.IsSequence() && i < v.Len(); i++ {
		all = append(all, v.At(i))
	}
	return all
}

func textOf(v *value.Value) string {
	if v == nil || v.Kind() != value.StringKind && v.Kind() != value.NumberKind {
		return ""
	}
	return v.Text()
}
