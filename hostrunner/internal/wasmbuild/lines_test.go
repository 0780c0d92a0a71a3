package wasmbuild

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

func TestAProgramRunsWithoutItsLineTables(t *testing.T) {
	path := filepath.Join(t.TempDir(), "stack.wasm")
	build := exec.Command("go", "build", "-race=false", "-trimpath", "-o", path, "./testdata/stack")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	module, err := os.ReadFile(path)
	if err == nil {
		module, err = finish(module)
	}
	if err != nil {
		t.Fatal(err)
	}
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer runtime.Close(t.Context())
	wasi_snapshot_preview1.MustInstantiate(t.Context(), runtime)
	var said strings.Builder
	_, err = runtime.InstantiateWithConfig(t.Context(), module, wazero.NewModuleConfig().WithStderr(&said))
	if want := "bottom main.main.func1 0\n"; err != nil || said.String() != want {
		t.Errorf("it says %q, want %q; error %v", said.String(), want, err)
	}
}
