// Package settings reads what a repository says about its roots: their environments, the engine and the gate.
// They come from .plangraph.hcl, and the environments may come from atlantis.yaml instead.
package settings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/sorted"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// Settings are those of one side of a change. The zero value is a repository with no settings.
type Settings struct {
	// Defaults hold the engine of every root.
	Defaults Environment
	// Ignore holds patterns for the folders that are not planned.
	Ignore []string
	Roots  []Root
	Gate   Gate
}

// Root applies to each root module whose folder matches Pattern.
type Root struct {
	Pattern string
	Range   hcl.Range
	// Defaults are what all its environments start from.
	Defaults     Environment
	Environments []Environment
}

// Environment is one way in which a root module is applied, with a state of its own.
type Environment struct {
	Name string
	// VarFlags are the -var and -var-file flags. Files are relative to the root module.
	VarFlags  []wire.VarFlag
	Workspace string
	// BackendConfig holds the values of init's -backend-config flags: "KEY=VALUE", or a file.
	BackendConfig []string
	Engine        wire.Engine
	EngineVersion string
	DependsOn     []Dependency
}

// Dependency names roots that are applied first.
type Dependency struct {
	Pattern string
	// Environment picks one of their environments. The default is the one with the same name, or else all.
	Environment string
	Range       hcl.Range
}

// Gate holds the settings that stand for the flags of check. FailOn is "" when it is not set.
type Gate struct {
	FailOn        string
	FailOnDestroy []string
	FailOnUnseen  bool
	Range         hcl.Range
}

// FailOnLevels are the values of Gate.FailOn, the strictest first.
var FailOnLevels = []string{"info", "warning", "error", "never"}

// Read reads the settings in the root folder of files. After an error it returns those that could be read.
func Read(files *source.Tree, budget *limit.Budget) (*Settings, hcl.Diagnostics) {
	s, diags := &Settings{}, hcl.Diagnostics(nil)
	if text, found := files.Text(wire.SettingsFile); found {
		s, diags = readOwn(text, budget)
	}
	for _, name := range []string{"atlantis.yaml", "atlantis.yml"} {
		if text, found := files.Text(name); found && len(s.Roots) == 0 {
			var more hcl.Diagnostics
			s.Roots, more = readAtlantis(name, text, files, budget)
			diags = append(diags, more...)
		}
	}
	return s, diags
}

// Matches reports whether a folder matches a pattern, in which * stands for part of a name and ** for any folders.
func Matches(pattern, dir string) bool {
	return pattern == dir || doublestar.MatchUnvalidated(pattern, dir)
}

// Ignores reports whether a folder, or one above it, matches a pattern of Ignore.
func (s *Settings) Ignores(dir string) bool {
	return slices.ContainsFunc(s.Ignore, func(pattern string) bool { return Matches(pattern, dir) || Matches(pattern+"/**", dir) })
}

// Names reports whether the settings give a folder by its exact path, which makes it a root whatever it looks like.
func (s *Settings) Names(dir string) bool {
	return slices.ContainsFunc(s.Roots, func(root Root) bool { return root.Pattern == dir })
}

// Environments returns those of the root module in a folder, sorted by name. There is always one, which may have no name.
// Where several entries of Roots match, a later one adds to the earlier ones.
func (s *Settings) Environments(dir string) []Environment {
	defaults, named := s.Defaults, []Environment(nil)
	for _, root := range s.Roots {
		if !Matches(root.Pattern, dir) {
			continue
		}
		defaults = defaults.with(root.Defaults)
		for _, env := range root.Environments {
			if i := slices.IndexFunc(named, func(other Environment) bool { return other.Name == env.Name }); i >= 0 {
				named[i] = named[i].with(env)
			} else {
				named = append(named, env)
			}
		}
	}
	if len(named) == 0 {
		return []Environment{defaults}
	}
	for i, env := range named {
		named[i] = defaults.with(env)
	}
	sorted.Stable(named, func(a, b Environment) int { return strings.Compare(a.Name, b.Name) })
	return named
}

// with returns e with the lists of later added, and with the other settings that later has.
func (e Environment) with(later Environment) Environment {
	return Environment{
		Name: later.Name, Workspace: cmp.Or(later.Workspace, e.Workspace),
		Engine: cmp.Or(later.Engine, e.Engine), EngineVersion: cmp.Or(later.EngineVersion, e.EngineVersion),
		VarFlags: slices.Concat(e.VarFlags, later.VarFlags), BackendConfig: slices.Concat(e.BackendConfig, later.BackendConfig),
		DependsOn: slices.Concat(e.DependsOn, later.DependsOn),
	}
}

// VarFiles lists the environment's variables files, relative to the root module.
func (e Environment) VarFiles() []string {
	var files []string
	for _, flag := range e.VarFlags {
		if flag.File != "" {
			files = append(files, flag.File)
		}
	}
	return files
}

// BackendFiles lists the files among BackendConfig.
func (e Environment) BackendFiles() []string {
	return slices.DeleteFunc(slices.Clone(e.BackendConfig), func(given string) bool { return strings.Contains(given, "=") })
}

// SameInputs reports whether two environments give a root module the same variables and workspace.
func (e Environment) SameInputs(other Environment) bool {
	sameFlag := func(a, b wire.VarFlag) bool { return a.Var == b.Var && a.File == b.File }
	return cmp.Or(e.Workspace, "default") == cmp.Or(other.Workspace, "default") && slices.EqualFunc(e.VarFlags, other.VarFlags, sameFlag)
}
