package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

// Recording is what one real tool did with a scenario.
type Recording struct {
	// Version is the tool's release.
	Version string
	Outcome wire.Outcome
	// Error describes, for people, an outcome that is not ok.
	Error string
	// Changes maps each object to its action. An object that is already deposed is "ADDRESS (deposed KEY)".
	Changes map[string]wire.Action
	// Steps are the sorted ids of the steps in the apply graph.
	Steps []string
	// Order is the transitive reduction of the order among Steps.
	Order []Pair
}

// Pair says that Before finishes before After starts.
type Pair struct{ Before, After string }

func (p Pair) String() string { return p.Before + " < " + p.After }

func comparePairs(a, b Pair) int {
	return cmp.Or(strings.Compare(a.Before, b.Before), strings.Compare(a.After, b.After))
}

// readRecording parses a "recording" section, and stores it for each tool that the section names.
func (s *Scenario) readRecording(data []byte) error {
	recording := Recording{Changes: map[string]wire.Action{}}
	versions := map[wire.Engine]string{}
	for _, line := range lines(data) {
		keyword, rest, _ := strings.Cut(line, " ")
		first, second, _ := strings.Cut(rest, " ")
		switch keyword {
		case "tool":
			if !slices.Contains(Engines, wire.Engine(first)) {
				return fmt.Errorf("unknown tool %q", first)
			}
			versions[wire.Engine(first)] = second
		case "outcome":
			recording.Outcome = wire.Outcome(rest)
		case "error":
			recording.Error = rest
		case "change":
			recording.Changes[second] = wire.Action(first)
		case "step":
			recording.Steps = append(recording.Steps, rest)
		case "order":
			before, after, _ := strings.Cut(rest, " < ")
			if !slices.Contains(recording.Steps, before) || !slices.Contains(recording.Steps, after) {
				return fmt.Errorf("%q does not order two of the steps above it", line)
			}
			recording.Order = append(recording.Order, Pair{before, after})
		default:
			return fmt.Errorf("unknown line %q", line)
		}
	}
	if len(versions) == 0 || recording.Outcome == "" {
		return errors.New("a recording needs a tool and an outcome")
	}
	for engine, version := range versions {
		recording.Version = version
		s.Recordings[engine] = recording
	}
	return nil
}

// formatRecordings returns one section for each distinct recording.
func (s *Scenario) formatRecordings() []string {
	var bodies []string
	tools := map[string]string{}
	for _, engine := range Engines {
		recording, ok := s.Recordings[engine]
		if !ok {
			continue
		}
		body := recording.body()
		if tools[body] == "" {
			bodies = append(bodies, body)
		}
		tools[body] += fmt.Sprintf("tool %s %s\n", engine, recording.Version)
	}
	for i, body := range bodies {
		bodies[i] = tools[body] + body
	}
	return bodies
}

func (r Recording) body() string {
	head := fmt.Sprintf("outcome %s\n", r.Outcome)
	if r.Error != "" {
		head += fmt.Sprintf("error %s\n", r.Error)
	}
	var changes, steps, order strings.Builder
	for _, object := range slices.Sorted(maps.Keys(r.Changes)) {
		fmt.Fprintf(&changes, "change %s %s\n", r.Changes[object], object)
	}
	for _, step := range r.Steps {
		fmt.Fprintf(&steps, "step %s\n", step)
	}
	for _, pair := range r.Order {
		fmt.Fprintf(&order, "order %s\n", pair)
	}
	paragraphs := []string{head, changes.String(), steps.String(), order.String()}
	return strings.Join(slices.DeleteFunc(paragraphs, func(text string) bool { return text == "" }), "\n")
}
