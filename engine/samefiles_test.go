package engine

import (
	"bytes"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

func TestFilesThatAreLeftOutComeFromTheKeptRequest(t *testing.T) {
	const (
		a, b  = `"a.tf": "resource \"terraform_data\" \"a\" {}"`, `"b.tf": "resource \"terraform_data\" \"b\" {}"`
		older = `"a.tf": "resource \"terraform_data\" \"older\" {}"`
		edit  = `{"op": "plan", "keep": true, "same_files": ["a.tf"], "same_before": ["a.tf"], "request": {"files": {"c.tf": ""}}}`
	)
	expectRefusal := func(s *Session, message, want string) {
		t.Helper()
		if reply := handle(t, s, message); reply.Status != wire.StatusBadRequest || !strings.Contains(reply.Message, want) {
			t.Errorf("got %s %q, want %q", reply.Status, reply.Message, want)
		}
	}
	s := &Session{}
	expectRefusal(s, edit, `same_files names "a.tf", which no kept request has`)

	handle(t, s, `{"op": "plan", "keep": true, "request": {"files": {`+a+`, `+b+`}, "before": {`+older+`}}}`)
	expectRefusal(s, `{"op": "plan", "same_files": ["a.tf"], "request": {"files": {`+a+`}}}`, "the request has too")
	want := handle(t, &Session{}, planCall(`{"files": {`+a+`, "c.tf": ""}, "before": {`+older+`}}`))
	for range 2 {
		if got := handle(t, s, edit); got.Status != wire.StatusOK || !bytes.Equal(got.Body, want.Body) {
			t.Errorf("got %s %s\nwant %s", got.Message, got.Body, want.Body)
		}
	}
}
