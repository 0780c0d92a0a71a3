package extract

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/packgen/interp"
	"github.com/plangraph/plangraph/engine/internal/provider/pack"
)

const (
	createFuel = 100_000
	// opTemplate is a string that the google provider makes from a template such as "networks/{{network}}", in Name.
	opTemplate = "template"
)

var (
	// notFollowed matches the functions that build a request, read the object back or wait. None locks or sets the id.
	notFollowed  = regexp.MustCompile(`\.(?i:expand|flatten|wait|find|sendrequest|retry)\w*$|Read$|Wait\w*$|^fmt\.Errorf$`)
	templateName = regexp.MustCompile(`\{\{%?(\w+)\}\}`)
)

// readCreate follows an SDK resource's create function, to see which locks it takes and what it makes the id from.
func (r *reader) readCreate(t *pack.Type, resource *interp.Struct) {
	var id interp.Value
	lock := func(name string, key interp.Value) {
		arguments, direct := argumentsIn(t, key)
		l := pack.Lock{Name: name, Arguments: arguments, Evidence: pack.Inferred}
		if direct {
			l.Evidence = pack.Stated
		}
		same := func(other pack.Lock) bool { return other.Name == l.Name && slices.Equal(other.Arguments, l.Arguments) }
		if (len(arguments) > 0 || interp.Known(key) && name != "") && !slices.ContainsFunc(t.Locks, same) {
			t.Locks = append(t.Locks, l)
		}
	}
	model := interp.Model{
		Call: func(name string, args interp.Args) (interp.Value, bool) {
			switch short := shortName(name); {
			case strings.HasSuffix(name, "/locks."+short) && !strings.HasPrefix(short, "Unlock"):
				lock(cmp.Or(constantPart(args.At(1)), constantPart(args.At(0))), args.At(0))
			case short == "Lock" && len(args) == 1:
				lock(constantPart(args[0]), args[0])
			case strings.HasPrefix(short, "ReplaceVars") && interp.Known(args.At(2)):
				template, _ := args[2].(string)
				return interp.Tuple{&interp.Term{Op: opTemplate, Name: template}, nil}, true
			case strings.HasSuffix(name, ".ResourceMetaData.Decode") && interp.AsStruct(args.At(0)) != nil:
				// The azurerm provider fills in a model from the arguments that its tags name.
				model := interp.AsStruct(args[0])
				for field, tag := range model.Type.Tags("tfschema") {
					key, _, _ := strings.Cut(tag, ",")
					model.Fields[field] = valueOf(opNew, key)
				}
				return nil, true
			case !notFollowed.MatchString(name):
				return nil, false
			}
			return &interp.Term{Op: interp.OpCall, Name: name}, true
		},
		Method: func(receiver interp.Value, name string, args interp.Args) (interp.Value, bool) {
			switch {
			case name == "Lock" && len(args) == 1:
				lock(constantPart(args[0]), args[0])
				return nil, true
			case !isResourceData(receiver):
				return nil, false
			case name == "SetId" && !interp.IsZero(args.At(0)):
				id = args.At(0)
			case name == "IsNewResource":
				return true, true
			}
			return readData(name, args)
		},
	}
	r.runWith(model, createFuel, func() {
		if f := resource.Fields["Create"]; f != nil {
			r.Call(f, resourceData)
		}
		for _, field := range []string{"CreateContext", "CreateWithoutTimeout"} {
			if f := resource.Fields[field]; f != nil {
				r.Call(f, interp.Unknown(), resourceData)
			}
		}
	})
	arguments, _ := argumentsIn(t, id)
	t.Unique = uniqueName(t, arguments)
}

// constantPart returns the text of a key, with "*" for each part that is not constant. It is "" if no part is.
func constantPart(key interp.Value) string {
	text, _ := keyText(key)
	if t := term(key, opTemplate); t != nil {
		text = templateName.ReplaceAllString(t.Name, "%")
	}
	if text = strings.NewReplacer("%d", "*", "%", "*").Replace(text); strings.Trim(text, "*") == "" {
		return ""
	}
	return text
}

// argumentsIn lists the top-level attributes that a value is made from, other than by a call to an API.
// direct reports that it is made only by joining them.
func argumentsIn(t *pack.Type, value interp.Value) (arguments []string, direct bool) {
	found := map[string]bool{}
	direct = true

	visit := func(v interp.Value) bool {
		part, ok := v.(*interp.Term)
		switch {
		case !ok:
		case part.Op == opNew:
			found[part.Name] = true
		case part.Op == opTemplate:
			for _, match := range templateName.FindAllStringSubmatch(part.Name, -1) {
				found[match[1]] = true
			}
		case part.Op == "+" || part.Name == "fmt.Sprintf":
		case part.Op == interp.OpMethod && part.Name != "ID" && part.Name != "String":
			direct = false
			return false
		case part.Op == interp.OpField:
			direct = false
			// Of an id that was just made from several arguments, a field such as VirtualNetworkName holds one.
			maker := term(part.Args[0], interp.OpCall)
			for i := 0; maker != nil && i < len(maker.Args); i++ {
				if arg := side(maker.Args[i]); arg != nil && arg.Name == snakeCase(part.Name) {
					found[arg.Name] = true
				}
			}
			return maker == nil
		default:
			direct = false
		}
		return true
	}
	interp.Walk(value, visit)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(found)), func(name string) bool { return t.Block.Attribute(name) == nil }), direct
}

// uniqueName infers the name that two objects cannot share from the arguments that an object's id is made from.
func uniqueName(t *pack.Type, inID []string) *pack.Unique {
	noun := t.Name[strings.LastIndex(t.Name, "_")+1:]
	for _, name := range []string{"name", noun + "_name", noun + "_id"} {
		a := t.Block.Attribute(name)
		if !slices.Contains(inID, name) || !a.Settable() || a.Effect != pack.Replaces {
			continue
		}
		unique := &pack.Unique{Name: name, Evidence: pack.Inferred}
		if t.Block.Attribute(name+"_prefix") != nil {
			unique.Prefix = name + "_prefix"
		}
		// The id may leave out a parent, so every other argument that could name one counts too.
		for _, a := range t.Block.Attributes {
			parent := a.Kind == pack.String && a.Effect == pack.Replaces && parentArgument.MatchString(a.Name) &&
				(a.Flags.Has(pack.Required) || !strings.Contains(a.Name, "_"))
			if a.Name != name && a.Name != unique.Prefix && a.Settable() && (parent || slices.Contains(inID, a.Name)) {
				unique.Scope = append(unique.Scope, a.Name)
			}
		}
		return unique
	}
	return nil
}

var parentArgument = regexp.MustCompile(`_(id|name|arn)$|^(project|zone|namespace)$`)
