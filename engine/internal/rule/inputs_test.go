package rule_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/rule"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/hazards"
	"github.com/plangraph/plangraph/tests/scenario"
)

type object = map[string]any

func analyse(req wire.Request) *analysis.Analysis {
	a, _ := new(analysis.Cache).Plan(&req, nil, false)
	return a
}

func find(req wire.Request) []wire.Finding {
	var findings []wire.Finding
	for _, f := range rule.Find(analyse(req)) {
		findings = append(findings, f.Wire([]wire.Fix{}))
	}
	return findings
}

func allCases(t *testing.T) []*hazards.Case {
	t.Helper()
	cases, err := hazards.All()
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

func encode(t *testing.T, document object) []byte {
	t.Helper()
	data, err := json.Marshal(document)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// madeUp starts every value that stands for one that a provider chose.
const madeUp = "made-up-"

// plain returns a value as JSON would hold it. A value that is not known offline gets one made from its term,
// and one that is known after apply is null, and true in the second result.
func plain(v *value.Value) (known, unknown any) {
	switch {
	case v.IsAfterApply():
		return nil, true
	case !v.IsKnown():
		return fmt.Sprintf("%s%x", madeUp, v.Hash()), false
	case v.IsNull():
		return nil, false
	case v.IsMapping():
		entries, unknowns := object{}, object{}
		for i, key := range v.Keys() {
			entries[key], unknowns[key] = plain(v.At(i))
		}
		return entries, unknowns
	case v.IsSequence():
		elems, unknowns := make([]any, v.Len()), make([]any, v.Len())
		for i := range elems {
			elems[i], unknowns[i] = plain(v.At(i))
		}
		return elems, unknowns
	case v.Kind() == value.StringKind:
		return v.Str(), false
	default:
		return json.RawMessage(v.Text()), false
	}
}

// attributes returns an object's arguments, and the computed attributes that the cases read.
func attributes(c *change.Change) (known, unknown object) {
	k, u := plain(c.Value)
	known, _ = k.(object)
	unknown, _ = u.(object)
	// A default, or a setting of the provider, is not the object's own.
	maps.DeleteFunc(known, func(name string, _ any) bool { return c.Args.Get(name) == nil && c.Value.Get(name).IsOffline() })
	for _, name := range []string{"id", "arn", "self_link", "name", "hex", "public_ip"} {
		if v, err := value.GetAttr(c.Value, name); err == nil {
			known[name], unknown[name] = plain(v)
		}
	}
	return known, unknown
}

func describe(address addr.Instance, moduleKey, indexKey string) object {
	o := object{"mode": "managed", "type": address.Type, "name": address.Name}
	if address.Mode == addr.Data {
		o["mode"] = "data"
	}
	if address.Module != "" {
		o[moduleKey] = string(address.Module)
	}
	o[indexKey] = map[addr.KeyKind]any{addr.IntKey: address.Key.Int, addr.StringKey: address.Key.Str}[address.Key.Kind]
	if o[indexKey] == nil {
		delete(o, indexKey)
	}
	return o
}

func dependencies(c *change.Change) []string {
	names := []string{}
	for _, resource := range c.Deps.All() {
		names = append(names, resource.String())
	}
	return names
}

// applied returns the objects that a case's previous configuration leaves.
func applied(req wire.Request) []*change.Change {
	if req.Before == nil {
		return nil
	}
	return analyse(wire.Request{Files: req.Before, Before: req.Before, Options: wire.Options{Facts: req.Options.Facts}}).Plan.Changes
}

func stateOf(t *testing.T, objects []*change.Change) []byte {
	t.Helper()
	resources := []object{}
	for i, c := range objects {
		if i == 0 || objects[i-1].Addr.Block != c.Addr.Block || objects[i-1].Addr.Module != c.Addr.Module {
			resource := describe(addr.Instance{Module: c.Addr.Module, Block: c.Addr.Block}, "module", "")
			provider := c.Node.Provider.ProviderAddr
			resource["provider"] = strings.TrimSuffix(fmt.Sprintf(`provider["registry.terraform.io/%s"].%s`, provider.Source, provider.Alias), ".")
			resources = append(resources, resource)
		}
		stored, _ := attributes(c)
		instance := object{
			"attributes": stored, "dependencies": dependencies(c), "create_before_destroy": c.Prior.CreateFirst,
			"index_key": describe(c.Addr, "module", "key")["key"],
		}
		last := resources[len(resources)-1]
		instances, _ := last["instances"].([]object)
		last["instances"] = append(instances, instance)
	}
	return encode(t, object{"version": 4, "terraform_version": "1.15.5", "resources": resources})
}

var planActions = map[wire.Action][]string{
	wire.Replace: {"delete", "create"}, wire.ReplaceCreateFirst: {"create", "delete"},
}

// planOf writes as plan JSON the changes that were worked out from the previous configuration.
func planOf(t *testing.T, a *analysis.Analysis, objects []*change.Change) []byte {
	t.Helper()
	before := map[addr.Instance]object{}
	for _, c := range objects {
		before[c.Addr], _ = attributes(c)
	}
	var changes, children []object
	stored := map[addr.ModuleInstance][]object{}
	for _, c := range a.Plan.Changes {
		decided := object{"actions": []string{string(c.Action)}}
		if c.Replaces() {
			decided["actions"] = planActions[c.Action]
		}
		if c.Value != nil {
			decided["after"], decided["after_unknown"] = attributes(c)
		}
		var paths [][]string
		for _, d := range c.Differences {
			if d.Effect.String() == "always" {
				paths = append(paths, strings.Split(d.Path, "."))
			}
		}
		entry := describe(c.Addr, "module_address", "index")
		entry["address"], entry["provider_name"] = c.Addr.String(), "registry.terraform.io/"+c.Node.Provider.ProviderAddr.Source
		if c.Prior != nil && !c.Importing {
			decided["before"], decided["replace_paths"] = before[c.Prior.Previous], paths
			resource := maps.Clone(entry)
			resource["values"], resource["depends_on"] = before[c.Prior.Previous], dependencies(c)
			stored[c.Addr.Module] = append(stored[c.Addr.Module], resource)
		}
		if len(c.Causes) > 0 && c.Causes[0].Kind == "triggered" {
			entry["action_reason"] = "replace_by_triggers"
		}
		entry["change"], changes = decided, append(changes, entry)
	}
	for _, module := range slices.Sorted(maps.Keys(stored)) {
		if module != "" {
			children = append(children, object{"address": module, "resources": stored[module]})
		}
	}
	return encode(t, object{
		"format_version": "1.2", "terraform_version": a.Plan.Dialect.Version, "resource_changes": changes,
		"prior_state": object{"format_version": "1.0", "values": object{"root_module": object{"resources": stored[""], "child_modules": children}}},
	})
}

// otherwise lists the cases that one kind of input rightly answers in another way.
var otherwise = map[string]string{
	"collision-variable-without-value/state":     "nothing shows that the variable has the stored value",
	"replace-through-validation/state":           "a stored value does not say what it passed through",
	"replace-through-validation/plan":            "a stored value does not say what it passed through",
	"replace-no-facts-range/plan":                notReplaced,
	"replace-sometimes/plan":                     notReplaced,
	"collision-no-facts-edit/plan":               notReplaced,
	"deferred-no-facts/plan":                     notReplaced,
	"collision-random-suffix-stays/state":        madeUpWhole,
	"unlink-by-assigned-attribute/state":         noFingerprint,
	"unlink-by-assigned-attribute/plan":          noFingerprint,
	"azurerm-subnet-renamed-under-balancer/plan": "the plan says that the balancer is not replaced",
	"instance-kept-by-provider/state":            noProviderKeys,
	"instance-kept-by-provider/both":             noProviderKeys,
	"duplicate-one-or-the-other/plan":            "the made-up plan creates both queues",
	"unlink-by-other-attribute/state":            noFingerprint,
	"unlink-by-other-attribute/plan":             noFingerprint,
	"unlink-composite-monitor/state":             madeUpWhole,
	"unlink-composite-monitor/plan":              madeUpWhole,
	"unlink-in-json/state":                       madeUpWhole,
	"unlink-in-json/plan":                        madeUpWhole,
	"unlink-in-template/state":                   madeUpWhole,
	"unlink-in-template/plan":                    madeUpWhole,

	"concurrent-release-older-than-packs/plan": noLaterPack,
	"replace-release-older-than-packs/both":    noLaterPack,
	"replace-release-older-than-packs/plan":    noLaterPack,
	"replace-release-older-than-packs/state":   noLaterPack,

	"report-aws-realtime-log-renamed/both":                      noPacks,
	"report-aws-realtime-log-renamed/plan":                      noPacks,
	"report-aws-realtime-log-renamed/state":                     noPacks,
	"report-docker-image-repulled-under-service/both":           noPacks,
	"report-docker-image-repulled-under-service/plan":           noPacks,
	"report-docker-image-repulled-under-service/state":          noPacks,
	"report-grafana-contact-point-replaced/both":                noPacks,
	"report-grafana-contact-point-replaced/plan":                noPacks,
	"report-grafana-contact-point-replaced/state":               noPacks,
	"report-datadog-monitor-leaves-composite/plan":              madeUpWhole,
	"report-datadog-monitor-leaves-composite/state":             madeUpWhole,
	"report-google-manager-replaced-under-backend/plan":         noLocation,
	"report-google-manager-replaced-under-backend/state":        noLocation,
	"report-nsxt-service-leaves-rule/plan":                      noLocation,
	"report-nsxt-service-leaves-rule/state":                     noLocation,
	"unlink-no-facts-by-url/plan":                               noLocation,
	"unlink-no-facts-by-url/state":                              noLocation,
	"report-databricks-workspace-replaced-under-provider/state": "the made-up state lacks the new block, so it does not show that the block changes",
}

const (
	noPacks        = "this test uses no packs, and only a pack says that the edit replaces the object"
	noLaterPack    = "this test uses no packs, so none is of a later release"
	noLocation     = "the made-up objects have no URL, path or instance group"
	madeUpWhole    = "the text is made up as a whole, so it does not hold the made-up id"
	noFingerprint  = "the made-up objects have no fingerprint or slug"
	noProviderKeys = "the made-up state does not say which provider instance made an object"
	notReplaced    = "the plan says that nothing is replaced"
)

// Each case is written with a previous configuration. A state, both, or a plan must give the same findings.
func TestEveryKindOfInput(t *testing.T) {
	for _, c := range allCases(t) {
		if c.Request.State != nil || c.Request.Plan != nil {
			continue
		}
		objects, requests := applied(c.Request), map[string]wire.Request{}
		if both := c.Request; both.Before != nil {
			both.State = stateOf(t, objects)
			alone := both
			alone.Before = nil
			requests["both"], requests["state"] = both, alone
		}
		if a := analyse(c.Request); a.Outcome == wire.OutcomeOK && !failsToPlan(c) && len(c.Request.Options.Targets) == 0 {
			planned := c.Request
			planned.Before, planned.Plan = nil, planOf(t, a, objects)
			planned.State = requests["state"].State
			requests["plan"] = planned
		}
		for _, kind := range slices.Sorted(maps.Keys(requests)) {
			name := c.Name + "/" + kind
			t.Run(name, func(t *testing.T) {
				findings := find(requests[kind])
				if err := c.CheckFindings(findings); err != nil && otherwise[name] == "" {
					t.Error(err)
				} else if err == nil && otherwise[name] != "" {
					t.Errorf("it is listed as different (%s), but is not", otherwise[name])
				}
				if text := string(encode(t, object{"findings": findings})); strings.Contains(text, madeUp) {
					t.Errorf("a finding shows a stored value: %s", text)
				}
			})
		}
	}
}

// failsToPlan reports whether the real tool would have no plan to give.
func failsToPlan(c *hazards.Case) bool {
	return slices.ContainsFunc(c.Findings, func(f hazards.Finding) bool {
		return f.Rule == "premature-read" || f.Rule == "provider-depends-on-resource" || f.Rule == "plan-time-prerequisite"
	})
}

// The recorded scenarios have states and plans that the real tools wrote.
func TestRecordedInputsAgree(t *testing.T) {
	cases, err := scenario.AllCases()
	if err != nil {
		t.Fatal(err)
	}
	var fromState []string
	compared := 0
	for _, c := range cases {
		var ids []string
		for _, f := range find(c.Request) {
			ids = append(ids, f.ID)
		}
		if slices.Sort(ids); c.Mode == scenario.FromState {
			fromState = ids
		} else if compared += len(ids); !slices.Equal(ids, fromState) {
			t.Errorf("%s finds %q, and its state gives %q", c.Name, ids, fromState)
		}
	}
	if compared == 0 {
		t.Error("no scenario has a finding")
	}
}
