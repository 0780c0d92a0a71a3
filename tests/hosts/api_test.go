package hosts

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
)

func TestAnswersAreTheEngines(t *testing.T) {
	broken := configuration(`resource "terraform_data" "a" { input = var.missing }`)
	question := wire.Question{A: "terraform_data.a", B: "create terraform_data.b"}
	calls := map[string]wire.Call{
		"/v1/plan":             {Op: wire.CallPlan, Request: &pair},
		"/v1/plan?format=json": {Op: wire.CallPlan, Request: &broken},
		"/v1/plan?format=dot&focus=terraform_data.a&graph=apply": {Op: wire.CallPlan, Request: &pair, Format: wire.DOT, View: wire.ViewOptions{Focus: "terraform_data.a"}},
		"/v1/plan?format=mermaid&graph=refresh":                  {Op: wire.CallPlan, Request: &pair, Format: wire.Mermaid, View: wire.ViewOptions{Refresh: true}},
		"/v1/why?a=terraform_data.a&b=create+terraform_data.b":   {Op: wire.CallWhy, Request: &pair, Format: wire.JSON, Question: question},
		"/v1/why?a=terraform_data.b&format=text":                 {Op: wire.CallWhy, Request: &pair, Format: wire.Text, Question: wire.Question{A: "terraform_data.b"}},
		"/v1/version":                                            {Op: wire.CallVersion},
	}
	for _, format := range engine.Formats(wire.CallPlan)[1:] { // JSON is above.
		calls["/v1/plan?format="+string(format)] = wire.Call{Op: wire.CallPlan, Request: &pair, Format: format}
	}
	eachServer(t, servers, func(t *testing.T, server process) {
		for target, call := range calls {
			method, body := http.MethodGet, []byte(nil)
			if call.Request != nil {
				method, body = http.MethodPost, encode(*call.Request)
			}
			got := server.call(t, method, target, body, nil)
			if want := nativeBody(call); got.status != http.StatusOK || !bytes.Equal(got.body, want) {
				t.Errorf("%s: got %d %.300s\nwant 200 %.300s", target, got.status, got.body, want)
			}
			if cache := got.header.Get("Cache-Control"); cache != "no-store" {
				t.Errorf("%s: Cache-Control is %q", target, cache)
			}
		}
	})
}

func TestGateIsInAHeader(t *testing.T) {
	request := configuration(`module "m" { source = "acme/m/aws" }`)
	eachServer(t, servers, func(t *testing.T, server process) {
		for want, options := range map[string]wire.Options{"": {}, "failed": {FailOnUnseen: true}, "passed": {FailOnDestroy: []string{"*"}}} {
			request := request
			request.Options = options
			for query, call := range map[string]wire.Call{"": {}, "?format=text&assumptions=all": {Format: wire.Text, AllAssumptions: true}} {
				call.Op, call.Request = wire.CallCheck, &request
				got := server.call(t, http.MethodPost, "/v1/check"+query, encode(request), nil)
				if gate := got.header.Get("Plangraph-Gate"); got.status != http.StatusOK || gate != want || !bytes.Equal(got.body, nativeBody(call)) {
					t.Errorf("got %d with the gate %q, want %q: %.300s", got.status, gate, want, got.body)
				}
			}
		}
	})
}

func TestBodyReachesTheEngineAsWritten(t *testing.T) {
	const body = "\uFEFF" + `{
		"files": {"main.tf": "variable \"n\" {}\nresource \"terraform_data\" \"a\" { for_each = toset([tostring(var.n)]) }"},
		"options": {"variables": {"n": 9007199254740993}}
	}` + "\r\n"
	eachServer(t, servers, func(t *testing.T, server process) {
		if got := server.call(t, http.MethodPost, "/v1/plan", []byte(body), nil); !bytes.Contains(got.body, []byte("9007199254740993")) {
			t.Errorf("got %d %.300s", got.status, got.body)
		}
	})
}

// refusal is a bad request, with the status that it must get and a part of the expected message.
type refusal struct {
	method, target, body string
	status               int
	cause                string
}

