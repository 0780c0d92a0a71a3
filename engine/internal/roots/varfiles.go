package roots

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/input/settings"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// This file works out a root's environments from the names of variables files, for init and for a run with no settings.

// sharedNames are those of variables files that every environment is likely to use.
var sharedNames = []string{"common", "shared", "global", "globals", "base", "default", "defaults", "all", "secret", "secrets"}

// guessEnvironments names an environment after each variables file in a root's folder, below it or named after it,
// and after each local workspace.
func (r *Run) guessEnvironments(d *definition) []settings.Environment {
	files := d.side.at(d.dir)
	found, shared, backendFiles := map[string]*settings.Environment{}, []wire.VarFlag(nil), map[string]string{}
	named := func(name string) *settings.Environment {
		if found[name] == nil {
			found[name] = &settings.Environment{Name: name}
		}
		return found[name]
	}
	for _, file := range files.Below(".") {
		switch name := environmentNameIn(file); {
		case belongsElsewhere(d, file) || isReadAutomatically(file):
		case path.Dir(path.Dir(file)) == "terraform.tfstate.d":
			named(path.Base(path.Dir(file))).Workspace = path.Base(path.Dir(file))
		case file == ".terraform/environment":
			if selected, _ := files.Text(file); !slices.Contains([]string{"", "default"}, strings.TrimSpace(string(selected))) {
				named(strings.TrimSpace(string(selected))).Workspace = strings.TrimSpace(string(selected))
			}
		case strings.HasSuffix(file, ".tfbackend") || source.IsVariablesFile(file) && strings.Contains(file, "backend"):
			backendFiles[name] = file
		case !source.IsVariablesFile(file) || isExample(file):
		case slices.Contains(sharedNames, name):
			shared = append(shared, wire.VarFlag{File: file})
		default:
			named(name).VarFlags = append(named(name).VarFlags, wire.VarFlag{File: file})
		}
	}
	for _, file := range r.varFilesApart[d.dir] {
		env := named(file.environment)
		env.VarFlags = append(env.VarFlags, wire.VarFlag{File: relative(d.dir, file.path)})
	}
	if len(found) == 0 {
		return []settings.Environment{{VarFlags: shared}}
	}
	var environments []settings.Environment
	for _, name := range slices.Sorted(maps.Keys(found)) {
		env := *found[name]
		env.VarFlags = slices.Concat(shared, env.VarFlags)
		if backendFiles[name] != "" {
			env.BackendConfig = []string{backendFiles[name]}
		}
		if mentionsWorkspace(files) {
			env.Workspace = name
		}
		environments = append(environments, env)
	}
	return environments
}

func isExample(file string) bool {
	return strings.Contains(file, "example") || strings.Contains(file, "sample")
}

// genericNames are the words in the path of a variables file that name no environment.
var genericNames = []string{"terraform", "variables", "vars", "backend", "auto", "tfvars", "tfbackend", "json", ""}

// environmentNameIn returns "prod" for prod.tfvars, vars/prod.tfvars.json, prod/terraform.tfvars and backend-prod.tfvars.
func environmentNameIn(file string) string {
	words := slices.DeleteFunc(strings.Split(path.Base(file), "."), func(word string) bool { return slices.Contains(genericNames, word) })
	if len(words) > 0 {
		return strings.TrimSuffix(strings.TrimPrefix(words[0], "backend-"), "-backend")
	}
	if path.Dir(file) == "." {
		return "common"
	}
	return path.Base(path.Dir(file))
}

// belongsElsewhere reports whether a file below a root's folder is in another root or module.
func belongsElsewhere(d *definition, file string) bool {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if d.side.kinds[path.Join(d.dir, dir)] != nil || dir == source.InstallDir {
			return true
		}
	}
	return false
}

func mentionsWorkspace(files *source.Tree) bool {
	names, _ := files.ModuleFiles(".")
	return slices.ContainsFunc(names, func(name string) bool {
		text, _ := files.Text(name)
		return containsAny(text, []string{"terraform.workspace", "tofu.workspace"})
	})
}

// varFileApart is a variables file of one environment of a root, outside that root's folder. Its path is from the top.
type varFileApart struct{ environment, path string }

// findVarFilesApart finds the variables files that are in no root's folder, and are named after just one root.
// For apps/mail those are vars/prod/mail.tfvars and vars/mail/prod.tfvars, each with any common.tfvars beside it.
func (r *Run) findVarFilesApart() map[string][]varFileApart {
	isRoot, rootsNamed := map[string]bool{}, map[string][]string{}
	for _, t := range r.roots {
		if name := path.Base(t.Path); !isRoot[t.Path] && t.Path != "." {
			isRoot[t.Path], rootsNamed[name] = true, append(rootsNamed[name], t.Path)
		}
	}
	isInRoot := func(file string) bool {
		for ; file != "."; file = path.Dir(file) {
			if isRoot[file] {
				return true
			}
		}
		return false
	}
	found, files := map[string][]varFileApart{}, r.now.at(".")
	for _, file := range files.Below(".") {
		if !source.IsVariablesFile(file) || isExample(file) || strings.Contains(file, "backend") || isInRoot(file) {
			continue
		}
		name, environment := environmentNameIn(path.Base(file)), path.Base(path.Dir(file))
		if len(rootsNamed[name]) != 1 {
			name, environment = environment, name
		}
		if len(rootsNamed[name]) != 1 || environment == "." || slices.Contains(sharedNames, environment) {
			continue
		}
		if slices.Contains(genericNames, environment) { // As vars/prod.tfvars is for envs/prod.
			environment = name
		}
		dir := rootsNamed[name][0]
		for _, shared := range sharedNames {
			beside := path.Join(path.Dir(file), shared+".tfvars")
			if _, exists := files.Text(beside); exists && beside != file {
				found[dir] = append(found[dir], varFileApart{environment, beside})
			}
		}
		found[dir] = append(found[dir], varFileApart{environment, file})
	}
	return found
}
