package planfile

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/input/document"
	"github.com/plangraph/plangraph/engine/internal/input/state"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/wire"
)

// savedFormat is the version of tfplan that both tools have written since Terraform 0.12.
const savedFormat = 3

// The field numbers of the messages in tfplan, on which both tools agree.
const (
	planFormat    = 1
	planVariables = 2
	planChanges   = 3
	planTargets   = 5
	planExcludes  = 6 // OpenTofu only.
	planBackend   = 13
	planRelease   = 14
	planMode      = 17
	planErrored   = 20
	planApplyable = 25 // Terraform only.
	planComplete  = 26 // Terraform only.

	entryKey, entryValue = 1, 2
	backendWorkspace     = 3
	valueMsgpack         = 1

	resourceDeposed      = 7
	resourceProvider     = 8
	resourceChange       = 9
	resourceReplacePaths = 11
	resourceReason       = 12
	resourceAddress      = 13
	resourcePrevious     = 14

	changeAction          = 1
	changeValues          = 2
	changeBeforeSensitive = 3
	changeAfterSensitive  = 4
	changeImporting       = 5

	pathParts         = 1
	partName, partKey = 1, 2
)

// The values of enumerations that have no table below.
const (
	modeDestroy, modeRefreshOnly = 1, 2
	// actionCreateAndForget is Terraform's. OpenTofu has the same number for opening an ephemeral resource.
	actionCreateAndForget = 9
	// actionForgetThenCreate is OpenTofu's, from 1.12.
	actionForgetThenCreate = 10
)

var savedActions = map[uint64]wire.Action{
	0: wire.NoOp, 1: wire.Create, 2: wire.Read, 3: wire.Update, 5: wire.Delete, 6: wire.Replace, 7: wire.ReplaceCreateFirst, 8: wire.Forget,
}

var savedReasons = map[uint64]string{
	1: "replace_because_tainted", 2: "replace_by_request", 3: "replace_because_cannot_update",
	4: "delete_because_no_resource_config", 5: "delete_because_wrong_repetition", 6: "delete_because_count_index",
	7: "delete_because_each_key", 8: "delete_because_no_module", 9: "replace_by_triggers",
	10: "read_because_config_unknown", 11: "read_because_dependency_pending", 12: "delete_because_no_move_target",
	13: "read_because_check_nested", 14: "delete_because_enabled_false",
	15: "forgot_because_lifecycle_destroy_in_state", 16: "forgot_because_lifecycle_destroy_in_config",
}

var errProtobuf = errors.New("its list of changes is damaged")

// protoReader reads tfplan. It keeps its first error, after which every message is empty.
type protoReader struct {
	*reader
	err         error
	engineClues engineClues
}

// field is the content of a length-delimited field, or the number in a varint.
type field struct {
	bytes  []byte
	number uint64
}

func (p *protoReader) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *protoReader) fields(message []byte) iter.Seq2[protowire.Number, field] {
	return func(yield func(protowire.Number, field) bool) {
		for rest := message; len(rest) > 0 && p.err == nil; {
			number, kind, size := protowire.ConsumeTag(rest)
			// No message has a group, and skipping one would recurse.
			if size < 0 || kind == protowire.StartGroupType {
				p.fail(errProtobuf)
				return
			}
			var f field
			switch rest = rest[size:]; kind {
			case protowire.BytesType:
				f.bytes, size = protowire.ConsumeBytes(rest)
			case protowire.VarintType:
				f.number, size = protowire.ConsumeVarint(rest)
			default:
				size = protowire.ConsumeFieldValue(number, kind, rest)
			}
			if size < 0 {
				p.fail(errProtobuf)
				return
			}
			if rest = rest[size:]; !yield(number, f) {
				return
			}
		}
	}
}

// one returns a field that is not repeated. An absent one is zero.
func (p *protoReader) one(message []byte, wanted protowire.Number) (last field) {
	for number, f := range p.fields(message) {
		if number == wanted {
			last = f
		}
	}
	return last
}

