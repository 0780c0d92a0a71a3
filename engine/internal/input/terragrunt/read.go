package terragrunt

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/funcs"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// This file has the functions that look for files and read them.

func findInParentFolders(d *document, args []*value.Value) (*value.Value, error) {
	if len(args) == 0 {
		args = []*value.Value{value.String(wire.UnitFile)}
	}
	if args[0].IsOffline() {
		args = slices.Clone(args)
		for _, dir := range d.files.Above(d.dir()) {
			// A copy of the name, with the files that it may mean there, joins the arguments that the result is derived from.
			args = append(args, d.withCandidates(d.files.In(dir), args[0]))
		}
	}
	return withText("find_in_parent_folders", findAbove)(d, args)
}

// withFile is withText for a function whose first argument is the path of a file.
func withFile(name string, run func(d *document, file string, rest []*value.Value) (*value.Value, error)) implementation {
	return func(d *document, args []*value.Value) (*value.Value, error) {
		return withText(name, run)(d, append([]*value.Value{d.withCandidates(d.files.In(d.dir()), args[0])}, args[1:]...))
	}
}

// withCandidates returns a path that is not known offline, made to differ between the sides when a file that it may name does.
// Any other path is returned as it is.
func (l *loader) withCandidates(files *source.Tree, name *value.Value) *value.Value {
	l.listsFiles = l.listsFiles || name.IsOffline()
	digest, err := funcs.Candidates(files, l.budget, name, true)
	if err != nil {
		l.report(limit.DiagnosticOr(err, diag.StartOf(path.Join(l.unitDir, wire.UnitFile)), nil))
	}
	if digest == "" {
		return name
	}
	return value.Derive("candidates", cty.String, name, value.String(digest))
}

// findAbove looks in each folder above the document's, up to the repository's top.
func findAbove(d *document, name string, fallback []*value.Value) (*value.Value, error) {
	for _, dir := range d.files.Above(d.dir()) {
		if err := d.budget.Spend(fuelPerLookup); err != nil {
			return nil, err
		}
		if candidate := path.Join(dir, name); d.exists(candidate) {
			return value.String(candidate), nil
		}
	}
	switch {
	case len(fallback) > 0:
		return fallback[0], nil
	case source.IsVariablesFile(name):
		return d.missingSecrets(name).Typed(cty.String), nil
	default:
		return nil, fmt.Errorf("no folder above %s has %q, up to the top of the repository", source.Relative(d.files.Top(), d.dir()), name)
	}
}

const fuelPerLookup = 20

// exists reports whether a file is at a path or, for a name with no extension, a folder.
func (l *loader) exists(name string) bool {
	if path.Ext(name) == "" {
		if _, status := l.files.List(name, "*"); status == source.Found || l.files.IsPending(name, "*") {
			return status == source.Found
		}
	}
	_, status := l.files.Read(name)
	return status == source.Found
}

// missingSecrets stands in for a variables file that is not there. Such a file often holds secrets, and is written just before a real run.
func (d *document) missingSecrets(name string) *value.Value {
	d.report(diag.Warningf("var-file-missing", diag.StartOf(d.files.Real(d.name)), "Variables file not found",
		"This file reads %s, which is not there. Its values are not known offline, and Terragrunt fails without it.", path.Clean(name)))
	return unavailable(path.Clean(name))
}

// unavailable stands for the content of a file that is not at hand.
func unavailable(name string) *value.Value {
	return value.Offline(value.Source{Kind: wire.InputFile, Name: name}, value.String(name)).NotNull()
}

// readResult is the outcome of read_terragrunt_config for one file.
type readResult struct {
	value *value.Value
	err   error
}

// maxReadDepth bounds how many files read each other in a chain. Each one takes a part of a WebAssembly host's small stack.
const maxReadDepth = 8

