package render

import (
	"bytes"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/plangraph/plangraph/engine/wire"
)

// style is the parameters of an SGR escape.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

var (
	severityStyles = map[wire.Severity]style{wire.Error: "1;31", wire.Warning: "1;33", wire.Info: "1;36"}
	opStyles       = map[wire.Op]style{
		wire.OpCreate: green, wire.OpUpdate: yellow, wire.OpUnlink: yellow, wire.OpForget: yellow,
		wire.OpDestroy: red, wire.OpRead: cyan, wire.OpRefresh: cyan,
	}
)

const proseWidth = 100

// terminal writes lines for a terminal. All text reaches it as spans, and so is escaped.
type terminal struct {
	out   bytes.Buffer
	color bool
	// hasLog says that the apply has run, so that a finding is no longer a prediction.
	hasLog bool
}

type span struct {
	style style
	text  string
}

func (s style) of(text string) span { return span{s, text} }

// aside formats a remark to follow a sentence, such as a source location. It is empty for an empty remark.
func aside(place string) span {
	if place == "" {
		return span{}
	}
	return faint.of(" (" + place + ")")
}

func (t *terminal) line(indent int, spans ...span) {
	t.out.WriteString(strings.Repeat(" ", indent))
	for _, s := range spans {
		if t.color && s.style != plain && s.text != "" {
			t.out.WriteString("\x1b[" + string(s.style) + "m" + visible(s.text) + "\x1b[0m")
		} else {
			t.out.WriteString(visible(s.text))
		}
	}
	t.out.WriteByte('\n')
}

// gap ends a paragraph.
func (t *terminal) gap() {
	if t.out.Len() > 0 && !bytes.HasSuffix(t.out.Bytes(), []byte("\n\n")) {
		t.out.WriteByte('\n')
	}
}

func (t *terminal) heading(text string) {
	t.gap()
	t.line(0, bold.of(text))
}

func wrap(indent int, text string) []string {
	return lines(wordwrap.WrapString(text, uint(proseWidth-indent)))
}

func (t *terminal) prose(indent int, text string) {
	if text == "" {
		return
	}
	for _, line := range wrap(indent, text) {
		if line == "" {
			t.gap()
		} else {
			t.line(indent, plain.of(line))
		}
	}
}

// notes writes the first few notes, each with its source location.
func (t *terminal) notes(indent int, notes []wire.Note, maxNotes int) {
	if len(notes) == maxNotes+1 {
		maxNotes++ // Counting one note takes as much room as showing it.
	}
	for _, note := range notes[:min(len(notes), maxNotes)] {
		t.line(indent, plain.of(note.Text), aside(place(note.Range)))
	}
	if len(notes) > maxNotes {
		t.line(indent, faint.of("… and "+count(len(notes)-maxNotes, "more line")))
	}
}

func (t *terminal) reasons(indent int, reasons []wire.Reason) {
	for _, reason := range reasons {
		t.line(indent, plain.of(reason.Text), aside(origin(reason)))
	}
}

// stepName colors a step id by its operation.
func stepName(id string) span {
	op, _ := splitStep(id)
	return opStyles[op].of(id)
}

// splitStep splits a step id into its operation and the rest. The id of an opaque module or a value has no
// operation, and gives OpModule.
func splitStep(id string) (wire.Op, string) {
	if op, address, _ := strings.Cut(id, " "); opStyles[wire.Op(op)] != plain {
		return wire.Op(op), address
	}
	return wire.OpModule, id
}
