package render

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/report/gate"
	"github.com/plangraph/plangraph/engine/wire"
)

// refusedDestroys is the set of the names in the gate's Destroys.
func refusedDestroys(result *wire.Result) map[string]bool {
	refused := map[string]bool{}
	if result.Gate != nil {
		for _, name := range result.Gate.Destroys {
			refused[name] = true
		}
	}
	return refused
}

// destroyResults gives an error for each resource with objects that fail --fail-on-destroy.
func destroyResults(changes []wire.Change, refused map[string]bool) []sarifResult {
	var blocks []string
	byBlock := map[string][]wire.Change{}
	for _, c := range changes {
		if !c.MayDestroy() || !refused[c.Address+addr.DeposedSuffix(c.Deposed)] {
			continue
		}
		block := withoutKeys(c.Address)
		if byBlock[block] == nil {
			blocks = append(blocks, block)
		}
		byBlock[block] = append(byBlock[block], c)
	}
	results := make([]sarifResult, len(blocks))
	for i, block := range blocks {
		results[i] = destroyResult(block, slices.CompactFunc(byBlock[block], sameObject))
	}
	return results
}

// destroyResult describes the first object of a resource, and counts the others.
func destroyResult(block string, objects []wire.Change) sarifResult {
	first := objects[0]
	name := first.Address + addr.DeposedSuffix(first.Deposed)
	text := name + " " + gate.Fate(&first)
	if slices.ContainsFunc(objects, func(c wire.Change) bool { return c.HoldsData }) {
		text += ", and holds data"
	}
	text += "\n\n" + causeTexts(first.Causes)
	if more := len(objects) - 1; more > 0 {
		text += " The check also fails on " + count(more, "other object") + " of this resource."
	}
	r := sarifResult{
		rule: destroyRule, severity: wire.Error, text: text + allowAdvice(name),
		own: first.Range, editedAt: first.EditedAt, id: destroyRule + ":" + block,
	}
	for _, c := range objects {
		r.addresses = append(r.addresses, c.Address)
	}
	return r
}

func allowAdvice(name string) string {
	return "\n\nThis fails --fail-on-destroy. " + allowHint + "\n\n`" + allowComment(name) + "`"
}
