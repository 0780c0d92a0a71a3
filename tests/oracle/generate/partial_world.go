package generate

import (
	"encoding/json"
	"fmt"
	"slices"
)

// input is an input variable that any generated module may declare.
type input struct {
	name string
	kind valueKind
}

var inputs = []input{
	{"env", aString}, {"region", aString}, {"enabled", aBool}, {"public", aBool}, {"size", aNumber}, {"spare", aNumber},
	{"names", aList}, {"extra", aList}, {"zones", aSet}, {"tags", aMap}, {"owners", aMap},
	{"settings", anObject}, {"services", objectMap}, {"rules", objectList},
}

const objectType = "object({ name = string, open = optional(bool, false), note = optional(string), ports = optional(list(string), []) })"

var typeOf = map[valueKind]string{
	aString: "string", aBool: "bool", aNumber: "number", aList: "list(string)", aSet: "set(string)", aMap: "map(string)",
	anObject: objectType, objectMap: "map(" + objectType + ")", objectList: "list(" + objectType + ")",
}

// words are the strings that configurations spell out, as keys and as values. No configuration has one of the strangers.
var (
	words     = []string{"api", "web", "db", "ops"}
	strangers = []string{"aa", "x", "Zed"}
)

// world chooses the values of variables. Its choices are not among those that shrinking switches off.
type world struct {
	*dice
	number int
}

// The first worlds are not random.
const (
	emptyWorld = iota
	collidingWorld
	strangeWorld
)

func (v input) valueIn(w world) json.RawMessage {
	encoded, err := json.Marshal(w.value(v.kind, v.name))
	if err != nil {
		panic(err)
	}
	return encoded
}

func (w world) below(name string, limit int) int {
	if w.number == emptyWorld {
		return 0
	}
	return int(w.roll(fmt.Sprint("world ", w.number, name)) * float64(limit))
}

func (w world) word(name string) string {
	pool := slices.Concat([]string{""}, words, words, strangers)
	switch w.number {
	case collidingWorld:
		pool = words
	case strangeWorld:
		pool = strangers
	}
	return pool[w.below(name, len(pool))]
}

// members returns the elements of a list, which may repeat, or the keys of a map.
func (w world) members(name string) []string {
	switch w.number {
	case collidingWorld:
		return words
	case strangeWorld:
		return strangers[:2]
	}
	members := make([]string, w.below(name+" length", 4))
	for i := range members {
		members[i] = w.word(fmt.Sprint(name, i))
	}
	return members
}

func (w world) value(kind valueKind, name string) any {
	switch kind {
	case aString:
		return w.word(name)
	case aBool:
		return w.number == collidingWorld || w.below(name, 2) == 1
	case aNumber:
		return w.below(name, 5)
	case anObject:
		object := map[string]any{"name": w.word(name), "open": w.value(aBool, name+" open"), "ports": w.members(name + " ports")}
		if w.below(name+" has note", 2) == 1 {
			object["note"] = w.word(name + " note")
		}
		return object
	case aMap, objectMap:
		entries := map[string]any{}
		for _, key := range w.members(name) {
			entries[key] = w.value(map[valueKind]valueKind{aMap: aString, objectMap: anObject}[kind], name+" "+key)
		}
		return entries
	case objectList:
		objects := []any{}
		for i, member := range slices.Compact(slices.Sorted(slices.Values(w.members(name)))) {
			object := w.value(anObject, fmt.Sprint(name, i)).(map[string]any)
			object["name"] = member
			objects = append(objects, object)
		}
		return objects
	default:
		return w.members(name)
	}
}
