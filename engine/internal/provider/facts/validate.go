package facts

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	providerSyntax = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]*$`)
	typeSyntax     = regexp.MustCompile(`^[A-Za-z][\w-]*$`)
	patternSyntax  = regexp.MustCompile(`^[A-Za-z][\w-]*_\*$`)
	urlSyntax      = regexp.MustCompile(`^https://[\w./%#?=&~+:@-]+$`)
	pathSyntax     = regexp.MustCompile(`^[A-Za-z_][\w-]*(\.[A-Za-z_][\w/-]*)*$`)
)

// validator checks the values in a file whose shape is right. It keeps the first problem.
type validator struct {
	base, with *Set // the facts without the file, and with it
	problem    *problem
}

func validate(f *file, base *Set) *problem {
	v := validator{base: base, with: &Set{files: append(slices.Clip(base.files), f)}}
	for _, name := range slices.Sorted(maps.Keys(f.Providers)) {
		field := join("providers", name)
		v.require(providerSyntax.MatchString(name), field, `expected the part of a type name before its first "_", such as "aws"`)
		v.paths(join(field, "endpoint"), f.Providers[name].Endpoint)
		v.paths(join(field, "scope"), f.Providers[name].Scope)
	}
	for _, name := range slices.Sorted(maps.Keys(f.Types)) {
		v.entry(join("types", name), name, f.Types[name])
	}
	return v.problem
}

func (v *validator) require(ok bool, field, format string, args ...any) {
	if !ok && v.problem == nil {
		v.problem = problemf(field, format, args...)
	}
}

func (v *validator) entry(field, name string, e *entry) {
	v.require(typeSyntax.MatchString(name) || patternSyntax.MatchString(name), field,
		`expected a type name such as "aws_vpc", or a pattern such as "aws_*"`)
	if e.SameAs != "" {
		v.sameAs(join(field, "same_as"), name, e.SameAs)
	}
	v.effects(field, e)
	v.flags(join(field, "cleared"), e.Cleared, ".*")
	v.flags(join(field, "ordered"), e.Ordered, "")
	v.flags(join(field, "opaque"), e.Opaque, "")
	v.flags(join(field, "volatile"), e.Volatile, "")
	v.flags(join(field, "planned"), e.Planned, "")
	for _, path := range pathKeys(v, join(field, "normalize"), e.Normalize) {
		v.oneOf(join(field, "normalize."+path), e.Normalize[path], slices.Sorted(maps.Keys(normalizers)))
	}
	for _, path := range pathKeys(v, join(field, "defaults"), e.Defaults) {
		v.require(!strings.Contains(path, "."), join(field, "defaults."+path), "only top-level arguments can have defaults")
	}
	if e.Unique != nil {
		v.unique(join(field, "unique"), e.Unique)
	}
	v.paths(join(field, "identity"), e.Identity)
	v.paths(join(field, "spans"), e.Spans)
	for _, path := range pathKeys(v, join(field, "links"), e.Links) {
		v.link(join(field, "links."+path), name, path, e.Links[path])
	}
	v.behaviour(field, e)
	if e.Lookup != nil {
		v.lookup(join(field, "lookup"), e.Lookup)
	}
}

func (v *validator) sameAs(field, name, other string) {
	v.require(typeSyntax.MatchString(name), field, "a pattern cannot be another name for a type")
	v.require(ProviderOf(name) == ProviderOf(other) && typeSyntax.MatchString(other), field, "expected a type of the same provider")
	canonical := v.with.canonical(other)
	v.require(canonical == other, field, "%s is itself another name for %s", other, canonical)
}

func (v *validator) effects(field string, e *entry) {
	listed := map[string]Effect{}
	for i, paths := range e.effectLists() {
		list := join(field, Effect(i).String())
		v.paths(list, paths)
		for j, path := range paths {
			first, twice := listed[path]
			v.require(!twice, index(list, j), "%q is already listed under %q", path, first)
			listed[path] = Effect(i)
		}
	}
	if e.Other != "" {
		v.oneOf(join(field, "other"), e.Other, effectNames)
	}
}

