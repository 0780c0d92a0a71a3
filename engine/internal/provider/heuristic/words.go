package heuristic

import (
	"slices"
	"strings"
	"unicode"
)

// Family returns a type's name without any word for a version, wherever that stands.
func Family(typeName string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(typeName, "_"), isVersion), "_")
}

func isVersion(word string) bool {
	return len(word) > 1 && word[0] == 'v' && unicode.IsDigit(rune(word[1]))
}

// nounOf returns a type's name without its provider and version: "config_map" for "kubernetes_config_map_v1".
func nounOf(typeName string) string {
	_, rest, _ := strings.Cut(Family(typeName), "_")
	return rest
}

// subjectOf returns what an argument is about: "store" for "store_ids", "stores" and "store.name".
func subjectOf(path string) string {
	path = singular(path)
	for _, ending := range []string{"id", "name", "arn", "key", "slug"} {
		if rest, found := strings.CutSuffix(path, ending); found && strings.LastIndexAny(rest, "._") == len(rest)-1 {
			path = singular(strings.TrimRight(rest, "._"))
			break
		}
	}
	return lastOf(path, ".")
}

func singular(word string) string {
	switch {
	case strings.HasSuffix(word, "ies"):
		return strings.TrimSuffix(word, "ies") + "y"
	case strings.HasSuffix(word, "sses"), strings.HasSuffix(word, "xes"):
		return strings.TrimSuffix(word, "es")
	case strings.HasSuffix(word, "ss"):
		return word
	default:
		return strings.TrimSuffix(word, "s")
	}
}

// lastOf returns what follows the last of the separators in s, or all of s if it has none.
func lastOf(s, separators string) string { return s[strings.LastIndexAny(s, separators)+1:] }

// endsWithWords reports whether s ends in the whole words of ending: "backup_store" ends with "store", and "restore" does not.
func endsWithWords(s, ending string) bool {
	rest, ends := strings.CutSuffix(s, ending)
	return ends && ending != "" && (rest == "" || strings.HasSuffix(rest, "_"))
}

// endsInAny reports whether the last name in a path ends with the words of one of the endings.
func endsInAny(path string, endings []string) bool {
	name := lastOf(path, ".")
	return slices.ContainsFunc(endings, func(ending string) bool { return endsWithWords(name, ending) })
}

// scopeWords tell apart two types that are the same thing in different scopes, and so never one object.
var scopeWords = []string{"region", "regional", "global", "cluster", "organization", "folder", "project", "user", "group"}

// MaySupersede holds if one name only adds words to the other, as snowflake_grant_to_account_role does to snowflake_grant_to_role,
// or if two grants differ in their last word, as an iam_member and an iam_binding do.
func (t *Type) MaySupersede(otherType string) bool {
	own, other := strings.Split(t.name, "_"), strings.Split(otherType, "_")
	lacking := func(words, from []string) []string {
		return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(from, word) })
	}
	added, dropped := lacking(own, other), lacking(other, own)
	if own[0] != other[0] || slices.ContainsFunc(slices.Concat(added, dropped), func(word string) bool { return slices.Contains(scopeWords, word) }) {
		return false
	}
	if own[len(own)-1] == other[len(other)-1] {
		return len(added) == 0 || len(dropped) == 0
	}
	return len(added) == 1 && len(dropped) == 1 && endsInAny(t.name, grantEndings) && endsInAny(otherType, grantEndings)
}
