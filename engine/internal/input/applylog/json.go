package applylog

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/plangraph/plangraph/engine/wire"
)

var (
	phases      = map[string]phase{"apply_start": started, "apply_progress": progressed, "apply_complete": completed, "apply_errored": errored}
	jsonOps     = map[string]wire.Op{"create": wire.OpCreate, "update": wire.OpUpdate, "delete": wire.OpDestroy, "read": wire.OpRead}
	jsonActions = map[string]wire.Action{
		"create": wire.Create, "update": wire.Update, "delete": wire.Delete, "replace": wire.Replace, "read": wire.Read,
		"remove": wire.Forget, "forget": wire.Forget,
	}
)

// readJSON reads one line of -json output, or of Terragrunt's JSON log. It reports whether the line was either.
func (r *reader) readJSON(line []byte) bool {
	kind := member(line, `"type"`)
	if kind == nil {
		return r.readWrapped(line)
	}
	if at := findStamp(member(line, `"@timestamp"`)); at != 0 {
		r.prefix.stamp = at
	}
	if phase, isStep := phases[string(kind)]; isStep {
		e := event{address: member(line, `"addr"`), op: jsonOps[string(member(line, `"action"`))], phase: phase, id: member(line, `"id_value"`)}
		if seconds := member(line, `"elapsed_seconds"`); seconds != nil {
			whole, _, _ := bytes.Cut(seconds, []byte("."))
			e.elapsed, e.timed = time.Duration(min(max(0, number(whole)), int(maxElapsed/time.Second)))*time.Second, true
		}
		if e.op != "" {
			r.step(e)
		}
		return true
	}
	switch string(kind) {
	case "provision_start", "provision_progress":
		r.provisioner(member(line, `"addr"`))
	case "refresh_start":
		r.refreshed(member(line, `"addr"`), nil, member(line, `"id_value"`))
	case "planned_change":
		r.readPlannedChange(line)
	case "change_summary":
		stated := Totals{number(member(line, `"add"`)), number(member(line, `"change"`)), number(member(line, `"remove"`))}
		if string(member(line, `"operation"`)) == "plan" {
			r.planSummary(stated)
		} else {
			r.applySummary(stated)
		}
	case "version":
		r.newRun().hasVersion = true
		r.release(member(line, `"@message"`))
	case "diagnostic":
		r.readDiagnostic(line)
	case "log":
		if message := member(line, `"@message"`); hasPrefix(bytes.TrimSpace(message), "Interrupt received") {
			r.run().Interrupted = true
		}
	default:
		return member(line, `"@level"`) != nil || r.readWrapped(line)
	}
	return true
}

// member returns the first string or number in a line of JSON that has a quoted key, at any depth. It is nil if there is none.
// A quote inside a string is escaped, so only a real key matches. Decoding each line whole would take several times as long.
func member(line []byte, key string) []byte {
	for {
		// The search leaves out the opening quote, which is too common a byte to look for.
		at := bytes.Index(line, []byte(key[1:]))
		if at < 0 {
			return nil
		}
		isKey := at > 0 && line[at-1] == '"'
		line = bytes.TrimLeft(line[at+len(key)-1:], " ")
		if isKey && len(line) > 0 && line[0] == ':' {
			return scalar(bytes.TrimLeft(line[1:], " "))
		}
	}
}

// scalar returns the content of the JSON string that text starts with, or the number.
func scalar(text []byte) []byte {
	if len(text) == 0 || text[0] != '"' {
		return text[:len(text)-len(bytes.TrimLeft(text, "0123456789."))]
	}
	onlyQuotes, escaped := true, false
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
			escaped, onlyQuotes = true, onlyQuotes && i < len(text) && text[i] == '"'
		case text[i] != '"':
		case !escaped:
			return text[1:i]
		case onlyQuotes: // As in the address of every instance of a for_each.
			return bytes.ReplaceAll(text[1:i], []byte(`\"`), []byte(`"`))
		default:
			var decoded string
			if json.Unmarshal(text[:i+1], &decoded) != nil {
				return nil
			}
			return []byte(decoded)
		}
	}
	return nil
}

func (r *reader) readPlannedChange(line []byte) {
	_, change, _ := bytes.Cut(line, []byte(`"change"`))
	_, resource, _ := bytes.Cut(change, []byte(`"resource":`))
	_, previous, moves := bytes.Cut(change, []byte(`"previous_resource":`))
	action := string(member(change, `"action"`))
	if action == "noop" && !moves {
		return
	}
	o := r.planned(member(resource, `"addr"`), nil, jsonActions[action])
	if moves {
		o.movedFrom(member(previous, `"addr"`))
	}
	if bytes.Contains(change, []byte(`"importing":`)) {
		o.imports()
	}
}

func (r *reader) readDiagnostic(line []byte) {
	var message struct {
		Diagnostic struct {
			Summary, Detail, Address string
			Range                    struct{ Start struct{ Line int } }
			Snippet                  struct{ Context string }
		}
	}
	if string(member(line, `"severity"`)) != "error" {
		return
	}
	_ = json.Unmarshal(line, &message) // A field of another type is left out, and what is no JSON gives no summary.
	d := message.Diagnostic
	if d.Summary == "" {
		return
	}
	e := r.errorRun().addError(r.line, []byte(d.Summary))
	if e == nil {
		return
	}
	// Some providers put a whole response in the summary. What follows its first line is detail.
	_, more, _ := bytes.Cut(bytes.TrimSpace([]byte(d.Summary)), []byte("\n"))
	e.addDetail(more)
	e.addDetail([]byte(d.Detail))
	e.SourceLine, e.Block, e.isOwn = d.Range.Start.Line, blockOf([]byte(d.Snippet.Context)), true
	if address, ok := parseAddress(d.Address); ok {
		e.Addr = &address
	}
}

// readWrapped reads a line that Terragrunt or a container's log wraps in JSON, and reports whether it was one.
func (r *reader) readWrapped(line []byte) bool {
	text := member(line, `"msg"`)
	if text == nil {
		text = member(line, `"log"`)
	}
	if text == nil {
		return false
	}
	outer := prefix{stamp: findStamp(member(line, `"time"`))}
	outer.bracketed(member(line, `"working-dir"`))
	for inner := range bytes.SplitSeq(bytes.TrimSuffix(appendUncolored(nil, text), []byte("\n")), []byte("\n")) {
		r.prefix = outer
		if inner = bytes.TrimRight(inner, " \r"); !hasPrefix(inner, `{"@`) || member(inner, `"type"`) == nil || !r.readJSON(inner) {
			r.readPlain(inner)
		}
	}
	return true
}