func (r *reader) readProtobuf(message []byte) error {
	p, plan := &protoReader{reader: r}, r.plan
	if format := p.one(message, planFormat).number; p.err == nil && format != savedFormat {
		return fmt.Errorf("it is saved in format %d, and plangraph reads format %d", format, savedFormat)
	}
	for number, f := range p.fields(message) {
		switch number {
		case planVariables:
			plan.Variables[string(p.one(f.bytes, entryKey).bytes)] = p.value(p.one(f.bytes, entryValue).bytes, nil)
		case planChanges:
			p.resource(f.bytes)
		case planTargets:
			plan.Targets = append(plan.Targets, p.target(f))
		case planExcludes:
			plan.Excludes = append(plan.Excludes, p.target(f))
		case planBackend:
			plan.Workspace = string(p.one(f.bytes, backendWorkspace).bytes)
		case planRelease:
			plan.Version = string(f.bytes)
		case planMode:
			plan.Destroy, plan.RefreshOnly = f.number == modeDestroy, f.number == modeRefreshOnly
		case planErrored:
			plan.Errored = f.number != 0
		case planApplyable, planComplete:
			p.engineClues.applyable = true
		default:
		}
	}
	// Protobuf omits a false field. So the lack of both fields points to OpenTofu only if Terraform would have set one:
	// that is, when the plan has no error, and either has no targets (complete) or has changes (applyable).
	p.engineClues.lacksApplyable = !plan.Errored && (len(plan.Targets) == 0 || slices.ContainsFunc(plan.Changes, func(c *Change) bool { return c.Action != wire.NoOp }))
	plan.Engine = p.engineClues.engine(plan.Version)
	return p.err
}

func (p *protoReader) target(f field) addr.Target {
	target, err := addr.ParseTarget(string(f.bytes))
	p.fail(err)
	return target
}

func (p *protoReader) resource(message []byte) {
	address := string(p.one(message, resourceAddress).bytes)
	if address == "" {
		p.fail(errors.New("it was saved by a release before Terraform 1.1"))
	}
	c, err := newChange(address, string(p.one(message, resourcePrevious).bytes))
	if p.fail(err); p.err != nil || c.Addr.Mode == addr.Ephemeral {
		return
	}
	for number, f := range p.fields(message) {
		switch number {
		case resourceDeposed:
			c.Deposed = string(f.bytes)
		case resourceProvider:
			c.Provider = state.ParseProvider(string(f.bytes))
			p.engineClues.noteProvider(string(f.bytes))
		case resourceReplacePaths:
			c.ReplacePaths = append(c.ReplacePaths, dotted(p.path(f.bytes)))
		case resourceReason:
			c.Reason = savedReasons[f.number]
		default:
		}
	}
	p.change(c, p.one(message, resourceChange).bytes)
	// A destroy plan also lists data sources as deleted. That only drops their results from state, and is not a step of
	// the apply.
	if p.err == nil && (c.Addr.Mode != addr.Data || c.Action != wire.Delete) {
		p.fail(p.add(c))
	}
}

func (p *protoReader) change(c *Change, message []byte) {
	var action uint64
	var values []*value.Value
	var beforeSensitive, afterSensitive [][]*value.Value
	for number, f := range p.fields(message) {
		switch number {
		case changeAction:
			action = f.number
		case changeValues:
			values = append(values, p.value(f.bytes, c))
		case changeBeforeSensitive:
			beforeSensitive = append(beforeSensitive, p.path(f.bytes))
		case changeAfterSensitive:
			afterSensitive = append(afterSensitive, p.path(f.bytes))
		case changeImporting:
			c.Importing = true
		default:
		}
	}
	switch c.Action = savedActions[action]; action {
	case actionCreateAndForget:
		c.Action = p.createAndForget(c)
	case actionForgetThenCreate:
		c.Action, c.ForgetsOld = wire.Create, true
	}
	if len(values) == 0 {
		p.fail(errProtobuf)
		return
	}
	// The plan stores one value, not two, when before or after is null or they are equal.
	before, after := values[0], values[len(values)-1]
	if c.Action == wire.Create && !c.ForgetsOld {
		before = value.Null(cty.DynamicPseudoType)
	} else if c.Action == wire.Delete || c.Action == wire.Forget || !after.IsKnown() {
		after = value.Null(cty.DynamicPseudoType)
	}
	c.Before, c.After = document.MarkPaths(before, beforeSensitive), document.MarkPaths(after, afterSensitive)
	if c.Action == "" {
		p.unknownAction(c)
	}
}

func (p *protoReader) path(message []byte) []*value.Value {
	var path []*value.Value
	for number, part := range p.fields(message) {
		if number != pathParts {
			continue
		}
		if key := p.one(part.bytes, partKey).bytes; key != nil {
			path = append(path, p.value(key, nil))
		} else {
			path = append(path, value.String(string(p.one(part.bytes, partName).bytes)))
		}
	}
	return path
}

// value reads a message that wraps a MessagePack value. If c is not nil, unknowns in the value are recorded as attributes
// of c.
func (p *protoReader) value(message []byte, c *Change) *value.Value {
	m := &msgpackReader{File: p.File, rest: p.one(message, valueMsgpack).bytes, change: c}
	v := m.value("", 0)
	p.fail(m.err)
	return v
}
