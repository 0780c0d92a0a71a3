package terragrunt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/input/vars"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// A stack file stands for the folders that "terragrunt stack generate" writes: a copy of each unit's source, with its values.
// Here those folders are views of the sources, so they need not exist, and a copy on disk that is out of date is not used.

// valuesFile is where Terragrunt writes the values of a generated unit or stack.
const valuesFile = "terragrunt.values.hcl"

// member is a unit or stack block of a stack file.
type member struct {
	*block
	// dir is the folder that it is generated in.
	dir    string
	values *value.Value
	source location
}

// Stack is a stack file, evaluated. Its paths are relative to the stack's folder.
type Stack struct {
	// Files names the files that the diagnostics are about.
	Files *source.Tree
	// Units are the folders of its units, and of those of its nested stacks. A nested stack whose source is not at hand is listed
	// as one unit, for which Load gives a Gap.
	Units []string
	// Sources are the folders that it copies. Packages and LacksValues are as in Unit.
	Sources, Packages []string
	LacksValues       bool
}

// LoadStack evaluates the stack file in the root of files.
func LoadStack(files *source.Tree, opts Options) (*Stack, hcl.Diagnostics) {
	l := newLoader(files, opts)
	stack := &Stack{Files: l.files}
	for _, unit := range l.expand(l.unitDir, l.valuesBeside(path.Join(l.unitDir, wire.StackFile)), func(string) bool { return true }, 0) {
		stack.Units = append(stack.Units, source.Relative(l.unitDir, unit.dir))
	}
	stack.Sources, stack.Packages, stack.LacksValues = l.copied, l.packages, l.lackedValues && l.diags.HasErrors()
	return stack, l.diags
}

// expand returns the units of the stack in dir. It goes only into the folders that wanted accepts.
func (l *loader) expand(dir string, values *value.Value, wanted func(dir string) bool, depth int64) []member {
	d := l.open(path.Join(dir, wire.StackFile), values)
	var units []member
	taken := map[string]bool{}
	for _, syntax := range d.body.Blocks {
		m, ok := d.member(syntax)
		if ok && taken[m.dir] {
			l.invalid(m.header, "Another unit or stack of this file has the same path.")
		} else if ok && wanted(m.dir) {
			units = append(units, l.generateMember(m, dir, wanted, depth)...)
		}
		taken[m.dir] = true
	}
	return units
}

// member evaluates a block of a stack file, and reports whether it is a unit or a stack with a valid path.
func (d *document) member(syntax *hclsyntax.Block) (member, bool) {
	if syntax.Type != "unit" && syntax.Type != "stack" {
		return member{}, false
	}
	m := member{block: d.evaluateBlock(syntax), dir: path.Join(d.dir(), wire.StackFolder)}
	if d.isTrue(m.get("no_dot_terragrunt_stack")) {
		m.dir = d.dir()
	}
	if values := m.get("values"); values != nil {
		m.values = values.value
	}
	below, known := d.text(d.required(m.block, "path"))
	switch v := m.get("path").orNull(); {
	case v.IsOffline() && !v.IsFailure():
		d.invalid(m.get("path").place, "This path depends on %s, not known offline. %s", describe(v), remedy(v))
	case known && (path.IsAbs(below.Value) || !strings.HasPrefix(path.Join(m.dir, below.Value), m.dir+"/")):
		d.invalid(below.Range, "The path must lead to a folder inside the stack's.")
	case known && d.required(m.block, "source") != nil:
		m.dir = path.Join(m.dir, below.Value)
		return m, true
	}
	return member{}, false
}

