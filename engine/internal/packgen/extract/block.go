package extract

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/packgen/interp"
	"github.com/plangraph/plangraph/engine/internal/provider/pack"
)

// Blocks are shared within a type, so the functions here return changed copies.

// with returns a block that has an attribute, in place of any of that name.
func with(block *pack.Block, a *pack.Attribute) *pack.Block {
	others := slices.DeleteFunc(slices.Clone(block.Attributes), func(other *pack.Attribute) bool { return other.Name == a.Name })
	return sorted(&pack.Block{Complete: block.Complete, Attributes: append(others, a)})
}

func sorted(block *pack.Block) *pack.Block {
	slices.SortFunc(block.Attributes, func(a, b *pack.Attribute) int { return strings.Compare(a.Name, b.Name) })
	return block
}

// rewrite returns a block in which edit has changed every attribute, at any depth. The block may be nil.
func rewrite(block *pack.Block, edit func(*pack.Attribute)) *pack.Block {
	done := map[*pack.Block]*pack.Block{nil: nil}
	var walk func(*pack.Block) *pack.Block
	walk = func(block *pack.Block) *pack.Block {
		if _, ok := done[block]; !ok {
			edited := &pack.Block{Complete: block.Complete}
			for _, original := range block.Attributes {
				a := *original
				a.Nested = walk(a.Nested)
				edit(&a)
				edited.Attributes = append(edited.Attributes, &a)
			}
			done[block] = edited
		}
		return done[block]
	}
	return walk(block)
}

// editAt returns a block in which edit has changed the attribute at a path, and outer each attribute that encloses it.
func editAt(block *pack.Block, path string, edit, outer func(*pack.Attribute)) *pack.Block {
	name, rest, nested := strings.Cut(path, ".")
	original := block.Attribute(name)
	if original == nil {
		return block
	}
	a := *original
	if nested && a.Nested != nil {
		a.Nested = editAt(a.Nested, rest, edit, outer)
		outer(&a)
	} else {
		edit(&a)
	}
	return with(block, &a)
}

// mayReplace notes that an attribute replaces the object in some case that is not known.
func mayReplace(a *pack.Attribute) {
	if a.Effect == pack.Updates {
		a.Effect = pack.Depends
	}
	a.Flags &^= pack.AllConditions
}

// mayReplaceWithin is mayReplace for an attribute and all that it holds.
func mayReplaceWithin(a *pack.Attribute) {
	mayReplace(a)
	a.Nested = rewrite(a.Nested, mayReplace)
}

// doubt notes that code which was not followed may make an attribute replace the object.
func doubt(a *pack.Attribute) {
	if a.Effect == pack.Updates {
		a.Effect = pack.UnknownEffect
	}
	a.Flags &^= pack.AllConditions
}

func alwaysReplace(a *pack.Attribute) {
	if a.Settable() {
		a.Effect, a.ReplacesWhen, a.Flags = pack.Replaces, nil, a.Flags&^pack.AllConditions
	}
}

// replaceWhen adds the cases in which an attribute replaces the object.
func replaceWhen(a *pack.Attribute, c cases) {
	switch {
	case c.always():
		alwaysReplace(a)
	case a.Effect == pack.Replaces || a.Effect == pack.UnknownEffect || c.never():
	default:
		all := !c.more && (a.Effect == pack.Updates || a.Flags.Has(pack.AllConditions))
		a.Effect, a.ReplacesWhen, a.Flags = pack.Depends, slices.Concat(a.ReplacesWhen, c.conditions), a.Flags&^pack.AllConditions
		if all {
			a.Flags |= pack.AllConditions
		}
	}
}

// onlyUpdates reports whether every argument of a block is known to be changed in place.
func onlyUpdates(block *pack.Block) bool {
	return block.Complete && !slices.ContainsFunc(block.Attributes, func(a *pack.Attribute) bool { return a.Settable() && a.Effect != pack.Updates })
}

// readFlags reads the fields that the SDK and the framework share.
func readFlags(s *interp.Struct) pack.Flags {
	const presence = pack.Required | pack.Optional | pack.Computed
	var flags, unknown pack.Flags
	for name, flag := range map[string]pack.Flags{
		"Required": pack.Required, "Optional": pack.Optional, "Computed": pack.Computed, "Sensitive": pack.Sensitive, "WriteOnly": pack.WriteOnly,
	} {
		if v := s.Fields[name]; v == true {
			flags |= flag
		} else if !interp.Known(v) {
			unknown |= flag
		}
	}
	if unknown&presence != 0 {
		flags &^= presence
	}
	// To hide a value that might be sensitive does no harm.
	return flags | unknown&pack.Sensitive
}

// constantJSON returns a string, a number or a boolean as JSON, and nil for any other value.
func constantJSON(v interp.Value) json.RawMessage {
	switch v.(type) {
	case string, int64, float64, bool:
		text, _ := json.Marshal(v)
		return text
	}
	return nil
}

// maxDefaultBytes keeps out a default that is a whole document.
const maxDefaultBytes = 64

func setDefault(a *pack.Attribute, v interp.Value) {
	a.Flags |= pack.HasDefault
	if text := constantJSON(v); len(text) <= maxDefaultBytes && strings.Count(string(text), " ") < 3 {
		a.Default = text
	}
}

// timeoutsAttribute returns the block in which a configuration sets the limits of some operations.
func timeoutsAttribute(operations []string, flags pack.Flags) *pack.Attribute {
	block := &pack.Block{Complete: true}
	for _, name := range operations {
		block.Attributes = append(block.Attributes, &pack.Attribute{Name: strings.ToLower(name), Kind: pack.String, Flags: pack.Optional, Effect: pack.Updates})
	}
	return &pack.Attribute{Name: "timeouts", Kind: pack.Object, Flags: pack.Optional | flags, Effect: pack.Updates, Nested: sorted(block)}
}

// readTimeouts reads the default limits, given the duration of each operation.
func readTimeouts(duration func(operation string) interp.Value) pack.Timeouts {
	seconds := func(operation string) int {
		nanoseconds, _ := duration(operation).(int64)
		return int(nanoseconds / 1e9)
	}
	return pack.Timeouts{Create: seconds("Create"), Read: seconds("Read"), Update: seconds("Update"), Delete: seconds("Delete")}
}
