package packages

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// publish commits the work tree, without what git ignores, to a new repository.
func publish(t *testing.T) string {
	repository := t.TempDir()
	run(t, repository, nil, "git", "init", "--quiet")
	git := []string{"GIT_DIR=" + filepath.Join(repository, ".git"), "GIT_WORK_TREE=" + checkout}
	run(t, checkout, git, "git", "add", "--all")
	run(t, checkout, git, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false",
		"commit", "--quiet", "--no-verify", "--message", "Publish")
	return repository
}

func TestLibraryFromAGitURL(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the WebAssembly module")
	}
	goEnv := func(name string) string { return strings.TrimSpace(run(t, checkout, nil, "go", "env", name)) }
	env := []string{
		"GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + publish(t) + ".insteadOf",
		"GIT_CONFIG_VALUE_0=https://github.com/plangraph/plangraph",
		"GIT_ALLOW_PROTOCOL=file",
		"GOPRIVATE=github.com/plangraph",
		// A separate module cache keeps this test's version of plangraph out of the user's. Dependencies come from the user's, by GOPROXY.
		"GOMODCACHE=" + t.TempDir(),
		"GOPROXY=file://" + goEnv("GOMODCACHE") + "/cache/download," + goEnv("GOPROXY"),
		"GOSUMDB=off",
		// These match the flags of `make dist`, so that this test and TestRelease share the build cache.
		"CGO_ENABLED=0",
		"GOFLAGS=-modcacherw -trimpath",
	}
	dir := project(t, "gomodule")
	run(t, dir, env, "go", "mod", "init", "example.com/infra")
	run(t, dir, env, "go", "get", "github.com/plangraph/plangraph/hostrunner/plantest@HEAD")

	run(t, dir, env, "go", "test", "-update")
	mustHold(t, read(t, dir, "testdata/order.golden"), "create terraform_data.network -> create terraform_data.server\n")

	// Many packages have an -update flag of their own.
	own := "package infra\n\nimport \"flag\"\n\nvar _ = flag.Bool(\"update\", false, \"\")\n"
	if err := errors.Join(os.WriteFile(filepath.Join(dir, "flag_test.go"), []byte(own), 0o600), os.RemoveAll(filepath.Join(dir, "testdata"))); err != nil {
		t.Fatal(err)
	}
	run(t, dir, env, "go", "test", "-update")

	run(t, dir, env, "go", "mod", "vendor")
	mustHold(t, run(t, dir, env, "go", "test", "-v"), "--- PASS: TestServerWaitsForNetwork")
}
