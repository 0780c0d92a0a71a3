package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

const recursiveSinceHead = "plan --recursive --format json --since HEAD "

// roots outlines the JSON of a run with --recursive, as in "a changed [create terraform_data.x], b unchanged".
func (o outcome) roots() string {
	o.Helper()
	var result wire.RepositoryResult
	check(o.T, json.Unmarshal([]byte(o.stdout), &result))
	var roots []string
	for _, root := range result.Roots {
		text := fmt.Sprint(root, " ", root.Status)
		if root.Result != nil {
			var steps []string
			for _, step := range root.Result.Steps {
				steps = append(steps, step.ID)
			}
			text += " [" + strings.Join(steps, ", ") + "]"
		}
		roots = append(roots, text)
	}
	return strings.Join(roots, ", ")
}

const callsShared = `module "m" { source = "../../modules/m" }` + "\n"

func sharedModuleRepository(t *testing.T) {
	folder(t, nil)
	commit(t, map[string]string{
		"live/a/main.tf": callsShared, "live/b/main.tf": callsShared, "live/c/main.tf": reader(`file("../../motd")`),
		"modules/m/main.tf": object("old"), "motd": "hello", ".gitignore": "build/\n*.auto.tfvars\n",
	})
}

func TestRecursiveReachesOutsideDIR(t *testing.T) {
	sharedModuleRepository(t)
	write(t, map[string]string{"live/build/main.tf": object("ignored")})
	same(t, run(t, recursiveSinceHead+"live").exits(exitOK).roots(), "a unchanged, b unchanged, c unchanged")
	write(t, map[string]string{"modules/m/more.tf": object("new")})
	const create = " changed [create module.m.terraform_data.new]"
	same(t, run(t, recursiveSinceHead+"live").exits(exitOK).roots(), "a"+create+", b"+create+", c unchanged")
	git(t, "add -A", "commit -qm more")
	write(t, map[string]string{"motd": "goodbye"})
	same(t, run(t, recursiveSinceHead+"live").exits(exitOK).roots(), "a unchanged, b unchanged, c changed ["+replaceReader+"]")
	same(t, run(t, recursiveSinceHead+"--since HEAD~1").exits(exitOK).roots(), "live/a"+create+", live/b"+create+", live/c changed ["+replaceReader+"]")
}

func TestRecursiveSeesEveryKindOfEdit(t *testing.T) {
	folder(t, nil)
	commit(t, map[string]string{
		"staged/main.tf": object("a"), "deleted/main.tf": object("a"), "deleted/b.tf": object("b"), "gone/main.tf": object("a"),
		"private/main.tf": "variable \"v\" {}\n" + reader("var.v"), ".gitignore": "*.auto.tfvars\n",
	})
	write(t, map[string]string{"staged/main.tf": object("a") + object("b"), "untracked/main.tf": object("a"), "private/my.auto.tfvars": "v = 1"})
	git(t, "add staged", "rm -qr gone")
	check(t, os.Remove("deleted/b.tf"))
	same(t, run(t, recursiveSinceHead).exits(exitOK).roots(), "deleted changed [destroy terraform_data.b], gone removed, private unchanged, "+
		"staged changed [create terraform_data.b], untracked added [create terraform_data.a]")
	contains(t, run(t, "check --recursive --since HEAD").exits(exitOK).stdout, "gone is removed, which leaves 1 object unmanaged")
}

