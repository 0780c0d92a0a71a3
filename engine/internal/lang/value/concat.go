package value

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/ctystrings"
)

// Concat joins strings and unknowns as a template does.
//
// The term of an unknown result is a polynomial over its bytes and unknowns, so it does not depend
// on where the text was cut: "${a}-b-c" is the Same as "${"${a}-b"}-c", and "${a}${""}" as a.
func Concat(parts []*Value) *Value {
	var known strings.Builder
	for i, part := range parts {
		if !part.IsKnown() {
			return concatUnknown(parts, known.String(), parts[i])
		}
		if i == 0 {
			known.Grow(textLength(parts))
		}
		known.WriteString(part.str)
	}
	return String(known.String()).DerivedFrom(parts...)
}

func textLength(parts []*Value) (length int) {
	for _, part := range parts {
		length += len(part.str)
	}
	return length
}

// maxPrefix is the number of bytes at the start of an unknown string that Terraform and OpenTofu keep track of.
const maxPrefix = 128

func concatUnknown(parts []*Value, prefix string, first *Value) *Value {
	term, span := uint64(0), uint64(1)
	pieces, filled, afterApply := 0, false, false
	for _, part := range parts {
		afterApply = afterApply || part.HasAfterApply()
		if part.IsKnown() {
			for i := range len(part.str) {
				term, span = (mulMod(term, base)+uint64(part.str[i])+1)%modulus, mulMod(span, base)
			}
			pieces += len(part.str)
			filled = filled || !afterApply && part.str != ""
			continue
		}
		weight := part.body.extras().span
		if weight == 0 {
			weight = base
		}
		term, span = (mulMod(term, weight)+part.Hash()%modulus)%modulus, mulMod(span, weight)
		pieces++
		filled = filled || !afterApply && part.IsNonEmpty()
	}
	result := deriveBy(OpText, cty.String, recomputeText, parts...)
	if pieces == 1 {
		result = first.Unrefined()
		result.body.ty = cty.String
	} else {
		result.body.hash, result.body.extra = term, &extra{span: span}
	}
	if first.IsOffline() {
		prefix += first.str
	}
	result = result.WithPrefix(safePrefix(prefix[:min(len(prefix), maxPrefix)]))
	if filled && first.IsOffline() {
		return result.NonEmpty()
	}
	return result
}

// safePrefix drops the last character of a known prefix if Unicode normalization could merge it with the unknown text
// after it.
func safePrefix(prefix string) string {
	if prefix == "" || strings.IndexByte("-_:/. ", prefix[len(prefix)-1]) >= 0 && len(prefix) == len(cty.NormalizeString(prefix)) {
		return prefix
	}
	return ctystrings.SafeKnownPrefix(prefix)
}

const modulus = 1<<61 - 1

var base = hashText("base", "")%(modulus-2) + 2

func mulMod(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return ((high<<3 | low>>61) + low&modulus) % modulus
}

func recomputeText(parts []*Value) *Value {
	parts = slices.Clone(parts)
	for i, part := range parts {
		var err error
		if parts[i], err = Convert(part, cty.String); err != nil || part.IsNull() {
			return Failure()
		}
	}
	return Concat(parts)
}
