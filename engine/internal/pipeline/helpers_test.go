package pipeline_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/plangraph/plangraph/engine/internal/pipeline"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/scenario"
)

// example is a request and what its result must say.
type example struct {
	name string
	// config and before are main.tf, or several files, each after a line "-- name --".
	config, before string
	state          []stored
	options        wire.Options
	answers        []wire.Answer
	// changes lists all but the no-ops as "action address (arguments)". assumed and problems list kinds and ids.
	changes, assumed, problems []string
	// says are texts that the result must hold somewhere.
	says []string
}

// stored is one object in state.
type stored struct{ address, attributes, dependencies string }

func files(text string) map[string]wire.Content {
	all, name := map[string]wire.Content{}, "main.tf"
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); strings.HasPrefix(trimmed, "-- ") {
			name = strings.Trim(trimmed, "- ")
		} else {
			all[name] = append(all[name], line...)
		}
	}
	return all
}

func stateOf(objects []stored) []byte {
	var resources []string
	for i, o := range objects {
		mode, module, address := "managed", "", o.address
		if parts := strings.SplitN(address, ".", 3); parts[0] == "module" {
			module, address = "module."+parts[1], parts[2]
		}
		if rest, ok := strings.CutPrefix(address, "data."); ok {
			mode, address = "data", rest
		}
		address, key, keyed := strings.Cut(strings.TrimSuffix(address, "]"), "[")
		if keyed {
			key = `"index_key": ` + key + ","
		}
		instance := fmt.Sprintf(`{%s "attributes": %s, "dependencies": [%s]}`, key, o.attributes, o.dependencies)
		if keyed && i > 0 && strings.HasPrefix(objects[i-1].address, address+"[") {
			resources[len(resources)-1] = strings.TrimSuffix(resources[len(resources)-1], "]}") + "," + instance + "]}"
			continue
		}
		kind, name, _ := strings.Cut(address, ".")
		provider, _, _ := strings.Cut(kind, "_")
		resources = append(resources, fmt.Sprintf(`{"module": %q, "mode": %q, "type": %q, "name": %q, "provider": %q, "instances": [%s]}`,
			module, mode, kind, name, `provider["registry.terraform.io/hashicorp/`+provider+`"]`, instance))
	}
	return []byte(`{"version": 4, "resources": [` + strings.Join(resources, ",") + `]}`)
}

func (e example) plan() *wire.Result {
	req := &wire.Request{Files: files(e.config), Options: e.options, Answers: e.answers}
	if e.before != "" {
		req.Before = files(e.before)
	}
	if e.state != nil {
		req.State = stateOf(e.state)
	}
	return pipeline.Run(req, new(pipeline.Cache))
}

func run(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			result := e.plan()
			if err := scenario.CheckInvariants(result); err != nil {
				t.Error(err)
			}
			var changes, assumed, problems []string
			for _, c := range result.Changes {
				if c.Action != wire.NoOp {
					changes = append(changes, describe(c))
				}
			}
			for _, a := range result.Assumptions {
				// These two hold for any state and any unset variable, and have tests of their own.
				if a.Kind != wire.AssumedProviderDefaults && a.Kind != wire.AssumedNoValue {
					assumed = append(assumed, a.Kind)
				}
			}
			for _, d := range result.Diagnostics {
				problems = append(problems, d.ID)
			}
			if diff := cmp.Diff([][]string{e.changes, e.assumed, e.problems}, [][]string{changes, assumed, problems}); diff != "" {
				t.Errorf("changes, assumptions and diagnostics (-want +got):\n%s\n%+v", diff, result.Diagnostics)
			}
			text, _ := json.Marshal(result)
			for _, want := range e.says {
				if quoted, _ := json.Marshal(want); !strings.Contains(string(text), string(quoted[1:len(quoted)-1])) {
					t.Errorf("the result does not say %q:\n%s", want, text)
				}
			}
		})
	}
}

func describe(c wire.Change) string {
	text := string(c.Action) + " " + c.Address
	if c.MayReplace {
		text = "may-replace " + c.Address
	}
	var arguments []string
	for _, cause := range c.Causes {
		if cause.Argument != "" {
			arguments = append(arguments, cause.Argument)
		}
	}
	if arguments != nil {
		text += " (" + strings.Join(arguments, ", ") + ")"
	}
	return text
}

func list(items ...string) []string { return items }
