package plantest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"sync"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/hostrunner"
	"github.com/plangraph/plangraph/hostrunner/internal/codec"
	"github.com/plangraph/plangraph/hostrunner/internal/wasmbuild"
)

// envNative is the environment variable that sets Inputs.Native for every plan.
const envNative = "PLANGRAPH_NATIVE"

// session is the part of [hostrunner.Session] that the native engine has too.
type session interface {
	Do(context.Context, wire.Call) (wire.Reply, error)
	Close(context.Context) error
}

var sharedRunner = sync.OnceValues(func() (*hostrunner.Runner, error) {
	module, err := wasmbuild.Module(context.Background())
	if err != nil {
		return nil, err
	}
	return hostrunner.Compile(context.Background(), module, hostrunner.Config{CacheDir: hostrunner.DefaultCacheDir()})
})

// openSession starts the native engine, or an instance of the WebAssembly module.
func openSession(native bool) (session, error) {
	if native || os.Getenv(envNative) == "1" {
		return new(nativeSession), nil
	}
	runner, err := sharedRunner()
	if err != nil {
		return nil, err
	}
	return runner.NewSession(), nil
}

// nativeSession passes each call as JSON, so that the engine reads exactly what the module would.
type nativeSession struct{ engine engine.Session }

func (s *nativeSession) Do(_ context.Context, call wire.Call) (wire.Reply, error) {
	message, err := codec.EncodeCall(call, nil)
	if err != nil {
		return wire.Reply{}, err
	}
	var reply bytes.Buffer
	if err := s.engine.Handle(&reply, message); err != nil {
		return wire.Reply{}, err
	}
	return codec.DecodeReply(reply.Bytes())
}

func (*nativeSession) Close(context.Context) error { return nil }

// ask makes one call in a session of its own, and decodes the JSON body of the reply.
func ask[Body any](native bool, call wire.Call) (*Body, error) {
	session, err := openSession(native)
	if err != nil {
		return nil, err
	}
	defer session.Close(context.Background())
	call.Format = wire.JSON
	return decode[Body](session.Do(context.Background(), call))
}

func decode[Body any](reply wire.Reply, err error) (*Body, error) {
	if err != nil {
		return nil, err
	}
	if len(reply.Body) == 0 {
		return nil, errors.New(reply.Message)
	}
	body := new(Body)
	return body, json.Unmarshal(reply.Body, body)
}
