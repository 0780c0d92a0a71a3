package httpapi_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/hostrunner"
	"github.com/plangraph/plangraph/hostrunner/httpapi"
)

// These tests use a fake engine. tests/hosts checks the handler against the OpenAPI file, with the real one.

type engineFunc func() error

func (f engineFunc) DoJSON(context.Context, wire.Call, json.RawMessage) (wire.Reply, error) {
	return wire.Reply{Status: wire.StatusOK, MediaType: "application/json", Body: []byte("{}\n")}, f()
}

func post(handler http.Handler, target, body string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequest(http.MethodPost, target, strings.NewReader(body)))
	return response
}

func TestFullQueueIsRefusedAndTheRestAreAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		var started atomic.Int32
		handler := httpapi.NewHandler(engineFunc(func() error {
			started.Add(1)
			<-release
			return nil
		}), httpapi.Options{Workers: 2, Queue: 3})

		statuses := make(chan int)
		for range 5 {
			go func() { statuses <- post(handler, "/v1/plan", "{}").Code }()
		}
		synctest.Wait()
		if started.Load() != 2 {
			t.Errorf("%d calls run at once, want 2", started.Load())
		}
		if refused := post(handler, "/v1/plan", "{}"); refused.Code != http.StatusServiceUnavailable || refused.Header().Get("Retry-After") == "" {
			t.Errorf("the sixth call got %d with headers %v", refused.Code, refused.Header())
		}
		close(release)
		for range 5 {
			if status := <-statuses; status != http.StatusOK {
				t.Errorf("an admitted call got %d", status)
			}
		}
		if status := post(handler, "/v1/plan", "{}").Code; status != http.StatusOK {
			t.Errorf("the next call got %d", status)
		}
	})
}

func TestDeadlineIsAnsweredEvenIfTheEngineRunsOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		handler := httpapi.NewHandler(engineFunc(func() error { <-release; return nil }), httpapi.Options{Timeout: 3 * time.Second})
		if got := post(handler, "/v1/plan", "{}"); got.Code != http.StatusUnprocessableEntity || !strings.Contains(got.Body.String(), "time limit of 3s") {
			t.Errorf("got %d %s", got.Code, got.Body)
		}
	})
}

func TestEngineFailures(t *testing.T) {
	for err, want := range map[error]int{
		fmt.Errorf("%w: memory", hostrunner.ErrLimit): http.StatusUnprocessableEntity,
		errors.New("the engine stopped"):              http.StatusInternalServerError,
	} {
		got := post(httpapi.NewHandler(engineFunc(func() error { return err }), httpapi.Options{}), "/v1/plan", "{}")
		if got.Code != want || !strings.Contains(got.Body.String(), err.Error()) {
			t.Errorf("for %q got %d %s, want %d", err, got.Code, got.Body, want)
		}
	}
}

func TestLogsHoldNothingThatTheCallerWrote(t *testing.T) {
	var logs bytes.Buffer
	handler := httpapi.NewHandler(engineFunc(func() error { return nil }), httpapi.Options{Logger: slog.New(slog.NewJSONHandler(&logs, nil))})
	post(handler, "/v1/why?a=hunter2", `{"state": "hunter2"}`)
	post(handler, "/v1/plan", `hunter2`)
	post(handler, "/v1/hunter2", `{}`)
	for _, want := range []string{`"path":"/v1/why","status":200`, `"path":"/v1/plan","status":400`, `"status":404`} {
		if !strings.Contains(logs.String(), want) {
			t.Errorf("the logs lack %s:\n%s", want, &logs)
		}
	}
	if strings.Contains(logs.String(), "hunter2") {
		t.Errorf("the logs quote a request:\n%s", &logs)
	}
}
