// Package real_test plans public modules. It needs clones of them; docs/contributing/testing.md says which.
package real_test

import (
	"bytes"
	"flag"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/real/corpus"
	"github.com/plangraph/plangraph/tests/scenario"
)

var clonesFlag = flag.String("clones", os.Getenv(corpus.ClonesVariable), "where the clones are, as in /src/{owner}/{name}/.git")

func load(t *testing.T) (scenario.Files, map[string]corpus.Root) {
	t.Helper()
	if *clonesFlag == "" {
		t.Skipf("give -clones or %s", corpus.ClonesVariable)
	}
	vendor, err := corpus.Clones(*clonesFlag).Vendor(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	roots, err := corpus.Roots()
	if err != nil {
		t.Fatal(err)
	}
	return vendor, roots
}

// plan plans a request, which must have errors with exactly the given ids.
func plan(t *testing.T, request wire.Request, wantErrors ...string) *wire.Result {
	t.Helper()
	result, err := engine.Plan(request)
	if err != nil {
		t.Fatal(err)
	}
	if err := scenario.CheckInvariants(result); err != nil {
		t.Error(err)
	}
	var gotErrors []string
	for _, d := range result.Diagnostics {
		if d.Severity == wire.Error && !slices.Contains(gotErrors, d.ID) {
			gotErrors = append(gotErrors, d.ID)
		}
		t.Logf("%s %s at %v: %s: %s", d.Severity, d.ID, d.Range, d.Summary, d.Detail)
	}
	if !slices.Equal(gotErrors, wantErrors) || (result.Outcome == wire.OutcomeOK) != (len(wantErrors) == 0) {
		t.Errorf("the outcome is %s with the errors %q, want %q", result.Outcome, gotErrors, wantErrors)
	}
	for _, f := range result.Findings {
		t.Logf("finding: %s %s: %s %q", f.Severity, f.Rule, f.Summary, f.Addresses)
	}
	return result
}

// expectAlarms checks the rules of the findings of severity error.
func expectAlarms(t *testing.T, result *wire.Result, want ...string) {
	t.Helper()
	var got []string
	for _, f := range result.Findings {
		if f.Severity == wire.Error {
			got = append(got, f.Rule)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the findings of severity error are %q, want %q", got, want)
	}
}

// changed returns the actions that are not no-ops, by address.
func changed(result *wire.Result) map[string]wire.Action {
	actions := map[string]wire.Action{}
	for _, change := range result.Changes {
		if change.Action != wire.NoOp {
			actions[change.Address] = change.Action
		}
	}
	return actions
}

func expectNoChangeAgainstItself(t *testing.T, request wire.Request) {
	t.Helper()
	request.Before = request.Files
	if actions := changed(plan(t, request)); len(actions) > 0 {
		t.Errorf("planned against itself, it changes %v", actions)
	}
}

// brokenExamples cannot be planned as they are written. Each has the id of its error.
var brokenExamples = map[string][]string{
	// Its README says to apply the resource that the counts depend on first, with -target.
	"terraform-aws-vpc/examples/ipam": {"unknown-expansion"},
	// module.vpc_issue_46 has database subnets and no route table, so coalescelist gets only empty lists.
	"terraform-aws-vpc/examples/issues": {"function-failed"},
	// It reads each.value in a nested block of a resource that has no for_each.
	"terraform-null-label/examples/autoscalinggroup": {"misplaced-reference"},
}

// racingExamples plan, but hold a race as they are written. Each has the rule of its finding.
var racingExamples = map[string][]string{
	// The queue's policy is made outside the module, and nothing makes the bucket's notification wait for it.
	"terraform-aws-s3-bucket/examples/notification": {"missing-prerequisite"},
	// The binding names its subnet by a literal, and waits only for an output that comes from the network.
	"terraform-google-network/examples/submodule_svpc_access": {"hidden-dependency"},
}

func TestExamples(t *testing.T) {
	vendor, _ := load(t)
	dirs := map[string]bool{}
	for name := range vendor {
		if strings.Split(name, "/")[2] == "examples" && path.Ext(name) == ".tf" {
			dirs[path.Dir(name)] = true
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		name := strings.TrimPrefix(dir, "vendor/")
		t.Run(name, func(t *testing.T) {
			result := plan(t, wire.Request{Files: vendor, Root: dir, Options: wire.Options{Modules: corpus.Sources(dir)}}, brokenExamples[name]...)
			t.Logf("%s: %d steps, %d assumptions, %d findings", result.Outcome, len(result.Steps), len(result.Assumptions), len(result.Findings))
			if brokenExamples[name] == nil {
				expectAlarms(t, result, racingExamples[name]...)
			}
		})
	}
	t.Logf("%d example directories", len(dirs))
}

var instanceKey = regexp.MustCompile(`\[(?:\d+|\*|"(?:[^"\\]|\\.)*")\]`)

func TestRoots(t *testing.T) {
	vendor, roots := load(t)
	for name, root := range roots {
		t.Run(name, func(t *testing.T) {
			result := plan(t, root.Request(vendor))
			expectAlarms(t, result)

			var instances []string
			resourceOf := map[string]string{}
			for _, step := range result.Steps {
				if step.Op == wire.OpCreate {
					instances = append(instances, step.Address)
					resourceOf[step.ID] = instanceKey.ReplaceAllString(step.Address, "")
				}
			}
			slices.Sort(instances)
			if diff := cmp.Diff(root.Instances, instances); diff != "" {
				t.Errorf("instances (-Terraform +plangraph):\n%s", diff)
			}

			var pairs []scenario.Pair
			for step, later := range scenario.StepOrder(result.Graph) {
				for other := range later {
					if before, after := resourceOf[step], resourceOf[other]; before != "" && after != "" && before != after {
						pairs = append(pairs, scenario.Pair{Before: before, After: after})
					}
				}
			}
			resources := slices.Collect(maps.Values(resourceOf))
			if diff := cmp.Diff(scenario.Closure(root.Order, resources).Reduce(), scenario.Closure(pairs, resources).Reduce()); diff != "" {
				t.Errorf("order (-Terraform +plangraph):\n%s", diff)
			}

			expectNoChangeAgainstItself(t, root.Request(vendor))
		})
	}
}

func TestNewCIDRReplacesOneSubnet(t *testing.T) {
	vendor, roots := load(t)
	request := roots["aws-vpc"].Request(vendor)
	request.Before = maps.Clone(request.Files)
	request.Files["main.tf"] = bytes.Replace(request.Files["main.tf"], []byte("4, i)"), []byte("4, i == 1 ? 9 : i)"), 1)

	want := map[string]wire.Action{
		"module.vpc.aws_subnet.private[1]":                  wire.Replace,
		"module.vpc.aws_route_table_association.private[1]": wire.Replace,
		`module.endpoints.aws_vpc_endpoint.this["ecr_api"]`: wire.Update,
	}
	if diff := cmp.Diff(want, changed(plan(t, request))); diff != "" {
		t.Errorf("changes (-want +got):\n%s", diff)
	}
}

func TestNodeGroupWaitsForClusterButNotForNATGateway(t *testing.T) {
	vendor, roots := load(t)
	order := scenario.StepOrder(plan(t, roots["aws-eks"].Request(vendor)).Graph)
	const nodes = `create module.eks.module.eks_managed_node_group["system"].aws_eks_node_group.this[0]`
	for step, want := range map[string]bool{
		"create module.eks.aws_eks_cluster.this[0]": true,
		"create module.vpc.aws_nat_gateway.this[0]": false,
	} {
		if later, planned := order[step]; !planned || later[nodes] != want {
			t.Errorf("%s: planned %t, before the node group %t; want true, %t", step, planned, later[nodes], want)
		}
	}
}
