package logs_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
)

// Nothing in the names of these types or arguments suggests that the one needs the other.
const unrelatedNames = `
-- config/main.tf --
resource "acme_pool" "main" {
  name = "blue"
}

resource "acme_job" "nightly" {
  name = "nightly"
  runs = "blue"
}

resource "acme_alert" "late" {
  job = acme_job.nightly.id
}
`

func failedJob(order, message string) wire.Request {
	return parse(unrelatedNames + "-- apply.log --\n" + order + `
Error: ` + message + `

  with acme_job.nightly,
  on main.tf line 5, in resource "acme_job" "nightly":
   5: resource "acme_job" "nightly" {
`)
}

const (
	racing  = "acme_pool.main: Creating...\nacme_job.nightly: Creating...\nacme_pool.main: Creation complete after 3s [id=p-1]\n"
	inOrder = "acme_pool.main: Creating...\nacme_pool.main: Creation complete after 3s [id=p-1]\nacme_job.nightly: Creating...\n"
)

func TestAnErrorShowsAHazardThatNoRuleKnew(t *testing.T) {
	request := failedJob(racing, `"blue" was not found`)
	result := plan(t, request)
	expectList(t, "statuses", statuses(result), "blocked create acme_alert.late", "done create acme_pool.main", "failed create acme_job.nightly")
	expectList(t, "confirmed", confirmed(result), "hidden-dependency")
	finding := result.Findings[0]
	if want := `{"format_version":1,"partial":true,"types":{"acme_job":{"links":{"runs":{"must_exist":true,"to":["acme_pool.name"]}}}}}`; finding.Facts != want {
		t.Errorf("facts: %s, want %s", finding.Facts, want)
	}
	if first := finding.Fixes[0]; !first.Verified || !strings.Contains(first.Stages[0].Diff, "acme_pool.main.name") {
		t.Errorf("the first fix should be a reference: %+v", first)
	}
	if !slices.ContainsFunc(finding.Fixes, func(f wire.Fix) bool { return f.Title == "Apply again" && f.Verified }) {
		t.Errorf("applying again is not offered: %s", asJSON(finding.Fixes))
	}
	request.Log = nil
	if findings := plan(t, request).Findings; len(findings) > 0 {
		t.Errorf("a rule finds this without the log: %s", asJSON(findings))
	}
}

func TestTheOrderIsBlamedOnlyWithEvidence(t *testing.T) {
	for _, c := range []struct {
		order, message string
		blame          wire.Blame
		text           string
	}{
		{racing, "creating job: QuotaExceeded: too many jobs", wire.BlameOther, "nothing to do with order"},
		{racing, "creating job: 403 AccessDenied", wire.BlameOther, "denied permission"},
		{racing, `a job named "nightly" already exists`, wire.BlameOther, "the cause is outside it"},
		{racing, `"green" was not found`, wire.BlameUnknown, "names no other object"},
		{racing, "the moon is in the wrong phase", wire.BlameUnknown, "Nothing in the log ties"},
		{racing, `403 Forbidden: no access to "blue"`, wire.BlameUnknown, "names acme_pool.main"},
		{inOrder, `"blue" was not found`, wire.BlameOther, "The order was right"},
	} {
		result := plan(t, failedJob(c.order, c.message))
		expectList(t, c.message, confirmed(result))
		if f := result.Log.Failures[0]; f.Blame != c.blame || !strings.Contains(f.Text, c.text) {
			t.Errorf("%s: %+v, want %s and %q", c.message, f, c.blame, c.text)
		}
		if result.Log.SecondApply.Outcome == wire.SecondSucceeds {
			t.Errorf("%s: a second apply is said to succeed", c.message)
		}
	}
}

