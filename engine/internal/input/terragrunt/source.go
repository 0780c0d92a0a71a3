package terragrunt

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/input/lockfile"
	"github.com/plangraph/plangraph/engine/internal/input/vars"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/funcs"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/redact"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// location is where the files of a source are. Without a dir, gap says why they are not at hand.
type location struct {
	dir    string
	remote bool
	gap    Gap
	// candidates are the local folders that the source is or may be, or that the user gave for it.
	candidates []string
}

// locate finds the folder of a source. A relative one starts at base.
func (l *loader) locate(written *setting, base string) location {
	v := l.typed(written, cty.String)
	gap := Gap{Address: SourceAddress, Value: v, Range: written.place}
	if !v.IsKnown() {
		gap.Text, gap.Remedy = "The unit's source depends on "+describe(v)+", not known offline.", remedy(v)
		found := location{gap: gap}
		for _, alternative := range funcs.Alternatives(v) {
			// Of a text that is not known, Str gives the known start.
			dir, isLocal := localFolder(alternative.Str())
			if found.gap.MayBeLocal = found.gap.MayBeLocal || isLocal; isLocal && alternative.IsKnown() {
				found.candidates = append(found.candidates, absolute(base, dir))
			}
		}
		return found
	}
	if dir, isLocal := localFolder(v.Str()); isLocal {
		return location{dir: absolute(base, dir), candidates: []string{absolute(base, dir)}}
	}
	address, release := moduleSource(v.Str())
	remote := config.FindRemote(l.files, l.Config, address, release)
	if remote.Dir == "" {
		gap.Text = "The unit's source, " + redact.URLs(v.Str()) + ", is not at hand."
		gap.Remedy = strings.Replace(remote.Remedy("--module SOURCE=DIR"), ", run init,", "", 1)
		gap.Missing = []wire.Input{config.MissingModule(redact.URLs(address), release)}
		return location{gap: gap}
	}
	if remote.IsGiven {
		return location{dir: l.files.Absolute(remote.Dir), remote: true, candidates: []string{l.files.Absolute(remote.Dir)}}
	}
	if l.Config.AskForRemote {
		l.packages = append(l.packages, l.files.FromRoot(strings.TrimSuffix(remote.Dir, "/"+remote.Subfolder)))
	}
	return location{dir: l.files.Absolute(remote.Dir), remote: true}
}

// localFolder returns the folder that a source names, and whether it names one. Unlike Terraform, Terragrunt needs no "./".
func localFolder(text string) (string, bool) {
	text = strings.TrimPrefix(strings.TrimPrefix(text, "file::"), "file://")
	first, _, _ := strings.Cut(text, "/")
	if strings.Contains(first, ":") || strings.Contains(first, ".") && first[0] != '.' {
		return "", false
	}
	text, _, _ = strings.Cut(text, "?")
	return text, true
}

// moduleSource returns a remote source as a module block would have it. tfr:///a/b/c?version=1.0.0 is a/b/c and 1.0.0.
func moduleSource(text string) (address, release string) {
	rest, fromRegistry := strings.CutPrefix(text, "tfr://")
	if !fromRegistry {
		return text, ""
	}
	address, query, _ := strings.Cut(rest, "?")
	parameters, _ := url.ParseQuery(query) // A malformed query names no version.
	return strings.TrimPrefix(address, "/"), parameters.Get("version")
}

// openSource makes unit.Files the unit's folder laid over its source. written is nil if the unit is its own source.
func (l *loader) openSource(unit *Unit, written *setting) {
	unit.Files, unit.Plannable = l.files.In(l.unitDir), true
	_, _ = unit.Files.ModuleFiles(".") // This asks for the files of a stack's unit.
	if written == nil || written.value.Kind() == value.StringKind && written.value.Str() == "" {
		readCompanions(unit.Files)
		return
	}
	unit.Parts = append(unit.Parts, Part{Name: SourceAddress, Value: written.value, Range: written.place})
	// A unit that is only skimmed may never be planned, so its source is not worth downloading.
	l.Config.AskForRemote = l.Config.AskForRemote && l.Config.Cache.Keep == nil
	found := l.locate(written, l.unitDir)
	for _, dir := range found.candidates {
		unit.LocalSources = append(unit.LocalSources, l.files.FromRoot(dir))
	}
	if found.dir == "" {
		unit.Plannable, unit.Gaps = false, append(unit.Gaps, found.gap)
		return
	}
	unit.Files, unit.Downloaded = l.files.In(l.unitDir, found.dir), unit.Downloaded || found.remote
	if found.remote {
		unit.RemoteDir = l.files.FromRoot(found.dir)
	}
	switch _, status := l.files.ModuleFiles(found.dir); status {
	case source.Missing:
		l.report(diag.Errorf("missing-module", written.place, "Source folder not found",
			"The unit's source should be in the folder %q, but there is no such folder.", l.files.FromRoot(found.dir)))
	case source.Unavailable:
		unit.Plannable, unit.Gaps = false, append(unit.Gaps, Gap{
			Address: SourceAddress, Value: written.value, Range: written.place, Text: "The unit's source is not at hand.", MayBeLocal: true,
			Remedy: strings.TrimSpace("Supply the files in " + l.files.FromRoot(found.dir) + ". " + l.files.Refusal(found.dir)),
		})
	default:
		readCompanions(unit.Files)
	}
}

// readCompanions asks for the files that are read beside a root module's configuration without being named in it.
func readCompanions(files *source.Tree) {
	names, _ := files.List(".", "{*.tfvars,*.tfvars.json,"+lockfile.Path+"}")
	for _, name := range names {
		if vars.IsAutomatic(name) && path.Dir(name) == "." || name == lockfile.Path {
			_, _ = files.Read(name)
		}
	}
}

const maxSources = 8

// describe names what makes a value unknown.
func describe(v *value.Value) string {
	var names []string
	for _, from := range v.Sources(maxSources) {
		switch from.Kind {
		case wire.InputEnvironment:
			names = append(names, "$"+from.Name)
		case wire.InputFile:
			names = append(names, "the file "+from.Name)
		default:
			names = append(names, cmp.Or(from.Name, "a value"))
		}
	}
	slices.Sort(names)
	return cmp.Or(strings.Join(slices.Compact(names), " and "), "a value")
}

// remedy says how to make a value known.
func remedy(v *value.Value) string {
	if slices.ContainsFunc(v.Sources(maxSources), func(from value.Source) bool { return from.Kind == wire.InputEnvironment }) {
		return "Give each environment variable with --env NAME=VALUE, or with --env NAME to take it as your shell has it."
	}
	return "Pass a real plan with --plan."
}
