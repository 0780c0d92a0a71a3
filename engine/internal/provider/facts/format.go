package facts

import "encoding/json"

// formatVersion is the only version of the file format so far. docs/reference/facts.md describes it.
const formatVersion = 1

// file is a facts file as it is written.
type file struct {
	FormatVersion int                 `json:"format_version"`
	Providers     map[string]Provider `json:"providers"`
	// Types is keyed by type name, or by a pattern: a prefix that ends in "_", then "*".
	Types map[string]*entry `json:"types"`
}

// entry is what one file says about one type or pattern. A field that is absent changes nothing.
type entry struct {
	SameAs string `json:"same_as"`

	Always    []string `json:"always"`
	Sometimes []string `json:"sometimes"`
	Never     []string `json:"never"`
	Unknown   []string `json:"unknown"`
	Other     string   `json:"other"`

	// In these five, "!path" removes what an earlier entry said.
	Cleared  []string `json:"cleared"`
	Ordered  []string `json:"ordered"`
	Opaque   []string `json:"opaque"`
	Volatile []string `json:"volatile"`
	Planned  []string `json:"planned"`

	Normalize map[string]string          `json:"normalize"`
	Defaults  map[string]json.RawMessage `json:"defaults"`

	Unique        *Unique                       `json:"unique"`
	Identity      []string                      `json:"identity"`
	Spans         []string                      `json:"spans"`
	Links         map[string]*linkEntry         `json:"links"`
	Prerequisites map[string]*prerequisiteEntry `json:"needs"`
	Lookup        *Lookup                       `json:"lookup"`
	PlanNeedsAPI  *bool                         `json:"plan_needs_api"`
	HoldsData     *bool                         `json:"holds_data"`
}

// linkEntry is a Link as it is written. A null one removes what an earlier entry said.
type linkEntry struct {
	To        []string `json:"to"`
	MustExist *bool    `json:"must_exist"`
	OnDelete  string   `json:"on_delete"`
	LiftedBy  string   `json:"lifted_by"`
	Optional  *bool    `json:"optional"`
}

// prerequisiteEntry is a Prerequisite as it is written. A null one removes what an earlier entry said.
type prerequisiteEntry struct {
	From      []string          `json:"from"`
	Through   []string          `json:"through"`
	Then      string            `json:"then"`
	OrUnset   bool              `json:"or_unset"`
	When      []string          `json:"when"`
	Where     map[string]string `json:"where"`
	Caller    map[string]string `json:"caller"`
	Agree     map[string]string `json:"agree"`
	Any       bool              `json:"any"`
	Possible  bool              `json:"possible"`
	OnDestroy bool              `json:"on_destroy"`
}

// effectLists returns the entry's lists of arguments, indexed by their Effect.
func (e *entry) effectLists() [4][]string {
	return [...][]string{Unknown: e.Unknown, Never: e.Never, Sometimes: e.Sometimes, Always: e.Always}
}
