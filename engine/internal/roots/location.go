package roots

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/provider"
)

// Location is where a state is stored. It may hold secrets, so no message quotes it. The zero value is an unknown place.
type Location struct {
	stateKey
	// store holds the settings that tell apart two stores of one backend, such as the bucket. One that is not known is "":
	// a backend block often leaves it to init's -backend-config.
	store [2]string
	// workspacePrefix is where the states of the other workspaces are. Roots that differ in it alone are meant to be
	// applied in those workspaces, so they are different roots, although the default workspace is one place for both.
	workspacePrefix string
}

// stateKey is a backend's type, and the state's name within one store: its key, path or workspace.
type stateKey struct{ backend, name string }

// backend says how one type of backend names a state.
type backend struct {
	store []string
	name  func(s *backendSettings) string
}

var backends = map[string]backend{
	"local": {name: func(s *backendSettings) string {
		if s.workspace == "default" {
			return path.Join(s.dir, s.optional("path", "terraform.tfstate"))
		}
		return path.Join(s.dir, s.optional("workspace_dir", "terraform.tfstate.d"), s.workspace, "terraform.tfstate")
	}},
	"s3":  {[]string{"bucket"}, func(s *backendSettings) string { return s.belowPrefix("env:") }},
	"oci": {[]string{"bucket", "namespace"}, func(s *backendSettings) string { return s.belowPrefix("tf-state-env") }},
	"gcs": {[]string{"bucket"}, func(s *backendSettings) string {
		return strings.TrimPrefix(path.Join(s.optional("prefix", ""), s.workspace+".tfstate"), "/")
	}},
	"azurerm": {[]string{"storage_account_name", "container_name"}, func(s *backendSettings) string { return s.required("key") + s.suffix("env:") }},
	"consul":  {[]string{"address"}, func(s *backendSettings) string { return s.required("path") + s.suffix("-env:") }},
	"http":    {name: func(s *backendSettings) string { return strings.TrimSuffix(s.required("address"), "/") }},
	"oss":     {[]string{"bucket"}, (*backendSettings).prefixAndKey},
	"cos":     {[]string{"bucket"}, (*backendSettings).prefixAndKey},
	"pg":      {[]string{"conn_str"}, func(s *backendSettings) string { return s.required("schema_name") + s.suffix("/") }},
	"kubernetes": {[]string{"namespace"}, func(s *backendSettings) string {
		return s.required("secret_suffix") + s.suffix("/")
	}},
	"remote": {[]string{"organization"}, (*backendSettings).remoteWorkspace},
}

// locate returns the place of a workspace's state, given a backend's type and settings. dir is the folder of the root
// that has those settings.
func locate(backendType string, settings, workspace *value.Value, dir string) Location {
	if backendType == "cloud" {
		backendType = "remote"
	}
	b, supported := backends[backendType]
	if !supported {
		return Location{}
	}
	s := &backendSettings{settings: settings, dir: dir}
	s.workspace = s.text(workspace, "default")
	l := Location{stateKey: stateKey{backendType, b.name(s)}}
	if s.incomplete {
		return Location{}
	}
	l.workspacePrefix = s.optional("workspace_key_prefix", "")
	for i := range l.store {
		if l.store[i] = "-"; i < len(b.store) {
			l.store[i] = s.optional(b.store[i], "")
		}
	}
	return l
}

func locateRead(read provider.StateRead, dir string) Location {
	return locate(read.Backend, read.Config, read.Workspace, dir)
}

// isExact reports whether all of the location is known.
func (l Location) isExact() bool { return !slices.Contains(l.store[:], "") }

// differsFrom reports whether two locations are known to be different places.
func (l Location) differsFrom(other Location) bool {
	if l == (Location{}) || other == (Location{}) {
		return false
	}
	for i, own := range l.store {
		if own != other.store[i] && own != "" && other.store[i] != "" {
			return true
		}
	}
	return l.stateKey != other.stateKey
}

// isLikely reports whether two known locations are likely to be one place.
// A name that every root could have, in a store that is not known, says too little.
func (l Location) isLikely(other Location) bool {
	return !l.differsFrom(other) && (l.isExact() && other.isExact() || l.name != "terraform.tfstate" && l.name != "default.tfstate")
}

// backendSettings reads the settings of a backend.
type backendSettings struct {
	settings       *value.Value
	workspace, dir string
	// incomplete says that a setting which was read is not known.
	incomplete bool
}

func (s *backendSettings) text(v *value.Value, fallback string) string {
	switch {
	case v == nil || v.IsNull():
		return fallback
	case v.Kind() == value.StringKind:
		return cmp.Or(v.Str(), fallback)
	default:
		s.incomplete = true
		return ""
	}
}

// attribute returns an attribute of an object, or of the one object in a list. It is nil if there is none.
func attribute(object *value.Value, name string) *value.Value {
	if object != nil && object.IsSequence() && object.Len() == 1 {
		object = object.At(0)
	}
	if object == nil {
		return nil
	}
	if v, err := value.GetAttr(object, name); err == nil {
		return v
	}
	return nil
}

func (s *backendSettings) optional(name, fallback string) string {
	return s.text(attribute(s.settings, name), fallback)
}

func (s *backendSettings) required(name string) string {
	text := s.optional(name, "")
	s.incomplete = s.incomplete || text == ""
	return text
}

// suffix is what follows the name of a state that is not in the default workspace.
func (s *backendSettings) suffix(separator string) string {
	if s.workspace == "default" {
		return ""
	}
	return separator + s.workspace
}

func (s *backendSettings) belowPrefix(defaultPrefix string) string {
	if s.workspace == "default" {
		return s.required("key")
	}
	return path.Join(s.optional("workspace_key_prefix", defaultPrefix), s.workspace, s.required("key"))
}

func (s *backendSettings) prefixAndKey() string {
	return path.Join(s.optional("prefix", "")+s.suffix("/"), s.optional("key", "terraform.tfstate"))
}

// remoteWorkspace is the name of a workspace in HCP Terraform. The block names it, or else the selected workspace does.
func (s *backendSettings) remoteWorkspace() string {
	workspaces := attribute(s.settings, "workspaces")
	if name := s.text(attribute(workspaces, "name"), ""); name != "" {
		return name
	}
	s.incomplete = s.incomplete || s.workspace == "default"
	return s.text(attribute(workspaces, "prefix"), "") + s.workspace
}
