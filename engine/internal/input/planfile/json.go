package planfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/input/document"
	"github.com/plangraph/plangraph/engine/internal/input/state"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/wire"
)

// jsonPlan is the part of tfjson.Plan that is needed. That type decodes every value into maps, planned_values too,
// and rounds large numbers; here values stay raw until they are read once.
type jsonPlan struct {
	FormatVersion    string `json:"format_version"`
	TerraformVersion string `json:"terraform_version"`
	Variables        map[string]struct {
		Value document.Raw `json:"value"`
	} `json:"variables"`
	PlannedValues   document.Raw `json:"planned_values"`
	ResourceChanges []jsonChange `json:"resource_changes"`
	PriorState      document.Raw `json:"prior_state"`
	Configuration   jsonConfig   `json:"configuration"`
	Applyable       *bool        `json:"applyable"`
	Complete        *bool        `json:"complete"`
	Errored         *bool        `json:"errored"`
	Timestamp       string       `json:"timestamp"`
}

type jsonChange struct {
	Address         string `json:"address"`
	PreviousAddress string `json:"previous_address"`
	Deposed         string `json:"deposed"`
	ProviderName    string `json:"provider_name"`
	ActionReason    string `json:"action_reason"`
	Change          struct {
		Actions         tfjson.Actions `json:"actions"`
		Before          document.Raw   `json:"before"`
		After           document.Raw   `json:"after"`
		AfterUnknown    document.Raw   `json:"after_unknown"`
		BeforeSensitive document.Raw   `json:"before_sensitive"`
		AfterSensitive  document.Raw   `json:"after_sensitive"`
		ReplacePaths    document.Raw   `json:"replace_paths"`
		Importing       document.Raw   `json:"importing"`
	} `json:"change"`
}

func (r *reader) readJSON(raw []byte) *hcl.Diagnostic {
	text, problem := r.Text(raw)
	if problem != nil {
		return problem
	}
	var p jsonPlan
	if problem := r.Unmarshal(text, &p, func() bool { return p.PlannedValues != nil || p.ResourceChanges != nil }); problem != nil {
		return problem
	}
	if major, _, _ := strings.Cut(p.FormatVersion, "."); major != "" && major != "0" && major != "1" {
		return r.Errorf("unsupported", "Unsupported", "The plan's format_version is newer than 1, which is the one that plangraph reads. Use a newer plangraph.")
	}
	if problem := r.readPrior(p.PriorState); problem != nil {
		return problem
	}
	if err := r.fromJSON(&p); err != nil {
		return r.Damaged(err)
	}
	return nil
}

func (r *reader) fromJSON(p *jsonPlan) error {
	found := engineClues{applyable: p.Applyable != nil, lacksApplyable: p.Errored != nil && p.Timestamp != ""}
	for i := range p.ResourceChanges {
		found.noteProvider(p.ResourceChanges[i].ProviderName)
		if err := r.jsonChange(&p.ResourceChanges[i]); err != nil {
			return err
		}
	}
	r.plan.Version, r.plan.Engine, r.plan.Errored = p.TerraformVersion, found.engine(p.TerraformVersion), p.Errored != nil && *p.Errored
	r.plan.Incomplete = p.Complete != nil && !*p.Complete && !r.plan.Errored
	for _, name := range slices.Sorted(maps.Keys(p.Variables)) {
		v, err := r.Value(p.Variables[name].Value)
		if err != nil {
			return err
		}
		if p.Configuration.RootModule.Variables[name].Sensitive {
			v = v.Sensitive()
		}
		r.plan.Variables[name] = v
	}
	return r.outline(&p.Configuration)
}

func (r *reader) jsonChange(in *jsonChange) error {
	c, err := newChange(in.Address, in.PreviousAddress)
	if err != nil || c.Addr.Mode == addr.Ephemeral {
		return err
	}
	c.Deposed, c.Reason, c.Importing = in.Deposed, in.ActionReason, in.Change.Importing != nil
	c.Provider.Source = state.ProviderSource(in.ProviderName)
	if len(in.Change.Actions) == 0 {
		return fmt.Errorf("the change of %s has no action", c.Addr)
	}
	before, err1 := r.Value(in.Change.Before)
	after, err2 := r.Value(in.Change.After)
	unknown, err3 := r.Mask(in.Change.AfterUnknown)
	beforeSensitive, err4 := r.Mask(in.Change.BeforeSensitive)
	afterSensitive, err5 := r.Mask(in.Change.AfterSensitive)
	paths, err6 := r.Value(in.Change.ReplacePaths)
	if err := cmp.Or(err1, err2, err3, err4, err5, err6); err != nil {
		return err
	}
	if unknown != nil && unknown.IsMapping() {
		after = c.withUnknowns(after, unknown, "")
	}
	c.Before, c.After = document.MarkMasked(before, beforeSensitive), document.MarkMasked(after, afterSensitive)
	if c.Action = r.jsonAction(c, in.Change.Actions); c.Action == "" {
		r.unknownAction(c)
	}
	for i := range paths.Len() {
		c.ReplacePaths = append(c.ReplacePaths, dotted(paths.At(i).Elements()))
	}
	return r.add(c)
}

func (r *reader) jsonAction(c *Change, actions tfjson.Actions) wire.Action {
	switch {
	case actions.NoOp():
		return wire.NoOp
	case actions.Create():
		return wire.Create
	case actions.Read():
		return wire.Read
	case actions.Update():
		return wire.Update
	case actions.Delete():
		return wire.Delete
	case actions.Forget():
		return wire.Forget
	case actions.DestroyBeforeCreate():
		return wire.Replace
	case actions.CreateBeforeDestroy():
		return wire.ReplaceCreateFirst
	case slices.Equal(actions, tfjson.Actions{tfjson.ActionForget, tfjson.ActionCreate}):
		c.ForgetsOld = true
		return wire.Create
	case slices.Equal(actions, tfjson.Actions{tfjson.ActionCreate, tfjson.ActionForget}):
		return r.createAndForget(c)
	}
	return ""
}

// withUnknowns restores the unknown parts of a value. Plan JSON omits them from "after", and marks them in the mask
// "after_unknown". v is nil where "after" has no entry.
func (c *Change) withUnknowns(v, mask *value.Value, attribute string) *value.Value {
	switch {
	case document.Selects(mask):
		return c.unknown(attribute)
	case v == nil || mask.Len() == 0:
		return v
	case mask.IsMapping() && (v.IsMapping() || v.IsNull()):
		entries := make(map[string]*value.Value, v.Len()+mask.Len())
		for i := range v.Len() {
			entries[v.Keys()[i]] = v.At(i)
		}
		for i, key := range mask.Keys() {
			if entry := c.withUnknowns(entries[key], mask.At(i), cmp.Or(attribute, key)); entry != nil {
				entries[key] = entry
			}
		}
		return value.Object(entries)
	case mask.IsSequence() && v.IsSequence():
		elems := make([]*value.Value, v.Len())
		for i := range elems {
			if elems[i] = v.At(i); i < mask.Len() {
				elems[i] = c.withUnknowns(elems[i], mask.At(i), attribute)
			}
		}
		return value.Tuple(elems)
	}
	return v
}
