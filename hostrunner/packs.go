package hostrunner

import (
	"context"
	"io/fs"

	"github.com/plangraph/plangraph/engine/packs"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/hostrunner/internal/codec"
)

// converse returns the module's reply to a message, after supplying the provider packs that it asks for.
// An instance keeps its packs, so each is sent once.
func (s *Session) converse(ctx context.Context, message []byte) (wire.Reply, error) {
	if s.instance == nil {
		if err := s.start(ctx); err != nil {
			return wire.Reply{}, err
		}
		if err := s.supplyPacks(ctx, nil); err != nil {
			return wire.Reply{}, err
		}
	}
	for {
		output, err := s.exchange(ctx, message)
		if err != nil {
			return wire.Reply{}, err
		}
		reply, err := codec.DecodeReply(output)
		if err != nil || len(reply.Packs) == 0 {
			return reply, err
		}
		if err := s.supplyPacks(ctx, reply.Packs); err != nil {
			return wire.Reply{}, err
		}
	}
}

// supplyPacks sends packs by file name. It does not read the reply, which is an error only for a module of another
// release: one from before packs never asks for any, and a later one says in its result which it lacked.
func (s *Session) supplyPacks(ctx context.Context, names []string) error {
	call := wire.Call{Op: wire.CallPacks, Packs: map[string]wire.Content{}}
	for _, name := range names {
		call.Packs[name], _ = fs.ReadFile(packs.Files(), name)
	}
	message, err := codec.EncodeCall(call, nil)
	if err == nil {
		_, err = s.exchange(ctx, message)
	}
	return err
}
