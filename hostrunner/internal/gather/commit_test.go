package gather

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	settings := []string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}
	cmd := exec.Command("git", append(settings, args...)...)
	cmd.Env = withoutRepositorySettings(os.Environ())
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func commit(t *testing.T, dir string, files map[string]string) string {
	t.Helper()
	write(t, dir, files)
	git(t, dir, "init", "-q")
	git(t, dir, "add", "-A")
	git(t, dir, "commit", "-qm", "change")
	return dir
}

func since(t *testing.T, root, revision string) *Commit {
	t.Helper()
	before, err := onDisk(t, root, Access{}).Since(t.Context(), revision)
	check(t, err)
	t.Cleanup(func() { _ = before.Close() }) // The test's context has ended git already.
	return before
}

func TestSince(t *testing.T) {
	dir := commit(t, t.TempDir(), map[string]string{
		".gitignore": "*.tfvars\n", "env/main.tf": "old", "env/é :[x].tf": "odd", "env/shared.tf": "-> ../shared/a.tf", "shared/a.tf": "old a",
		"modules/gone/main.tf": "gone", "env/escape": "-> ../../x",
	})
	check(t, os.RemoveAll(filepath.Join(dir, "modules")))
	write(t, dir, map[string]string{
		"env/main.tf": "new", "shared/a.tf": "new a", "env/untracked.tf": "new", "env/:(odd).txt": "", "env/terraform.tfvars": "private",
		"env/.terraform/modules/m/main.tf": "downloaded",
	})
	index, err := os.ReadFile(filepath.Join(dir, ".git", "index"))
	check(t, err)

	before := since(t, filepath.Join(dir, "env"), "HEAD")
	same(t, ask(before.Tree, wire.NeedModule, ".", ""), "main.tf=old shared.tf=old a é :[x].tf=odd")
	same(t, ask(before.Tree, wire.NeedFile, "terraform.tfvars", ""), "terraform.tfvars=private")
	same(t, ask(before.Tree, wire.NeedModule, "../modules/gone", ""), "../modules/gone/main.tf=gone")
	same(t, ask(before.Tree, wire.NeedModule, ".terraform/modules/m", ""), ".terraform/modules/m/main.tf=downloaded")
	same(t, ask(before.Tree, wire.NeedListing, "..", "modules/**"), "modules/gone/main.tf")
	same(t, strings.Contains(ask(before.Tree, wire.NeedFile, "escape", ""), "outside the repository"), true)
	check(t, before.Close())

	after, err := os.ReadFile(filepath.Join(dir, ".git", "index"))
	check(t, err)
	same(t, after, index)
}

func TestSinceANewRootModule(t *testing.T) {
	dir := write(t, commit(t, t.TempDir(), map[string]string{"README": ""}), map[string]string{"env/main.tf": ""})
	var req wire.Request
	check(t, Sources{Before: since(t, filepath.Join(dir, "env"), "HEAD").Tree}.Load(&req))
	same(t, req.Before, map[string]wire.Content{})
}

func TestARenamedRootSharesAModuleFolderAtTheTopOfTheVolume(t *testing.T) {
	dir := commit(t, t.TempDir(), map[string]string{"a/main.tf": "text"})
	check(t, os.RemoveAll(filepath.Join(dir, "a")))
	root := filepath.Join(write(t, dir, map[string]string{"b/c/d/main.tf": "text"}), "b/c/d")
	folder := relative(onDisk(t, root, Access{}).dir, "modules")
	current := onDisk(t, root, Access{Modules: []string{folder}})
	before, err := current.Since(t.Context(), "HEAD")
	check(t, err)
	owner, name := before.owner(before.Name(folder + "/main.tf"))
	same(t, fs.ValidPath(before.Name(folder)), true)
	same(t, owner == current && name == "modules/main.tf", true)
	same(t, ask(before.Tree, wire.NeedModule, ".", ""), "main.tf=text")
	check(t, before.Close())
}

func TestSinceReadsASubmoduleAtItsRecordedCommit(t *testing.T) {
	dir := t.TempDir()
	commit(t, filepath.Join(dir, "sub"), map[string]string{"m/main.tf": "old"})
	commit(t, dir, map[string]string{"main.tf": ""})
	commit(t, filepath.Join(dir, "sub"), map[string]string{"m/main.tf": "new"})
	same(t, ask(since(t, dir, "HEAD").Tree, wire.NeedModule, "sub/m", ""), "sub/m/main.tf=old")
}

func TestSinceAnUnknownRevision(t *testing.T) {
	tree := onDisk(t, commit(t, t.TempDir(), map[string]string{"main.tf": ""}), Access{})
	for _, revision := range []string{"nowhere", "--all"} {
		if _, err := tree.Since(t.Context(), revision); err == nil || !strings.Contains(err.Error(), "has no commit") {
			t.Errorf("Since(%q) = %v", revision, err)
		}
	}
}
