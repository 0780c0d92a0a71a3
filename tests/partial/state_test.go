package partial_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
)

// stateWith returns a state in which terraform_data.a has an instance with no arguments for each key.
func stateWith(t *testing.T, keys ...any) []byte {
	t.Helper()
	var instances []map[string]any
	for _, key := range keys {
		instances = append(instances, map[string]any{"index_key": key, "attributes": map[string]any{"id": "id"}})
	}
	state, err := json.Marshal(map[string]any{"version": 4, "resources": []map[string]any{{
		"mode": "managed", "type": "terraform_data", "name": "a", "provider": `provider["terraform.io/builtin/terraform"]`, "instances": instances,
	}}})
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func TestWithState(t *testing.T) {
	for name, c := range map[string]struct {
		argument string
		keys     []any
		// alone is the plan against the state alone, and both that with the previous configuration too.
		alone, both []string
	}{
		"nothing is edited": {argument: `for_each = toset(concat(var.found, ["api"]))`, keys: []any{"api", "x"}},
		"a name joins": {
			`for_each = toset(concat(var.found, ["api"«→, "web"»]))`, []any{"api", "x"},
			[]string{`create terraform_data.a["web"]`}, []string{`create terraform_data.a["web"]`},
		},
		"a name leaves": {
			`for_each = toset(concat(var.found, ["api"«, "web"→»]))`, []any{"api", "web", "x"},
			nil, []string{`delete? terraform_data.a["web"]`},
		},
		"no value has a key in state": {
			`for_each = toset([for n in var.found : "«old→new»-${n}"])`, []any{"old-x"},
			[]string{`delete terraform_data.a["old-x"]`, `create terraform_data.a[*]`}, []string{`delete terraform_data.a["old-x"]`, `create? terraform_data.a[*]`},
		},
		"a count grows": {
			`count = length(var.found) + «1→2»`, []any{0, 1}, nil, []string{`create? terraform_data.a[*]`},
		},
		"a switch is added": {
			`«→count = length(var.found) > 0 ? 1 : 0»`, []any{nil},
			[]string{`no-op terraform_data.a[0] from terraform_data.a`}, []string{`delete? terraform_data.a[0] from terraform_data.a`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			e, state := parseEdit("#found list(string): []\nresource \"terraform_data\" \"a\" { "+c.argument+" }\n"), stateWith(t, c.keys...)
			alone, err := engine.Plan(wire.Request{Files: e.after, State: state})
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff([][]string{c.alone, c.both}, [][]string{describe(alone), describe(e.plan(t, "", state))}); diff != "" {
				t.Errorf("with the state alone, and with the previous configuration too (-want +got):\n%s", diff)
			}
		})
	}
}
