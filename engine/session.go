package engine

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/pipeline"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/internal/report/explain"
	"github.com/plangraph/plangraph/engine/wire"
)

// Session answers calls, and holds what a call with Keep leaves for later ones.
//
// The zero value is ready to use. A Session is not safe for concurrent use. It refers to the
// contents and options of a kept request, so do not change those in place; adding files is safe.
type Session struct {
	// Workers is how many roots of a repository are planned at once. The default is one. No result depends on it.
	Workers int

	cache pipeline.Cache
	packs provider.Packs
	// request is the kept request, with no order. results holds its plan in each order asked for so far.
	request *wire.Request
	results map[wire.Order]*planned
	// run takes the place of results when the kept request has a Repository.
	run *keptRun
}

// Handle answers a call in its JSON form. It writes one line of JSON, which is the reply, and then the body.
// The only error is one from out.
func (s *Session) Handle(out io.Writer, message []byte) error {
	reply, content := wire.Reply{Protocol: wire.Protocol}, whole(nil)
	if call, err := decodeCall(message); err != nil {
		reply = withError(reply, err)
	} else {
		reply, content = s.reply(call)
	}
	if _, err := out.Write(encodeJSON(reply)); err != nil {
		return err
	}
	return content.writeTo(out)
}

// Do answers a call. It never panics: every failure is a reply with a status and a message.
func (s *Session) Do(call wire.Call) wire.Reply {
	reply, content := s.reply(call)
	reply.Body = content.bytes()
	return reply
}

// DoTo is Do, but writes the reply's body to out in pieces, so that a large one is never in memory whole.
// The only error is one from out.
func (s *Session) DoTo(out io.Writer, call wire.Call) (wire.Reply, error) {
	reply, content := s.reply(call)
	return reply, content.writeTo(out)
}

func (s *Session) reply(call wire.Call) (wire.Reply, body) {
	reply := wire.Reply{Protocol: wire.Protocol, Status: wire.StatusOK}
	content, err := s.answer(call, &reply)
	if wanted := s.packs.TakeWanted(); len(wanted) > 0 {
		s.forgetResults() // They may have been planned without those packs.
		return wire.Reply{Protocol: wire.Protocol, Status: wire.StatusOK, Packs: wanted}, whole(nil)
	}
	if err == nil {
		return reply, content
	}
	if reply = withError(reply, err); reply.Status == wire.StatusInternal {
		*s = Session{Workers: s.Workers, packs: s.packs} // A panic may have left the cache half written.
	}
	return reply, whole(nil)
}

func (s *Session) forgetResults() {
	clear(s.results)
	s.run = nil
}

func withError(reply wire.Reply, err error) wire.Reply {
	reply.Status, reply.Message, reply.MediaType = wire.StatusInternal, err.Error(), ""
	if errors.Is(err, ErrBadRequest) {
		reply.Status = wire.StatusBadRequest
	}
	return reply
}

// operand is what an operation works on, and so what the session must prepare for it.
type operand int

const (
	callOnly operand = iota
	withRequest
	withResult
)

// operations lists every operation. Its renderers are in formats.
var operations = map[wire.Operation]operand{
	wire.CallPlan: withResult, wire.CallCheck: withResult, wire.CallFix: withResult,
	wire.CallWhy: withResult, wire.CallView: withResult, wire.CallPlayback: withResult,
	wire.CallSymbols: withRequest, wire.CallSchema: withRequest, wire.CallInit: withRequest,
	wire.CallFormat: callOnly, wire.CallVersion: callOnly, wire.CallViewGraph: callOnly, wire.CallPacks: callOnly,
}

// query is a checked call, with its request and result if the operation uses them.
type query struct {
	wire.Call
	session *Session
	request *wire.Request
	index   *explain.Index
	// repository is set in place of index for all the roots of a repository, and draft for CallInit.
	repository *wire.RepositoryResult
	draft      []byte
	// warnings are what the renderer has to say about the body.
	warnings []string
}

