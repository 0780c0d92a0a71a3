// Package state reads what an earlier apply left: a version 4 state, or "show -json" of one.
package state

import (
	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// State is the objects that exist.
type State struct {
	// Objects are sorted by address, a current object before its deposed ones. No two are the same.
	Objects []*Object
	// Outputs is an object of the root module's outputs.
	Outputs *value.Value
	// CreateBeforeDestroyKnown says that the objects' CreateBeforeDestroy can be trusted. "show -json" does not record it.
	CreateBeforeDestroyKnown bool
	// Typed says that attributes of no fixed type, such as the input of terraform_data, have the type that was stored.
	// "show -json" leaves types out, so there a list or a set reads as a tuple, and a map as an object.
	Typed bool
}

// Object is one resource instance's current or deposed object, or a data source's last result.
type Object struct {
	Addr    addr.Instance
	Deposed string
	// Provider is the provider configuration. "show -json" gives only its Source.
	Provider Provider
	// Attributes is an object that has exactly the stored attributes, with its sensitive parts marked.
	Attributes *value.Value
	Tainted    bool
	// ProviderKey is the key of the provider's instance, if OpenTofu made the object with a provider that has for_each.
	ProviderKey addr.Key
	// SkipDestroy says that the object was last applied with OpenTofu's lifecycle.destroy = false.
	SkipDestroy bool
	// CreateBeforeDestroy and Dependencies are as stored. Objects with equal lists share one slice.
	CreateBeforeDestroy bool
	Dependencies        []addr.Resource
}

// Provider is the address of a provider configuration.
type Provider struct {
	Module addr.Module
	// Source is "namespace/type", with no host. The built-in provider is "builtin/terraform".
	Source, Alias string
}