// generateMember makes a member's folder a copy of its source, and returns the units that it stands for.
func (l *loader) generateMember(m member, stackDir string, wanted func(string) bool, depth int64) []member {
	const fuelPerMember = 500
	l.members++
	if err := cmp.Or(l.budget.ModuleDepth.Check(depth), l.budget.ModuleCalls.Check(l.members), l.budget.SpendOutside(fuelPerMember)); err != nil {
		l.report(limit.DiagnosticOr(err, m.header, nil))
		return nil
	}
	if m.source = l.locate(m.get("source"), stackDir); m.source.dir == "" {
		return []member{m}
	}
	file := path.Join(m.source.dir, wire.UnitFile)
	if m.kind == "stack" {
		file = path.Join(m.source.dir, wire.StackFile)
	}
	if _, status := l.files.Read(file); status != source.Found {
		l.report(diag.Errorf("missing-module", m.get("source").place, "Source of a "+m.kind+" not found", "%s", l.whyMissing(file)))
		return nil
	}
	l.copied = append(l.copied, l.files.FromRoot(m.source.dir))
	l.files.Copy(m.dir, m.source.dir)
	if values := m.get("values"); values != nil {
		eachEntry(values.expr, l.define)
	}
	if m.kind == "unit" {
		return []member{m}
	}
	units := l.expand(m.dir, m.values, wanted, depth+1)
	for i := range units {
		units[i].source.remote = units[i].source.remote || m.source.remote
	}
	return units
}

// enclosingStack returns the folder of the stack file that may generate the root of files, or "".
func enclosingStack(files *source.Tree) string {
	dir := files.Absolute(".")
	if above, _, generated := strings.Cut(dir, "/"+wire.StackFolder+"/"); generated {
		if _, status := files.Read(path.Join(above, wire.StackFile)); status == source.Found {
			return above
		}
	}
	// With no_dot_terragrunt_stack, a unit may be in any folder below the stack file.
	if len(files.Names(".")) == 0 {
		for _, above := range files.Above(dir) {
			if _, found := files.Text(path.Join(above, wire.StackFile)); found {
				return above
			}
		}
	}
	return ""
}

// unitValues returns what "values" is in the unit, which is nil outside a stack. It reports false if the unit's file is not at hand.
func (l *loader) unitValues(unit *Unit) (*value.Value, bool) {
	stack := enclosingStack(l.files)
	if stack == "" {
		return l.valuesBeside(path.Join(l.unitDir, wire.UnitFile)), true
	}
	units := l.expand(stack, l.valuesBeside(path.Join(stack, wire.StackFile)), func(dir string) bool { return strings.HasPrefix(l.unitDir+"/", dir+"/") }, 0)
	i := slices.IndexFunc(units, func(m member) bool { return m.dir == l.unitDir })
	unit.Files = l.files.In(l.unitDir)
	if i < 0 {
		// In a previous configuration, this is a unit that the change adds to the stack.
		if unit.Absent = true; !l.Applied && !l.diags.HasErrors() {
			l.invalid(diag.StartOf(path.Join(stack, wire.StackFile)), "This stack has no unit at %s.", source.Relative(stack, l.unitDir))
		}
		return nil, false
	}
	m := units[i]
	unit.Downloaded = m.source.remote
	if m.source.dir != "" && m.values == nil {
		m.values = value.Object(nil)
	}
	if m.source.dir != "" && len(m.source.candidates) > 0 {
		unit.LocalSources = append(unit.LocalSources, l.files.FromRoot(m.source.dir))
	}
	unit.Parts = append(unit.Parts, Part{Name: m.kind + ".source", Value: m.get("source").value, Range: m.get("source").place})
	if m.source.dir == "" {
		unit.Gaps = append(unit.Gaps, m.source.gap)
		if values := m.get("values"); values != nil {
			unit.Parts = append(unit.Parts, partsOf(vars.Values{Object: values.value, From: "values", Places: entryPlaces(values)})...)
		}
	}
	return m.values, m.source.dir != ""
}

// valuesBeside returns the values in the values file beside a unit's or a stack's file, or nil.
func (l *loader) valuesBeside(file string) *value.Value {
	name := path.Join(path.Dir(file), valuesFile)
	if base := path.Base(file); base != wire.UnitFile && base != wire.StackFile {
		return nil
	}
	if _, status := l.files.Read(name); status != source.Found {
		return nil
	}
	return l.valuesIn(name)
}

func (l *loader) valuesIn(name string) *value.Value {
	d, values := l.newDocument(name, nil), map[string]*value.Value{}
	for _, attr := range config.InSourceOrder(d.body) {
		values[attr.Name] = d.evaluate(attr.Expr)
		l.define(attr.Name, definition{attr.SrcRange, attr.Expr})
	}
	return value.Object(values)
}