func readConfig(d *document, file string, fallback []*value.Value) (*value.Value, error) {
	name := absolute(d.dir(), file)
	if path.Ext(name) == "" {
		name = path.Join(name, wire.UnitFile)
	}
	switch _, status := d.files.Read(name); {
	case status == source.Unavailable && (len(fallback) == 0 || d.files.Refusal(name) != ""):
		return unavailable(source.Relative(d.unitDir, name)), nil
	case status != source.Found && len(fallback) > 0:
		return fallback[0], nil
	case status != source.Found:
		return nil, errors.New(d.whyMissing(name))
	case slices.Contains(d.reading, name):
		return nil, fmt.Errorf("%s reads itself, directly or through other files", d.files.FromRoot(name))
	case len(d.reading) >= maxReadDepth:
		return nil, &limit.Exceeded{Limit: limit.Limit{Name: d.budget.Nesting.Name, Counts: "Terragrunt files that read each other", Max: maxReadDepth}}
	}
	result, done := d.read[name]
	if !done {
		result = d.readOnce(name)
		d.read[name] = result
	}
	return result.value, result.err
}

// readOnce evaluates a file for read_terragrunt_config. Its first error becomes that of the call, which try can catch.
func (l *loader) readOnce(name string) readResult {
	before := len(l.diags)
	l.reading = append(l.reading, name)
	var v *value.Value
	switch {
	case strings.HasSuffix(name, ".json"):
		v = unavailable(source.Relative(l.unitDir, name))
	case path.Base(name) == valuesFile:
		v = l.valuesIn(name)
	default:
		d := l.open(name, l.valuesBeside(name))
		v = d.exposed(d.merged())
	}
	l.reading = l.reading[:len(l.reading)-1]
	i := slices.IndexFunc(l.diags[before:], func(d *hcl.Diagnostic) bool { return d.Severity == hcl.DiagError })
	if i < 0 || slices.ContainsFunc(l.diags[before:], limit.Reported) {
		return readResult{value: v}
	}
	first := l.diags[before+i]
	l.diags = l.diags[:before]
	return readResult{err: l.errorFrom(first)}
}

func (l *loader) errorFrom(d *hcl.Diagnostic) error {
	if d.Subject == nil {
		return errors.New(d.Detail)
	}
	return fmt.Errorf("in %s, line %d: %s", l.files.FromRoot(d.Subject.Filename), d.Subject.Start.Line, d.Detail)
}

// readVariables returns the values of a variables file as JSON text.
func readVariables(d *document, file string, _ []*value.Value) (*value.Value, error) {
	name := absolute(d.dir(), file)
	raw, status := d.files.Read(name)
	switch status {
	case source.Missing:
		return d.missingSecrets(source.Relative(d.unitDir, name)).Typed(cty.String), nil
	case source.Unavailable:
		return unavailable(source.Relative(d.unitDir, name)).Typed(cty.String), nil
	}
	if err := d.budget.SpendOutside(int64(len(raw))); err != nil {
		return nil, err
	}
	attributes, diags := config.ParseValues(d.files.Real(name), raw, wire.OpenTofu, d.budget)
	values := map[string]*value.Value{}
	for _, attr := range attributes {
		v, more := d.eval.Constant(attr.Expr)
		values[attr.Name], diags = v, append(diags, more...)
		d.define(attr.Name, definition{attr.Range, attr.Expr})
	}
	if diags.HasErrors() {
		return nil, fmt.Errorf("%s is not a valid variables file, at line %d", d.files.FromRoot(name), diags[0].Subject.Start.Line)
	}
	return d.call("jsonencode", value.Object(values)), nil
}

// decrypt never decrypts. Its result is the same on both sides exactly when the encrypted text is.
func decrypt(d *document, file string, _ []*value.Value) (*value.Value, error) {
	name := absolute(d.dir(), file)
	raw, status := d.files.Read(name)
	identity := value.String(string(raw))
	if status == source.Missing {
		return nil, errors.New(d.whyMissing(name))
	}
	if status == source.Unavailable {
		identity = value.String(source.Relative(d.unitDir, name))
	}
	return value.Offline(value.Source{Kind: wire.InputOther, Name: "sops_decrypt_file()"}, identity).Typed(cty.String).NotNull(), nil
}
