package config

import (
	"encoding/json"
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
const ManifestPath = source.InstallDir + "/modules.json"

// InstalledModule is an entry of the manifest. Its Key is the names of the calls, joined by dots.
type InstalledModule struct {
	Key     string `json:"Key"`
	Source  string `json:"Source"`
	Version string `json:"Version,omitempty"`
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
		dir := path.Join(child.Parent.Dir, slashed(text))
		child.packageAs = child.Parent.packageAs
		l.mount(child, path.Join(child.Parent.PathModule(), slashed(text)), dir)
		l.openRequired(child, dir)
		return
	}
	if child.Downloaded = true; l.Cache.Keep != nil {
		return
	}
	switch given := givenFolder(l.Modules, remote, constraint); {
	case given.Dir != "":
		l.openRemote(child, given)
	case !remote.valid:
		l.fail(child, diag.Errorf("invalid-module-source", call.SourceRange, "Invalid module source address",
			"%q is not a registry address or a URL. For a folder, write %q.", redact.URLs(text), "./"+redact.URLs(text)))
	case strings.HasPrefix(remote.subdir+"/", "../"):
		l.fail(child, diag.Errorf("invalid-module-source", call.SourceRange, "Invalid module source address",
			"The subfolder %q leads out of the module's package.", remote.subdir))
	default:
		l.openInstalledOrSupplied(child, text, constraint)
	}
}

// openInstalledOrSupplied loads the copy that init installed if it is the one that the call asks for, and otherwise the
// package that the host supplies.
func (l *loader) openInstalledOrSupplied(child *Tree, text, constraint string) {
	installed, listed := l.manifest()[child.manifestKey()]
	mismatch := installed.mismatch(parseLocation(text), constraint)
	if listed && mismatch == "" && l.open(child, path.Clean(slashed(installed.Dir))) != source.Missing {
		return
	}
	if child.Remote = suppliedPackage(l.files, l.Options, text, constraint); child.Remote.Dir != "" {
		l.openRemote(child, child.Remote)
	} else if listed && mismatch != "" {
		l.report(diag.Warningf("stale-module", child.Call.SourceRange, "Installed module is out of date",
			"The installed copy of this module %s, so it is not used. Run init again, pass --fetch, or name the right folder with --module.", mismatch))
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
	notConst := func(v *Variable) bool { return v.Name == AttrName(t, 1) && !v.Const }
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

// mismatch says how an installed module differs from the one that a call asks for, or returns "".
// The manifest may be older than the configuration, or newer than the previous one.
func (m InstalledModule) mismatch(remote location, constraint string) string {
	switch installed := parseLocation(m.Source); {
	case installed.pkg != remote.pkg || installed.subdir != remote.subdir:
		return "came from another source"
	case installed.ref != remote.ref || !satisfies(m.Version, constraint):
		return "is not the version that is asked for"
	default:
		return ""
	}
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

func (l *loader) manifest() map[string]InstalledModule {
	if l.installed != nil {
		return l.installed
	}
	l.installed = map[string]InstalledModule{}
	raw, status := l.files.Read(ManifestPath)
	if status != source.Found || len(raw) == 0 {
		return l.installed
	}
	var file struct {
		Modules []InstalledModule `json:"Modules"`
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