func (s *Session) answer(call wire.Call, reply *wire.Reply) (_ body, err error) {
	defer catchBug(&err)
	if err := checkCall(call); err != nil {
		return nil, err
	}
	q := &query{Call: call, session: s}
	if operations[call.Op] != callOnly {
		if q.request, err = s.requestFor(call); err != nil {
			return nil, err
		}
	}
	switch {
	case call.Op == wire.CallInit || operations[call.Op] == withResult && q.request.Repository != nil:
		if reply.Needs, err = s.prepareRepository(q); err != nil || len(reply.Needs) > 0 {
			return whole(nil), err
		}
	case operations[call.Op] == withResult && call.Root != nil:
		return nil, badRequest("root picks one of many roots, so the request needs a repository")
	case operations[call.Op] == withResult:
		p := s.resultFor(call, q.request)
		if q.index, reply.Needs = p.index, p.Needs; q.index == nil {
			return whole(nil), nil
		}
		reply.FixesDeferred = p.prepareFixes(call)
	}
	if q.index != nil {
		summarize(q.index.Result, reply)
	} else if q.repository != nil {
		summarizeRepository(q.repository, reply)
	}
	content, err := q.render(reply)
	if errors.Is(err, ErrBadRequest) && reply.Status == wire.StatusLimit {
		// What was asked about is missing because the plan hit a limit. Answer with the diagnostics, which say so.
		if q.Op = wire.CallCheck; q.Format != wire.JSON && q.Format != "" {
			q.Format = wire.Text
		}
		return q.render(reply)
	}
	return content, err
}

// render makes the body in the query's format, and sets the reply's media type.
func (q *query) render(reply *wire.Reply) (body, error) {
	f, err := findFormat(q.Op, q.Format)
	if err != nil {
		return nil, err
	}
	reply.MediaType = f.mediaType
	write := f.renderers[q.Op]
	if q.repository != nil {
		if write, err = f.repositoryRenderer(q.Op); err != nil {
			return nil, err
		}
	}
	content, err := write(q)
	reply.Warnings = q.warnings
	return content, err
}

// supplyPacks answers CallPacks.
func supplyPacks(q *query) (body, error) {
	files := make(map[string][]byte, len(q.Packs))
	for name, content := range q.Packs {
		files[name] = content
	}
	q.session.forgetResults() // They were planned with other packs.
	if err := q.session.packs.Supply(files); err != nil {
		return nil, badRequest("packs: %v", err)
	}
	return whole(encodeJSON(map[string]int{"supplied": len(files)})), nil
}

// requestFor returns the call's own request, or else the kept one.
func (s *Session) requestFor(call wire.Call) (*wire.Request, error) {
	if call.Request != nil {
		req := *call.Request
		if call.Op == wire.CallInit {
			req.Repository = cmp.Or(req.Repository, &wire.Repository{})
		}
		if err := s.addSameFiles(&req, call); err != nil {
			return nil, err
		}
		return checkRequest(req, call)
	}
	if s.request == nil {
		return nil, badRequest("the call has no request, and no earlier call kept one")
	}
	if call.Op == wire.CallInit && s.request.Repository == nil {
		return nil, badRequest("the kept request has no repository")
	}
	return s.request, nil
}

// summarize copies into the reply what a host acts on.
func summarize(result *wire.Result, reply *wire.Reply) {
	reply.Outcome, reply.Needs = result.Outcome, result.Needs
	if result.Gate != nil {
		reply.Gate, reply.GateReasons = result.Gate.Status, result.Gate.Reasons
	}
	for _, finding := range result.Findings {
		if finding.Severity.AtLeast(reply.Worst) {
			reply.Worst = finding.Severity
		}
	}
	for _, diagnostic := range result.Diagnostics {
		if diagnostic.Severity == wire.Error && strings.HasPrefix(diagnostic.ID, wire.LimitPrefix) {
			reply.Status, reply.Message = wire.StatusLimit, diagnostic.Summary+": "+diagnostic.Detail
			break
		}
	}
}
