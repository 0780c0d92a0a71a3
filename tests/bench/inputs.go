package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/scenario"
)

// input generates a benchmark request of any size. The real tools can plan each one, since it uses built-in resources alone.
type input struct {
	name string
	// build returns a request with about n instances.
	build func(n int) wire.Request
}

var inputs = []input{
	{"pairs", func(n int) wire.Request { return config(pairs(n)) }},
	{"chain", chain},
	{"random", randomResources},
	{"modules", nestedModules},
	{"lookup", lookups},
	{"unchanged", unchanged},
	{"destroy", destroy},
	{"hazards", hazards},
}

func config(main string) wire.Request {
	return wire.Request{Files: scenario.Files{"main.tf": wire.Content(main)}}
}

func resource(name string, arguments ...string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q {\n  %s\n}\n", name, strings.Join(arguments, "\n  "))
}

func count(n int) string { return fmt.Sprint("count = ", n) }

// pairs is two counted resources, where b[i] reads a[i].
func pairs(n int) string {
	return resource("a", count(n/2), `input = "a-${count.index}"`) +
		resource("b", count(n/2), "input = terraform_data.a[count.index].id")
}

func chain(n int) wire.Request {
	var text strings.Builder
	text.WriteString(resource("r0", "input = 0"))
	for i := 1; i < n; i++ {
		text.WriteString(resource(fmt.Sprint("r", i), fmt.Sprintf("input = terraform_data.r%d.id", i-1)))
	}
	return config(text.String())
}

// randomResources gives each resource up to three references to earlier ones.
func randomResources(n int) wire.Request {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for i := range n {
		var references []string
		for range min(i, random.IntN(4)) {
			references = append(references, fmt.Sprintf("terraform_data.r%d.id", random.IntN(i)))
		}
		text.WriteString(resource(fmt.Sprint("r", i), "input = ["+strings.Join(references, ", ")+"]"))
	}
	return config(text.String())
}

// keys writes a map with n entries.
func keys(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "    k%d = \"v%d\"\n", i, i)
	}
	return "{\n" + text.String() + "  }"
}

// nestedModules calls a "site" module for every 25 instances. Each site has a network, and 12 "cell" modules of two instances.
func nestedModules(n int) wire.Request {
	call := func(name string, instances int, parent string) string {
		return fmt.Sprintf("module %q {\n  source = \"./%s\"\n  for_each = %s\n  parent = %s\n}\n", name, name, keys(instances), parent)
	}
	const variable = "variable \"parent\" {}\n"
	output := func(value string) string { return "output \"ids\" {\n  value = " + value + "\n}\n" }
	request := config(call("site", n/25, "each.value") + resource("index", "input = [for site in module.site : site.ids]"))
	request.Files["site/main.tf"] = wire.Content(variable + resource("network", "input = var.parent") +
		call("cell", 12, "terraform_data.network.id") + output("[for cell in module.cell : cell.ids]"))
	request.Files["site/cell/main.tf"] = wire.Content(variable + resource("disk", "input = var.parent") +
		resource("server", "input = terraform_data.disk.id") + output("terraform_data.server.id"))
	return request
}

func lookups(n int) wire.Request {
	return config("locals {\n  table = " + keys(n) + "\n}\n" + resource("a", count(n), `input = lookup(local.table, "k${count.index}", "none")`))
}

func unchanged(n int) wire.Request {
	request := config(pairs(n))
	request.State = pairsState(n)
	return request
}

func destroy(n int) wire.Request {
	request := unchanged(n)
	request.Options.Destroy = true
	return request
}

// hazards deletes every a[i] of pairs while b[i] still refers to it.
func hazards(n int) wire.Request {
	request := config(resource("b", count(n/2), `input = "none"`))
	request.State = pairsState(n)
	request.Options.Facts = []wire.Document{[]byte(`{"format_version": 1, "types": {"terraform_data":
  {"links": {"input": {"to": ["terraform_data.id"], "on_delete": "refused", "optional": true}}}}}`)}
	return request
}

