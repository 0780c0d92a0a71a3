package roots

import (
	"slices"

	"github.com/plangraph/plangraph/engine/wire"
)

// This file is about the states that a root reads, and that no root is known to keep. With a backend that is left to
// -backend-config, or a key that is not known offline, such a state may well be that of a root here.

// unlinkedRead is one such state, and the root that reads it.
type unlinkedRead struct {
	reader *root
	state  Location
}

// possibleReaders names the roots that have no link to t, and may read its outputs all the same.
func (r *Run) possibleReaders(t *root) []string {
	var names []string
	for _, read := range r.unlinkedReads {
		reader := read.reader
		inOtherEnvironment := reader.Environment != t.Environment && reader.Environment != "" && t.Environment != ""
		if reader.Path != t.Path && !inOtherEnvironment && reader.linkTo(t) == nil && !read.state.differsFrom(t.latest().connections.State) {
			names = append(names, reader.String())
		}
	}
	return slices.Compact(names)
}

// warnOfPossibleReaders reports a change to a root's outputs that could not be followed into all who may read them.
func (r *Run) warnOfPossibleReaders(t *root) []wire.Diagnostic {
	readers := r.possibleReaders(t)
	if len(readers) == 0 || !t.outputs.disturbReaders() {
		return nil
	}
	return []wire.Diagnostic{{
		ID: "readers-unknown", Severity: wire.Warning, Summary: "Other roots may read the outputs that change",
		Detail: "These read a state that may be this root's, and were not checked against it: " + listSome(readers) +
			". Give the backend's settings, or the variables in the reader's key, in " + wire.SettingsFile + ".",
	}}
}