func TestAnotherErrorAtThePredictedStepConfirmsNothing(t *testing.T) {
	request := recorded(t, "unlink-and-delete-plain")
	request.Options.Facts = []wire.Document{read(t, "..", "provider", "facts.json")}
	request.Log = []byte(strings.Replace(string(request.Log), `is in use by the service "edge"`, "cannot be deleted: ExpiredToken", 1))
	result := plan(t, request)
	expectList(t, "confirmed", confirmed(result))
	if f := result.Log.Failures[0]; f.Symptom != wire.SymptomCredentials || f.Blame != wire.BlameOther {
		t.Errorf("failure: %+v", f)
	}
}

func TestALogAloneShowsAHazardByIDs(t *testing.T) {
	const group = "/subscriptions/1/resourceGroups/shop"
	log := func(blocker string) wire.Request {
		return wire.Request{Log: []byte(`
azurerm_network_interface.web: Destroying... [id=` + group + `/networkInterfaces/web]
azurerm_subnet.web: Destroying... [id=` + group + `/virtualNetworks/main/subnets/web]
azurerm_network_interface.web: Destruction complete after 9s

Error: deleting Subnet (` + group + `/virtualNetworks/main/subnets/web): InUseSubnetCannotBeDeleted: it is in use by ` + blocker + `
`)}
	}
	result := plan(t, log(group+"/networkInterfaces/web/ipConfigurations/primary"))
	expectList(t, "confirmed", confirmed(result), "missing-state-dependency")
	expectList(t, "addresses", result.Findings[0].Addresses, "azurerm_network_interface.web", "azurerm_subnet.web")
	if !result.Log.Alone || result.Outcome != wire.OutcomeOK || result.Log.SecondApply.Outcome != wire.SecondSucceeds {
		t.Errorf("outcome %s, log %s", result.Outcome, asJSON(result.Log))
	}
	expectList(t, "confirmed, for another interface", confirmed(plan(t, log(group+"/networkInterfaces/other"))))
}

func TestAFailedRefreshConfirmsTheOrphanRefresh(t *testing.T) {
	result := plan(t, parse(`
-- before/main.tf --
resource "acme_network" "main" {}
resource "acme_subnet" "a" {
  network_id = acme_network.main.id
}
-- config/main.tf --
-- apply.log --
acme_subnet.a: Refreshing state... [id=subnet-1]
acme_network.main: Refreshing state... [id=net-1]

Error: reading subnet-1: 429 Too Many Requests
`))
	expectList(t, "confirmed", confirmed(result), "unordered-refresh")
	expectList(t, "statuses", statuses(result), "not-started destroy acme_network.main", "not-started destroy acme_subnet.a")
}

const chain = `
-- config/main.tf --
resource "acme_a" "x" {}
resource "acme_b" "x" {
  a = acme_a.x.id
}
`

func TestAContradictionIsReported(t *testing.T) {
	result := plan(t, parse(chain+`-- apply.log --
acme_a.x: Creating...
acme_b.x: Creating...
acme_b.x: Creation complete after 1s
acme_a.x: Creation complete after 5s
`))
	expectList(t, "diagnostics", diagnostics(result), "log-contradicts-order")
	if edge := result.Log.Contradictions[0]; edge.Before != "create acme_a.x" || edge.After != "create acme_b.x" || edge.Reason.Range.Start.Line != 3 {
		t.Errorf("contradiction: %s", asJSON(edge))
	}
}

func TestALogOfAnotherConfiguration(t *testing.T) {
	result := plan(t, parse(chain+"-- apply.log --\naws_vpc.main: Creating...\n"))
	expectList(t, "diagnostics", diagnostics(result), "log-mismatch")
	expectList(t, "statuses", statuses(result), "not-started create acme_a.x", "not-started create acme_b.x", "running create aws_vpc.main")
}

