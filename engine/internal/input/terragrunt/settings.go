package terragrunt

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// setting is an evaluated argument. A nil *setting is one that is not set.
type setting struct {
	name  string
	value *value.Value
	place hcl.Range
	// expr is nil for a setting that is merged, or is a part of an object.
	expr hclsyntax.Expression
}

var null = value.Null(cty.DynamicPseudoType)

func (s *setting) orNull() *value.Value {
	if s == nil {
		return null
	}
	return s.value
}

// block is an evaluated block. A nil *block has no arguments.
type block struct {
	kind, label string
	header      hcl.Range
	arguments   map[string]*setting
}

// get returns an argument, or nil if it is absent or null.
func (b *block) get(name string) *setting {
	if b == nil || b.arguments[name].orNull().IsNull() {
		return nil
	}
	return b.arguments[name]
}

func (b *block) object() *value.Value {
	attributes := map[string]*value.Value{}
	for name, argument := range b.arguments {
		attributes[name] = argument.value
	}
	return value.Object(attributes)
}

// blockFrom returns the block that an object stands for, as in remote_state = { ... }.
func blockFrom(kind, label string, object *value.Value, place hcl.Range) *block {
	b := &block{kind: kind, label: label, header: place, arguments: map[string]*setting{}}
	for i, name := range object.Keys() {
		b.arguments[name] = &setting{name: name, value: object.At(i), place: place}
	}
	return b
}

// settings is what a file sets, alone or merged with its includes.
type settings struct {
	// top holds the arguments outside any block, such as inputs.
	top block
	// blocks are in order. The extra_arguments of the terraform block are among them.
	blocks []*block
	index  map[[2]string]int
}

func (s *settings) get(name string) *setting { return s.top.get(name) }

// set adds a top-level argument. generate and remote_state may be written as arguments, and then stand for blocks.
func (s *settings) set(argument *setting) {
	switch v := argument.value; {
	case argument.name == "remote_state" && v.IsMapping():
		s.add(blockFrom(argument.name, "", v, argument.place))
	case argument.name == "generate" && v.IsMapping():
		for i, label := range v.Keys() {
			s.add(blockFrom(argument.name, label, v.At(i), argument.place))
		}
	default:
		s.top.arguments[argument.name] = argument
	}
}

// add adds a block, in the place of any other with its kind and label.
func (s *settings) add(b *block) {
	key := [2]string{b.kind, b.label}
	if i, found := s.index[key]; found {
		s.blocks[i] = b
		return
	}
	if s.index == nil {
		s.index = map[[2]string]int{}
	}
	s.index[key], s.blocks = len(s.blocks), append(s.blocks, b)
}

func (s *settings) block(kind, label string) *block {
	if i, found := s.index[[2]string{kind, label}]; found {
		return s.blocks[i]
	}
	return nil
}

func (s *settings) all(kind string) []*block {
	return slices.DeleteFunc(slices.Clone(s.blocks), func(b *block) bool { return b.kind != kind })
}

// exposed returns settings as the object that read_terragrunt_config and an exposed include give.
func (d *document) exposed(s *settings) *value.Value {
	object := map[string]*value.Value{"locals": d.localsObject(), "inputs": null}
	for name, argument := range s.top.arguments {
		object[name] = argument.value
	}
	labelled := map[string]map[string]*value.Value{"generate": {}, "dependency": {}}
	for _, b := range s.blocks {
		switch b.kind {
		case "generate":
			labelled[b.kind][b.label] = b.object()
		case "dependency":
			labelled[b.kind][b.label] = d.dependency(b)
		case "extra_arguments":
		default:
			object[b.kind] = b.object()
		}
	}
	for kind, blocks := range labelled {
		object[kind] = value.Object(blocks)
	}
	return value.Object(object)
}

// required reports an argument that a block lacks.
func (l *loader) required(b *block, name string) *setting {
	if b.get(name) == nil {
		l.invalid(b.header, "This %s block needs the argument %s.", b.kind, name)
	}
	return b.get(name)
}

// typed converts a setting, and reports one that does not fit. The result is null if it is not set, and a failure after an error.
func (l *loader) typed(s *setting, ty cty.Type) *value.Value {
	converted, err := value.Convert(s.orNull(), ty)
	if err != nil {
		l.invalid(s.place, "The value of %s is not valid: %s.", s.name, err)
		return value.Failure()
	}
	return converted
}

// text returns a setting's string, and whether that is set and known.
func (l *loader) text(s *setting) (Text, bool) {
	if v := l.typed(s, cty.String); v.Kind() == value.StringKind {
		return Text{v.Str(), s.place}, true
	}
	return Text{}, false
}

// isTrue reports whether a setting is known to be true.
func (l *loader) isTrue(s *setting) bool { return l.typed(s, cty.Bool).IsTrue() }

// elements returns the elements of a list of strings. A list that is not known is returned as its one element.
func (l *loader) elements(s *setting) []*value.Value {
	list := l.typed(s, cty.List(cty.String))
	if !list.IsKnown() {
		return []*value.Value{list}
	}
	return slices.DeleteFunc(list.Elements(), (*value.Value).IsNull)
}

// strings returns the known elements of a list of strings.
func (l *loader) strings(s *setting) []string {
	var texts []string
	for _, element := range l.elements(s) {
		if element.IsKnown() {
			texts = append(texts, element.Str())
		}
	}
	return texts
}