func TestRecursiveFollowsSymbolicLinks(t *testing.T) {
	folder(t, map[string]string{
		"shared/one.tf": "locals { v = 1 }", "shared/two.tf": "locals { v = 2 }",
		"a/main.tf": reader("local.v"), "b/main.tf": reader("local.v"), "c/main.tf": reader("local.v"), "dangling/main.tf": object("a"),
	})
	for link, target := range map[string]string{"a/v.tf": "../shared/one.tf", "b/v.tf": "../shared/two.tf", "c/v.tf": "../shared/two.tf", "again": "a"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	commit(t, nil)
	write(t, map[string]string{"shared/one.tf": "locals { v = 3 }"})
	check(t, os.Remove("b/v.tf"))
	check(t, os.Symlink("../shared/one.tf", "b/v.tf"))
	check(t, os.Symlink("nowhere.tf", "dangling/v.tf"))
	got := run(t, recursiveSinceHead).exits(exitFailed)
	same(t, got.roots(), "a changed ["+replaceReader+"], b changed ["+replaceReader+"], c unchanged, dangling changed []")
	contains(t, got.stdout, "dangling/v.tf is not read: it is a symbolic link to nothing")
}

func TestRecursiveRunsAsManyGitCommandsForAnyNumberOfRoots(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for git is a shell script")
	}
	bin, realGit := t.TempDir(), must(exec.LookPath("git"))
	log := filepath.Join(bin, "log")
	check(t, os.WriteFile(filepath.Join(bin, "git"), fmt.Appendf(nil, "#!/bin/sh\necho run >> '%s'\nexec '%s' \"$@\"\n", log, realGit), 0o755))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	commands := func(roots int) int {
		before, after := map[string]string{".gitignore": ".terraform"}, map[string]string{}
		for i := range roots {
			name := fmt.Sprintf("r%d/main.tf", i)
			before[name], after[name], after[fmt.Sprintf("r%d/.terraform/environment", i)] = reader(fmt.Sprint(i)), reader(`"new"`), "default"
		}
		folder(t, nil)
		commit(t, before)
		write(t, after)
		check(t, os.Remove(log))
		same(t, strings.Count(run(t, recursiveSinceHead).exits(exitOK).roots(), replaceReader), roots)
		return strings.Count(string(must(os.ReadFile(log))), "run")
	}
	same(t, commands(30), commands(2))
}

func TestRecursiveNamesARootAtTheTopInWords(t *testing.T) {
	folder(t, map[string]string{"old/main.tf": `resource "aws_s3_bucket" "logs" {}`, "new/main.tf": object("a")})
	contains(t, run(t, "check --recursive --before old new").stdout, "aws_s3_bucket.logs of the top folder.")
}

func TestRecursiveBeforeAFolder(t *testing.T) {
	manifest := `{"Modules": [{"Key": "m", "Source": "registry.terraform.io/acme/m/aws", "Dir": ".terraform/modules/m"}]}`
	call := "module \"m\" {\n  source = \"acme/m/aws\"\n  v = %d\n}\n"
	folder(t, map[string]string{
		"old/a/main.tf": reader(`file("motd")`), "old/a/motd": "1", "old/b/main.tf": fmt.Sprintf(call, 1), "old/c/main.tf": object("a"),
		"new/a/main.tf": reader(`file("motd")`), "new/a/motd": "2", "new/b/main.tf": fmt.Sprintf(call, 2), "new/c/main.tf": object("a"),
		"new/b/.terraform/modules/modules.json": manifest, "new/b/.terraform/modules/m/main.tf": "variable \"v\" {}\n" + reader("var.v"),
	})
	same(t, run(t, "plan --recursive --format json --before old new").exits(exitOK).roots(),
		"a changed ["+replaceReader+"], b changed [destroy module.m.terraform_data.reader, create module.m.terraform_data.reader], c unchanged")
}

func TestRecursiveFlagsApplyToEveryRoot(t *testing.T) {
	folder(t, map[string]string{
		"a/main.tf": "variable \"n\" {}\nresource \"terraform_data\" \"a\" { count = var.n }", "deep/b/main.tf": `module "m" { source = "acme/m/aws" }`,
		"modules/m/main.tf": object("a"),
	})
	same(t, run(t, "plan --recursive --format json -var n=1 --module acme/m/aws=modules/m").exits(exitOK).roots(),
		"a added [create terraform_data.a[0]], deep/b added [create module.m.terraform_data.a]")
	for _, flags := range []string{"--state x", "-target a.b", "-destroy", "--format dot"} {
		contains(t, run(t, "plan --recursive "+flags).exits(exitUsage).stderr, "--recursive")
	}
	same(t, run(t, "plan --recursive --format json nowhere").exits(exitFailed).roots(), "")
}