func TestTheTotalsOfACutLogAreComparedWithThePlan(t *testing.T) {
	const lastStep = "acme_b.x: Creating...\nacme_b.x: Creation complete after 1s\n"
	for log, want := range map[string]string{
		lastStep + "Apply complete! Resources: 2 added, 0 changed, 0 destroyed.":   "",
		lastStep + "Apply complete! Resources: 2 added, 0 changed, 3 destroyed.":   "3 more to destroy",
		"  # acme_b.x will be created\nPlan: 2 to add, 0 to change, 0 to destroy.": "",
		"  # acme_b.x will be created\nPlan: 3 to add, 1 to change, 0 to destroy.": "1 more to create",
	} {
		result := plan(t, parse(chain+"-- apply.log --\n"+log+"\n"))
		if got := result.Diagnostics; (len(got) == 0) != (want == "") || want != "" && !strings.Contains(got[0].Detail, want) {
			t.Errorf("%q: got %s, want %q", log, asJSON(got), want)
		}
	}
}

func TestAFileThatIsNoLog(t *testing.T) {
	for _, text := range []string{"", "resource \"a\" \"b\" {}\n", `{"version": 4}`} {
		request := parse(chain)
		request.Log = []byte(text)
		result := plan(t, request)
		if expectList(t, "diagnostics", diagnostics(result), "log-invalid"); result.Outcome != wire.OutcomeError || result.Log != nil {
			t.Errorf("%q gives the outcome %s", text, result.Outcome)
		}
	}
}

func TestTheLogSettlesWhatIsNotKnownOffline(t *testing.T) {
	result := plan(t, parse(`
-- before/main.tf --
resource "acme_disk" "d" {
  size = 1
}
-- config/main.tf --
data "acme_zones" "all" {}
resource "acme_disk" "d" {
  size = 2
}
resource "acme_host" "h" {
  for_each = toset(data.acme_zones.all.names)
  disk     = acme_disk.d.id
}
-- apply.log --
  # acme_disk.d must be replaced
  # acme_host.h["a"] will be created
  # acme_host.h["b"] will be created
Plan: 3 to add, 0 to change, 1 to destroy.
acme_disk.d: Destroying... [id=d-1]
acme_disk.d: Destruction complete after 2s
acme_disk.d: Creating...

Error: QuotaExceeded

  with acme_disk.d,
`))
	expectList(t, "statuses", statuses(result),
		`blocked create acme_host.h["a"]`, `blocked create acme_host.h["b"]`, "done destroy acme_disk.d", "failed create acme_disk.d")
	expectList(t, "diagnostics", diagnostics(result))
	if left := result.Log.HalfDone; len(left) != 1 || left[0].Kind != wire.LeftDestroyed || left[0].Possible {
		t.Errorf("half done: %+v", left)
	}
}

func TestAPrintedPlanGivesTheActions(t *testing.T) {
	request := wire.Request{Log: []byte(`
  # aws_db_instance.main must be replaced
+/- resource "aws_db_instance" "main" {
      ~ note = <<-EOT
            Error: this is a value
        EOT
    }
  # aws_vpc.old has moved to aws_vpc.main
  # aws_eip.a (deposed object 1a2b3c4d) will be destroyed
Plan: 1 to add, 0 to change, 2 to destroy.
`), Options: wire.Options{FailOnDestroy: []string{"aws_db_*"}}}
	result := plan(t, request)
	var actions []string
	for _, c := range result.Changes {
		actions = append(actions, strings.Join(strings.Fields(string(c.Action)+" "+c.Address+" "+c.Deposed+" "+c.PreviousAddress), " "))
	}
	expectList(t, "changes", actions, "replace-create-first aws_db_instance.main", "delete aws_eip.a 1a2b3c4d", "no-op aws_vpc.main aws_vpc.old")
	if result.Log.Status != wire.ApplyPlanned || result.Gate.Status != wire.GateFailed {
		t.Errorf("the log is %s, and the gate %s", result.Log.Status, result.Gate.Status)
	}
	if text := render(t, request, wire.CallPlan, wire.Text); strings.Contains(text, "No ordering hazards") || strings.Contains(text, "wave") {
		t.Errorf("a log alone shows no order:\n%s", text)
	}
}

