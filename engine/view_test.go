package engine

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

// racing has a record that names its zone by a literal, so nothing makes it wait for the zone.
var racing = wire.Request{Files: map[string]wire.Content{"main.tf": []byte(`
resource "ns1_zone" "main" {
  zone = "example.com"
}
resource "ns1_record" "www" {
  zone   = "example.com"
  domain = "www.example.com"
  type   = "A"
}`)}}

const zoneStep, recordStep = "create ns1_zone.main", "create ns1_record.www"

func answerTo[T any](t *testing.T, s *Session, call wire.Call) (answer T) {
	t.Helper()
	reply := s.Do(call)
	if err := json.Unmarshal(reply.Body, &answer); err != nil {
		t.Fatalf("%s: %s: %v", reply.Status, reply.Message, err)
	}
	return answer
}

func TestRacesAreFoundWithAndWithoutAKeptResult(t *testing.T) {
	for _, keep := range []bool{false, true} {
		call := wire.Call{Op: wire.CallView, Request: &racing, Keep: keep}
		if links := answerTo[wire.View](t, new(Session), call).Links; len(links) != 0 {
			t.Errorf("keep %v: a plain view has the links %v", keep, links)
		}
		call.View.Races = true
		links := answerTo[wire.View](t, new(Session), call).Links
		if len(links) != 1 || !links[0].Race || links[0].Before != zoneStep || links[0].After != recordStep {
			t.Errorf("keep %v: got %+v, want a race of the zone and its record", keep, links)
		}
	}
}

func TestAStageIsDrawnWithNoRequest(t *testing.T) {
	result := answerTo[wire.Result](t, new(Session), wire.Call{Op: wire.CallPlan, Request: &racing})
	view := answerTo[wire.View](t, new(Session), wire.Call{Op: wire.CallViewGraph, Graph: result.Findings[0].Fixes[0].Stages[0].Graph})
	if !slices.ContainsFunc(view.Links, func(l wire.Link) bool { return l.Before == zoneStep && l.After == recordStep && len(l.Reasons) > 0 }) {
		t.Errorf("got %+v, want the record to wait for its zone, with a reason", view.Links)
	}
}
