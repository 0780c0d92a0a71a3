package render

import (
	"bytes"
	"fmt"
	"unicode/utf16"
)

// Mermaid draws an error in place of a diagram that passes one of these. They are the defaults of its settings
// maxTextSize and maxEdges, which a diagram cannot raise for itself.
const (
	maxMermaidCharacters = 50_000
	maxMermaidEdges      = 500
)

// MermaidWarning says why Mermaid would refuse a diagram that the function Mermaid wrote, or returns "".
func MermaidWarning(diagram []byte) string {
	const advice = " Collapse modules or focus on one address, or use DOT."
	// Mermaid counts as JavaScript does. No label holds a ">", so each one after "-" or "=" is an arrow.
	characters := len(utf16.Encode(bytes.Runes(diagram)))
	edges := bytes.Count(diagram, []byte("->")) + bytes.Count(diagram, []byte("=>"))
	switch {
	case characters > maxMermaidCharacters:
		return fmt.Sprintf("The diagram has %d characters, and by default Mermaid draws none with more than 50,000.", characters) + advice
	case edges > maxMermaidEdges:
		return fmt.Sprintf("The diagram has %d arrows, and by default Mermaid draws none with more than 500.", edges) + advice
	default:
		return ""
	}
}

// embeddedMermaid writes a diagram for a Markdown page, or a warning in its place if Mermaid would refuse it.
func embeddedMermaid(diagram []byte) string {
	if warning := MermaidWarning(diagram); warning != "" {
		return "_" + warning + "_\n\n"
	}
	return fenced("mermaid", string(diagram))
}
