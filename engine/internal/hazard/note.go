package hazard

import (
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// Note points at an argument of an object's block, in the previous configuration if the block is gone.
func (s *Search) Note(c *change.Change, path, text string) wire.Note {
	if c.Node.Resource == nil {
		return s.NoteBefore(c, path, text)
	}
	_, rng := change.Locate(c.Node.Resource.Body, path, c.Node.Range)
	return wire.Note{Text: text, Range: s.Place(rng)}
}

// NoteBefore points at an argument in the previous configuration. It has no range when there is none.
func (s *Search) NoteBefore(c *change.Change, path, text string) wire.Note {
	if c.Prior == nil || c.Prior.Node == nil || c.Prior.Node.Resource == nil {
		return wire.Note{}
	}
	_, rng := change.Locate(c.Prior.Node.Resource.Body, path, c.Prior.Node.Range)
	return wire.Note{Text: text, Range: s.placeBefore(rng)}
}

// NoteBlock points at the header of a block.
func (s *Search) NoteBlock(node *refgraph.Node, text string) wire.Note {
	return wire.Note{Text: text, Range: s.Place(node.Range)}
}

// NoteCause points at the reason why an object changes.
func (s *Search) NoteCause(c *change.Change) wire.Note {
	if len(c.Causes) == 0 || c.Causes[0].Range.Filename == "" {
		return s.Note(c, "", c.Name()+" changes.")
	}
	return wire.Note{Text: c.Name() + ": " + c.Causes[0].Text, Range: s.Place(c.Causes[0].Range)}
}

// NoteDeleted points at the block of an object that is deleted, in the previous configuration if it is gone.
func (s *Search) NoteDeleted(c *change.Change) wire.Note {
	return s.Note(c, "", c.Name()+" is deleted.")
}