type object = map[string]any

func encode(document object) []byte {
	data, err := json.Marshal(document)
	if err != nil {
		panic(err)
	}
	return data
}

// pairValues returns the id and the input of one instance of pairs, once applied.
func pairValues(name string, i int) (id, input string) {
	idOfA := fmt.Sprintf("aaaaaaaa-0000-0000-0000-%012d", i)
	if name == "a" {
		return idOfA, fmt.Sprint("a-", i)
	}
	return fmt.Sprintf("bbbbbbbb-0000-0000-0000-%012d", i), idOfA
}

var pairDependencies = map[string][]string{"a": {}, "b": {"terraform_data.a"}}

func pairsState(n int) []byte {
	var resources []object
	for _, name := range []string{"a", "b"} {
		instances := make([]object, n/2)
		for i := range instances {
			id, input := pairValues(name, i)
			typed := object{"value": input, "type": "string"}
			instances[i] = object{
				"index_key": i, "schema_version": 0, "dependencies": pairDependencies[name],
				"attributes": object{"id": id, "input": typed, "output": typed, "triggers_replace": nil},
			}
		}
		resources = append(resources, object{
			"mode": "managed", "type": "terraform_data", "name": name,
			"provider": `provider["terraform.io/builtin/terraform"]`, "instances": instances,
		})
	}
	return encode(object{"version": 4, "terraform_version": "1.5.7", "serial": 1, "lineage": "bench", "outputs": object{}, "resources": resources})
}

// planJSON is the plan of pairs with every instance replaced, in the form of "show -json".
var planJSON = input{"plan-json", func(n int) wire.Request {
	var prior, planned, changes, blocks []object
	for _, name := range []string{"a", "b"} {
		for i := range n / 2 {
			with := func(more object) object {
				entry := object{
					"address": fmt.Sprintf("terraform_data.%s[%d]", name, i), "mode": "managed", "type": "terraform_data",
					"name": name, "index": i, "provider_name": "terraform.io/builtin/terraform",
				}
				maps.Copy(entry, more)
				return entry
			}
			id, input := pairValues(name, i)
			before := object{"id": id, "input": input, "output": input, "triggers_replace": nil}
			after, unknown := object{"triggers_replace": "2"}, object{"id": true, "output": true}
			if name == "a" {
				after["input"] = input
			} else {
				unknown["input"] = true
			}
			prior = append(prior, with(object{"schema_version": 0, "values": before, "sensitive_values": object{}, "depends_on": pairDependencies[name]}))
			planned = append(planned, with(object{"schema_version": 0, "values": after, "sensitive_values": object{}}))
			changes = append(changes, with(object{"action_reason": "replace_because_cannot_update", "change": object{
				"actions": []string{"delete", "create"}, "before": before, "after": after, "after_unknown": unknown,
				"before_sensitive": object{}, "after_sensitive": object{}, "replace_paths": [][]string{{"triggers_replace"}},
			}}))
		}
		blocks = append(blocks, object{
			"address": "terraform_data." + name, "mode": "managed", "type": "terraform_data", "name": name,
			"provider_config_key": "terraform", "schema_version": 0, "count_expression": object{"constant_value": n / 2},
			"expressions": object{
				"input":            object{"references": append(pairDependencies[name], "count.index")},
				"triggers_replace": object{"constant_value": "2"},
			},
		})
	}
	module := func(resources []object) object { return object{"root_module": object{"resources": resources}} }
	return wire.Request{Plan: encode(object{
		"format_version": "1.2", "terraform_version": "1.15.5", "planned_values": module(planned), "resource_changes": changes,
		"prior_state":   object{"format_version": "1.0", "terraform_version": "1.15.5", "values": module(prior)},
		"configuration": module(blocks),
	})}
}}
