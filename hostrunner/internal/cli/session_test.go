package cli

import (
	"testing"

	"github.com/plangraph/plangraph/hostrunner/internal/wasmbuild"
)

func TestTheModuleGivesTheSameOutput(t *testing.T) {
	if testing.Short() {
		t.Skip("this builds the module")
	}
	module, err := wasmbuild.Module(t.Context())
	check(t, err)
	folder(t, map[string]string{"main.tf": `module "m" { source = "./m" }`, "m/main.tf": pair, "engine.wasm": string(module), "junk.wasm": "junk"})
	same(t, run(t, "plan --wasm engine.wasm").exits(exitOK).stdout, run(t, "plan").stdout)
	same(t, run(t, "plan --wasm junk.wasm --format json").exits(exitFailed).result().Diagnostics[0].ID, "engine-failure")
}
