package config

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// Remote says where the files of a remote module are.
type Remote struct {
	// Dir is the module's folder, relative to the root module. It is "" if the module is not at hand.
	Dir string
	// Subfolder is the module's folder within its package, or "." for the top.
	Subfolder string
	// ForRelease says that the files were chosen for the version or ref that the call asks for.
	// Otherwise one folder stands for every release.
	ForRelease bool
	// IsGiven says that the folder is one of Options.Modules, and not a package that the host has supplied.
	IsGiven bool
	// Version is the release that was chosen for a registry module, if that is known.
	Version string
	// Refusal says why the host did not supply the module, if it tried to.
	Refusal string
}

// Remedy says how to supply a module that is not at hand. flag spells the --module flag that would do so.
func (r Remote) Remedy(flag string) string {
	if r.Refusal != "" {
		return "It was not downloaded: " + strings.TrimSuffix(r.Refusal, ".") + ". You can also say where it is with " + flag + "."
	}
	return "Pass --fetch to download it, run init, or say where it is with " + flag + "."
}

// FindRemote looks for a remote module in opts.Modules, and then among the packages that the host has supplied.
// With opts.AskForRemote, a module that is in neither becomes a need.
func FindRemote(files *source.Tree, opts Options, text, constraint string) Remote {
	if given := givenFolder(opts.Modules, parseLocation(text), constraint); given.Dir != "" {
		return given
	}
	return suppliedPackage(files, opts, text, constraint)
}

// givenFolder looks a source up in the folders that the user gave. The most specific entry wins: that with the longest
// subfolder, then one with the call's own constraint, then one with a version or ref, and then the newest version.
func givenFolder(folders map[string]string, remote location, constraint string) (found Remote) {
	bestScore := -1
	for _, entry := range slices.Sorted(maps.Keys(folders)) {
		text, release := cutRelease(entry)
		outer := parseLocation(text)
		below, inside := remote.within(outer)
		ownConstraint := remote.registry && release != "" && spellConstraint(constraint) == withoutSpaces(release)
		if !inside || release != "" && !ownConstraint && !remote.asksFor(release, constraint) {
			continue
		}
		forRelease := release != "" || outer.ref != ""
		score := 3 * len(strings.TrimPrefix(outer.subdir, "."))
		if ownConstraint {
			score, release = score+2, ""
		} else if forRelease {
			score++
		}
		if score > bestScore || score == bestScore && isNewer(release, found.Version) {
			bestScore = score
			found = Remote{Dir: path.Join(cmp.Or(slashed(folders[entry]), "."), below), Subfolder: remote.subdir, ForRelease: forRelease, IsGiven: true, Version: release}
		}
	}
	return found
}

// MissingModule names a module that is not at hand, as the input that would supply it. text has no credentials.
func MissingModule(text, constraint string) wire.Input {
	input := wire.Input{Kind: wire.InputModule, Name: text}
	switch remote := parseLocation(text); {
	case isLocal(text) || !remote.valid:
	case remote.ref != "":
		input.Key = text
	case remote.registry:
		input.Key, input.Version = text+"@"+spellConstraint(constraint), strings.TrimSpace(constraint)
	default:
		input.Key = text + "@" + unpinned
	}
	return input
}

// unpinned stands for the release of a call that has neither a version nor a ref.
const unpinned = "HEAD"

// spellConstraint gives a version constraint as it follows the "@" of a key. A single release gets its "=", since
// SOURCE@1.2.0 would also supply the calls whose ranges allow 1.2.0.
func spellConstraint(constraint string) string {
	if release := exactRelease(constraint); release != nil {
		return "=" + release.String()
	}
	return cmp.Or(withoutSpaces(constraint), unpinned)
}

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

// cutRelease divides SOURCE@VERSION. The "@" of git@example.com:net.git does not start a version, nor does that of ?ref=net@2.
func cutRelease(entry string) (text, release string) {
	at := strings.LastIndexByte(entry, '@')
	if at < 0 || strings.ContainsAny(entry[at:], "/:") || strings.Contains(entry[:at], "ref=") {
		return entry, ""
	}
	return entry[:at], entry[at+1:]
}