func TestRecursiveFetches(t *testing.T) {
	r := newRegistry(t)
	folder(t, nil)
	old, upgraded := r.call("~> 1.0")["main.tf"], r.call("2.0.0")["main.tf"]
	commit(t, map[string]string{"a/main.tf": old, "deep/b/main.tf": old, "c/main.tf": old})
	write(t, map[string]string{"a/main.tf": upgraded, "deep/b/main.tf": upgraded})
	same(t, runWith(t, r.environment, recursiveSinceHead+"--fetch-from 127.0.0.1").exits(exitOK).roots(),
		"a changed ["+upgradeOfBox+"], c unchanged, deep/b changed ["+upgradeOfBox+"]")
}

func TestRecursiveReportsShowASharedChangeOnce(t *testing.T) {
	sharedModuleRepository(t)
	write(t, map[string]string{"modules/m/main.tf": "", "live/b/own.tf": object("own")})
	for _, format := range []string{"text", "markdown"} {
		got := run(t, "check --recursive --since HEAD --format "+format).exits(exitOK).stdout
		same(t, strings.Count(got, "module.m.terraform_data.old"), 1)
		contains(t, got, "The same in 2 roots", "live/a, live/b", "previous modules/m/main.tf:1", "1 to destroy, 1 to create", "3 roots: 2 changed, 1 unchanged.")
	}
	contains(t, run(t, "plan --recursive --since HEAD --format html").exits(exitOK).stdout, "<html", "The same in 2 roots")

	write(t, map[string]string{"modules/m/main.tf": reader("var.nope")})
	sarif := run(t, "check --recursive --since HEAD --format sarif live").exits(exitFailed).stdout
	same(t, strings.Count(sarif, `"ruleId"`), 1)
	contains(t, sarif, `"uri":"modules/m/main.tf"`, "In a, b.")
}

func TestRecursiveGateFromTheSettings(t *testing.T) {
	sharedModuleRepository(t)
	commit(t, map[string]string{wire.SettingsFile: "version = 1\ngate { fail_on_destroy = [\"terraform_data\"] }\n"})
	write(t, map[string]string{"modules/m/main.tf": ""})
	contains(t, run(t, "check --recursive --since HEAD").exits(exitHazards).stdout, "Failed in live/a: --fail-on-destroy terraform_data")
	check(t, os.Remove(wire.SettingsFile))
	contains(t, run(t, "check --recursive --since HEAD").exits(exitHazards).stdout, "This change weakens the gate")
}

func TestRecursiveFailOnFromTheSettings(t *testing.T) {
	const remote = "data \"terraform_remote_state\" \"a\" {\n  backend = \"local\"\n  config = { path = \"../a/terraform.tfstate\" }\n}\n"
	folder(t, nil)
	commit(t, map[string]string{"a/main.tf": object("a"), "b/main.tf": remote, wire.SettingsFile: "version = 1\ngate { fail_on = \"warning\" }\n"})
	git(t, "rm -qr a")
	contains(t, run(t, "check --recursive --since HEAD").exits(exitHazards).stdout, "a is removed, but b still reads its outputs")
	run(t, "check --recursive --since HEAD --fail-on error").exits(exitOK)
}

func TestRecursiveFixWritesASharedEditOnce(t *testing.T) {
	const database = "resource \"aws_db_instance\" %q {\n  identifier = \"orders\"\n}\n"
	sharedModuleRepository(t)
	commit(t, map[string]string{"modules/m/main.tf": fmt.Sprintf(database, "old"), "live/c/main.tf": fmt.Sprintf(database, "old")})
	write(t, map[string]string{"modules/m/main.tf": fmt.Sprintf(database, "new"), "live/c/main.tf": fmt.Sprintf(database, "new")})
	contains(t, run(t, "check --recursive --since HEAD").exits(exitHazards).stdout, "Data is at risk in module.m.aws_db_instance.old of live/a")
	got := run(t, "fix --recursive --since HEAD --write").exits(exitOK)
	same(t, strings.Count(got.stdout, "+++ b/modules/m/"), 1)
	contains(t, got.stdout, "+++ b/live/c/")
	same(t, strings.Count(fmt.Sprint(contents(t, "modules")), "moved {"), 1)
	same(t, run(t, recursiveSinceHead).exits(exitOK).roots(), "live/a changed [], live/b changed [], live/c changed []")
}

