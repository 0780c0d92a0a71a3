package planfile

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/input/document"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// releases name the plans that testdata/record.sh saved.
var releases = []string{"terraform-1.5.7", "terraform-1.9.8", "terraform-1.15.5", "opentofu-1.9.1", "opentofu-1.11.5"}

func budget() *limit.Budget { return limit.NewBudget(wire.Limits{}) }

func recorded(t testing.TB, name string) []byte {
	t.Helper()
	raw, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return raw
}

func mustRead(t *testing.T, raw []byte) *Plan {
	t.Helper()
	plan, diags := Read("plan", raw, budget())
	if diags != nil {
		t.Fatal(diags)
	}
	return plan
}

func summary(plan *Plan) string {
	var out strings.Builder
	for _, c := range plan.Changes {
		line := fmt.Sprint(c.Action, " ", c.Addr, " ", c.Deposed, " ", c.Reason, " ", strings.Join(c.ReplacePaths, ","))
		if c.Previous != c.Addr {
			line += " from " + c.Previous.String()
		}
		out.WriteString(strings.Join(strings.Fields(line), " ") + "\n")
	}
	return out.String()
}

func TestRecordedPlans(t *testing.T) {
	const want = `replace-create-first terraform_data.base replace_because_cannot_update triggers_replace
create terraform_data.fresh
delete terraform_data.gone delete_because_no_resource_config
no-op terraform_data.new from terraform_data.old
no-op terraform_data.steady
update terraform_data.user[0]
replace terraform_data.user[1] replace_by_request
update module.m["a"].terraform_data.child
no-op module.remote.module.leaf.terraform_data.leaf
`
	for _, release := range releases {
		for _, name := range []string{release + ".json", release + ".tfplan"} {
			t.Run(name, func(t *testing.T) {
				plan := mustRead(t, recorded(t, name))
				if got := summary(plan); got != want {
					t.Fatalf("got\n%swant\n%s", got, want)
				}
				if got := string(plan.Engine) + "-" + plan.Version; got != release {
					t.Errorf("written by %s", got)
				}
				base, fresh, gone := plan.Changes[0], plan.Changes[1], plan.Changes[2]
				if !base.After.Get("id").IsAfterApply() || base.After.Get("id").Sources(1)[0].Attribute != "id" || base.Before.Get("id").Str() == "" {
					t.Error("id should be known before and unknown after")
				}
				input := base.After.Get("input")
				if ratio, _ := input.Get("ratio").Float().Float64(); ratio != 0.5 || input.Get("names").At(1).Str() != "b" {
					t.Error("input has the wrong value")
				}
				if !input.Get("password").IsSensitive() || input.Get("ratio").IsSensitive() || !base.Before.Get("input").Get("password").IsSensitive() {
					t.Error("input has the wrong marks")
				}
				if !fresh.Before.IsNull() || !gone.After.IsNull() || base.Provider.Source != "builtin/terraform" || plan.Variables["gen"].Str() != "2" {
					t.Error("wrong sides, provider or variable")
				}
				if got := fmt.Sprint(len(plan.Prior.Objects), plan.Prior.Objects[1].Dependencies); got != "8 [terraform_data.base]" {
					t.Errorf("prior state: got %s", got)
				}
			})
		}
	}
}

func TestSavedOptionsAndConfiguration(t *testing.T) {
	for _, release := range releases {
		plan := mustRead(t, recorded(t, release+".tfplan"))
		destroy := mustRead(t, recorded(t, release+".destroy.tfplan"))
		got := fmt.Sprintln(plan.Destroy, plan.Replace, plan.Workspace, plan.Changes[5].Provider.Alias, destroy.Destroy, destroy.Targets, destroy.Engine == plan.Engine)
		if got != "false [terraform_data.user[1]] default other true [module.m] true\n" {
			t.Errorf("%s: got %s", release, got)
		}
		tree, diags := config.Load(source.New(plan.Files, ".", wire.SideCurrent, nil).Sealed(), config.Options{Engine: plan.Engine})
		if diags != nil || len(tree.Resources) != 5 || tree.Children[1].Children[0].Dir != ".terraform/modules/remote/leaf" {
			t.Errorf("%s: the configuration did not load: %v", release, diags)
		}
	}
}

func TestSnapshotKeepsModulesOutsideTheRoot(t *testing.T) {
	files, err := configFiles(map[string][]byte{
		manifestMember:         []byte(`[{"Key": "", "Dir": "."}, {"Key": "a", "Source": "../a", "Dir": "..\\a"}, {"Key": "b", "Source": "x/y/z", "Dir": "/data/b"}]`),
		"tfconfig/m-/main.tf":  []byte("module \"a\" { source = \"../a\" }\nmodule \"b\" { source = \"x/y/z\" }"),
		"tfconfig/m-a/main.tf": nil, "tfconfig/m-b/main.tf": nil,
	})
	tree, diags := config.Load(source.New(files, ".", wire.SideCurrent, nil).Sealed(), config.Options{})
	if err != nil || diags != nil || tree.Children[0].Module == nil || tree.Children[1].Module == nil {
		t.Errorf("got %v, %v from %v", err, diags, slices.Sorted(maps.Keys(files)))
	}
}

