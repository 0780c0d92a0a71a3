package engine_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
)

const (
	database  = "resource \"aws_db_instance\" \"main\" {\n  identifier = \"a\"\n  instance_class = \"m\"\n}\n"
	encrypted = "resource \"aws_db_instance\" \"main\" {\n  identifier = \"a\"\n  instance_class = \"m\"\n  storage_encrypted = true\n}\n"
	workers   = "resource \"terraform_data\" \"w\" {\n  for_each = toset([\"a b\", \"c\"])\n}\n"
	remote    = "module \"db\" {\n  source = \"acme/db/aws\"\n}\n"
	resized   = "module \"db\" {\n  source = \"acme/db/aws\"\n  size = 2\n}\n"
	allow     = "# plangraph:allow-destroy "
)

func edit(before, after string, patterns ...string) wire.Request {
	return wire.Request{
		Before: map[string]wire.Content{"main.tf": []byte(before)}, Files: map[string]wire.Content{"main.tf": []byte(after + "\n")},
		Options: wire.Options{FailOnDestroy: patterns},
	}
}

func with(req wire.Request, change func(*wire.Request)) wire.Request {
	change(&req)
	return req
}

func TestGate(t *testing.T) {
	const unknownCount = "variable \"n\" {}\nresource \"terraform_data\" \"w\" {\n  count = var.n\n}\n"
	deposed := wire.Request{
		Files: map[string]wire.Content{"main.tf": []byte(`resource "terraform_data" "a" {}` + "\n")},
		State: []byte(`{"version": 4, "resources": [{"mode": "managed", "type": "terraform_data", "name": "a",
			"provider": "provider[\"terraform.io/builtin/terraform\"]",
			"instances": [{"attributes": {"id": "1"}}, {"deposed": "0000beef", "attributes": {"id": "2"}}]}]}`),
		Options: wire.Options{FailOnDestroy: []string{"terraform_data"}},
	}
	commented := func(req wire.Request, comment string) wire.Request {
		req.Files = map[string]wire.Content{"main.tf": req.Files["main.tf"], "allow.tf": []byte(allow + comment)}
		return req
	}
	for name, test := range map[string]struct {
		request wire.Request
		// fails lists Gate.Destroys, and warns is a part of the one warning about a comment.
		fails []string
		warns string
	}{
		"replaced":     {request: edit(database, encrypted, "x_y", "aws_db_*"), fails: []string{"aws_db_instance.main"}},
		"another type": {request: edit(database+workers, database, "aws_db_*")},
		"only created": {request: edit("", database, "*")},
		"forgotten":    {request: edit(database, "removed {\n from = aws_db_instance.main\n lifecycle {\n destroy = false\n }\n}", "*")},
		"may replace":  {request: edit(`resource "a_b" "c" { d = 1 }`, `resource "a_b" "c" { d = 2 }`, "a_b"), fails: []string{"a_b.c"}},
		"unknown keys": {request: edit(unknownCount, "", "terraform_data.w[3]"), fails: []string{"terraform_data.w[*]"}},
		"possible": {
			request: edit("variable \"on\" {}\n"+database, "variable \"on\" {}\n"+strings.Replace(database, `"a"`, `var.on ? "a" : "b"`+"\n storage_encrypted = var.on ? null : true", 1), "aws_db_instance"),
			fails:   []string{"aws_db_instance.main"},
		},
		"deposed":                  {request: deposed, fails: []string{"terraform_data.a (deposed 0000beef)"}},
		"unseen module":            {request: edit(remote, "", "aws_db_instance"), fails: []string{"module.db"}},
		"unseen module elsewhere":  {request: edit(remote, "", "module.web.*")},
		"unseen module that stays": {request: edit(remote, resized, "*")},
		"previous address": {
			request: edit(database, strings.Replace(encrypted, "main", "new", 1)+"moved {\n from = aws_db_instance.main\n to = aws_db_instance.new\n}", "aws_db_instance.main"),
			fails:   []string{"aws_db_instance.new"},
		},

		"allowed":                 {request: edit(database, allow+"aws_db_instance.main restored from a snapshot\n"+encrypted, "*")},
		"allowed, block removed":  {request: edit(database, "/* plangraph:allow-destroy aws_db_instance.main: unused */", "*")},
		"allowed module":          {request: edit(remote, allow+"module.db unused", "*")},
		"allowed deposed":         {request: commented(deposed, "terraform_data.a (deposed 0000beef) left over")},
		"allows one instance":     {request: edit(workers, allow+`terraform_data.w["a b"] unused`, "*"), fails: []string{`terraform_data.w["c"]`}},
		"allowed with new reason": {request: edit(allow+"aws_db_instance.main first\n"+database, allow+"aws_db_instance.main second\n"+encrypted, "*")},

		"no reason":   {edit(database, allow+"aws_db_instance.main -", "*"), []string{"aws_db_instance.main"}, "Say why"},
		"placeholder": {edit(database, allow+"aws_db_instance.main REASON", "*"), []string{"aws_db_instance.main"}, "Say why"},
		"no address":  {edit(database, allow+"it is unused", "*"), []string{"aws_db_instance.main"}, "one whole address"},
		"a glob":      {edit(database, allow+"aws_db_instance.* unused", "*"), []string{"aws_db_instance.main"}, "no wildcard"},
		"a whole resource": {
			edit(workers, allow+"terraform_data.w unused", "*"), []string{`terraform_data.w["a b"]`, `terraform_data.w["c"]`}, `such as terraform_data.w["a b"]`,
		},
		"not the deposed object": {commented(deposed, "terraform_data.a unused"), []string{"terraform_data.a (deposed 0000beef)"}, "(deposed 0000beef)"},
		"left from an earlier change": {
			edit(allow+"aws_db_instance.main once\n"+database, "\n"+allow+"aws_db_instance.main  once\n"+encrypted, "*"), []string{"aws_db_instance.main"}, "earlier change",
		},
		"left with nothing to allow": {request: edit(allow+"a_b.c once\n", allow+"a_b.c once\n", "*"), warns: "Remove it"},
		"nothing to allow":           {request: edit(database, allow+"aws_db_instance.main unused\n"+database, "*"), warns: "does not destroy"},
		"twice":                      {request: edit(database, allow+"aws_db_instance.main a\n"+allow+"aws_db_instance.main b", "*"), warns: "Another comment"},
		"in a string":                {request: edit(database, "locals {\n a = <<E\n"+allow+"aws_db_instance.main unused\nE\n}", "*"), fails: []string{"aws_db_instance.main"}},
		"in a module": {
			with(edit(database, `module "m" { source = "./m" }`, "*"), func(r *wire.Request) { r.Files["m/main.tf"] = []byte(allow + "aws_db_instance.main unused") }),
			[]string{"aws_db_instance.main"}, "root module",
		},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := engine.Plan(test.request)
			if err != nil {
				t.Fatal(err)
			}
			want := wire.GatePassed
			if len(test.fails) > 0 {
				want = wire.GateFailed
			}
			if result.Gate.Status != want || !slices.Equal(result.Gate.Destroys, test.fails) {
				t.Errorf("got %+v, want %s with %q", result.Gate, want, test.fails)
			}
			if d := result.Diagnostics; test.warns == "" && len(d) > 0 ||
				test.warns != "" && (len(d) != 1 || d[0].ID != "allow-destroy-comment" || !strings.Contains(d[0].Detail, test.warns)) {
				t.Errorf("got %+v, want a warning with %q", d, test.warns)
			}
		})
	}
}

