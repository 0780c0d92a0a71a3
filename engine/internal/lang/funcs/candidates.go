package funcs

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// When var.env is not known offline, file("config/${var.env}.yaml") is the same call on both sides, and yet an edit to
// config/prod.yaml may change what it gives. So its result is also derived from the files that the path may name.

// maxCandidates bounds the files that are read for one pattern. Of any more, only the names count.
const maxCandidates = 256

// Candidates returns a digest of the files that a path which is not known offline may name, or "" if there are none.
// Without contents, only the files' names count.
func Candidates(files *source.Tree, budget *limit.Budget, name *value.Value, contents bool) (string, error) {
	if files == nil || !name.IsOffline() || name.IsFailure() || name.IsSensitive() {
		return "", nil
	}
	var described []byte
	for _, alternative := range Alternatives(name) {
		candidates, err := filesLike(files, budget, alternative)
		if err != nil {
			return "", err
		}
		for i, candidate := range candidates {
			var data []byte
			if contents && i < maxCandidates {
				data, _ = files.Read(candidate)
			}
			if err := budget.SpendOutside(1 + int64(len(data))/fileBytesPerFuel); err != nil {
				return "", err
			}
			described = append(described, candidate+"\x00"+sha256Hex(data)...)
		}
	}
	if described == nil {
		return "", nil
	}
	return sha256Hex(described), nil
}

// filesLike lists the files that a path may name, if each of its unknown pieces is a part of one name.
// It lists none if the path says nothing of the name, and may lead to a folder of configuration.
func filesLike(files *source.Tree, budget *limit.Budget, name *value.Value) ([]string, error) {
	var glob string
	for _, piece := range Pieces(name) {
		if glob += piece.Str(); !piece.IsKnown() && !strings.HasSuffix(glob, "*") { // Of an unknown, Str gives the known start.
			glob += "*"
		}
	}
	dir, pattern := doublestar.SplitPattern(path.Clean(glob))
	if strings.Trim(pattern, "*/") == "" && slices.ContainsFunc(files.Names(dir), isToolFile) {
		return nil, nil
	}
	listed, _ := files.List(dir, pattern)
	if err := budget.SpendOutside(product(int64(len(listed)), globCost(pattern))); err != nil {
		return nil, err
	}
	var matches []string
	for _, file := range listed {
		if doublestar.MatchUnvalidated(pattern, file) && (path.Base(file) == path.Base(pattern) || !isToolFile(path.Base(file))) {
			matches = append(matches, path.Join(dir, file))
		}
	}
	return matches, nil
}

// isToolFile reports whether a file is one that a wildcard is not taken to mean: configuration, or a hidden file.
func isToolFile(name string) bool {
	return source.IsConfiguration(name) || name == wire.UnitFile || strings.HasPrefix(name, ".")
}

// derivedWithFiles is derived, for a function whose first argument may be a path.
func (c *call) derivedWithFiles() (*value.Value, error) {
	if !c.args[0].IsOffline() || !strings.HasPrefix(c.name, "file") && c.name != "templatefile" {
		return c.derived(), nil
	}
	name, isListing := c.args[0], c.name == "fileset" || c.name == "fileexists"
	if c.name == "fileset" {
		name = value.Concat([]*value.Value{name, value.String("/"), c.args[1]})
	}
	key := []*value.Value{name, value.Bool(isListing)}
	digest, cached := c.unknownPaths.get("", key)
	if !cached {
		text, err := Candidates(c.Files, c.Budget, name, !isListing)
		if err != nil {
			return nil, err
		}
		digest = value.String(text)
		c.unknownPaths.put("", key, digest)
	}
	if digest.Str() == "" {
		if c.Uncompared.Path == nil && !isListing && !name.IsFailure() {
			c.Uncompared.Path = name
		}
		return c.derived(), nil
	}
	op, operands := c.name+" of candidates", append(slices.Clone(c.args), digest)
	recompute := func(replaced []*value.Value) *value.Value { return c.recompute(replaced[:len(c.args)]) }
	return refined(value.Derive(op, c.result, operands...)).Recomputable(op, operands, recompute), nil
}

// Alternatives takes apart the choices in a value, up to a bound.
func Alternatives(v *value.Value) []*value.Value {
	const maxAlternatives = 16
	all := []*value.Value{v}
	for i := 0; i < len(all) && len(all) < maxAlternatives; {
		if condition, yes, no := value.Cases(all[i]); condition != nil {
			all = append(all, no)
			all[i] = yes
		} else {
			i++
		}
	}
	return all
}

// Pieces returns the known and the unknown parts of a text, in order. Unlike value.Pieces, it keeps known parts as they are,
// with their marks, and takes apart a much longer text.
func Pieces(text *value.Value) []*value.Value {
	const maxPieces = 10_000
	var flat []*value.Value
	for stack := []*value.Value{text}; len(stack) > 0; {
		last := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		parts := slices.Clone(last.Operands(value.OpText))
		if len(parts) == 0 || len(flat)+len(stack) > maxPieces {
			flat = append(flat, last)
		} else {
			slices.Reverse(parts)
			stack = append(stack, parts...)
		}
	}
	return flat
}