func zipOf(t testing.TB, members map[string]string) string {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range members {
		w, err := archive.Create(name)
		if err == nil {
			_, err = w.Write([]byte(content))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestRefusals(t *testing.T) {
	saved := string(recorded(t, "opentofu-1.11.5.tfplan"))
	for _, c := range []struct{ text, id, detail string }{
		{"", "not-a-plan", "empty"},
		{`{"version": 4, "serial": 1, "resources": []}`, "not-a-plan", "--state"},
		{`{"format_version": "1.0", "values": {}}`, "not-a-plan", "--state"},
		{`{"meta": {}, "encrypted_data": "hunter2"}`, "encrypted-plan", "tofu show -json"},
		{`{"@level": "info", "@message": "Terraform"}` + "\n" + `{"@message": "hunter2"}`, "not-a-plan", "plan -json"},
		{`{"remote_plan_format": 1}`, "not-a-plan", "show -json"},
		{"Terraform will perform the following actions:\n + p = \"hunter2\"", "not-a-plan", "for people"},
		{"[command]/bin/terraform-bin show -json plan\n{}", "not-a-plan", "terraform_wrapper"},
		{`{"format_version": "2.0", "planned_values": {}}`, "unsupported-plan", "format_version"},
		{`{"resource_changes": [{"address": "a.b", "change": {"actions": []}}]}`, "invalid-plan", "a.b has no action"},
		{`{"resource_changes": [], "prior_state": {"version": 4, "resources": [{}]}}`, "invalid-plan", "the state in it"},
		{saved[:len(saved)/2], "invalid-plan", "show -json"},
		{zipOf(t, map[string]string{"plan.json": "{}"}), "not-a-plan", "unpack it"},
		{zipOf(t, map[string]string{"tfplan": "\x08\x04"}), "invalid-plan", "format 4"},
		{zipOf(t, map[string]string{"tfplan": "\x08\x03\x1a\x00"}), "invalid-plan", "before Terraform 1.1"},
		{zipOf(t, map[string]string{"tfplan": "\x08\x03\x1a\x7f"}), "invalid-plan", "damaged"},
		{zipOf(t, map[string]string{"tfplan": strings.Repeat("\x00", 200_000)}), "limit-document-bytes", "unpacked"},
	} {
		plan, diags := Read("plan", []byte(c.text), limit.NewBudget(wire.Limits{DocumentBytes: 100_000}))
		if len(diags) != 1 || diag.Of(diags[0]).ID != c.id || !strings.Contains(diags[0].Detail, c.detail) ||
			strings.Contains(diags.Error(), "hunter2") || len(plan.Changes) > 0 {
			t.Errorf("%.60q: got %v, want %s with %q", c.text, diags, c.id, c.detail)
		}
	}
}

func BenchmarkReadJSON(b *testing.B) {
	const count = 15_000
	const values = `{"id": "%036[1]d", "name": "name-%[1]d", "tags": {"env": "prod", "team": "core"}, "rule": [{"port": 80, "cidrs": ["10.0.0.0/8"]}], "note": null}`
	var changes, objects []string
	for i := range count {
		head := fmt.Sprintf(`"address": "a_b.c[%d]", "mode": "managed", "type": "a_b", "name": "c", "index": %[1]d, "provider_name": "example.com/corp/a"`, i)
		v := fmt.Sprintf(values, i)
		objects = append(objects, fmt.Sprintf(`{%s, "values": %s, "sensitive_values": {"tags": {}}, "depends_on": ["a_b.d"]}`, head, v))
		changes = append(changes, fmt.Sprintf(`{%s, "change": {"actions": ["update"], "before": %s, "after": %[2]s, "after_unknown": {"arn": true}}}`, head, v))
	}
	root := `{"root_module": {"resources": [` + strings.Join(objects, ",") + `]}}`
	raw := fmt.Appendf(nil, `{"planned_values": %s, "prior_state": {"format_version": "1.0", "values": %[1]s}, "resource_changes": [%s]}`, root, strings.Join(changes, ","))
	b.SetBytes(int64(len(raw)))
	for b.Loop() {
		if _, diags := Read("plan", raw, budget()); diags != nil {
			b.Fatal(diags)
		}
	}
}

// The numbers are those of OpenTofu 1.12.6. No such release was at hand to save a plan with.
func TestNewerActionsInASavedPlan(t *testing.T) {
	nested := func(number protowire.Number, content []byte) []byte {
		return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), content)
	}
	const emptyObject = "\x80"
	object := nested(changeValues, nested(valueMsgpack, []byte(emptyObject)))
	for _, c := range []struct {
		action, reason byte
		want           Change
	}{
		{actionForgetThenCreate, 3, Change{Action: wire.Create, ForgetsOld: true, Reason: "replace_because_cannot_update"}},
		{8, 15, Change{Action: wire.Forget, Reason: "forgot_because_lifecycle_destroy_in_state"}},
		{99, 99, Change{Action: wire.Update, UnknownAction: true}},
	} {
		resource := slices.Concat(nested(resourceAddress, []byte("a.b")), []byte{resourceReason << 3, c.reason},
			nested(resourceChange, slices.Concat([]byte{changeAction << 3, c.action}, object, object)))
		r := &reader{File: document.File{Budget: budget()}, plan: emptyPlan()}
		if err := r.readProtobuf(append([]byte{planFormat << 3, savedFormat}, nested(planChanges, resource)...)); err != nil {
			t.Fatal(err)
		}
		got := r.plan.Changes[0]
		if got.Action != c.want.Action || got.ForgetsOld != c.want.ForgetsOld || got.UnknownAction != c.want.UnknownAction || got.Reason != c.want.Reason ||
			got.Before.IsNull() || (len(r.warnings) > 0) != c.want.UnknownAction {
			t.Errorf("action %d: got %+v, with %v", c.action, got, r.warnings)
		}
	}
}
