package postmortem

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/input/applylog"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/wire"
)

// Logs is a request's Log and Durations, read.
type Logs struct {
	// log is nil if the request has none, or it cannot be read.
	log         *applylog.Log
	earlier     []*applylog.Log
	diagnostics hcl.Diagnostics
}

// Cache keeps the logs of the last request, which a host sends again with each file that it supplies.
// The zero value is ready to use.
type Cache struct {
	texts  []wire.Content
	limits wire.Limits
	logs   *Logs
}

// Read returns the logs of a request, or nil if it has none.
func (c *Cache) Read(req *wire.Request) *Logs {
	if req.Log == nil && len(req.Durations) == 0 {
		*c = Cache{}
		return nil
	}
	texts := append([]wire.Content{req.Log}, req.Durations...)
	same := func(a, b wire.Content) bool { return (a == nil) == (b == nil) && string(a) == string(b) }
	if c.limits != req.Options.Limits || !slices.EqualFunc(texts, c.texts, same) {
		*c = Cache{texts, req.Options.Limits, read(req)}
	}
	return c.logs
}

func read(req *wire.Request) *Logs {
	logs, budget := &Logs{}, limit.NewBudget(req.Options.Limits)
	readOne := func(text wire.Content, unreadable *hcl.Diagnostic) *applylog.Log {
		log, err := applylog.Read(text, budget)
		if err != nil || len(log.Applies) == 0 {
			logs.diagnostics = append(logs.diagnostics, limit.DiagnosticOr(err, hcl.Range{}, unreadable))
			return nil
		}
		budget.DocumentBytes.Max -= int64(len(text)) // The limit is on all the logs together.
		return log
	}
	const expected = `It should be what "apply" or "plan" printed, as text or with -json, with lines such as "aws_vpc.main: Creating...".`
	if req.Log != nil {
		logs.log = readOne(req.Log, diag.Errorf("log-invalid", hcl.Range{}, "Unreadable log", "The log has no step, planned change or error. "+expected))
	}
	for i, text := range req.Durations {
		unreadable := diag.Warningf("durations-invalid", hcl.Range{}, "Unreadable log of durations", "Log number %d has no step. "+expected, i+1)
		if log := readOne(text, unreadable); log != nil {
			logs.earlier = append(logs.earlier, log)
		}
	}
	return logs
}

// WithEngine returns the request with the tool and the release that wrote its log, as far as it does not name them itself.
// logs may be nil.
func (logs *Logs) WithEngine(req *wire.Request) *wire.Request {
	if logs == nil || logs.log == nil || logs.log.Engine == "" || req.Plan != nil {
		return req
	}
	named := *req
	if named.Options.Engine = cmp.Or(req.Options.Engine, logs.log.Engine); named.Options.Engine == logs.log.Engine {
		named.Options.EngineVersion = cmp.Or(req.Options.EngineVersion, logs.log.Version)
	}
	return &named
}

// WithoutLog returns the logs for a later plan, which the request's Log is not about.
func (logs *Logs) WithoutLog() *Logs {
	return &Logs{earlier: logs.earlier, diagnostics: logs.diagnostics}
}
