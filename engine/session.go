package engine

import (
	"cmp"
	"errors"
	"io"
	"reflect"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/editor"
	"github.com/plangraph/plangraph/engine/internal/pipeline"
	"github.com/plangraph/plangraph/engine/wire"
)

// Session answers calls, and holds what a call with Keep leaves for later ones.
//
// The zero value is ready to use. A Session is not safe for concurrent use. It refers to the
// contents and options of a kept request, so do not change those in place; adding files is safe.
type Session struct {
	cache pipeline.Cache
	// request is the kept request, with no order. results holds its plan in each order asked for so far.
	request *wire.Request
	results map[wire.Order]*wire.Result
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
	_, err := out.Write(encodeJSON(reply))
	content(func(piece []byte) {
		if err == nil && len(piece) > 0 {
			_, err = out.Write(piece)
		}
	})
	return err
}

// Do answers a call. It never panics: every failure is a reply with a status and a message.
func (s *Session) Do(call wire.Call) wire.Reply {
	reply, content := s.reply(call)
	reply.Body = content.bytes()
	return reply
}

func (s *Session) reply(call wire.Call) (wire.Reply, body) {
	reply := wire.Reply{Protocol: wire.Protocol, Status: wire.StatusOK}
	content, err := s.answer(call, &reply)
	if err == nil {
		return reply, content
	}
	if reply = withError(reply, err); reply.Status == wire.StatusInternal {
		*s = Session{} // A panic may have left the cache half written.
	}
	return reply, whole(nil)
}

func withError(reply wire.Reply, err error) wire.Reply {
	reply.Status, reply.Message, reply.MediaType = wire.StatusInternal, err.Error(), ""
	if errors.Is(err, ErrBadRequest) {
		reply.Status = wire.StatusBadRequest
	}
	return reply
}

func (s *Session) answer(call wire.Call, reply *wire.Reply) (_ body, err error) {
	defer catchBug(&err)
	if err := checkCall(call); err != nil {
		return nil, err
	}
	call.Format = cmp.Or(call.Format, formats[call.Op][0])
	reply.MediaType = mediaTypes[call.Format]
	switch call.Op {
	case wire.CallVersion:
		return whole(encodeJSON(map[string]any{"version": Version, "protocol": wire.Protocol, "format_version": wire.FormatVersion})), nil
	case wire.CallFormat:
		text, err := formatBody(call)
		return whole(text), err
	case wire.CallSymbols:
		req, err := s.requestFor(call)
		if err != nil {
			return nil, err
		}
		return whole(encodeJSON(editor.Symbols(req))), nil
	default:
		return s.answerAboutResult(call, reply)
	}
}

func (s *Session) answerAboutResult(call wire.Call, reply *wire.Reply) (body, error) {
	req, err := s.requestFor(call)
	if err != nil {
		return nil, err
	}
	result, needs := s.resultFor(call, req)
	if result == nil {
		reply.Needs, reply.MediaType = needs, ""
		return whole(nil), nil
	}
	summarize(result, reply)
	content, err := resultBody(call, req, result)
	if errors.Is(err, ErrBadRequest) && reply.Status == wire.StatusLimit {
		// The limit is why the plan lacks what was asked about, so its diagnostics are the answer.
		if call.Op = wire.CallCheck; call.Format != wire.JSON {
			call.Format, reply.MediaType = wire.Text, mediaTypes[wire.Text]
		}
		return resultBody(call, req, result)
	}
	return content, err
}

// requestFor returns the call's own request, or else the kept one.
func (s *Session) requestFor(call wire.Call) (*wire.Request, error) {
	if call.Request != nil {
		req := *call.Request
		req.Options.Limits = lowerLimits(req.Options.Limits, call.Limits)
		return checkRequest(req)
	}
	if s.request == nil {
		return nil, badRequest("the call has no request, and no earlier call kept one")
	}
	return s.request, nil
}

// resultFor returns the result that a call is about, or else the needs that it is to gather first.
func (s *Session) resultFor(call wire.Call, req *wire.Request) (*wire.Result, []wire.Need) {
	switch {
	case call.Request == nil:
		return s.keptResult(call.Order, false)
	case !call.Keep:
		return run(req, new(pipeline.Cache), call.Gather)
	}
	order := req.Options.Order
	req.Options.Order = ""
	if !reflect.DeepEqual(req, s.request) {
		s.request, s.results = req, map[wire.Order]*wire.Result{}
	}
	return s.keptResult(order, call.Gather)
}

func (s *Session) keptResult(order wire.Order, gather bool) (_ *wire.Result, needs []wire.Need) {
	order = cmp.Or(order, wire.RealOrder)
	if s.results[order] == nil {
		req := *s.request
		req.Options.Order = order
		s.results[order], needs = run(&req, &s.cache, gather)
	}
	return s.results[order], needs
}

func run(req *wire.Request, cache *pipeline.Cache, gather bool) (*wire.Result, []wire.Need) {
	if gather {
		return pipeline.Gather(req, cache)
	}
	return pipeline.Run(req, cache), nil
}

// summarize copies into the reply what a host acts on.
func summarize(result *wire.Result, reply *wire.Reply) {
	reply.Outcome, reply.Needs = result.Outcome, result.Needs
	for _, finding := range result.Findings {
		if finding.Severity.AtLeast(reply.Worst) {
			reply.Worst = finding.Severity
		}
	}
	for _, diagnostic := range result.Diagnostics {
		if diagnostic.Severity == wire.Error && strings.HasPrefix(diagnostic.ID, "limit-") {
			reply.Status, reply.Message = wire.StatusLimit, diagnostic.Summary+": "+diagnostic.Detail
			break
		}
	}
}

// lowerLimits takes the lower of each pair of limits. One that is not positive is no limit.
func lowerLimits(asked, host wire.Limits) wire.Limits {
	lowered := reflect.ValueOf(&asked).Elem()
	for i := range lowered.NumField() {
		own, most := lowered.Field(i).Int(), reflect.ValueOf(host).Field(i).Int()
		if most > 0 && (own <= 0 || own > most) {
			lowered.Field(i).SetInt(most)
		}
	}
	return asked
}
