package planfile

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/wire"
)

// The files in a saved plan's zip archive. tfstate-prev is not read, because it lacks the dependencies that the plan
// updated.
const (
	planMember     = "tfplan"
	stateMember    = "tfstate"
	manifestMember = "tfconfig/modules.json"
	// A configuration file is stored as "tfconfig/m-KEY/NAME", where KEY is the key of its module in the manifest.
	modulePrefix = "tfconfig/m-"
)

func (r *reader) readSaved(raw []byte) *hcl.Diagnostic {
	members, err := r.unpack(raw)
	if err != nil {
		return r.Damaged(err)
	}
	if members[planMember] == nil {
		return r.Errorf("not-a", "Not a", `The file given as the plan is a zip archive with no plan in it. If a CI system packed the plan, unpack it first; `+
			`otherwise run "terraform plan -out=PLANFILE", or the same with tofu.`)
	}
	if err := r.readProtobuf(members[planMember]); err != nil {
		return r.Damaged(err)
	}
	if members[stateMember] == nil {
		return r.Damaged(errors.New("it has no state"))
	}
	if problem := r.readPrior(members[stateMember]); problem != nil {
		return problem
	}
	if r.plan.Files, err = configFiles(members); err != nil {
		return r.Damaged(err)
	}
	return nil
}

var errArchive = errors.New("it is cut short or damaged, as happens when a saved plan is copied as text")

// unpack returns the files of the archive that are used. It checks their declared sizes against the limits first, and
// package zip refuses data that is longer than declared.
func (r *reader) unpack(raw []byte) (map[string][]byte, error) {
	if err := r.Budget.DocumentBytes.Check(int64(len(raw))); err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if err != nil {
		return nil, errArchive
	}
	var wanted []*zip.File
	var total int64
	for _, file := range archive.File {
		if file.Name != planMember && file.Name != stateMember && !strings.HasPrefix(file.Name, "tfconfig/") {
			continue
		}
		wanted = append(wanted, file)
		const huge = 1 << 40
		total += int64(min(file.UncompressedSize64, huge)) //nolint:gosec // The size is capped.
		if err := cmp.Or(r.Budget.DocumentBytes.Check(total), r.Budget.Files.Check(int64(len(wanted)))); err != nil {
			return nil, err
		}
	}
	if err := r.Memory.Add(total); err != nil {
		return nil, err
	}
	members := make(map[string][]byte, len(wanted))
	for _, file := range wanted {
		if members[file.Name], err = readMember(file); err != nil {
			return nil, errArchive
		}
	}
	return members, nil
}

func readMember(file *zip.File) ([]byte, error) {
	member, err := file.Open()
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(member)
	return content, errors.Join(err, member.Close())
}

// configFiles returns the configuration in a saved plan, with each file at the path that it had on disk.
func configFiles(members map[string][]byte) (map[string]wire.Content, error) {
	var entries []config.InstalledModule // The saved plan's manifest has the same fields as the one that init writes.
	if json.Unmarshal(members[manifestMember], &entries) != nil {
		return nil, errors.New("its list of modules is damaged")
	}
	dirs := make(map[string]string, len(entries))
	for i, entry := range entries {
		entries[i].Dir = relativeDir(entry.Dir)
		dirs[entry.Key] = entries[i].Dir
	}
	if dirs[""] != "." {
		return nil, errors.New("it was not made in its root module's folder")
	}
	files := map[string]wire.Content{}
	for _, member := range slices.Sorted(maps.Keys(members)) {
		rest, isFile := strings.CutPrefix(member, modulePrefix)
		key, name, _ := strings.Cut(rest, "/")
		if dir, listed := dirs[key]; isFile && listed && name != "" {
			files[path.Join(dir, path.Base(name))] = members[member]
		}
	}
	manifest, err := json.Marshal(map[string]any{"Modules": entries})
	if err != nil {
		return nil, fmt.Errorf("listing its modules: %w", err)
	}
	files[config.ManifestPath] = manifest
	return files, nil
}

// relativeDir returns a module's folder relative to the root module. With TF_DATA_DIR set, init records absolute paths;
// those are placed under .terraform/modules.
func relativeDir(dir string) string {
	dir = strings.ReplaceAll(dir, `\`, "/")
	if path.IsAbs(dir) || strings.Index(dir, ":/") == 1 {
		return path.Join(".terraform/modules", strings.Replace(dir, ":", "", 1))
	}
	return path.Clean(dir)
}
