package applylog

import (
	"bytes"
	"unicode/utf8"

	"github.com/plangraph/plangraph/engine/wire"
)

// readPlain reads one line of the output for people.
func (r *reader) readPlain(body []byte) {
	text := bytes.TrimLeft(body, " \t")
	// A workflow command of GitHub Actions may repeat the whole output on one line.
	if bytes.HasPrefix(text, []byte("::")) || r.readErrorLine(text, len(body)-len(text)) || len(text) == 0 {
		return
	}
	if !r.readStepLine(text) {
		r.readPlanLine(text)
	}
}

// verbs are the words that follow "ADDRESS: " in a line about a step.
var verbs = []struct {
	text  string
	op    wire.Op
	phase phase
}{
	{"Still creating...", wire.OpCreate, progressed},
	{"Still modifying...", wire.OpUpdate, progressed},
	{"Still destroying...", wire.OpDestroy, progressed},
	{"Still reading...", wire.OpRead, progressed},
	{"Creating...", wire.OpCreate, started},
	{"Modifying...", wire.OpUpdate, started},
	{"Destroying...", wire.OpDestroy, started},
	{"Reading...", wire.OpRead, started},
	{"Creation complete", wire.OpCreate, completed},
	{"Modifications complete", wire.OpUpdate, completed},
	{"Destruction complete", wire.OpDestroy, completed},
	{"Read complete", wire.OpRead, completed},
	// These come from the messages of -json output, which people pick out with jq.
	{"Creation errored", wire.OpCreate, errored},
	{"Modifications errored", wire.OpUpdate, errored},
	{"Destruction errored", wire.OpDestroy, errored},
	{"Refreshing state...", wire.OpRefresh, started},
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// readStepLine reads a line such as "aws_vpc.main: Creation complete after 2s [id=vpc-1]", and reports whether it was one.
// It reads the address backwards from the verb, so that any prefix may stand before it.
func (r *reader) readStepLine(text []byte) bool {
	const maxColons = 8
	for at, tried := 0, 0; tried < maxColons; tried++ {
		colon := bytes.Index(text[at:], []byte(": "))
		if colon < 0 {
			return false
		}
		head, rest := text[:at+colon], text[at+colon+len(": "):]
		at += colon + len(": ")
		head, remark := cutRemark(head)
		key, isDeposed := bytes.CutPrefix(remark, []byte("deposed object "))
		if len(remark) > 0 && !isDeposed || hasPrefix(rest, "Provisioning with ") {
			// What a provisioner prints is never read. It may be the output of another apply.
			if address := addressAtEnd(head); address != nil {
				r.provisioner(address)
				return true
			}
			continue
		}
		for i := range verbs {
			if verb := &verbs[i]; hasPrefix(rest, verb.text) {
				e := event{address: addressAtEnd(head), op: verb.op, phase: verb.phase}
				if isDeposed && mayBeDeposedKey(key) {
					e.key = key
				}
				if e.address != nil {
					r.learn(head[:len(head)-len(e.address)])
				}
				r.readStep(e, rest[len(verb.text):])
				return true
			}
		}
	}
	return false
}

// readStep records a step's line, given the text after its verb: " after 2s [id=ID]" or " [id=ID, 1m10s elapsed]".
func (r *reader) readStep(e event, tail []byte) {
	if e.address == nil {
		return
	}
	if after, found := bytes.CutPrefix(tail, []byte(" after ")); found {
		e.elapsed, e.timed = parseElapsed(after)
	}
	if open, end := bytes.IndexAny(tail, "[("), bytes.LastIndexAny(tail, "])"); open >= 0 && end > open {
		inside := tail[open+1 : end]
		if rest, found := bytes.CutSuffix(inside, []byte(" elapsed")); found {
			start := bytes.LastIndexByte(rest, ' ') + 1
			e.elapsed, e.timed = parseElapsed(rest[start:])
			inside = bytes.TrimSuffix(rest[:start], []byte(", "))
		}
		_, e.id, _ = bytes.Cut(inside, []byte("="))
	}
	if e.op == wire.OpRefresh {
		r.refreshed(e.address, e.key, e.id)
	} else {
		r.step(e)
	}
}

// cutRemark divides "aws_instance.web (local-exec)" into the address and the words in parentheses.
func cutRemark(head []byte) (before, remark []byte) {
	if !bytes.HasSuffix(head, []byte(")")) {
		return head, nil
	}
	open := bytes.LastIndex(head, []byte(" ("))
	if open < 0 {
		return head, nil
	}
	return head[:open], head[open+len(" (") : len(head)-1]
}

func isNameByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || isDigit(c) || c == '_' || c == '-' || c >= utf8.RuneSelf
}

func mayBeDeposedKey(text []byte) bool {
	const maxKeyBytes = 16
	return len(text) <= maxKeyBytes && !bytes.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf || !isNameByte(byte(r)) })
}

