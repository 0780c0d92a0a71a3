package httpapi

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/plangraph/plangraph/engine/wire"
)

const (
	mediaJSON    = "application/json"
	writeTimeout = 2 * time.Minute
	// gateHeader gives the status of the gate in any format.
	gateHeader = "Plangraph-Gate"
)

// code is the error code in a refusal. Every wire.Status other than ok is also a code.
type code string

const (
	codeBadRequest   code = "bad_request"
	codeUnauthorized code = "unauthorized"
	codeNotFound     code = "not_found"
	codeMethod       code = "method_not_allowed"
	codeTooLarge     code = "too_large"
	codeLimit        code = "limit"
	codeInternal     code = "internal"
	codeBusy         code = "busy"
)

var statuses = map[code]int{
	codeBadRequest:   http.StatusBadRequest,
	codeUnauthorized: http.StatusUnauthorized,
	codeNotFound:     http.StatusNotFound,
	codeMethod:       http.StatusMethodNotAllowed,
	codeTooLarge:     http.StatusRequestEntityTooLarge,
	codeLimit:        http.StatusUnprocessableEntity,
	codeInternal:     http.StatusInternalServerError,
	codeBusy:         http.StatusServiceUnavailable,
}

type response struct {
	status    int
	mediaType string
	body      []byte
	gate      wire.GateStatus
}

func refusal(cause code, message string) response {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(map[string]map[string]string{"error": {"code": string(cause), "message": message}}) // Strings always encode.
	return response{status: statuses[cause], mediaType: mediaJSON, body: body.Bytes()}
}

func fromReply(reply wire.Reply) response {
	if reply.Status == wire.StatusOK {
		return response{status: http.StatusOK, mediaType: reply.MediaType, body: reply.Body, gate: reply.Gate}
	}
	refused := refusal(code(reply.Status), reply.Message)
	if reply.MediaType == mediaJSON && bytes.HasPrefix(reply.Body, []byte(`{"`)) {
		// Merge the partial result into the error object, because its diagnostics say where the limit was reached.
		refused.body = slices.Concat(bytes.TrimSuffix(refused.body, []byte("}\n")), []byte(","), reply.Body[1:])
	}
	return refused
}

func (r response) write(w http.ResponseWriter) {
	// Without a deadline, a client that never reads would keep its answer in memory for ever.
	// The error is ignored, because not every ResponseWriter supports deadlines.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout))
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	if r.mediaType != "" {
		header.Set("Content-Type", r.mediaType)
		header.Set("Content-Length", strconv.Itoa(len(r.body)))
	}
	if r.gate != "" {
		header.Set(gateHeader, string(r.gate))
	}
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body) // An error means that the client has disconnected.
}

func (r response) logLevel() slog.Level {
	if r.status == http.StatusInternalServerError {
		return slog.LevelError
	}
	return slog.LevelInfo
}
