package infra

import (
	"testing"

	"github.com/plangraph/plangraph/hostrunner/plantest"
)

func TestServerWaitsForNetwork(t *testing.T) {
	plan := plantest.Dir(t, "infra", plantest.Inputs{})
	plan.AssertBefore("terraform_data.network", "terraform_data.server")
	plan.AssertNoDestroys()
	plan.AssertNoHazards()
	plan.AssertGolden("testdata/order.golden")
}