func (v *validator) unique(field string, u *Unique) {
	if u.Name == "" {
		v.require(len(u.Scope) == 0 && u.Prefix == "" && !u.Global && !u.Overwrites, field, `"name" is missing`)
		return
	}
	v.path(join(field, "name"), u.Name)
	v.paths(join(field, "scope"), u.Scope)
	v.optionalPath(join(field, "prefix"), u.Prefix)
	v.evidence(field, u.Evidence)
}

func (v *validator) link(field, typeName, path string, l *linkEntry) {
	if l == nil {
		return
	}
	if len(l.To) == 0 {
		_, known := v.base.Type(typeName).Link(path)
		v.require(known && l.To == nil, field, `"to" must list what the argument holds, such as "aws_vpc.id"`)
	}
	v.refs(join(field, "to"), l.To, v.path)
	if l.Extract != nil {
		v.extract(join(field, "extract"), *l.Extract)
	}
	if l.Evidence != nil {
		v.evidence(field, *l.Evidence)
	}
	if l.OnDelete != "" {
		v.oneOf(join(field, "on_delete"), l.OnDelete, []string{string(Refused), string(Cascades), string(Allowed)})
	}
	v.optionalPath(join(field, "lifted_by"), l.LiftedBy)
}

func (v *validator) lookup(field string, l *Lookup) {
	v.require(len(l.By) > 0 || l.Of == "" && len(l.Within)+len(l.Together) == 0, field, `"by" is missing`)
	v.require(l.Of == "" || typeSyntax.MatchString(l.Of), join(field, "of"), "expected a type name")
	for _, path := range pathKeys(v, join(field, "by"), l.By) {
		v.path(join(field, "by."+path), l.By[path])
	}
	v.paths(join(field, "within"), l.Within)
	for _, path := range pathKeys(v, join(field, "together"), l.Together) {
		v.paths(join(field, "together."+path), l.Together[path])
	}
}

// refs checks a list of attributes, each with its type. checkPath checks what follows the type.
func (v *validator) refs(field string, refs []Ref, checkPath func(field, path string)) {
	for i, ref := range refs {
		first, _, _ := strings.Cut(ref.Path, ">")
		v.require(typeSyntax.MatchString(ref.Type) && pathSyntax.MatchString(first), index(field, i),
			`expected a type and one of its attributes, such as "aws_vpc.id"`)
		checkPath(index(field, i), ref.Path)
		canonical := v.with.canonical(ref.Type)
		v.require(canonical == ref.Type, index(field, i), "write %s, which covers %s too", canonical, ref.Type)
	}
}

// flags checks paths that may start with "!" and end in suffix.
func (v *validator) flags(field string, paths []string, suffix string) {
	for i, path := range paths {
		v.path(index(field, i), strings.TrimSuffix(strings.TrimPrefix(path, "!"), suffix))
	}
}

func (v *validator) paths(field string, paths []string) {
	for i, path := range paths {
		v.path(index(field, i), path)
	}
}

func (v *validator) path(field, path string) {
	v.require(pathSyntax.MatchString(path), field, `expected an argument path with no indexes, such as "disk.size"`)
}

func (v *validator) optionalPath(field, path string) {
	if path != "" {
		v.path(field, path)
	}
}

func (v *validator) oneOf(field, value string, choices []string) {
	v.require(slices.Contains(choices, value), field, "expected one of %s", strings.Join(choices, ", "))
}

// pathKeys checks that the keys of m are paths, and returns them sorted.
func pathKeys[V any](v *validator, field string, m map[string]V) []string {
	keys := slices.Sorted(maps.Keys(m))
	for _, key := range keys {
		v.path(join(field, key), key)
	}
	return keys
}