func TestGateInTheReply(t *testing.T) {
	unseen := func(r *wire.Request) { r.Options.FailOnUnseen = true }
	for name, test := range map[string]struct {
		request wire.Request
		status  wire.GateStatus
		says    string
	}{
		"not asked for":  {edit(database, encrypted), "", "replace aws_db_instance.main (holds data)"},
		"destroy":        {edit(database, encrypted, "aws_db_*"), wire.GateFailed, "Failed --fail-on-destroy aws_db_*: aws_db_instance.main is replaced."},
		"allowed":        {edit(database, allow+"aws_db_instance.main unused", "*"), wire.GatePassed, "A comment allows it: unused (main.tf:1)"},
		"misspelt":       {edit(database, encrypted, "aws_bd_*"), wire.GatePassed, "No resource here matches --fail-on-destroy aws_bd_*."},
		"unseen":         {with(edit(remote, resized), unseen), wire.GateFailed, "Failed --fail-on-unseen: module.db could not be looked into."},
		"unseen passes":  {edit(remote, resized, "*"), wire.GatePassed, "Add --fail-on-unseen"},
		"nothing unseen": {with(edit(remote, remote), unseen), wire.GatePassed, "No ordering hazards found."},
		"an error":       {edit("", "output \"a\" { value = var.b }", "*"), wire.GateUndecided, "The plan fails"},
	} {
		t.Run(name, func(t *testing.T) {
			reply := new(engine.Session).Do(wire.Call{Op: wire.CallCheck, Format: wire.Text, Request: &test.request})
			if reply.Gate != test.status || len(reply.GateReasons) > 0 != (test.status == wire.GateFailed) || !strings.Contains(string(reply.Body), test.says) {
				t.Errorf("got %q %q\n%s", reply.Gate, reply.GateReasons, reply.Body)
			}
			var result wire.Result
			err := json.Unmarshal(new(engine.Session).Do(wire.Call{Op: wire.CallPlan, Request: &test.request}).Body, &result)
			if err != nil || (result.Gate == nil) != (test.status == "") {
				t.Errorf("the JSON has the gate %+v: %v", result.Gate, err)
			}
		})
	}
}

