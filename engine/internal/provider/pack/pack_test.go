package pack

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var header = Header{Provider: "acme/acme", Release: "1.2.0", AllResources: true, Sources: []Source{{Kind: "code", Release: "1.2.0"}}}

func store(name string) *Type {
	mount := &Block{Attributes: []*Attribute{{Name: "path", Kind: String, Flags: Required, Effect: Replaces}}}
	return &Type{
		Name: name,
		Block: &Block{Complete: true, Attributes: []*Attribute{
			{Name: "mount", Kind: Set, Flags: Optional | IsBlock | EffectInferred, Effect: Updates, Nested: mount},
			{Name: "network_id", Kind: String, Flags: Required, Link: &Link{To: []string{"acme_network.id"}, Evidence: Inferred}},
			{
				Name: "size", Kind: Number, Flags: Optional | HasDefault | AllConditions, Default: json.RawMessage("10"),
				Effect: Depends, ReplacesWhen: []Condition{{{Op: Shrinks}, {Op: NewIn, Path: "tier", Values: []json.RawMessage{[]byte(`"a"`)}, Not: true}}},
			},
		}},
		Timeouts:  Timeouts{Create: 600},
		Unique:    &Unique{Name: "name", Scope: []string{"network_id"}, Evidence: Stated},
		Locks:     []Lock{{Name: "acme_network", Arguments: []string{"network_id"}, Evidence: Stated}},
		HoldsData: Inferred,
	}
}

func encode(t testing.TB, resources, dataSources []*Type) []byte {
	data, err := Encode(header, resources, dataSources)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestEveryFactSurvivesAcrossChunks(t *testing.T) {
	var types []*Type
	for i := range 400 {
		types = append(types, store(fmt.Sprint("acme_store_", i)))
	}
	lookup := &Type{Name: "acme_store_7", Block: &Block{}}
	data := encode(t, types, []*Type{lookup})
	p, err := Open(data)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(header, p.Header); diff != "" {
		t.Error(diff)
	}
	for _, want := range types {
		if got, err := p.Resource(want.Name); err != nil || !cmp.Equal(want, got) {
			t.Fatal(err, cmp.Diff(want, got))
		}
	}
	if got, err := p.DataSource(lookup.Name); err != nil || !cmp.Equal(lookup, got) {
		t.Error(err, cmp.Diff(lookup, got))
	}
	if got, err := p.DataSource("acme_store_8"); got != nil || err != nil {
		t.Errorf("a data source that is absent gives %v, %v", got, err)
	}
	slices.Reverse(types)
	slices.Reverse(types[0].Block.Attributes)
	if !bytes.Equal(data, encode(t, types, []*Type{lookup})) {
		t.Error("the order of types or attributes changes the bytes")
	}
}

func TestEqualBlocksAreStoredOnce(t *testing.T) {
	block := store("").Block
	for range 40 {
		block = &Block{Attributes: []*Attribute{{Name: "and", Nested: block}, {Name: "or", Nested: block}}}
	}
	p, err := Open(encode(t, []*Type{{Name: "acme_rule", Block: block}}, nil))
	if err != nil {
		t.Fatal(err)
	}
	rule, err := p.Resource("acme_rule")
	if err != nil {
		t.Fatal(err)
	}
	if a := rule.Find(strings.Repeat("and.or.", 20) + "mount.path"); a == nil || a.Effect != Replaces {
		t.Errorf("the innermost argument is %+v", a)
	}
	if a := rule.Find("and.size.more"); a != nil {
		t.Errorf("a path that is absent gives %+v", a)
	}
}

func TestOpenRefusesOtherFiles(t *testing.T) {
	data := encode(t, []*Type{store("acme_store")}, nil)
	for want, file := range map[string][]byte{
		"not a provider pack": []byte("{}"),
		"not in format 1":     []byte("plangraph pack 2\n"),
		"cut short":           data[:len(data)-1],
	} {
		if _, err := Open(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says %q", err, want)
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(encode(f, []*Type{store("acme_store")}, nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := Open(data)
		if err != nil {
			return
		}
		for _, name := range p.Resources() {
			if got, _ := p.Resource(name); got != nil && got.Block == nil {
				t.Errorf("%s has no block", name)
			}
		}
	})
}
