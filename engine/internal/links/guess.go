package links

import (
	"slices"
	"strings"
	"unicode"

	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/wire"
)

// This file holds what the names of arguments and types suggest where the facts are silent.

// identifiers are the attributes by which providers identify an object.
var identifiers = []string{"id", "arn", "self_link", "self_link_unique", "uid", "uuid", "guid", "urn"}

// descriptive are the arguments that describe an object, and link it to nothing.
var descriptive = []string{
	"tags", "tags_all", "tag", "labels", "effective_labels", "terraform_labels", "annotations", "description", "comment", "comments",
	"display_name", "title", "message", "notes", "region", "location", "triggers", "keepers", "selector", "match_labels",
}

// mentioning are the endings of arguments whose text may mention an object without using it.
var mentioning = []string{
	"policy", "environment", "env", "variables", "user_data_base64", "content", "value", "values", "data", "dimensions", "query",
}

// parents are the arguments that say what an object is inside. They mean the same in any type.
var parents = []string{
	"account", "app", "bucket", "catalog", "cluster", "database", "datacenter", "environment", "folder", "instance", "keyspace", "mount",
	"namespace", "org", "organization", "partition", "project", "realm", "region", "repo", "repository", "schema", "server", "site",
	"space", "stack", "tenant", "vhost", "workspace", "zone",
}

// places are the arguments that say where an object lives.
var places = slices.Concat(parents, []string{"backend", "domain", "group", "host", "location", "owner", "parent", "path", "team", "type"})

// handles are the arguments by which an object may be known, beside its name or in place of one.
var handles = []string{"key", "slug", "identifier", "username", "login", "path"}

// plain are the endings of arguments whose value is of use by itself, even where it tells objects apart.
var plain = []string{"cidr_block", "port", "priority", "number", "method", "pattern"}

// roles maps an argument that says what part an object plays to the kinds of object that may play it.
var roles = map[string][]string{"owner": {"user", "role", "team", "group"}, "username": {"user"}, "member": {"user"}, "backend": {"mount"}}

// shaping are the endings of arguments that few APIs can change in an existing object.
var shaping = []string{"name", "image", "port", "protocol", "cidr", "cidr_block", "range", "family", "engine", "kind", "algorithm", "public_key"}

// noun returns a type's name without its provider and version: "config_map" for "kubernetes_config_map_v1".
func noun(typeName string) string {
	_, rest, _ := strings.Cut(Family(typeName), "_")
	return rest
}

// Family returns a type's name without any word for a version, wherever that stands.
func Family(typeName string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(typeName, "_"), isVersion), "_")
}

func isVersion(word string) bool {
	return len(word) > 1 && word[0] == 'v' && unicode.IsDigit(rune(word[1]))
}

// stem returns what an argument is about: "store" for "store_ids", "stores" and "store.name".
func stem(path string) string {
	path = Singular(path)
	for _, ending := range []string{"id", "name", "arn", "key", "slug"} {
		if rest, found := strings.CutSuffix(path, ending); found && strings.LastIndexAny(rest, "._") == len(rest)-1 {
			path = Singular(strings.TrimRight(rest, "._"))
			break
		}
	}
	return LastOf(path, ".")
}

// endsWithWords reports whether the last words of s, which "_" parts, are those of ending.
func endsWithWords(s, ending string) bool {
	return ending != "" && (s == ending || strings.HasSuffix(s, "_"+ending))
}

// pointsAt reports whether an argument is called after a type, as "store_id" and "backup_store" are after "acme_store".
func pointsAt(path, typeName string) bool {
	about, kind := stem(path), Singular(noun(typeName))
	return endsWithWords(kind, about) || endsWithWords(about, kind) || endsWithWords(Singular(LastOf(path, ".")), kind) ||
		slices.Contains(roles[about], kind)
}

func Singular(word string) string {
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

func endsInAny(path string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return endsWithWords(LastOf(path, "."), ending) })
}

// product returns the first word of a type after its provider, which in a large provider names the service.
func product(typeName string) string {
	first, _, _ := strings.Cut(noun(typeName), "_")
	return first
}

// placesObject reports whether an argument seems to name an object's parent or place.
func placesObject(name string) bool {
	if about := stem(name); about != name && about != Singular(name) {
		return about != "" && !strings.HasSuffix(name, "s") && !endsWithWords(about, "image") && name != "display_name"
	}
	return slices.Contains(places, name)
}

// SuspectedCause returns an argument that is planned to change in place, but may well force a replacement, or "".
// With everyUnknown, that is any argument of which the facts say nothing, and otherwise one whose name suggests it.
func SuspectedCause(c *change.Change, everyUnknown bool) string {
	for _, d := range c.Differences {
		top := d.Top()
		suggests := placesObject(top) || endsInAny(top, shaping)
		if c.Action == wire.Update && !c.NotApplied && !slices.Contains(descriptive, top) && (d.Effect == facts.Sometimes || d.Effect == facts.Unknown && (suggests || everyUnknown)) {
			return d.Path
		}
	}
	return ""
}

func mentions(path string) bool { return endsInAny(path, mentioning) }

// Describes reports whether an argument is one that APIs change in place: a tag, a description, a policy or the like.
func Describes(argument string) bool {
	return !placesObject(argument) && (slices.Contains(descriptive, argument) || endsWithWords(argument, "policy"))
}

// distinctive reports whether an identifier is too unusual to be equal to another value by chance.
func distinctive(id string) bool {
	const shortest = 8
	return len(id) >= shortest && strings.ContainsAny(id, "0123456789")
}

// NameOf returns the argument that holds an object's name, or "" when it sets none.
func (sd *Side) NameOf(c *change.Change) string {
	kind := LastOf(noun(c.Addr.Type), "_")
	candidates := []string{"name", "metadata.name", kind + "_name", kind}
	if unique, known := sd.FactsOf(c).Unique(); known {
		candidates = []string{unique.Name}
	} else if !sd.FactsOf(c).Listed() {
		candidates = append(candidates, handles...)
	}
	for _, path := range candidates {
		if r := sd.Read(c, path); len(r) > 0 && !r[0].IsSequence() && !r[0].IsMapping() {
			return path
		}
	}
	return ""
}

// identifies reports whether an attribute stands for its object, as an id or a name does, and is not a plain value.
func (ix *Index) identifies(c *change.Change, attribute string) bool {
	return slices.Contains(identifiers, attribute) || ix.names(c, attribute) && !endsInAny(attribute, plain) ||
		stem(attribute) != attribute && endsWithWords(noun(c.Addr.Type), stem(attribute))
}

// names reports whether an attribute is its object's name.
func (ix *Index) names(c *change.Change, attribute string) bool {
	unique, known := ix.FactsOf(c).Unique()
	return attribute == "name" || attribute == "metadata.name" || known && attribute == unique.Name && !strings.HasSuffix(attribute, "_id") &&
		!slices.ContainsFunc(ix.FactsOf(c).Links(), func(l facts.Link) bool { return l.Path == attribute })
}