func TestSeveralApplies(t *testing.T) {
	request := parse(chain + `-- apply.log --
[app] acme_a.x: Creating...
[db] aws_db_instance.main: Creating...
[app] acme_a.x: Creation complete after 1s [id=a-1]
[app] acme_b.x: Creating...
[app] Error: timeout
[app]   with acme_b.x,
[db] aws_db_instance.main: Creation complete after 9s
[app] acme_a.x: Refreshing state... [id=a-1]
[app] acme_b.x: Creating...
[app] acme_b.x: Creation complete after 2s
[app] Apply complete! Resources: 1 added, 0 changed, 0 destroyed.
[db] Apply complete! Resources: 1 added, 0 changed, 0 destroyed.
`)
	request.Before = map[string]wire.Content{}
	result := plan(t, request)
	expectList(t, "by default", statuses(result), "done create acme_a.x", "done create acme_b.x")
	expectList(t, "diagnostics", diagnostics(result))
	expectText(t, render(t, request, wire.CallPlan, wire.Text), "this is number 3 (app, line 8, complete)", "1 (app, line 1, failed)")
	request.Options.LogApply = 1
	expectList(t, "the first", statuses(plan(t, request)), "done create acme_a.x", "failed create acme_b.x")
	request.Options.LogApply = 4
	expectList(t, "diagnostics", diagnostics(plan(t, request)), "log-invalid")
}

func TestNoSecretReachesAnyFormat(t *testing.T) {
	request := parse(`
-- config/main.tf --
variable "pin" {
  default   = "s3cr3t-variable"
  sensitive = true
}
resource "acme_a" "x" {}
resource "acme_b" "x" {
  pin = var.pin
}
-- apply.log --
  # acme_a.x will be created
      + note = "s3cr3t-planned"
acme_a.x: Creating...
acme_b.x: Creating...
acme_a.x (local-exec): │ Error: s3cr3t-provisioner
acme_a.x: Creation complete after 1s [id=s3cr3t-id]
╷
│ Error: refused s3cr3t-variable at https://bot:s3cr3t-url@example.com with password=s3cr3t-key <b>
│ 
│   with acme_b.x,
│ 
│ Error: s3cr3t-detail
╵
`)
	for _, format := range []wire.Format{wire.JSON, wire.Text, wire.Markdown, wire.SARIF, wire.DOT, wire.Mermaid} {
		text := render(t, request, wire.CallPlan, format)
		if strings.Contains(text, "s3cr3t") {
			t.Errorf("%s has a secret:\n%s", format, text)
		}
		if expectText(t, text, "failed"); format != wire.DOT && format != wire.Mermaid {
			expectText(t, text, "refused *** at https://***@example.com with password=*** <b>")
		}
	}
}

func TestWhyTellsWhatBecameOfAStep(t *testing.T) {
	request := failedJob(racing, "timeout")
	reply := new(engine.Session).Do(wire.Call{Op: wire.CallWhy, Format: wire.Text, Request: &request, Question: wire.Question{A: "acme_alert.late"}})
	expectText(t, string(reply.Body), "create acme_alert.late is blocked by the failure of create acme_job.nightly.")
}

func TestTheUnitOfTheRootsFolderIsRead(t *testing.T) {
	request := parse(strings.Replace(chain, "config/", "config/live/prod/app/", 1) + `-- apply.log --
[prod/app] acme_a.x: Creating...
[test/app] acme_a.x: Creating...
[test/app] Error: timeout
`)
	request.Root = "live/prod/app"
	expectList(t, "statuses", statuses(plan(t, request)), "not-started create acme_b.x", "running create acme_a.x")
}

