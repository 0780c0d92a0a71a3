package analysis

import (
	"bytes"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/input/state"
	"github.com/plangraph/plangraph/engine/wire"
)

// keptState is a parsed state, with all that it was made from and the fuel that reading it spent.
type keptState struct {
	document wire.Document
	limits   wire.Limits
	state    *state.State
	fuel     int64
}

// maxKeptStateBytes bounds the memory of a keptState.
const maxKeptStateBytes = 16 << 20

// readState reads the request's state, unless the last request had the same one. It returns nil if there is none.
func (in *Inputs) readState(document wire.Document) (*state.State, hcl.Diagnostics) {
	var kept *keptState
	if in.cache != nil {
		kept, in.cache.state = in.cache.state, nil
	}
	if document == nil {
		return nil, nil
	}
	if kept != nil && kept.limits == in.Options.Limits && bytes.Equal(kept.document, document) && in.Budget.SpendAgain(kept.fuel) {
		kept.document, in.cache.state = document, kept
		return kept.state, nil
	}
	measured := in.Budget.Measure()
	stored, diags := state.Read("the state", document, in.Budget)
	if fuel := measured(); in.cache != nil && len(diags) == 0 && len(document) <= maxKeptStateBytes {
		in.cache.state = &keptState{document, in.Options.Limits, stored, fuel}
	}
	return stored, diags
}
