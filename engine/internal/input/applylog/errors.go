package applylog

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/wire"
)

// The bounds on what is kept of a run's errors.
const (
	maxErrors       = 500
	maxSummaryBytes = 2000
	maxDetailBytes  = 4000
	// maxLooseLines bounds an error that has no box around it, and so no clear end.
	maxLooseLines = 40
)

// errorBlock is the state of reading one printed error or warning:
//
//	╷
//	│ Error: SUMMARY
//	│
//	│   with aws_vpc.main,
//	│   on main.tf line 3, in resource "aws_vpc" "main":
//	│    3: resource "aws_vpc" "main" {
//	│
//	│ DETAIL
//	╵
//
// With -no-color there is no box.
type errorBlock struct {
	// err is nil in a warning, and between blocks.
	err *Error
	// open says that a block's first line was read, and boxed that the top of its box was.
	open, boxed bool
	lines       int
	afterBlank  bool
	// doubtful holds the errors that may only be a part of the output of a failed provisioner.
	doubtful []*Error
	// omitsErrors says that the run has errors which the tool only counted, or which were not kept.
	omitsErrors bool
}

func (b *errorBlock) close() { b.err, b.open, b.boxed = nil, false, false }

// quotesProvisioner reports whether the lines being read may be the output of a failed provisioner, repeated in its error.
func (b *errorBlock) quotesProvisioner() bool {
	return b.err != nil && b.lines < maxLooseLines && (b.err.Symptom == wire.SymptomProvisioner || slices.Contains(b.doubtful, b.err))
}

// The parts of a box, as printed and as Windows shows them in its code pages 437 and 1252.
var (
	boxTops    = []string{"╷", "Γò╖", "â•·"}
	boxSides   = []string{"│", "Γöé", "â”‚"}
	boxBottoms = []string{"╵", "Γò╡", "â•µ"}
)

// cutBox returns the text after the first of some parts of a box. Whatever precedes it is a prefix that is not known.
func cutBox(text []byte, parts []string) ([]byte, bool) {
	for _, part := range parts {
		// A box after "ADDRESS (local-exec): " is in the output of a provisioner.
		if before, after, found := bytes.Cut(text, []byte(part)); found && !bytes.Contains(before, []byte("): ")) {
			return after, true
		}
	}
	return text, false
}

// readErrorLine reads a line if it belongs to an error or a warning, and reports whether no other reader needs to see it.
func (r *reader) readErrorLine(text []byte, indent int) bool {
	inBox := false
	if slices.ContainsFunc(text, func(c byte) bool { return c >= utf8.RuneSelf }) {
		if text, inBox = cutBox(text, boxSides); !inBox && r.readBoxEdge(text) {
			return true
		}
	} else if after, found := bytes.CutPrefix(text, []byte("|")); found {
		text, inBox = after, true
	}
	text = bytes.TrimLeft(text, " ")
	summary, isError := bytes.CutPrefix(text, []byte("Error: "))
	starts := isError || hasPrefix(text, "Warning: ")
	run := r.openRun()
	if starts {
		run = r.errorRun()
	}
	if run == nil {
		return inBox
	}
	b := &run.block
	// A value in a printed plan is indented further than any error.
	const maxIndent = 4
	inValue := !inBox && indent > maxIndent && run.planning && !run.applying
	switch {
	case !inBox && isFromWrapper(text):
		b.close()
	case isError && b.boxed && !b.open && run.completed && !hasPrefix(summary, "Error releasing the state lock"):
		// A box shows that the tool ran again, as for another root, and failed before it printed a step.
		b.close()
		run = r.newRun()
		run.block.boxed = true
		run.startBlock(summary, true)
	case starts && !inValue && (!b.open || !b.boxed && (b.afterBlank || !b.quotesProvisioner())):
		run.startBlock(summary, isError)
	case b.open && b.err != nil && (inBox || !b.boxed && b.lines < maxLooseLines):
		b.lines++
		b.omitsErrors = b.omitsErrors || hasPrefix(text, "(and ") && bytes.Contains(text, []byte(" more similar error"))
		b.err.addLine(text)
	}
	b.afterBlank = len(text) == 0
	return inBox || starts
}

