package heuristic

import (
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

func (t *Type) Plural() bool { return t.SingularName() != t.name }

// SingularName returns the type's name in the singular: "aws_subnet" for "aws_subnets".
func (t *Type) SingularName() string { return singular(t.name) }

// FileArgument is an argument of a data source that names a local file or folder.
type FileArgument struct {
	Name     string
	IsFolder bool
	// IsCommand says that it is a list of words, of which any may name a script.
	IsCommand bool
}

var fileArguments = []FileArgument{
	{Name: "filename"}, {Name: "source_dir", IsFolder: true}, {Name: "source_file"}, {Name: "working_dir", IsFolder: true},
	{Name: "program", IsCommand: true},
}

func (t *Type) FileArguments() []FileArgument { return fileArguments }

// Filters reads blocks in the style of aws, filter { name = "vpc-id", values = [x] }, when each asks for one value.
// That one becomes vpc_id = x. A filter on "tag:KEY" becomes an entry of tags, and one on "group-name" the name.
func (t *Type) Filters(args *value.Value) *value.Value {
	filters := field(args, "filter")
	if filters == nil || !filters.IsSequence() {
		return nil
	}
	asked, tags := map[string]*value.Value{}, map[string]*value.Value{}
	for i := range filters.Len() {
		name, values := field(filters.At(i), "name"), field(filters.At(i), "values")
		if name == nil || name.Kind() != value.StringKind || values == nil || !values.IsSequence() || values.Len() != 1 {
			return nil
		}
		if key, isTag := strings.CutPrefix(name.Str(), "tag:"); isTag {
			tags[key] = values.At(0)
		} else if lastOf(name.Str(), "-") == "name" {
			asked["name"] = values.At(0)
		} else {
			asked[strings.ReplaceAll(name.Str(), "-", "_")] = values.At(0)
		}
	}
	asked["tags"] = value.Object(tags)
	return value.Object(asked)
}

// field returns an attribute of an object, or nil.
func field(object *value.Value, name string) *value.Value {
	if object == nil || !object.IsMapping() {
		return nil
	}
	return object.Get(name)
}

// BuildsDocument is true of a type such as aws_iam_policy_document or google_iam_policy.
func (t *Type) BuildsDocument() bool {
	return t.LastWord() == "document" || t.name == "google_iam_policy"
}
