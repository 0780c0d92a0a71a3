// Package addr holds the addresses of modules, resources and their instances.
//
// Every type is comparable, so an address can be a map key.
package addr

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// KeyKind says how an instance is keyed.
type KeyKind uint8

// The kinds of key.
const (
	NoKey KeyKind = iota
	IntKey
	StringKey
	// AnyKey stands for instances whose keys are not known. It is written [*].
	AnyKey
)

// Key is an instance key. The zero value is no key.
type Key struct {
	Kind KeyKind
	Int  int
	Str  string
}

// Index returns the key of an instance made by count.
func Index(i int) Key { return Key{Kind: IntKey, Int: i} }

// Name returns the key of an instance made by for_each.
func Name(s string) Key { return Key{Kind: StringKey, Str: s} }

func (k Key) String() string {
	switch k.Kind {
	case IntKey:
		return "[" + strconv.Itoa(k.Int) + "]"
	case StringKey:
		return "[" + Quote(k.Str) + "]"
	case AnyKey:
		return "[*]"
	default:
		return ""
	}
}

// Compare orders keys by kind, then by number or text.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Kind, other.Kind), cmp.Compare(k.Int, other.Int), strings.Compare(k.Str, other.Str))
}

// Module is a module's address with no keys, such as "module.a.module.b". The root module is "".
type Module string

// Child returns the address of the module that m calls name.
func (m Module) Child(name string) Module { return Module(join(string(m), "module."+name)) }

// Parent returns the calling module and the name of the call. For the root module, both are empty.
func (m Module) Parent() (Module, string) {
	dot := strings.LastIndexByte(string(m), '.')
	if dot < 0 {
		return "", ""
	}
	return m[:max(0, dot-len(".module"))], string(m[dot+1:])
}

// Contains reports whether other is m or is nested in it.
func (m Module) Contains(other Module) bool {
	return m == "" || hasPrefix(string(other), string(m), ".")
}

// Qualify prefixes a name from inside the module, such as "local.x", with the module's address.
func (m Module) Qualify(name string) string { return join(string(m), name) }

// AnyResource returns an address that stands for the resources of a module whose blocks are not known. No block has it.
func (m Module) AnyResource() Resource { return Resource{Module: m, Block: Block{Type: "*"}} }

// ModuleInstance is a module's address with its keys, in canonical form. The root module is "".
type ModuleInstance string

// Call is one level of a ModuleInstance, such as module.a["x"].
type Call struct {
	Name string
	Key  Key
}

// Child returns the address of one instance of the module that m calls name.
func (m ModuleInstance) Child(name string, key Key) ModuleInstance {
	return ModuleInstance(join(string(m), "module."+name+key.String()))
}

// Calls returns the levels of m, outermost first.
func (m ModuleInstance) Calls() []Call {
	if m == "" {
		return nil
	}
	calls, _ := (&scanner{rest: string(m)}).calls()
	return calls
}

// Module returns m without its keys.
func (m ModuleInstance) Module() Module {
	if !strings.Contains(string(m), "[") {
		return Module(m)
	}
	var module Module
	for _, call := range m.Calls() {
		module = module.Child(call.Name)
	}
	return module
}

// Contains reports whether other is m or is nested in it.
func (m ModuleInstance) Contains(other ModuleInstance) bool {
	return m == "" || hasPrefix(string(other), string(m), ".")
}

// Qualify prefixes a name from inside the module instance with its address.
func (m ModuleInstance) Qualify(name string) string { return join(string(m), name) }

// HasWildcard reports whether any of the instance's keys is [*].
func (m ModuleInstance) HasWildcard() bool {
	return strings.Contains(string(m), "[*]") && slices.ContainsFunc(m.Calls(), func(call Call) bool { return call.Key.Kind == AnyKey })
}

// Mode tells managed resources, data sources and ephemeral resources apart.
type Mode uint8

// The modes.
const (
	Managed Mode = iota
	Data
	Ephemeral
)

// Block names a resource within its module, such as aws_vpc.main or data.aws_region.current.
type Block struct {
	Mode Mode
	Type string
	Name string
}

var modePrefixes = [...]string{Managed: "", Data: "data.", Ephemeral: "ephemeral."}

func (b Block) String() string { return modePrefixes[b.Mode] + b.Type + "." + b.Name }

// Resource is a resource block's address with no keys at all. State lists dependencies in this form.
type Resource struct {
	Module Module
	Block
}

func (r Resource) String() string { return r.Module.Qualify(r.Block.String()) }

// Instance is the address of one instance of a resource.
type Instance struct {
	Module ModuleInstance
	Block
	Key Key
}

func (i Instance) String() string {
	return i.Module.Qualify(modePrefixes[i.Mode] + i.Type + "." + i.Name + i.Key.String())
}

// Resource returns the address without any keys.
func (i Instance) Resource() Resource { return Resource{Module: i.Module.Module(), Block: i.Block} }

// Target returns the target that selects the instance.
func (i Instance) Target() Target { return Target{Module: i.Module, Block: i.Block, Key: i.Key} }

// HasWildcard reports whether the address has a [*] key, its own or that of a module call.
func (i Instance) HasWildcard() bool { return i.Key.Kind == AnyKey || i.Module.HasWildcard() }

// DeposedSuffix returns what follows an address to name one of its deposed objects. It is "" for the current object, which has no key.
func DeposedSuffix(key string) string {
	if key == "" {
		return ""
	}
	return " (deposed " + key + ")"
}

// Compare orders instances by module, block and key.
func (i Instance) Compare(other Instance) int {
	if i.Module != other.Module {
		return compareNaturally(string(i.Module), string(other.Module))
	}
	return cmp.Or(cmp.Compare(i.Mode, other.Mode), strings.Compare(i.Type, other.Type),
		strings.Compare(i.Name, other.Name), i.Key.Compare(other.Key))
}

// compareNaturally compares text, but puts the index [2] before [10].
func compareNaturally(a, b string) int {
	for {
		headA, restA, foundA := strings.Cut(a, "[")
		headB, restB, foundB := strings.Cut(b, "[")
		if headA != headB {
			return strings.Compare(headA, headB)
		}
		if !foundA || !foundB {
			return cmp.Compare(len(a), len(b))
		}
		if c := cmp.Compare(leadingDigits(restA), leadingDigits(restB)); c != 0 {
			return c
		}
		a, b = restA, restB
	}
}

func leadingDigits(s string) int { return len(s) - len(strings.TrimLeft(s, "0123456789")) }

func join(prefix, name string) string {
	if prefix == "" {
		return name
	}
	return prefix + "." + name
}

// hasPrefix reports whether s is prefix, or continues it with one of the separators.
func hasPrefix(s, prefix, separators string) bool {
	return strings.HasPrefix(s, prefix) && (len(s) == len(prefix) || strings.IndexByte(separators, s[len(prefix)]) >= 0)
}
