package planfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/input/document"
	"github.com/plangraph/plangraph/engine/internal/input/state"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/wire"
)

// Read reads a plan in either form. After an error the plan is empty, never nil. No diagnostic quotes a value.
func Read(name string, raw []byte, budget *limit.Budget) (*Plan, hcl.Diagnostics) {
	r := &reader{plan: emptyPlan(), File: document.File{
		Name: name, Kind: document.Plan, Budget: budget, Memory: budget.NewMemory(), Decoded: map[string]*value.Value{},
	}}
	read := r.readJSON
	if document.IsZip(raw) {
		read = r.readSaved
	}
	problem := read(raw)
	if problem == nil {
		problem = r.sortChanges()
	}
	if problem != nil {
		return emptyPlan(), hcl.Diagnostics{problem}
	}
	return r.plan, r.warnings
}

func emptyPlan() *Plan { return &Plan{Prior: state.Empty(), Variables: map[string]*value.Value{}} }

type reader struct {
	document.File
	plan     *Plan
	warnings hcl.Diagnostics
}

func (r *reader) sortChanges() *hcl.Diagnostic {
	compare := func(a, b *Change) int { return cmp.Or(a.Addr.Compare(b.Addr), strings.Compare(a.Deposed, b.Deposed)) }
	changes := r.plan.Changes
	slices.SortFunc(changes, compare)
	for i := 1; i < len(changes); i++ {
		if compare(changes[i-1], changes[i]) == 0 {
			return r.Damaged(fmt.Errorf("it has two changes for %s", changes[i].Addr))
		}
	}
	return nil
}

// readPrior reads the state that a plan holds.
func (r *reader) readPrior(raw []byte) *hcl.Diagnostic {
	prior, diags := state.ReadInPlan(r.File, raw)
	r.plan.Prior = prior
	switch {
	case !diags.HasErrors():
		return nil
	case limit.Reported(diags[0]):
		return diags[0]
	}
	cause, _, _ := strings.Cut(diags[0].Detail, ". ")
	return r.Damaged(fmt.Errorf("the state in it is damaged (%s)", cause))
}

// newChange reads a change's addresses. With no previous address, the object has not moved.
func newChange(address, previous string) (*Change, error) {
	instance, err := addr.ParseInstance(address)
	c := &Change{Addr: instance, Previous: instance}
	if err == nil && previous != "" && previous != address {
		c.Previous, err = addr.ParseInstance(previous)
	}
	return c, err
}

func (r *reader) add(c *Change) error {
	for _, side := range []*value.Value{c.Before, c.After} {
		if !side.IsNull() && !side.IsMapping() {
			return fmt.Errorf("the values of %s are not an object", c.Addr)
		}
	}
	slices.Sort(c.ReplacePaths)
	c.ReplacePaths = slices.Compact(c.ReplacePaths)
	// A saved plan has a field for the -replace option, but the tools leave it empty.
	if c.Reason == "replace_by_request" {
		r.plan.Replace = append(r.plan.Replace, c.Addr.Target())
	}
	r.plan.Changes = append(r.plan.Changes, c)
	return cmp.Or(r.Budget.Instances.Check(int64(len(r.plan.Changes))), r.Memory.Add(document.BytesPerObject))
}

// createAndForget handles a replacement that forgets the old object instead of destroying it. Its only step is a create,
// so it is read as one, with a warning.
func (r *reader) createAndForget(c *Change) wire.Action {
	r.warnings = append(r.warnings, diag.Warningf("create-and-forget", hcl.Range{}, "Replacement shown as a creation",
		"The plan creates a new %s, and forgets the old object without destroying it. Only the creation is shown.", c.Addr))
	return wire.Create
}

// unknownAction stands in for an action of a later release, with a warning. It goes by whether there is an object before and
// after, and takes the more destructive reading: an object that goes is deleted, and one that stays may be replaced.
func (r *reader) unknownAction(c *Change) {
	var shown string
	switch {
	case c.Addr.Mode == addr.Data:
		c.Action, shown = wire.Read, "a read"
	case c.After.IsNull() || c.Deposed != "":
		c.Action, shown = wire.Delete, "a destroy"
	case c.Before.IsNull():
		c.Action, shown = wire.Create, "a create"
	default:
		c.Action, c.UnknownAction, shown = wire.Update, true, "an update that may replace it"
	}
	r.warnings = append(r.warnings, diag.Warningf("unknown-action", hcl.Range{}, "An action that plangraph does not know",
		"The plan's action for %s is newer than this plangraph. It is shown as %s, and its order may be wrong. Read the plan itself.", c.Addr, shown))
}

// unknown returns a "known after apply" value that stands for all or part of one top-level attribute of the change.
func (c *Change) unknown(attribute string) *value.Value {
	return value.AfterApply(value.Source{Instance: &c.Addr, Attribute: attribute})
}

// dotted joins the names in a path, and leaves its indexes out.
func dotted(path []*value.Value) string {
	var names []string
	for _, part := range path {
		if part.Kind() == value.StringKind {
			names = append(names, part.Str())
		}
	}
	return strings.Join(names, ".")
}

// engineClues is the evidence for whether Terraform or OpenTofu wrote a plan. Neither tool records its name.
type engineClues struct {
	// applyable says that the plan has a field that only Terraform writes, from 1.8 on.
	applyable bool
	// lacksApplyable says that Terraform 1.8 and later would have written that field here.
	lacksApplyable bool
	// registry is the tool whose public registry a provider came from.
	registry wire.Engine
}

func (c *engineClues) noteProvider(name string) {
	if strings.Contains(name, "registry.opentofu.org/") {
		c.registry = wire.OpenTofu
	} else if c.registry == "" && strings.Contains(name, "registry.terraform.io/") {
		c.registry = wire.Terraform
	}
}

func (c *engineClues) engine(release string) wire.Engine {
	v, err := version.NewVersion(release)
	before := func(major, minor int) bool { return slices.Compare(v.Segments(), []int{major, minor}) < 0 }
	switch {
	// OpenTofu's first release was 1.6.
	case c.applyable || err == nil && before(1, 6):
		return wire.Terraform
	case c.lacksApplyable && err == nil && !before(1, 8):
		return wire.OpenTofu
	}
	return c.registry
}
