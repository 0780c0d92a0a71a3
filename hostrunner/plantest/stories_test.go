package plantest_test

import (
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/hostrunner/plantest"
)

// Each story is planned twice: as the real tool orders it, and as its author wanted.
func realAndSafe(t *testing.T, story string, inputs plantest.Inputs) (actual, safe *plantest.Plan) {
	t.Helper()
	t.Parallel()
	actual = plantest.Dir(t, "testdata/"+story+"/config", inputs)
	inputs.Options.Order = wire.SafeOrder
	return actual, plantest.Dir(t, "testdata/"+story+"/config", inputs)
}

func TestStoryUnlinkAndDelete(t *testing.T) {
	actual, safe := realAndSafe(t, "unlink-and-delete", plantest.Inputs{Before: "testdata/unlink-and-delete/before"})

	actual.AssertAction("fastly_configstore.flags", wire.Delete)
	actual.AssertAction("fastly_service_compute.edge", wire.Update)
	actual.AssertGolden("testdata/unlink-and-delete/order.golden")
	actual.AssertBefore("destroy fastly_configstore.flags", "update fastly_service_compute.edge")
	actual.AssertHazard("destroy-before-unlink")
	safe.AssertBefore("update fastly_service_compute.edge", "destroy fastly_configstore.flags")
}

func TestStoryLostDependencies(t *testing.T) {
	actual, safe := realAndSafe(t, "lost-dependencies", plantest.Inputs{
		State:   "testdata/lost-dependencies/state.json",
		Options: wire.Options{Destroy: true},
	})

	actual.AssertUnordered("teamcity_vcs_root_git.web", "teamcity_project.shop")
	actual.AssertHazard("missing-state-dependency")
	safe.AssertBefore("teamcity_vcs_root_git.web", "teamcity_project.shop")
}

func TestStoryOrphanRefresh(t *testing.T) {
	actual, safe := realAndSafe(t, "orphan-refresh", plantest.Inputs{Before: "testdata/orphan-refresh/before"})

	actual.AssertBefore("destroy azurerm_subnet.apps", "destroy azurerm_virtual_network.core")
	actual.Refresh.AssertUnordered("azurerm_virtual_network.core", "azurerm_subnet.apps")
	actual.AssertHazard("unordered-refresh")
	safe.Refresh.AssertBefore("azurerm_virtual_network.core", "azurerm_subnet.apps")
}

func TestStoryEmptyResource(t *testing.T) {
	actual, safe := realAndSafe(t, "empty-resource", plantest.Inputs{})

	actual.AssertUnordered("terraform_data.schema", "terraform_data.app")
	actual.AssertHazard("empty-resource-gap")
	safe.AssertBefore("terraform_data.schema", "terraform_data.app")
}

func TestStoryHiddenDependency(t *testing.T) {
	actual, safe := realAndSafe(t, "hidden-dependency", plantest.Inputs{
		Variables: map[string]any{"zones": []string{"example.net"}},
	})

	actual.AssertNoDestroys()
	actual.AssertAction(`module.zones.ns1_zone.this["example.net"]`, wire.Create)
	actual.AssertUnordered("module.zones", "module.records")
	actual.AssertHazard("hidden-dependency")
	safe.AssertBefore("module.zones", "module.records")
}