func TestAnotherRunsSuccessIsNotTakenForThisOne(t *testing.T) {
	succeeds := func(prefix string) string {
		return prefix + "acme_a.x: Creating...\n" + prefix + "acme_a.x: Creation complete after 1s\n" +
			prefix + "acme_b.x: Creating...\n" + prefix + "acme_b.x: Creation complete after 1s\n" +
			prefix + "Apply complete! Resources: 2 added, 0 changed, 0 destroyed.\n"
	}
	const locked = "Error: Error acquiring the state lock\n"
	for name, c := range map[string]struct {
		log     string
		status  wire.ApplyStatus
		doubted bool
	}{
		"the unit fails on a lock":   {succeeds("[dev/app] ") + "[prod/app] " + locked, wire.ApplyFailed, false},
		"its second run does":        {succeeds("[prod/app] ") + "[prod/app] Terraform v1.9.0\n[prod/app] " + locked, wire.ApplyComplete, true},
		"another unit does":          {succeeds("[prod/app] ") + "[dev/app] " + locked, wire.ApplyComplete, false},
		"the unit did not run":       {succeeds("[dev/app] ") + "[prod/net] " + locked, wire.ApplyComplete, true},
		"only another unit ran":      {succeeds("[dev/app] "), wire.ApplyComplete, true},
		"the unit has a longer path": {succeeds("[/ci/live/prod/app] "), wire.ApplyComplete, false},
		"the prefix is a job's name": {succeeds("[deploy] "), wire.ApplyComplete, false},
		"a second run, in a box":     {succeeds("") + "╷\n│ " + locked + "╵\n", wire.ApplyComplete, true},
		"the CI server's own error":  {succeeds("") + "Error: Process completed with exit code 1.\n", wire.ApplyComplete, false},
		"a second run, with no unit": {succeeds("") + locked, wire.ApplyComplete, true},
	} {
		t.Run(name, func(t *testing.T) {
			request := parse(strings.Replace(chain, "config/", "config/live/prod/app/", 1) +
				"-- config/live/prod/app/terragrunt.hcl --\n-- apply.log --\n" + c.log)
			request.Root = "live/prod/app"
			result := plan(t, request)
			if doubted := strings.Contains(asJSON(result.Diagnostics), "log-other-run"); result.Log.Status != c.status || doubted != c.doubted {
				t.Errorf("the status is %s, and the diagnostics are %v", result.Log.Status, diagnostics(result))
			}
		})
	}
}

func TestALogThatReplacesTheChangeSaysSo(t *testing.T) {
	const applied, added = "resource \"terraform_data\" \"a\" {}\n", "resource \"terraform_data\" \"b\" {}\n"
	const destroy = "terraform_data.a: Destroying... [id=1]\nterraform_data.a: Destruction complete after 0s\nDestroy complete! Resources: 1 destroyed.\n"
	const deletesMore = "terraform_data.b: Creating...\nterraform_data.b: Creation complete after 0s\n" +
		"terraform_data.c: Destroying... [id=1]\nterraform_data.c: Destruction complete after 0s\n" +
		"Apply complete! Resources: 1 added, 0 changed, 1 destroyed.\n"
	withLog := func(config, log string) *wire.Result {
		return plan(t, parse("-- before/main.tf --\n"+applied+"-- config/main.tf --\n"+config+"-- apply.log --\n"+log))
	}
	expectList(t, "diagnostics of a destroy with no change", diagnostics(withLog(applied, destroy)))
	expectText(t, asJSON(withLog(applied+added, destroy).Diagnostics), "The log is of a destroy")
	expectText(t, asJSON(withLog(applied+added, deletesMore).Diagnostics), "terraform_data.c (delete, but it is not in the previous configuration)")
}

func TestANotFoundMustBeAboutTheFindingsObject(t *testing.T) {
	for message, want := range map[string][]string{
		"NoSuchEntity": {"hidden-dependency"},
		"NoSuchEntity: Policy arn:aws:iam::aws:policy/Missing does not exist": nil,
	} {
		result := plan(t, parse(`
-- config/main.tf --
resource "aws_iam_role" "app" {
  name = "app"
}
resource "aws_iam_role_policy_attachment" "read" {
  role       = "app"
  policy_arn = "arn:aws:iam::aws:policy/Missing"
}
-- apply.log --
aws_iam_role.app: Creating...
aws_iam_role_policy_attachment.read: Creating...
aws_iam_role.app: Creation complete after 1s

Error: `+message+`

  with aws_iam_role_policy_attachment.read,
`))
		expectList(t, message, confirmed(result), want...)
	}
}
