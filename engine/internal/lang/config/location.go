package config

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/redact"
)

// location is a remote module source in normal form, so that different spellings of one source compare equal.
type location struct {
	// pkg names the package, such as "github.com/acme/network". It has no "git::" prefix, scheme, user, ".git" or public
	// registry host.
	pkg string
	// subdir is "." for the top of the package. ref is a git ref, or whatever else in the query may select a release.
	subdir, ref string
	registry    bool
	// shorthand marks a source such as "github.com/acme/network/modules/a", whose subfolder needs no "//".
	shorthand bool
	// valid is false for a text that neither tool can download, such as a folder with no "./".
	valid bool
}

func isLocal(source string) bool {
	first, _, _ := strings.Cut(slashed(source), "/")
	return first == "." || first == ".."
}

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

func parseLocation(source string) location {
	rest, query, _ := strings.Cut(slashed(source), "?")
	explicit := strings.Contains(rest, "::") || strings.Contains(rest, "://") || strings.Contains(rest, "@")
	for _, mark := range []string{"::", "://"} {
		if _, after, found := strings.Cut(rest, mark); found {
			rest = after
		}
	}
	// The subfolder may also follow the query, as in "?ref=v1//modules/a".
	query, lateSubdir, _ := strings.Cut(query, "//")
	rest, subdir, _ := strings.Cut(rest, "//")
	if user, after, found := strings.Cut(rest, "@"); found && !strings.Contains(user, "/") {
		rest = after
	}
	parts := strings.Split(strings.TrimSuffix(strings.ToLower(rest), "/"), "/")
	host := parts[0]
	gitHost := host == "github.com" || host == "bitbucket.org"
	if gitHost && !explicit && len(parts) > 3 {
		subdir = path.Join(strings.Join(strings.Split(rest, "/")[3:], "/"), subdir)
		parts = parts[:3]
	}
	hasHost := strings.ContainsAny(host, ".:") || host == "localhost"
	l := location{
		subdir: path.Join(".", subdir, lateSubdir), ref: releaseIn(query), shorthand: gitHost && !explicit,
		registry: !explicit && !gitHost && host != "" && (len(parts) == 3 && !hasHost || len(parts) == 4 && hasHost),
	}
	l.valid = explicit || hasHost || l.registry || strings.HasPrefix(source, "/")
	if host == "registry.terraform.io" || host == "registry.opentofu.org" {
		parts = parts[1:]
	}
	l.pkg = strings.TrimSuffix(strings.Replace(strings.Join(parts, "/"), ":", "/", 1), ".git")
	return l
}

// releaseIn returns a query's ref. If it has none, any other parameter may select the release, as in "vpc.zip?version=2",
// unless it only says how to download or is a credential.
func releaseIn(query string) string {
	params, _ := url.ParseQuery(query)
	if params.Has("ref") {
		return params.Get("ref")
	}
	return strings.Join(slices.DeleteFunc(strings.Split(redact.URLs("?" + query)[1:], "&"), func(parameter string) bool {
		name, value, _ := strings.Cut(parameter, "=")
		return name == "archive" || name == "depth" || value == redact.Mask
	}), "&")
}

// within reports whether l is inside outer, and returns its folder relative to outer's. An outer with no ref matches any
// ref.
func (l location) within(outer location) (string, bool) {
	switch {
	case l.pkg != outer.pkg || outer.ref != "" && outer.ref != l.ref:
		return "", false
	case outer.subdir == ".":
		return l.subdir, true
	}
	return strings.CutPrefix(l.subdir+"/", outer.subdir+"/")
}

// IsLocal reports whether the call's source is a folder, and not a package to download.
func (c *Call) IsLocal() bool { return isLocal(c.Source) }

// SameModule reports whether two calls ask for the same module, however they spell its source and whichever release they ask for.
func (c *Call) SameModule(other *Call) bool {
	if c.IsLocal() || other.IsLocal() {
		return path.Clean(slashed(c.Source)) == path.Clean(slashed(other.Source))
	}
	a, b := parseLocation(c.Source), parseLocation(other.Source)
	return a.pkg == b.pkg && a.subdir == b.subdir
}

// Release returns the version constraint or the git ref that the call asks for, or "".
func (c *Call) Release() string {
	return cmp.Or(strings.TrimSpace(c.Version), parseLocation(c.Source).ref)
}

// SameRelease reports whether two calls ask for the same release, however they space it.
func (c *Call) SameRelease(other *Call) bool {
	return withoutSpaces(c.Release()) == withoutSpaces(other.Release())
}

// AllowsSeveralReleases reports whether the call is of a registry module, and names no exact version.
func (c *Call) AllowsSeveralReleases() bool {
	return parseLocation(c.Source).registry && exactRelease(c.Version) == nil
}

// ReleaseRange returns the place that says which release the call asks for: its version, or else its source.
func (c *Call) ReleaseRange() hcl.Range {
	if c.VersionExpr != nil {
		return c.VersionExpr.Range()
	}
	return c.SourceRange
}
