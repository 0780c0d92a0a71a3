package generate

import (
	"fmt"
	"slices"
	"strconv"
)

type kind string

const (
	resource kind = "resource"
	data     kind = "data"
	local    kind = "local"
	call     kind = "module"
	variable kind = "variable"
	output   kind = "output"
	check    kind = "check"
)

// shape is how a block repeats: not at all, by count, or by for_each.
type shape struct {
	// argument is "", "count" or "for_each".
	argument string
	// keys are written as in an address, without the brackets.
	keys []string
}

func counted(n int) shape {
	s := shape{argument: "count"}
	for i := range n {
		s.keys = append(s.keys, strconv.Itoa(i))
	}
	return s
}

func keyed(keys ...string) shape {
	s := shape{argument: "for_each"}
	for _, key := range keys {
		s.keys = append(s.keys, strconv.Quote(key))
	}
	return s
}

// suffixes returns the end of each instance's address, such as "[0]".
func (s shape) suffixes() []string {
	if s.argument == "" {
		return []string{""}
	}
	var suffixes []string
	for _, key := range s.keys {
		suffixes = append(suffixes, "["+key+"]")
	}
	return suffixes
}

// within says whether other has each of this shape's keys, so that one can index the other.
func (s shape) within(other shape) bool {
	return s.argument == other.argument && !slices.ContainsFunc(s.keys, func(key string) bool {
		return !slices.Contains(other.keys, key)
	})
}

// block is a block of one configuration.
type block struct {
	// id is the same in both configurations, and starts the name of every choice about the block.
	id    string
	kind  kind
	name  string
	shape shape
	// child is set for a module call.
	child *module
}

// address is relative to the block's module.
func (b *block) address() string {
	prefixes := map[kind]string{
		resource: "terraform_data", data: "data.terraform_remote_state", local: "local", call: "module", variable: "var",
	}
	return prefixes[b.kind] + "." + b.name
}

// module is a module of one configuration. A block refers only to those before it, so there is no cycle.
type module struct {
	// dir is empty or ends in a slash.
	dir    string
	blocks []*block
}

func (m *module) find(id string) *block {
	for _, b := range m.blocks {
		if b.id == id {
			return b
		}
	}
	return nil
}

func (m *module) all(k kind) []*block {
	return slices.DeleteFunc(slices.Clone(m.blocks), func(b *block) bool { return b.kind != k })
}

// places[depth][i] lists the kinds that block i of a module at that depth may have.
var places = func() [][][]kind {
	leaf := []kind{resource, resource, resource, resource, resource, resource, local, data}
	inner := append([]kind{call, call}, leaf...)
	last := append([]kind{check, variable}, inner...)
	variables, outputs := []kind{variable}, []kind{output}
	return [][][]kind{
		{{resource, resource, variable}, inner, inner, inner, inner, inner, inner, inner, last, last, outputs},
		{variables, variables, leaf, inner, last, outputs, outputs},
		{variables, leaf, leaf, outputs},
	}
}()

// layOut decides which blocks a module has, and in what order.
func (s sided) layOut(dir string, depth int) *module {
	m := &module{dir: dir}
	for i, kinds := range places[depth] {
		id := fmt.Sprintf("%s%d", dir, i)
		if !s.has(id, 0.82, 0.12) {
			continue
		}
		b := &block{id: id, kind: pick(s.dice, id+" kind", kinds...)}
		b.name = fmt.Sprintf("%c%d", b.kind[0], i)
		if b.kind == call {
			b.child = s.layOut(dir+b.name+"/", depth+1)
		}
		if (b.kind == resource || b.kind == call) && s.edited(id+" name", 0.07) {
			b.name += "_new"
		}
		if (b.kind == resource || b.kind == call || b.kind == data) && s.has(id+" repeats", 0.35, 0.15*s.moving()) {
			b.shape = s.shape(id)
		}
		m.blocks = append(m.blocks, b)
	}
	if s.reverses() {
		for i := 1; i < len(m.blocks); i++ {
			if m.blocks[i].kind != output && s.chance(m.blocks[i].id+" moves up", 0.2) {
				m.blocks[i-1], m.blocks[i] = m.blocks[i], m.blocks[i-1]
			}
		}
	}
	return m
}

// reverses says whether the edit reorders blocks, which reverses the references between them.
func (s sided) reverses() bool { return s.after && s.chance("reversals", 0.2) }

// targets says whether the change is planned with -target.
func (d *dice) targets() bool { return d.chance("target", 0.2) }

// moving returns a factor for the probability of a move. It is lower with -target, where an untargeted move is an error.
func (s sided) moving() float64 {
	if s.targets() {
		return 0.1
	}
	return 1
}

func (s sided) shape(id string) shape {
	if choose(s, id+" by key", 0.1, false, false, true) {
		return choose(s, id+" keys", 0.4, keyed("x"), keyed("x", "y"), keyed("x", "y"), keyed("y", "z"), keyed())
	}
	return counted(choose(s, id+" count", 0.4, 1, 2, 2, 2, 3, 0))
}

// walk visits each block once for each module instance that contains it. The prefix is like "module.a[0].".
func (m *module) walk(prefix string, visit func(prefix string, b *block)) {
	for _, b := range m.blocks {
		visit(prefix, b)
		if b.kind == call {
			for _, suffix := range b.shape.suffixes() {
				b.child.walk(prefix+b.address()+suffix+".", visit)
			}
		}
	}
}
