package provider

import "github.com/plangraph/plangraph/engine/internal/provider/pack"

// packedType is a type that a provider pack describes. The tables' answers win, and the pack's come before the guesses.
type packedType struct {
	// Type answers from the tables and the guesses alone.
	Type
	entry *pack.Type
}

func (t *packedType) Block(path string) *Block {
	if path == "" {
		return t.entry.Block
	}
	if attribute := t.entry.Find(path); attribute != nil {
		return attribute.Nested
	}
	return nil
}

var effects = [...]Effect{pack.UnknownEffect: Unknown, pack.Updates: Never, pack.Depends: Sometimes, pack.Replaces: Always}

func (t *packedType) Replaces(path string) Effect {
	effect := t.Type.Replaces(path)
	if attribute := t.entry.Find(path); effect == Unknown && attribute != nil {
		return effects[attribute.Effect]
	}
	return effect
}
