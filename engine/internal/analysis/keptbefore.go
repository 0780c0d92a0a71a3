package analysis

import (
	"reflect"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/replay"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// keptBefore is a previous configuration taken as applied, with the marks that evaluating it left on its request.
type keptBefore struct {
	// request is all that the evaluation depended on, as beforeRequest gives it.
	request   wire.Request
	providers *provider.Resolver
	prior     *change.Prior

	reads source.Reads
	fuel  int64
	used  bool
}

// maxKeptObjects bounds the memory of a keptBefore.
const maxKeptObjects = 20_000

// applyBefore takes the loaded previous configuration as applied, unless an earlier request has done just that.
func (in *Inputs) applyBefore(req *wire.Request, input change.Input) (*change.Prior, hcl.Diagnostics) {
	if in.cache == nil || req.Plan != nil || in.Unit != nil || in.BeforeUnit != nil {
		return replay.Configuration(input)
	}
	request := in.beforeRequest(req)
	for _, kept := range in.cache.before {
		if kept.providers == in.Providers && reflect.DeepEqual(kept.request, request) && in.Budget.SpendAgain(kept.fuel) {
			kept.request = request
			return kept.repeat(input), nil
		}
	}
	measured := in.Budget.Measure()
	input.Fallback = in.Files.WithOwnNeeds()
	prior, diags := replay.Configuration(input)
	fuel, ofCurrent := measured(), input.Fallback.Reads()
	in.Files.AddReads(ofCurrent)
	if !diags.HasErrors() && ofCurrent.IsEmpty() && !in.Providers.Waiting() && len(prior.Objects) <= maxKeptObjects {
		in.cache.before = append(in.cache.before, &keptBefore{
			request: request, providers: in.Providers, prior: prior,
			reads: in.Before.Reads(), fuel: fuel, used: true,
		})
	}
	return prior, diags
}

// beforeRequest returns the request without what the previous configuration cannot depend on.
// Of the current files, it can depend on those that a -var-file names. The lock file acts through the resolver.
func (in *Inputs) beforeRequest(req *wire.Request) wire.Request {
	request := *req
	request.Files, request.Options.Order = map[string]wire.Content{}, ""
	for _, flag := range slices.Concat(req.Options.VarFlags, req.Options.BeforeVarFlags) {
		name := in.Files.RequestPath(in.Files.Rebase(flag.File))
		if content, held := req.Files[name]; held {
			request.Files[name] = content
		}
	}
	return request
}

// repeat records the evaluation's reads in a new request, and returns its objects as that request's own.
func (kept *keptBefore) repeat(input change.Input) *change.Prior {
	input.Files.AddReads(kept.reads)
	prior, previous := *kept.prior, *kept.prior.Previous
	previous.Files, previous.Fallback, previous.Budget = input.Files, input.Fallback, input.Budget
	prior.Previous = &previous
	prior.Evaluator.Restart(input.Budget, input.Files)
	kept.prior, kept.used = &prior, true
	return kept.prior
}
