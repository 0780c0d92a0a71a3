package gather

import (
	"bytes"
	"encoding/json"
	"path"
	"path/filepath"
)

const (
	defaultDataDir = ".terraform"
	// moduleManifest is where the engine looks for the list of modules that init installed.
	moduleManifest = defaultDataDir + "/modules/modules.json"
)

// modulesDir is the folder that init installs modules in, as a path from the root module.
func (t *Tree) modulesDir() string { return path.Join(t.dataDir, "modules") }

// workspaceFile is the file that names the selected workspace, as a path from the root module.
func (t *Tree) workspaceFile() string { return path.Join(t.dataDir, "environment") }

// SelectedWorkspace returns the workspace that "terraform workspace select" recorded, or "" if there is none.
func (t *Tree) SelectedWorkspace() string {
	name, _ := t.Read(t.workspaceFile()) // The real tools also fall back to the default.
	return string(bytes.TrimSpace(name))
}

// readManifest reads the list of installed modules. Under an absolute TF_DATA_DIR, init records absolute folders.
// Those become paths from the root module, which is the only kind that the engine takes.
func (t *Tree) readManifest() ([]byte, error) {
	name := t.Name(path.Join(t.modulesDir(), "modules.json"))
	content, err := t.readFile(name)
	if err != nil {
		return nil, err
	}
	return t.withRelativeFolders(name, content), nil
}

func (t *Tree) withRelativeFolders(name string, content []byte) []byte {
	var manifest struct{ Modules []map[string]any }
	if json.Unmarshal(content, &manifest) != nil {
		return content // The engine reports it.
	}
	owner, _ := t.owner(name)
	changed := false
	for _, module := range manifest.Modules {
		if dir, _ := module["Dir"].(string); filepath.IsAbs(dir) {
			module["Dir"], changed = relative(owner.dir, path.Clean(filepath.ToSlash(dir[len(filepath.VolumeName(dir)):]))[1:]), true
		}
	}
	if rewritten, err := json.Marshal(manifest); err == nil && changed {
		return rewritten
	}
	return content
}