// asksFor reports whether a call of l may get a release: by its version constraint for a registry, and else by its ref.
func (l location) asksFor(release, constraint string) bool {
	if !l.registry {
		return strings.TrimPrefix(cmp.Or(l.ref, unpinned), "v") == strings.TrimPrefix(release, "v")
	}
	v, err := version.NewVersion(release)
	if err != nil {
		return false
	}
	if v.Prerelease() != "" { // Only a constraint that names a prerelease selects it.
		return v.Equal(exactRelease(constraint))
	}
	return satisfies(release, constraint)
}

// exactRelease returns the release that a constraint such as "= 1.2.0" names, or nil if it allows several.
func exactRelease(constraint string) *version.Version {
	release, _ := version.NewVersion(strings.TrimLeft(strings.TrimSpace(constraint), "= "))
	return release
}

func isNewer(release, other string) bool {
	a, errA := version.NewVersion(release)
	b, errB := version.NewVersion(other)
	return errA == nil && errB == nil && a.GreaterThan(b)
}

// suppliedPackage looks a source up in the host's answers.
func suppliedPackage(files *source.Tree, opts Options, text, constraint string) Remote {
	address, subfolder := splitPackage(text, opts.Engine)
	supplied, refusal := files.Package(address, strings.TrimSpace(constraint), opts.AskForRemote)
	if supplied == nil {
		return Remote{Refusal: refusal}
	}
	subfolder = path.Join(".", supplied.Subfolder, subfolder)
	return Remote{Dir: path.Join(supplied.Folder, subfolder), Subfolder: subfolder, ForRelease: true, Version: supplied.Version}
}

// splitPackage divides a source into the address that a host downloads, and the subfolder in what that gives:
//
//	corp/vpc/aws//modules/x            becomes  registry.terraform.io/corp/vpc/aws  and  modules/x
//	github.com/corp/net/x?ref=v1       becomes  github.com/corp/net?ref=v1          and  x
//	https://example.com/net.zip//*/x   becomes  https://example.com/net.zip//*/x    and  nothing
//
// A subfolder with a wildcard stays in the address, since only the host can list the package.
func splitPackage(text string, engine wire.Engine) (address, subfolder string) {
	remote := parseLocation(text)
	if strings.Contains(remote.subdir, "*") {
		return text, ""
	}
	address, query, hasQuery := strings.Cut(text, "?")
	scheme := ""
	if before, after, found := strings.Cut(address, "://"); found {
		scheme, address = before+"://", after
	}
	address, _, _ = strings.Cut(address, "//")
	switch parts := strings.Split(address, "/"); {
	case remote.registry && len(parts) == 3 && engine == wire.OpenTofu:
		address = "registry.opentofu.org/" + address
	case remote.registry && len(parts) == 3:
		address = "registry.terraform.io/" + address
	case remote.shorthand && len(parts) > 3:
		address = strings.Join(parts[:3], "/")
	}
	if query, _, _ = strings.Cut(query, "//"); hasQuery {
		address += "?" + query
	}
	return scheme + address, remote.subdir
}

// PathModule returns the value of path.module. For a remote module that is where init would install it, wherever its files
// are in the request. So the value is the same for every release, and is the one that a real state holds.
func (tree *Tree) PathModule() string { return cmp.Or(tree.installedAs, tree.Dir) }

// manifestKey returns the name under which init installs the module of a call: the names of the calls, joined by dots.
func (tree *Tree) manifestKey() string {
	key := tree.Call.Name
	for t := tree.Parent; t.Call != nil; t = t.Parent {
		key = t.Call.Name + "." + key
	}
	return key
}

// openRemote loads a module that init did not install, and makes its files readable where init would have put them.
func (l *loader) openRemote(child *Tree, remote Remote) {
	child.Remote, child.packageAs = remote, path.Join(source.InstallDir, child.manifestKey())
	if top, whole := strings.CutSuffix(remote.Dir, "/"+remote.Subfolder); whole {
		l.files.Mount(child.packageAs, top)
	}
	l.mount(child, path.Join(child.packageAs, remote.Subfolder), remote.Dir)
	l.openRequired(child, remote.Dir)
}

// mount gives a module the path.module installedAs, unless that is outside its package.
func (l *loader) mount(child *Tree, installedAs, dir string) {
	if child.packageAs != "" && strings.HasPrefix(installedAs+"/", child.packageAs+"/") {
		child.installedAs = installedAs
		l.files.Mount(installedAs, dir)
	}
}
