package terragrunt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// Dependency is a unit that another is applied after.
type Dependency struct {
	// Name is the label of the dependency block. It is "" for a path of the dependencies block, which reads no outputs.
	Name string
	// Dir is the folder of the unit that is depended on, relative to the one that depends on it.
	Dir   string
	Range hcl.Range
	// ReadsOutputs is false for a dependency that only gives an order.
	ReadsOutputs bool
}

// unitAt returns the dependency on the unit at a path from the document's folder. The path may name the unit's file.
func (d *document) unitAt(name string, to Text) Dependency {
	dir := absolute(d.dir(), to.Value)
	if strings.HasSuffix(dir, ".hcl") {
		dir = path.Dir(dir)
	}
	return Dependency{Name: name, Dir: source.Relative(d.unitDir, dir), Range: to.Range}
}

// dependency returns the value of dependency.NAME.
func (d *document) dependency(b *block) *value.Value {
	object := entriesOf(b.object())
	object["outputs"] = value.If(d.readsState(b), d.outputs(b), d.mocks(b))
	return value.Object(object)
}

// readsState returns the condition under which Terragrunt reads a dependency's real outputs. Otherwise it uses the mocks.
func (d *document) readsState(b *block) *value.Value {
	return value.And(d.condition(b.get("enabled"), true), value.Not(d.condition(b.get("skip_outputs"), false)))
}

// condition returns a setting as a bool, known or not.
func (l *loader) condition(s *setting, unset bool) *value.Value {
	if s == nil {
		return value.Bool(unset)
	}
	return l.typed(s, cty.Bool)
}

func (d *document) mocks(b *block) *value.Value {
	if mocks := b.get("mock_outputs"); mocks != nil {
		return mocks.value
	}
	return value.Object(nil)
}

// outputs returns the real outputs of a dependency, as far as they are known. The mocks say nothing about their values.
func (d *document) outputs(b *block) *value.Value {
	identity := b.get("config_path").orNull()
	var outputs *value.Value
	if to, known := d.text(b.get("config_path")); known {
		dependency := d.unitAt(b.label, to)
		if dependency.ReadsOutputs = true; len(d.reading) > 0 && !d.readsState(b).IsFalse() {
			d.readDependencies = append(d.readDependencies, dependency)
		}
		if identity = value.String(dependency.Dir); d.Outputs != nil {
			outputs = d.Outputs(dependency)
		}
	}
	unknown := value.Offline(value.Source{Kind: wire.InputData, Name: "dependency." + b.label}, value.String("dependency"), identity).NotNull()
	if outputs == nil {
		return unknown
	}
	if !outputs.IsMapping() || !d.mocksFillIn(b, outputs) {
		return outputs
	}
	entries := entriesOf(outputs)
	for _, name := range d.mocks(b).Keys() {
		entries[name] = cmp.Or(entries[name], unknown.Attr(name))
	}
	return value.Object(entries).MarkedLike(outputs)
}

// mocksFillIn reports whether the command takes from the mocks what the real outputs lack.
func (d *document) mocksFillIn(b *block, outputs *value.Value) bool {
	how, set := d.text(b.get("mock_outputs_merge_strategy_with_state"))
	merges := set && strategy(how.Value) != noMerge || d.isTrue(b.get("mock_outputs_merge_with_state"))
	commands := d.strings(b.get("mock_outputs_allowed_terraform_commands"))
	return (merges || outputs.Len() == 0) && (len(commands) == 0 || slices.Contains(commands, d.command()))
}

// listDependencies returns the dependency blocks that are enabled, and then the paths of the dependencies block.
func (d *document) listDependencies(s *settings) []Dependency {
	var all []Dependency
	for _, b := range s.all("dependency") {
		if d.condition(b.get("enabled"), true).IsFalse() {
			continue
		}
		if to, known := d.text(d.required(b, "config_path")); known {
			dependency := d.unitAt(b.label, to)
			dependency.ReadsOutputs = !d.readsState(b).IsFalse()
			all = append(all, dependency)
		}
	}
	// The dependency blocks of a file that read_terragrunt_config reads pass their outputs on too.
	for _, other := range d.readDependencies {
		if !slices.ContainsFunc(all, func(listed Dependency) bool { return listed.Dir == other.Dir }) {
			all = append(all, other)
		}
	}
	paths := s.block("dependencies", "").get("paths")
	for _, to := range d.strings(paths) {
		dependency := d.unitAt("", Text{to, paths.place})
		if !slices.ContainsFunc(all, func(listed Dependency) bool { return listed.Dir == dependency.Dir }) {
			all = append(all, dependency)
		}
	}
	return all
}
