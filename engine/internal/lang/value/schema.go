package value

// Schema is what evaluation needs to know about the type of a resource or data source whose attributes it reads.
// The real tools have it from the provider. Here provider.Type supplies it.
type Schema interface {
	// Closed reports whether objects inside the resource have only the attributes that we see. Otherwise the provider
	// may add some, and reading one that we lack is no error.
	Closed() bool
	// NeverEmpty reports whether an attribute of an existing object is never null or "".
	NeverEmpty(attribute string) bool
	// Single reports whether the unknown attribute at a dotted path is one value, and not a list, set or tuple.
	// afterApply says whether it is known after apply, as opposed to not known offline.
	Single(path string, afterApply bool) bool
}