var refusals = map[string]refusal{
	"empty body":          {"POST", "/v1/plan", "", 400, "not JSON"},
	"cut short":           {"POST", "/v1/plan", `{"files": {`, 400, "not JSON"},
	"not UTF-8":           {"POST", "/v1/plan", "\xff\xfe{\x00}\x00", 400, "not UTF-8"},
	"not an object":       {"POST", "/v1/plan", `[]`, 400, "must be an object"},
	"no input":            {"POST", "/v1/plan", `{}`, 400, "files"},
	"misspelt field":      {"POST", "/v1/plan", `{"file": {}}`, 400, "unknown field"},
	"asks to keep":        {"POST", "/v1/plan", `{"files": {"main.tf": ""}}, "keep": true`, 400, "not JSON"},
	"asks for kept":       {"POST", "/v1/plan", `null`, 400, "no request"},
	"unknown format":      {"POST", "/v1/plan?format=pdf", string(encode(pair)), 400, "pdf"},
	"unknown query":       {"POST", "/v1/plan?fromat=dot", string(encode(pair)), 400, "fromat"},
	"unknown graph":       {"POST", "/v1/plan?graph=plan", string(encode(pair)), 400, "apply or refresh"},
	"unknown assumptions": {"POST", "/v1/check?assumptions=some", string(encode(pair)), 400, "must be all"},
	"unknown step":        {"POST", "/v1/why?a=terraform_data.c", string(encode(pair)), 400, "terraform_data.c"},
	"unknown route":       {"GET", "/v1/apply", "", 404, "no such route"},
	"wrong method":        {"GET", "/v1/plan", "", 405, "POST"},
	"too large":           {"POST", "/v1/plan", strings.Repeat(" ", maxBodyBytes+1), 413, "4194304 bytes"},
	"too deep":            {"POST", "/v1/plan?format=text", string(encode(hostileInputs["250 brackets"])), 422, "nesting"},
	"raises a limit":      {"POST", "/v1/plan", `{"files": {"main.tf": "resource \"terraform_data\" \"a\" { count = 150000 }"}, "options": {"limits": {"instances": 200000}}}`, 422, "instances"},
	"lowers a limit":      {"POST", "/v1/plan", `{"files": {"main.tf": "resource \"terraform_data\" \"a\" { count = 3 }"}, "options": {"limits": {"instances": 2}}}`, 422, "instances"},
}

func (r refusal) matches(got exchange) bool {
	var body struct{ Error struct{ Message string } }
	return got.status == r.status && json.Unmarshal(got.body, &body) == nil && strings.Contains(body.Error.Message, r.cause)
}

func TestRefusalsNameTheirCause(t *testing.T) {
	eachServer(t, servers, func(t *testing.T, server process) {
		for name, want := range refusals {
			if got := server.call(t, want.method, want.target, []byte(want.body), nil); !want.matches(got) {
				t.Errorf("%s: got %d %.300s, want %d about %q", name, got.status, got.body, want.status, want.cause)
			}
		}
	})
}

func TestTokenGuardsAllButHealth(t *testing.T) {
	eachServer(t, guardedServers, func(t *testing.T, server process) {
		for authorization, want := range map[string]int{
			"":                              http.StatusUnauthorized,
			guarded.token:                   http.StatusUnauthorized,
			"Basic " + guarded.token:        http.StatusUnauthorized,
			"Bearer " + guarded.token + "x": http.StatusUnauthorized,
			"Bearer " + guarded.token:       http.StatusOK,
			"bearer " + guarded.token:       http.StatusOK,
		} {
			header := map[string]string{"Authorization": authorization}
			if got := server.call(t, http.MethodPost, "/v1/plan", encode(pair), header); got.status != want {
				t.Errorf("a plan with %q got %d, want %d", authorization, got.status, want)
			}
			if got := server.call(t, http.MethodGet, "/healthz", nil, header); got.status != http.StatusOK {
				t.Errorf("health with %q got %d", authorization, got.status)
			}
		}
	})
}

func TestCORSIsOnlyForConfiguredOrigins(t *testing.T) {
	check := func(t *testing.T, server process, origin, want string) {
		t.Helper()
		preflight, err := server.send(http.MethodOptions, "/v1/plan", nil, map[string]string{"Origin": origin, "Authorization": ""})
		if err != nil || preflight.status != http.StatusNoContent {
			t.Fatalf("the preflight got %d, %v", preflight.status, err)
		}
		if allowed := strings.Contains(preflight.header.Get("Access-Control-Allow-Headers"), "Authorization"); allowed != (want != "") {
			t.Errorf("the preflight from %s got %v", origin, preflight.header)
		}
		refused := server.call(t, http.MethodPost, "/v1/plan", nil, map[string]string{"Origin": origin})
		for _, got := range []exchange{preflight, refused} {
			if allowed := got.header.Get("Access-Control-Allow-Origin"); allowed != want {
				t.Errorf("%s from %s allows %q, want %q", got.request.Method, origin, allowed, want)
			}
		}
	}
	eachServer(t, servers, func(t *testing.T, server process) { check(t, server, guarded.origin, "") })
	eachServer(t, guardedServers, func(t *testing.T, server process) {
		check(t, server, guarded.origin, guarded.origin)
		check(t, server, guarded.origin+".example.net", "")
	})
}

func TestPlaygroundIsServedBesideTheAPI(t *testing.T) {
	eachServer(t, servers, func(t *testing.T, server process) {
		want, err := os.ReadFile("../../dist/site/index.html")
		if err != nil {
			t.Fatal(err)
		}
		if got, err := server.send(http.MethodGet, "/", nil, nil); err != nil || !bytes.Equal(got.body, want) {
			t.Errorf("got %d %.200s, %v", got.status, got.body, err)
		}
	})
}
