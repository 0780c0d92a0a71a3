package roots

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/input/terragrunt"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

var (
	// terragruntUnit is the kind of a folder with a terragrunt.hcl, and of one that a stack generates.
	terragruntUnit = &Kind{Marks: func(name string) bool { return name == wire.UnitFile }, Skim: skimUnit, Locate: locateUnit}
	// terragruntStack is the kind of a folder with a stack file. It is never a root, but its units are.
	terragruntStack = &Kind{Marks: func(name string) bool { return name == wire.StackFile }, Skim: skimStack}
)

// terragruntOptions returns the settings with which a unit or a stack is skimmed, and the options that they come from.
func (r *Run) terragruntOptions(s *side, dir string) (terragrunt.Options, *wire.Options) {
	options := &r.requestFor(&definition{side: s, dir: dir}).Options
	return terragrunt.Options{
		Terragrunt: options.Terragrunt, EnvVars: options.EnvVars, Applied: true,
		Config: config.Options{
			Engine: options.Engine, Modules: options.Modules, AskForRemote: options.AskForRemote, Budget: r.newBudget(),
			Cache: s.connectionsCache(),
		},
	}, options
}

// skimUnit evaluates a unit's Terragrunt files, which is the only way to learn what they read. Planning it reports their errors.
func skimUnit(r *Run, s *side, dir string, files *source.Tree) *Folder {
	settings, options := r.terragruntOptions(s, dir)
	unit := terragrunt.Load(files, settings)
	if unit == nil { // The host could not read its file.
		return &Folder{}
	}
	f := &Folder{}
	if unit.Plannable {
		f = skimTerraform(r, s, dir, unit.Files)
		for i, module := range f.Modules {
			f.Modules[i] = unit.Files.FromRoot(module)
		}
	}
	f.Modules, f.Files, f.StateFile = append(f.Modules, unit.LocalSources...), filesRead(files, unit.Packages), ""
	f.Modules = slices.DeleteFunc(f.Modules, func(module string) bool { return isInAny(module, unit.Packages) })
	f.Sources, f.ReadsFiles = unit.LocalSources, f.ReadsFiles || unit.ListsFiles
	f.IsModule = unit.LacksValues || isEmpty(unit)
	for _, included := range unit.Includes {
		if path.Base(included) == wire.UnitFile {
			f.Templates = append(f.Templates, path.Dir(included))
		}
	}
	in := &analysis.Inputs{Options: options, Stage: analysis.Stage{Files: unit.Files}}
	for _, dependency := range unit.Dependencies {
		read := Read{Dir: dependency.Dir, Block: "dependency." + dependency.Name, Range: in.Place(dependency.Range), OnlyOrders: !dependency.ReadsOutputs}
		if dependency.Name == "" {
			read.Block = "The dependencies block"
		}
		f.connections.Reads = append(f.connections.Reads, read)
	}
	if backend := unit.Backend; backend != nil && backend.Type.Kind() == value.StringKind {
		f.connections.State = locate(backend.Type.Str(), backend.Config, value.String(options.Workspace), dir)
	}
	return f
}

// isEmpty reports whether a unit has nothing to apply, as a file that only holds settings for the units below it has not.
func isEmpty(unit *terragrunt.Unit) bool {
	isWritten := func(name string) bool {
		_, generated := unit.Files.Origin(name)
		return source.IsConfiguration(name) && !generated
	}
	return unit.Plannable && !unit.GeneratesObjects && !slices.ContainsFunc(unit.Files.Names("."), isWritten)
}

// filesRead lists the files that were looked for, without those of remote packages: a package is the same while its address is.
func filesRead(files *source.Tree, packages []string) []string {
	return slices.DeleteFunc(files.FilesRead(), func(name string) bool { return isInAny(name, packages) })
}

func isInAny(name string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name+"/", folder+"/") })
}

// locateUnit adds the data sources that read another state to what the unit's own files say.
func locateUnit(r *Run, d *definition) (Connections, []wire.Need) {
	found := d.folder().connections
	if !d.anyFolder(func(f *Folder) bool { return f.ReadsOutputs }) {
		return found, nil
	}
	evaluated := r.evaluate(d, d.side.connectionsCache(), nil)
	found.Reads = slices.Concat(found.Reads, readsIn(evaluated, d.dir))
	return found, evaluated.Inputs.Needs()
}

func skimStack(r *Run, s *side, dir string, files *source.Tree) *Folder {
	settings, options := r.terragruntOptions(s, dir)
	stack, diags := terragrunt.LoadStack(files, settings)
	f := &Folder{IsModule: true, Files: filesRead(files, stack.Packages), Templates: stack.Sources}
	if stack.LacksValues {
		return f // It is meant to be the source of another stack.
	}
	f.Units = stack.Units
	in := &analysis.Inputs{Options: options, Stage: analysis.Stage{Files: stack.Files}}
	for _, d := range diags {
		problem := r.wireDiagnostic(d)
		if problem.Range = nil; d.Subject != nil {
			problem.Range = r.placeFromTop(&definition{side: s, dir: dir}, in.Place(*d.Subject))
		}
		if d.Severity == hcl.DiagError {
			f.problems = append(f.problems, problem)
		}
	}
	return f
}