// readBoxEdge reports whether a line is the top or the bottom of a box.
func (r *reader) readBoxEdge(text []byte) bool {
	_, isTop := cutBox(text, boxTops)
	if _, isBottom := cutBox(text, boxBottoms); !isTop && !isBottom {
		return false
	}
	run := r.errorRun()
	run.block.close()
	run.block.boxed = isTop
	return true
}

// errorRun returns the run that an error belongs to.
func (r *reader) errorRun() *run {
	if run := r.openRun(); run != nil {
		return run
	}
	return r.newRun()
}

func (run *run) startBlock(summary []byte, isError bool) {
	b := &run.block
	afterProvisioner := !b.boxed && b.quotesProvisioner()
	b.err, b.open, b.lines = nil, true, 0
	if !isError {
		return
	}
	if b.err = run.addError(run.reader.line, summary); b.err == nil {
		return
	}
	if b.err.isOwn = b.boxed; afterProvisioner {
		b.doubtful = append(b.doubtful, b.err)
	}
}

// wrapperLines start the lines with which a CI server or a wrapper follows the tool's errors.
var wrapperLines = []string{
	"Error: Process completed with exit code", "Process completed with exit code", "Error: Terraform exited with code",
	"Error: OpenTofu exited with code", "Error: The operation was canceled.", "Error: The process '", "Error: The action ",
	"Error: Terraform Apply exited with code", "Error: exit status", "Error: Command failed", "Releasing state lock",
	"Job failed", "Cleaning up ",
}

func isFromWrapper(text []byte) bool {
	return slices.ContainsFunc(wrapperLines, func(start string) bool { return hasPrefix(text, start) })
}

// addError returns a new error of the run, or nil if it is not kept.
func (run *run) addError(line int, summary []byte) *Error {
	summary, _, _ = bytes.Cut(bytes.TrimSpace(summary), []byte("\n"))
	if run.completed && run.ErrorAfterEnd == 0 {
		run.ErrorAfterEnd = line
	}
	if run.completed || len(run.Errors) == maxErrors {
		run.block.omitsErrors = !run.completed
		return nil
	}
	e := &Error{Line: line, Summary: strings.ToValidUTF8(string(summary[:min(len(summary), maxSummaryBytes)]), "")}
	if strings.HasSuffix(e.Summary, " provisioner error") {
		e.Symptom = wire.SymptomProvisioner
	}
	run.Errors = append(run.Errors, e)
	run.reader.entries += entriesPerError
	return e
}

// entriesPerError is the most that an error costs in memory, in objects.
const entriesPerError = 30

// addLine reads a line below the summary.
func (e *Error) addLine(text []byte) {
	lineNumber, _, _ := bytes.Cut(text, []byte(":"))
	switch {
	case len(text) == 0 || text[0] >= utf8.RuneSelf || allDigits(lineNumber) && e.SourceLine != 0: // Source, or the values in it.
	case hasPrefix(text, "with ") && bytes.HasSuffix(text, []byte(",")) && e.Addr == nil && e.SourceLine == 0:
		if address, ok := parseAddress(string(text[len("with ") : len(text)-1])); ok {
			e.Addr = &address
		}
	case hasPrefix(text, "on ") && bytes.Contains(text, []byte(" line ")) && e.SourceLine == 0:
		_, rest, _ := bytes.Cut(text, []byte(" line "))
		_, context, _ := bytes.Cut(rest, []byte(", in "))
		e.SourceLine, e.Block = number(rest[:len(rest)-len(bytes.TrimLeft(rest, "0123456789"))]), blockOf(context)
	default:
		e.addDetail(text)
	}
}

func (e *Error) addDetail(text []byte) {
	if room := maxDetailBytes - len(e.Detail); room > 0 && len(text) > 0 {
		e.Detail += string(text[:min(len(text), room)]) + " "
	}
}

// blockOf reads the header of a block, such as `resource "aws_vpc" "main"`. It is zero for any but a resource or a data source.
func blockOf(header []byte) addr.Block {
	parts := strings.Split(string(header), `"`)
	mode, known := map[string]addr.Mode{"resource ": addr.Managed, "data ": addr.Data}[parts[0]]
	if !known || len(parts) < 4 {
		return addr.Block{}
	}
	return addr.Block{Mode: mode, Type: parts[1], Name: parts[3]}
}
