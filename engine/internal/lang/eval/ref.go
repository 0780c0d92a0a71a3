package eval

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
)

// RefKind says what a reference names.
type RefKind uint8

// The kinds of reference.
const (
	Var RefKind = iota
	Local
	Resource
	Module
	Count
	Each
	Self
	Path
	// Terraform is terraform.x or tofu.x.
	Terraform
	// ForeignName is a reference in another tool's file. Name is its first word, and a Scope gives the value of that word.
	ForeignName
)

// Ref is a reference from an expression to something in its module.
type Ref struct {
	Kind RefKind
	// Name is the name after the first dot. It is empty for Resource and Self.
	Name string
	// Block is set for Resource.
	Block addr.Block
	// Key is the literal index after a resource or module call, if there is one.
	Key addr.Key
	// Output is the attribute after a module call or its key, if there is one.
	Output string
	// Range covers the reference without Rest.
	Range hcl.Range
	// Rest holds the attributes and indexes that follow all of the above.
	Rest hcl.Traversal
	// Tofu says that the reference is written tofu.x, which Terraform does not have.
	Tofu bool
	// InContent says that it is in the content of a dynamic block, which the tools check only when they make a block of it.
	InContent bool
}

var namedKinds = map[string]RefKind{
	"var": Var, "local": Local, "module": Module, "count": Count, "each": Each,
	"path": Path, "terraform": Terraform, "tofu": Terraform,
}

var resourceModes = map[string]addr.Mode{"resource": addr.Managed, "data": addr.Data, "ephemeral": addr.Ephemeral}

// ParseRef reads an absolute traversal as a reference.
func ParseRef(traversal hcl.Traversal) (Ref, *hcl.Diagnostic) {
	ref, _, problem := parseRef(traversal)
	return ref, problem
}

// parseRef is ParseRef, and also returns the length of the part of the traversal that a Scope resolves.
func parseRef(traversal hcl.Traversal) (Ref, int, *hcl.Diagnostic) {
	ref, resolved, problem := parseSubject(traversal)
	if problem != nil {
		return Ref{}, 0, problem
	}
	used := resolved
	if index, ok := traverserAt(traversal, used).(hcl.TraverseIndex); ok && (ref.Kind == Resource || ref.Kind == Module) {
		if ref.Key, ok = addr.KeyOf(index.Key); !ok {
			return Ref{}, 0, invalidRef(index.SrcRange, "An instance key is a string, or a whole number that is not negative.")
		}
		used++
	}
	if ref.Kind == Module && used < len(traversal) {
		if ref.Output = config.AttrName(traversal, used); ref.Output == "" {
			return Ref{}, 0, invalidRef(traversal[used].SourceRange(), "Read an output of a module with a dot, as in module.%s%s.NAME.", ref.Name, ref.Key)
		}
		used++
	}
	ref.Range = traversal[:used].SourceRange()
	if used < len(traversal) {
		ref.Rest = traversal[used:]
	}
	return ref, resolved, nil
}

func parseSubject(traversal hcl.Traversal) (Ref, int, *hcl.Diagnostic) {
	root, name, rng := traversal.RootName(), config.AttrName(traversal, 1), traversal.SourceRange()
	if kind, ok := namedKinds[root]; ok {
		if name == "" {
			return Ref{}, 0, invalidRef(rng, "%q is not a value on its own. Follow it with a dot and a name.", root)
		}
		return Ref{Kind: kind, Name: name, Tofu: root == "tofu"}, 2, nil
	}
	if mode, ok := resourceModes[root]; ok {
		block := addr.Block{Mode: mode, Type: name, Name: config.AttrName(traversal, 2)}
		if block.Type == "" || block.Name == "" {
			return Ref{}, 0, invalidRef(rng, "This reference needs a type and a name, as in %s.TYPE.NAME.", root)
		}
		return Ref{Kind: Resource, Block: block}, 3, nil
	}
	switch {
	case root == "self":
		return Ref{Kind: Self}, 1, nil
	case root == "template" || root == "lazy" || root == "arg":
		return Ref{}, 0, invalidRef(rng, "The name %q is reserved. For a resource of that type, write resource.%[1]s.NAME.", root)
	case name == "":
		return Ref{}, 0, invalidRef(rng, "%q is not a value. Write it in quotes for a string, or refer to var.%[1]s, local.%[1]s or a resource as TYPE.NAME.", root)
	default:
		return Ref{Kind: Resource, Block: addr.Block{Type: root, Name: name}}, 2, nil
	}
}

func traverserAt(traversal hcl.Traversal, i int) hcl.Traverser {
	if i >= len(traversal) {
		return nil
	}
	return traversal[i]
}

func invalidRef(rng hcl.Range, detail string, args ...any) *hcl.Diagnostic {
	return diag.Errorf("invalid-reference", rng, "Invalid reference", detail, args...)
}

// Refs lists the references in an expression, which may be nil, whether or not an evaluation would reach them.
func Refs(expr config.Expr) ([]Ref, hcl.Diagnostics) {
	return (*Programs)(nil).References(expr).list()
}

// BodyRefs is Refs for the arguments and blocks of a body. The iterators of dynamic blocks are not references.
func BodyRefs(body config.Body) ([]Ref, hcl.Diagnostics) {
	return (*Programs)(nil).BodyReferences(body).list()
}

func (r References) list() (refs []Ref, _ hcl.Diagnostics) {
	for ref := range r.All {
		refs = append(refs, *ref)
	}
	return refs, r.Problems()
}