// addressAtEnd returns the end of a text, as far back as it looks like an address. It is nil if none does.
func addressAtEnd(text []byte) []byte {
	start := len(text)
	for start > 0 {
		switch c := text[start-1]; {
		case isNameByte(c) || c == '.':
			start--
			continue
		case c != ']' || start < len(text) && text[start] != '.':
		case bytes.HasSuffix(text[:start], []byte(`"]`)):
			start = bytes.LastIndex(text[:max(0, start-len(`"]`))], []byte(`["`))
			continue
		default:
			start = bytes.LastIndexByte(text[:start], '[')
			continue
		}
		break
	}
	// After a quote it is a string in a plan or in source.
	if start < 0 || start > 0 && text[start-1] == '"' || bytes.IndexByte(text[start:], '.') < 0 {
		return nil
	}
	return text[start:]
}

// addressAtStart divides a text at the first space that is not in an instance's key.
func addressAtStart(text []byte) (address, rest []byte) {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == ' ' && !quoted:
			return text[:i], text[i+1:]
		}
	}
	return text, nil
}

// headings are the words that follow "# ADDRESS " above a change in a printed plan.
var headings = []struct {
	text   string
	action wire.Action
}{
	{"will be created", wire.Create},
	{"will be updated", wire.Update},
	{"will be destroyed", wire.Delete},
	{"must be replaced", wire.Replace},
	{"will be replaced", wire.Replace},
	{"is tainted, so", wire.Replace},
	{"will be read during apply", wire.Read},
	{"will no longer be managed", wire.Forget},
	{"will be removed from the", wire.Forget},
}

// readPlanLine reads the lines of a printed plan that tell its actions, and those that start or end a run.
func (r *reader) readPlanLine(text []byte) {
	switch {
	case hasPrefix(text, "# "):
		r.readHeading(text[len("# "):])
	case hasPrefix(text, "+/- resource "):
		if o := r.run().lastPlanned; o != nil && o.Planned == wire.Replace {
			o.Planned = wire.ReplaceCreateFirst
		}
	case hasPrefix(text, "Plan: ") && bytes.Contains(text, []byte(" to add, ")):
		r.planSummary(Totals{countOf(text, " to add"), countOf(text, " to change"), countOf(text, " to destroy")})
	case hasPrefix(text, "No changes. "):
		r.planSummary(Totals{})
	case hasPrefix(text, "Apply complete! Resources: ") || hasPrefix(text, "Destroy complete! Resources: "):
		r.applySummary(Totals{countOf(text, " added"), countOf(text, " changed"), countOf(text, " destroyed")})
	case bytes.HasSuffix(text, []byte("planned the following actions, but then encountered a problem:")):
		r.run().PlanFailed = true
	case hasPrefix(text, "Interrupt received.") || hasPrefix(text, "Stopping operation..."):
		r.run().Interrupted = true
	case hasPrefix(text, "OpenTofu will perform the following actions") || hasPrefix(text, "OpenTofu used the selected providers"):
		if r.log.Engine != wire.OpenTofu {
			r.log.Engine, r.log.Version = wire.OpenTofu, ""
		}
	case hasPrefix(text, "Terraform v") || hasPrefix(text, "OpenTofu v"):
		r.release(text)
	}
}

// countOf returns the number before some words, or 0.
func countOf(text []byte, words string) int {
	before, _, found := bytes.Cut(text, []byte(words))
	if !found {
		return 0
	}
	return number(before[bytes.LastIndexByte(before, ' ')+1:])
}

func (r *reader) readHeading(text []byte) {
	if hasPrefix(text, "(") {
		r.readRemark(text)
		return
	}
	address, rest := addressAtStart(text)
	var key []byte
	if after, found := bytes.CutPrefix(rest, []byte("(deposed object ")); found {
		if key, rest, _ = bytes.Cut(after, []byte(") ")); !mayBeDeposedKey(key) {
			return
		}
	}
	for _, heading := range headings {
		if hasPrefix(rest, heading.text) {
			r.planned(address, key, heading.action)
			return
		}
	}
	if to, moves := bytes.CutPrefix(rest, []byte("has moved to ")); moves {
		r.planned(to, nil, "").movedFrom(address)
	} else if hasPrefix(rest, "will be imported") {
		r.planned(address, nil, "").imports()
	}
}

// readRemark reads a line below a heading, such as "# (moved from aws_vpc.old)".
func (r *reader) readRemark(text []byte) {
	if from, moves := bytes.CutPrefix(text, []byte("(moved from ")); moves {
		r.run().lastPlanned.movedFrom(bytes.TrimSuffix(from, []byte(")")))
	} else if hasPrefix(text, "(imported from ") {
		r.run().lastPlanned.imports()
	}
}

// movedFrom and imports do nothing on a nil object, which is a line whose address could not be read.
func (o *Object) movedFrom(address []byte) {
	if previous, ok := parseAddress(string(address)); ok && o != nil {
		o.Previous = &previous
	}
}

func (o *Object) imports() {
	if o != nil {
		o.Importing = true
	}
}
