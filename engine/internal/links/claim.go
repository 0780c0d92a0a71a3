package links

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/provider"
)

// Claim is one value that an object has, and that the facts let no other have at the same time: its unique name, or an exclusive value.
type Claim struct {
	*provider.Exclusive
	Object *change.Change
	// Path is the argument that holds the value.
	Path string
	// IsName says that it is the object's unique name.
	IsName bool
	key    claimKey
}

// claimKey is equal for claims to the same value. A known address range is in addresses, and any other value is hashed.
type claimKey struct {
	provider, phrase string
	scope, value     uint64
	addresses        netip.Prefix
	// inside makes it the key of the ranges that lie inside addresses.
	inside bool
}

// Claims returns what an object claims on this side. It leaves out a claim whose condition is not known to hold.
func (sd *Side) Claims(c *change.Change) []Claim {
	claims, done := sd.claims[c]
	if done || !sd.exists(c) {
		return claims
	}
	if unique, known := UniqueOf(c); known {
		name := &provider.Exclusive{
			Name: "the name", Values: []string{unique.Name}, Scope: sd.scopeOfName(c, unique.Name, unique.Scope),
			Global: unique.Global, Overwrites: unique.Overwrites, Evidence: unique.Evidence,
		}
		if !c.Node.Type.Identifies(unique.Name) {
			name.Name = "the " + unique.Name
		}
		claims = sd.claimsOf(c, name, true)
	}
	for _, x := range c.Node.Type.Exclusives() {
		onSide := sd.Meets(c, x.SideIf)
		if onSide == Different {
			x.Side = "not " + x.Side
		}
		if onSide != Undecided && sd.Meets(c, x.If) == Same {
			claims = append(claims, sd.claimsOf(c, &x, false)...)
		}
	}
	if t := c.Node.Type; !t.Listed() && len(t.Exclusives()) == 0 {
		claims = append(claims, sd.guessedClaims(c)...)
	}
	sd.claims[c] = claims
	return claims
}

// guessedClaims returns the claims that the names of an object's arguments suggest, as to a priority within its parent.
func (sd *Side) guessedClaims(c *change.Change) []Claim {
	args, attributes := sd.Bodies(c)
	if args = cmp.Or(args, c.Args, attributes); args == nil || !args.IsMapping() {
		return nil
	}
	var claims []Claim
	for _, argument := range args.Keys() {
		if t := c.Node.Type; t.LikelyExclusive(argument) {
			scope := slices.DeleteFunc(slices.Clone(t.GuessNameScope(argument, args.Keys())), func(path string) bool { return !IsSet(ValueAt(args, path)) })
			x := &provider.Exclusive{Name: "the " + argument, Values: []string{argument}, Scope: scope, Range: true, Guessed: true}
			claims = append(claims, sd.claimsOf(c, x, false)...)
		}
	}
	return claims
}

func (sd *Side) claimsOf(c *change.Change, x *provider.Exclusive, isName bool) []Claim {
	base := claimKey{provider: c.Node.Type.ProviderName(), phrase: x.Name}
	if isName {
		base.phrase = c.Node.Type.Kind()
	} else if x.Guessed {
		base.phrase += c.Node.Type.Kind()
	}
	var claims []Claim
	for _, base.scope = range sd.ScopeKeys(c, x.Scope) {
		for _, path := range x.Values {
			for _, v := range flatten(sd.Read(c, path)) {
				key, ok := base, false
				if x.Range {
					key.addresses, ok = rangeOf(v)
				}
				if !ok {
					key.value, ok = SpellingAt(c, path).Key(v)
				}
				// An unknown with no origin, such as uuid(), is another value each time that it is written.
				if ok && (v.HasOrigin() || !v.HasAfterApply()) {
					claims = append(claims, Claim{x, c, path, isName, key})
				}
			}
		}
	}
	return claims
}

// ScopeKeys returns hashes that objects share when they have the same values for some arguments: one of the values as
// configured, and one as stored if that differs. An argument that has its default counts as unset, and so does one that
// repeats the provider's setting. There is none if a value stands in for an error.
func (sd *Side) ScopeKeys(c *change.Change, scope []string) []uint64 {
	var configured, stored []*value.Value
	for _, path := range scope {
		r := sd.Read(c, path)
		if slices.ContainsFunc(r, diff.Failed) {
			return nil
		}
		fallback, _ := defaultText(c, path)
		if len(r) == 0 || r.Is("false") || r.Is(fallback) || slices.Contains(c.Node.Type.Provider().Scope, path) {
			r = Reading{value.String("")}
		}
		configured, stored = append(configured, spelled(c, path, r[0])), append(stored, spelled(c, path, r[len(r)-1]))
	}
	return slices.Compact([]uint64{value.Tuple(configured).Hash(), value.Tuple(stored).Hash()})
}

func spelled(c *change.Change, path string, v *value.Value) *value.Value {
	if written, known := Text(v); known {
		return value.String(c.Node.Type.Normalize(path, written))
	}
	return v
}

// around returns the keys of the ranges that contain a key's own, and are larger.
func (k claimKey) around() []claimKey {
	var keys []claimKey
	for bits := range max(0, k.addresses.Bits()) {
		outer := k
		outer.addresses = netip.PrefixFrom(k.addresses.Addr(), bits).Masked()
		keys = append(keys, outer)
	}
	return keys
}

// Collides reports whether two claims are to the same value, or to ranges that overlap. It does not ask in which account they are.
func (a Claim) Collides(b Claim) bool {
	if a.key.addresses.Overlaps(b.key.addresses) {
		a.key.addresses = b.key.addresses
	}
	return a.key == b.key && (a.Side == "" || a.Side != b.Side)
}

// KeptClaim returns a claim of a replacement's new object, other than to its name, that collides with one of the old object.
func (ix *Index) KeptClaim(c *change.Change) (Claim, bool) {
	for _, claim := range ix.After.Claims(c) {
		if !claim.IsName && !claim.Guessed && ix.Before.Has(c, claim) && (claim.Global || !Apart(ix.Before, c, ix.After, c)) {
			return claim, true
		}
	}
	return Claim{}, false
}

// Has reports whether an object has, on this side, a claim that collides with the one given.
func (sd *Side) Has(c *change.Change, claim Claim) bool {
	return slices.ContainsFunc(sd.Claims(c), claim.Collides)
}

// Rivals returns the first few claims of other objects on this side that collide with a claim, which is made on the After side.
func (sd *Side) Rivals(claim Claim) []Claim {
	if sd.byClaim == nil {
		sd.indexClaims()
	}
	inside := claim.key
	inside.inside = true
	var rivals []Claim
	for _, key := range append([]claimKey{claim.key, inside}, claim.key.around()...) {
		for _, other := range sd.byClaim[key] {
			if other.Object != claim.Object && claim.Collides(other) && (claim.Global || Together(sd, other.Object, sd.After, claim.Object)) {
				rivals = append(rivals, other)
			}
		}
	}
	return rivals
}

func (sd *Side) indexClaims() {
	sd.byClaim = map[claimKey][]Claim{}
	add := func(key claimKey, claim Claim) {
		if len(sd.byClaim[key]) < MaxNamesakes {
			sd.byClaim[key] = append(sd.byClaim[key], claim)
		}
	}
	for _, c := range sd.Objects {
		for _, claim := range sd.Claims(c) {
			add(claim.key, claim)
			for _, outer := range claim.key.around() {
				outer.inside = true
				add(outer, claim)
			}
		}
	}
}
