package wire

// SchemaQuery is the input of CallSchema. The call's request decides each provider's source and release.
//
// With Type it asks for that type's arguments. With Provider alone it asks for that provider's types.
// With neither it asks for the providers, and loads no pack.
type SchemaQuery struct {
	// Provider is a local name, such as "aws". The default is the first word of Type.
	Provider string `json:"provider,omitempty"`
	Type     string `json:"type,omitempty"`
	// Data asks about data sources, and not resources.
	Data bool `json:"data,omitempty"`
	// Path names a nested block of Type. It is dotted and has no indexes, as in "ingress" or "spec.template".
	Path string `json:"path,omitempty"`
	// Module is the folder of the module that is being edited, as in Symbol.Module. The default is the root module.
	Module string `json:"module,omitempty"`
}

// Schema answers a SchemaQuery. A list is absent when nothing is known.
type Schema struct {
	// Source and Release say which provider pack answered.
	Source  string `json:"source,omitempty"`
	Release string `json:"release,omitempty"`
	// Providers lists the local names that have a pack.
	Providers  []string          `json:"providers,omitempty"`
	Types      []string          `json:"types,omitempty"`
	Attributes []SchemaAttribute `json:"attributes,omitempty"`
	// Complete says that Types or Attributes has every name of that release.
	Complete bool `json:"complete,omitempty"`
}

// SchemaAttribute is an argument, a nested block, or an attribute that only the provider sets.
type SchemaAttribute struct {
	Name string `json:"name"`
	// Kind is string, number, bool, list, set, map or object. It is absent when it is not known.
	Kind string `json:"kind,omitempty"`
	// Block says that it is written as a nested block.
	Block    bool `json:"block,omitempty"`
	Required bool `json:"required,omitempty"`
	// ReadOnly says that a configuration can read it, but not set it.
	ReadOnly  bool `json:"read_only,omitempty"`
	Sensitive bool `json:"sensitive,omitempty"`
	// Default is the provider's default as JSON text, such as "\"gp3\"".
	Default string `json:"default,omitempty"`
	// Replaces says whether an edit replaces the object: always, sometimes or never. It is absent when that is not known.
	// For a block it is the effect of adding or removing one.
	Replaces string `json:"replaces,omitempty"`
}
