package render

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/rule"
	"github.com/plangraph/plangraph/engine/wire"
)

// object is a JSON object. Its members are written in the order of their names.
type object = map[string]any

var sarifLevels = map[wire.Severity]string{wire.Error: "error", wire.Warning: "warning", wire.Info: "note"}

// SARIF returns the findings and diagnostics as a SARIF 2.1.0 log, ready to encode as JSON.
// folder is put before each file name. anyFile is a file of the root module, or "" when it has none.
func SARIF(result *wire.Result, version, folder, anyFile string) any {
	log := &sarifLog{folder: folder, anyFile: anyFile, ruleIndex: map[string]int{}, rules: []object{}, results: []object{}}
	for _, f := range result.Findings {
		text := f.Summary + "\n\n" + f.Detail
		if len(f.Fixes) > 0 {
			text += "\n\nFix (" + standing(f.Fixes[0]) + "): " + f.Fixes[0].Title
		}
		item := log.add(f.Rule, f.Severity, text, f.Range, f.Related)
		item["partialFingerprints"] = object{"plangraphFinding/v1": f.ID}
		addresses := make([]string, len(f.Addresses))
		for i, address := range f.Addresses {
			addresses[i] = visible(address)
		}
		item["properties"] = object{"addresses": addresses}
	}
	diagnostics := result.Diagnostics
	if len(loopsOf(result).unreported) == 0 {
		diagnostics = diagnosticsBesideCycles(result)
	}
	for _, d := range diagnostics {
		log.add("input/"+d.ID, d.Severity, d.Summary+"\n\n"+d.Detail, d.Range, d.Related)
	}
	return object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "plangraph", "semanticVersion": version, "rules": log.rules}},
			"invocations": []object{{"executionSuccessful": true, "properties": object{"outcome": result.Outcome}}},
			"columnKind":  "unicodeCodePoints",
			"results":     log.results,
		}},
	}
}

type sarifLog struct {
	folder string
	// anyFile is a file of the root module, used for a finding with no location of its own.
	// Code scanning drops a result with no location.
	anyFile        string
	ruleIndex      map[string]int
	rules, results []object
}

func (l *sarifLog) add(rule string, severity wire.Severity, text string, main *wire.Range, related []wire.Note) object {
	const maxRelated = 100
	if _, known := l.ruleIndex[rule]; !known {
		l.ruleIndex[rule] = len(l.rules)
		l.rules = append(l.rules, sarifRule(rule))
	}
	if main != nil && !isScanned(main) {
		text += "\n\nAt " + place(main) + "."
	}
	var others []object
	for _, note := range related[:min(len(related), maxRelated)] {
		if !isScanned(note.Range) {
			continue
		}
		if !isScanned(main) {
			main = note.Range
		}
		location := l.location(note.Range)
		location["id"], location["message"] = len(others)+1, sarifMessage(note.Text)
		others = append(others, location)
	}
	item := object{
		"ruleId": rule, "ruleIndex": l.ruleIndex[rule], "level": sarifLevels[severity],
		"message": sarifMessage(text), "locations": []object{l.location(main)},
	}
	if others != nil {
		item["relatedLocations"] = others
	}
	l.results = append(l.results, item)
	return item
}

func sarifRule(id string) object {
	words := strings.ReplaceAll(path.Base(id), "-", " ")
	described := object{"id": id, "shortDescription": sarifMessage(strings.ToUpper(words[:1]) + words[1:])}
	if r := rule.ByID(id); r != nil {
		described["fullDescription"], described["help"] = sarifMessage(r.Doc.Problem), sarifMessage(r.Doc.Signal+"\n\n"+r.Doc.Remedy)
	}
	return described
}

// isScanned is false for a line of the previous configuration or of a downloaded module. Neither is in the commit being scanned.
func isScanned(r *wire.Range) bool {
	return r != nil && r.Side == wire.SideCurrent && !strings.Contains("/"+r.Filename, "/.terraform/")
}

func (l *sarifLog) location(r *wire.Range) object {
	file, region := l.anyFile, object{"startLine": 1}
	if isScanned(r) || r != nil && file == "" {
		file = r.Filename
	}
	if isScanned(r) && r.Start.Line > 0 {
		region = object{
			"startLine": r.Start.Line, "startColumn": max(r.Start.Column, 1),
			"endLine": max(r.End.Line, r.Start.Line), "endColumn": max(r.End.Column, 1),
		}
	}
	uri := url.URL{Path: cmp.Or(path.Join(l.folder, file), ".")}
	return object{"physicalLocation": object{"artifactLocation": object{"uri": uri.String()}, "region": region}}
}

// In a SARIF message braces mark placeholders, and "](" makes a link.
var sarifEscapes = strings.NewReplacer("{", "{{", "}", "}}", "](", "] (")

func sarifMessage(text string) object {
	split := lines(strings.TrimSpace(text))
	for i, line := range split {
		split[i] = visible(line)
	}
	return object{"text": sarifEscapes.Replace(strings.Join(split, "\n"))}
}
