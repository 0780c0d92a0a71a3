package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io/fs"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/hostrunner/internal/assets"
)

const (
	reportPlaceholder = "__PLANGRAPH_DATA__"
	// The report first shows a graph of at most maxCollapsedNodes. Its full graph has at most maxFullNodes,
	// which a browser lays out in a few seconds.
	maxCollapsedNodes, maxFullNodes = 60, 1500
)

// report returns the self-contained HTML report.
func (j *job) report(ctx context.Context) ([]byte, error) {
	site, err := assets.Site()
	if err != nil {
		j.note("the report is plain, with no graph: %v", err)
		return j.plainReport(ctx)
	}
	template, err := fs.ReadFile(site, "report.html")
	if err != nil {
		return nil, fmt.Errorf("--format html: %w", err)
	}
	result, err := j.renderAs(ctx, wire.Call{Op: wire.CallPlan})
	if err != nil {
		return nil, err
	}
	views := map[string]json.RawMessage{}
	for name, view := range map[string]wire.ViewOptions{
		"apply":     {MaxNodes: maxFullNodes},
		"refresh":   {MaxNodes: maxFullNodes, Refresh: true},
		"collapsed": {MaxNodes: maxCollapsedNodes},
	} {
		body, err := j.renderAs(ctx, wire.Call{Op: wire.CallView, View: view})
		if _, tooLarge := errors.AsType[usageError](err); tooLarge {
			j.note("the report has no %s graph: %v", name, err)
		} else if err != nil {
			return nil, err
		} else {
			views[name] = body
		}
	}
	// Marshal escapes "<", ">" and "&", so no text of the user's can end the script element.
	data, err := json.Marshal(map[string]any{"result": json.RawMessage(result), "views": views})
	if err != nil {
		return nil, err
	}
	if bytes.Count(template, []byte(reportPlaceholder)) != 1 {
		return nil, errors.New("--format html: the report template of this build has no single place for the data")
	}
	return bytes.Replace(template, []byte(reportPlaceholder), data, 1), nil
}

const plainPage = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<title>plangraph report</title>
<h1>Plan</h1>
<pre>%s</pre>
<h1>Fixes</h1>
<pre>%s</pre>
</html>
`

// plainReport is the text format as a page, for a build that has no web assets.
func (j *job) plainReport(ctx context.Context) ([]byte, error) {
	var sections []any
	for _, op := range []wire.Operation{wire.CallPlan, wire.CallFix} {
		reply, err := j.do(ctx, wire.Call{Op: op, Format: wire.Text})
		if err != nil {
			return nil, err
		}
		sections = append(sections, html.EscapeString(string(reply.Body)))
	}
	return fmt.Appendf(nil, plainPage, sections...), nil
}
