package config

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/redact"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// ManifestPath is where init records the modules that it installed, relative to the root module.
const ManifestPath = ".terraform/modules/modules.json"

// installedModule is an entry of the manifest. Its Key is the names of the calls, joined by dots.
type installedModule struct {
	Key     string `json:"Key"`
	Source  string `json:"Source"`
	Version string `json:"Version"`
	Dir     string `json:"Dir"`
}

// resolve finds and loads the module that a call names. It sets child.Module, or child.Broken after an error. It sets
// neither if the request merely lacks the module's files.
func (l *loader) resolve(child *Tree) {
	call := child.Call
	if call.SourceExpr == nil {
		child.Broken = true
		return
	}
	text, known := l.sourceSetting(child, call.SourceExpr)
	constraint, _ := l.sourceSetting(child, call.VersionExpr)
	if call.Source == "" {
		call.Source, call.Version = redact.URLs(text), constraint
	}
	if !known {
		if written, _ := l.files.Text(call.SourceRange.Filename); call.Source == "" {
			call.Source = redact.URLs(string(call.SourceRange.SliceBytes(written)))
		}
		return
	}
	remote := parseLocation(text)
	if constraint != "" && (isLocal(text) || remote.valid && !remote.registry) {
		l.report(diag.Errorf("invalid-module-version", call.VersionExpr.Range(), "Invalid version constraint",
			"Only a module from a registry has a version. Remove this argument; for git, add ?ref= to the source."))
	}
	if isLocal(text) {
		l.openRequired(child, path.Join(child.Parent.Dir, slashed(text)))
		return
	}
	child.Downloaded = true
	if dir, given := l.mappedFolder(remote); given {
		l.openRequired(child, dir)
	} else if !remote.valid {
		l.fail(child, diag.Errorf("invalid-module-source", call.SourceRange, "Invalid module source address",
			"%q is not a registry address or a URL. For a folder, write %q.", redact.URLs(text), "./"+redact.URLs(text)))
	} else if dir, found := l.installedFolder(child, remote, constraint); found {
		l.open(child, dir)
	}
}

func (l *loader) fail(child *Tree, diags ...*hcl.Diagnostic) {
	if child.Broken = true; !child.Parent.Incomplete {
		l.report(diags...)
	}
}

// sourceSetting returns the value of a call's source or version, and whether that is known.
func (l *loader) sourceSetting(child *Tree, expr Expr) (string, bool) {
	if expr == nil {
		return "", false
	}
	references := expr.Variables()
	if len(references) == 0 {
		d := &decoder{engine: l.Engine, budget: l.Budget}
		if text, ok := d.text(expr); ok {
			return text, true
		}
		// A function call is left to Static.
		if diag.Of(d.diags[0]).ID != "not-constant" {
			if expr == child.Call.SourceExpr {
				l.fail(child, d.diags...)
			}
			return "", false
		}
	}
	for _, t := range references {
		if problem := l.checkEarlyReference(child.Parent, t); problem != nil {
			l.fail(child, problem)
			return "", false
		}
	}
	if l.Static == nil {
		return "", false
	}
	return l.Static(child.Parent, expr)
}

// checkEarlyReference refuses a reference that has no value yet when modules are installed.
func (l *loader) checkEarlyReference(caller *Tree, t hcl.Traversal) *hcl.Diagnostic {
	const summary = "Invalid reference in a module source"
	if !slices.Contains([]string{"var", "local", "path", "terraform", "tofu"}, t.RootName()) {
		return diag.Errorf("not-constant", t.SourceRange(), summary, "A module's source and version may use only variables and local values.")
	}
	notConst := func(v *Variable) bool { return v.Name == attrName(t, 1) && !v.Const }
	if l.Engine == wire.Terraform && t.RootName() == "var" && slices.ContainsFunc(caller.Variables, notConst) {
		return diag.OnlyIn(wire.OpenTofu, diag.Errorf("not-constant", t.SourceRange(), summary,
			"Terraform allows a variable here only if it has const = true. If OpenTofu is your tool, use --engine opentofu."))
	}
	if l.Engine == wire.Terraform && (t.RootName() == "terraform" || t.RootName() == "tofu") {
		return OtherEngine(t.SourceRange(), "The workspace in a module's source", wire.OpenTofu)
	}
	return nil
}

func (l *loader) open(child *Tree, dir string) source.Status {
	if child.Module = l.modules[dir]; child.Module != nil {
		return source.Found
	}
	names, status := l.files.ModuleFiles(dir)
	if status == source.Found {
		child.Module = l.module(dir, names)
	}
	return status
}

func (l *loader) openRequired(child *Tree, dir string) {
	if l.open(child, dir) == source.Missing {
		l.fail(child, diag.Errorf("missing-module", child.Call.SourceRange, "Module folder not found",
			"The module %q should be in the folder %q, relative to the root module, but there is no such folder.", child.Call.Name, dir))
	}
}

// mappedFolder looks a source up in Options.Modules. The most specific entry wins: that with the longest subfolder, and
// then one with a ref.
func (l *loader) mappedFolder(remote location) (dir string, found bool) {
	best := -1
	for _, text := range slices.Sorted(maps.Keys(l.Modules)) {
		outer := parseLocation(text)
		score := 2*len(strings.TrimPrefix(outer.subdir, ".")) + min(1, len(outer.ref))
		if below, ok := remote.within(outer); ok && score > best {
			best, dir = score, path.Join(cmp.Or(slashed(l.Modules[text]), "."), below)
		}
	}
	return dir, best >= 0
}

// installedFolder looks a call up in the manifest, which may be older than the configuration.
func (l *loader) installedFolder(child *Tree, remote location, constraint string) (string, bool) {
	key := child.Call.Name
	for t := child.Parent; t.Call != nil; t = t.Parent {
		key = t.Call.Name + "." + key
	}
	entry, listed := l.manifest()[key]
	if !listed {
		return "", false
	}
	stale := func(detail string) {
		l.report(diag.Warningf("stale-module", child.Call.SourceRange, "Installed module is out of date",
			"%s Run init again, or name the right folder with --module.", detail))
	}
	switch installed := parseLocation(entry.Source); {
	case installed.pkg != remote.pkg || installed.subdir != remote.subdir:
		stale("The installed copy of this module came from another source, so it is not used.")
		return "", false
	case installed.ref != remote.ref || !satisfies(entry.Version, constraint):
		stale("The installed copy of this module is not the version that is asked for. It is used all the same, so the real plan may differ.")
	}
	return path.Clean(slashed(entry.Dir)), true
}

// satisfies reports whether a release meets a version constraint. If either cannot be parsed, it is taken to.
func satisfies(release, constraint string) bool {
	v, err := version.NewVersion(release)
	if err != nil {
		return true
	}
	allowed, err := version.NewConstraint(constraint)
	return err != nil || allowed.Check(v)
}

func (l *loader) manifest() map[string]installedModule {
	if l.installed != nil {
		return l.installed
	}
	l.installed = map[string]installedModule{}
	raw, status := l.files.Read(ManifestPath)
	if status != source.Found || len(raw) == 0 {
		return l.installed
	}
	var file struct {
		Modules []installedModule `json:"Modules"`
	}
	if err := json.Unmarshal(source.Decode(raw), &file); err != nil {
		l.report(diag.Warningf("invalid-manifest", hcl.Range{}, "Unreadable list of installed modules",
			"%s is not what init writes, so no installed module is used. Run init again.", ManifestPath))
		return l.installed
	}
	for _, entry := range file.Modules {
		l.installed[entry.Key] = entry
	}
	return l.installed
}