func TestInitDraftsEnvironmentsThatRecursiveThenPlans(t *testing.T) {
	const counted = "variable \"n\" { default = 0 }\nresource \"terraform_data\" \"a\" { count = var.n }\n"
	folder(t, map[string]string{
		"apps/a/main.tf": counted, "apps/a/vars/prod.tfvars": "n = 1", "apps/a/vars/test.tfvars": "", "apps/a/vars/common.tfvars": "",
		"apps/b/main.tf": counted, "apps/b/vars/prod.tfvars": "n = 1", "apps/b/vars/test.tfvars": "", "apps/b/vars/common.tfvars": "",
		"plain/main.tf": counted, "plain/terraform.tfvars": "", "plain/example.tfvars": "",
		"spaces/main.tf": `resource "terraform_data" "a" { for_each = toset([terraform.workspace]) }`, "spaces/terraform.tfstate.d/blue/terraform.tfstate": "{}",
	})
	run(t, "init").exits(exitOK)
	contains(t, contents(t, ".")[wire.SettingsFile], "version = 1", `root "apps/*" {`, `var_files = ["vars/common.tfvars", "vars/prod.tfvars"]`)
	const one = " added [create terraform_data.a[0]], "
	same(t, run(t, "plan --recursive --format json").exits(exitOK).roots(), "apps/a (prod)"+one+"apps/a (test) added [], apps/b (prod)"+one+
		`apps/b (test) added [], plain added [], spaces (blue) added [create terraform_data.a["blue"]]`)
	contains(t, run(t, "init").exits(exitFailed).stderr, "exists already")
	same(t, run(t, "init --print").exits(exitOK).stdout, contents(t, ".")[wire.SettingsFile])
}

func TestRecursiveTakesAnEditToAGivenModule(t *testing.T) {
	folder(t, nil)
	commit(t, map[string]string{
		"a/main.tf": `module "m" { source = "acme/m/aws" }`, "unit/terragrunt.hcl": `terraform { source = "tfr:///acme/m/aws?version=1.0.0" }`,
		"b/main.tf": object("b"), "lib/m/main.tf": object("old"),
	})
	const command = recursiveSinceHead + "--module acme/m/aws=lib/m"
	same(t, run(t, command).exits(exitOK).roots(), "a unchanged, b unchanged, unit unchanged")
	write(t, map[string]string{"lib/m/main.tf": ""})
	same(t, run(t, command).exits(exitOK).roots(), "a changed [destroy module.m.terraform_data.old], b unchanged, unit changed [destroy terraform_data.old]")
}

func TestRecursiveLeavesAUnitWithItsOwnLockFileUnchanged(t *testing.T) {
	folder(t, nil)
	commit(t, map[string]string{
		"unit/terragrunt.hcl": `terraform { source = "../modules/m" }`, "unit/.terraform.lock.hcl": "", "modules/m/main.tf": object("a"),
	})
	same(t, run(t, recursiveSinceHead).exits(exitOK).roots(), "unit unchanged")
	write(t, map[string]string{"unit/.terraform.lock.hcl": "# edited\n"})
	same(t, run(t, recursiveSinceHead).exits(exitOK).roots(), "unit changed []")
}

func TestAnUnreadVariablesFileIsNoAllClear(t *testing.T) {
	folder(t, nil)
	commit(t, map[string]string{"a/main.tf": object("a"), "vars/prod.tfvars": "v = 1"})
	write(t, map[string]string{"vars/prod.tfvars": "v = 2"})
	contains(t, run(t, "check --recursive --since HEAD").exits(exitOK).stdout, "vars/prod.tfvars", "Not all of the change was checked.")
	run(t, "check --recursive --since HEAD --fail-on-unseen").exits(exitHazards)
}