func TestNoFormatIsAllClearWhileSomethingIsUnseen(t *testing.T) {
	for _, req := range []wire.Request{edit(database+remote, database+resized), edit(database+remote, database), edit(database, database+remote)} {
		for _, op := range []wire.Operation{wire.CallPlan, wire.CallCheck, wire.CallFix, wire.CallWhy} {
			for _, format := range engine.Formats(op) {
				for _, subject := range []string{"module.db", "aws_db_instance.main"} {
					reply := new(engine.Session).Do(wire.Call{Op: op, Format: format, Request: &req, Question: wire.Question{A: subject}})
					body := strings.ToLower(string(reply.Body))
					clear := slices.ContainsFunc([]string{"no changes", "no ordering hazards", "no steps", "does not change"}, func(s string) bool { return strings.Contains(body, s) })
					if format != wire.SARIF && (clear || !strings.Contains(body, "unseen") || !strings.Contains(body, "module.db")) {
						t.Errorf("%s as %s: %s\n%s", op, format, reply.Message, reply.Body)
					}
				}
			}
		}
	}
}

func TestReportsShowTheAssumptionsThatBearOnTheChange(t *testing.T) {
	counted := func(name, count, input string) string {
		return "resource \"terraform_data\" \"" + name + "\" {\n  count = " + count + "\n  input = " + input + "\n}\n"
	}
	same := "variable \"n\" {}\nvariable \"m\" {}\n" + counted("same", "var.m", "1") + strings.Replace(remote, "db", "kept", 1)
	req := edit(same+remote+counted("a", "var.n", "1")+counted("b", "var.n", "1"), same+resized+counted("a", "var.n", "2")+counted("b", "var.n", "2"))
	for _, format := range []wire.Format{wire.Text, wire.Markdown} {
		short := string(new(engine.Session).Do(wire.Call{Op: wire.CallPlan, Format: format, Request: &req}).Body)
		all := string(new(engine.Session).Do(wire.Call{Op: wire.CallPlan, Format: format, Request: &req, AllAssumptions: true}).Body)
		for text, want := range map[string][2]int{
			"Set n with": {1, 2}, "Set m with": {0, 1}, "The source of module.db": {0, 1}, "The source of module.kept": {0, 1},
			"Not shown: 2 assumptions about what does not change": {1, 0},
		} {
			if got := [2]int{strings.Count(short, text), strings.Count(all, text)}; got != want {
				t.Errorf("%q occurs %v times, want %v, in\n%s\n%s", text, got, want, short, all)
			}
		}
	}
}

func TestFactsSayWhatHoldsData(t *testing.T) {
	var before string
	for _, name := range []string{"acme_bucket", "acme_ledger", "acme_volume", "aws_kms_key", "github_team_repository"} {
		before += "resource \"" + name + "\" \"a\" {}\n"
	}
	req := edit(before, "")
	req.Options.Facts = []wire.Document{[]byte(`{"format_version": 1, "types": {
		"acme_bucket": {"holds_data": false}, "acme_ledger": {"holds_data": true}, "acme_volume": {"other": "never"}}}`)}
	result, err := engine.Plan(req)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, change := range result.Changes {
		if change.HoldsData {
			got = append(got, change.Address)
		}
	}
	if want := []string{"acme_ledger.a", "acme_volume.a", "aws_kms_key.a"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
