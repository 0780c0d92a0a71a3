// Package codec is the host's side of the engine's byte protocol.
package codec

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/plangraph/plangraph/engine/wire"
)

// EncodeCall returns the message for a call. A request that is not nil takes the place of
// call.Request. It is checked to be one JSON value, so that it cannot inject other members into the call.
func EncodeCall(call wire.Call, request json.RawMessage) ([]byte, error) {
	call.Protocol = cmp.Or(call.Protocol, wire.Protocol)
	if request == nil {
		return json.Marshal(call)
	}
	if !json.Valid(request) {
		return nil, errors.New("the request is not valid JSON")
	}
	call.Request = nil
	head, err := json.Marshal(call)
	if err != nil {
		return nil, err
	}
	return slices.Concat(head[:len(head)-1], []byte(`,"request":`), request, []byte("}")), nil
}

// DecodeReply reads a reply. The reply's Body shares its memory with message.
func DecodeReply(message []byte) (wire.Reply, error) {
	var reply wire.Reply
	line, body, _ := bytes.Cut(message, []byte("\n"))
	if err := json.Unmarshal(line, &reply); err != nil {
		return reply, fmt.Errorf("reading the engine's reply: %w", err)
	}
	if len(body) > 0 {
		reply.Body = body
	}
	return reply, nil
}
