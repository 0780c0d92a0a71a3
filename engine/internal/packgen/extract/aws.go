package extract

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/packgen/gosource"
	"github.com/plangraph/plangraph/engine/internal/packgen/interp"
	"github.com/plangraph/plangraph/engine/internal/provider/pack"
)

// awsService reads the types of one of the aws provider's services, which lists them in four methods.
func (r *reader) awsService(decl *gosource.Decl) {
	service := r.Zero(r.Decl(decl).(interp.Type))
	for _, method := range []string{"SDKResources", "FrameworkResources", "SDKDataSources", "FrameworkDataSources"} {
		into, managed := &r.DataSources, strings.HasSuffix(method, "Resources")
		if managed {
			into = &r.Resources
		}
		entries := &interp.Slice{Partial: true}
		r.Run(schemaFuel, func() { entries = interp.AsSlice(r.CallMethod(service, method)) })
		into.Complete = into.Complete && !entries.Partial
		for _, v := range entries.Elements {
			name, ok := fieldOf(v, "TypeName").(string)
			if !ok {
				into.Complete = false
				continue
			}
			r.add(into, name, func(t *pack.Type) {
				object := r.Call(fieldOf(v, "Factory"))
				if isTuple(object) {
					r.frameworkType(t, object.(interp.Tuple)[0], managed)
				} else {
					r.sdkType(t, object, managed)
				}
				addAWSRegion(t, fieldOf(v, "Region"))
			})
		}
	}
}

// addAWSRegion adds the argument that the provider gives to each regional type. A change to it replaces the object.
func addAWSRegion(t *pack.Type, region interp.Value) {
	if region == nil {
		return
	}
	switch enabled := fieldOf(region, "IsOverrideEnabled"); {
	case !interp.Known(enabled):
		t.Block.Complete = false
	case enabled == true:
		a := pack.Attribute{Name: "region", Kind: pack.String, Flags: pack.Optional | pack.Computed}
		if own := t.Block.Attribute(a.Name); own != nil {
			a = *own
		}
		if a.Settable() {
			a.Effect, a.ReplacesWhen = pack.Replaces, nil
		}
		t.Block = with(t.Block, &a)
		if t.Unique != nil && !slices.Contains(t.Unique.Scope, a.Name) {
			t.Unique.Scope = append(t.Unique.Scope, a.Name)
		}
	}
}

// fieldOf returns a field of a struct, or an unknown value if v is no struct.
func fieldOf(v interp.Value, name string) interp.Value {
	if s := interp.AsStruct(v); s != nil {
		return s.Fields[name]
	}
	return interp.Unknown()
}

var camelWord = regexp.MustCompile(`CloudWatch|ARNs?|IDs?|AWS|CIDR|DNS|IAM|IOPS|IP|JSON|KMS|SNS|UR[IL]|VPC|[A-Z][a-z0-9]*|[a-z0-9]+`)

// snakeCase turns "KMSKeyID" into "kms_key_id".
func snakeCase(name string) string {
	return strings.ToLower(strings.Join(camelWord.FindAllString(name, -1), "_"))
}

// awsFlags holds bit flags that the aws provider's schema helpers take. Only their being distinct bits matters.
var awsFlags = map[string]int64{"attrrequired": 2, "attroptional": 4, "attrcomputed": 8}

// awsConstant gives the constants that the index of the aws provider's source lacks: those made with iota, and
// package names, in which a constant such as AttrKMSKeyID is its own name in snake case.
func awsConstant(constant string) (interp.Value, bool) {
	inModule, ok := strings.CutPrefix(constant, "github.com/hashicorp/terraform-provider-aws/")
	if !ok {
		return nil, false
	}
	if name, ok := strings.CutPrefix(inModule, "names.Attr"); ok {
		return snakeCase(name), true
	}
	flag, ok := awsFlags[strings.ToLower(shortName(inModule))]
	return flag, ok
}
