// Package realtool runs OpenTofu and Terraform in throwaway folders, and records the order of their applies.
package realtool

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/scenario"
)

// The files in which a workspace keeps its state, and the tool's settings, which start out empty.
const (
	StateFile    = "terraform.tfstate"
	SettingsFile = "settings.tfrc"
)

// Tool is an installed release of OpenTofu or Terraform.
type Tool struct {
	Engine  wire.Engine
	Path    string
	Version string
}

// Find looks for a tool on PATH. The error wraps exec.ErrNotFound when it is absent.
func Find(ctx context.Context, engine wire.Engine) (Tool, error) {
	name := map[wire.Engine]string{wire.OpenTofu: "tofu", wire.Terraform: "terraform"}[engine]
	path, err := exec.LookPath(name)
	if err != nil {
		return Tool{}, err
	}
	tool := Tool{Engine: engine, Path: path}
	w, err := tool.NewWorkspace(nil, nil)
	if err != nil {
		return Tool{}, err
	}
	defer w.Remove()
	output, err := w.Run(ctx, "version", "-json")
	if err != nil {
		return Tool{}, err
	}
	var reply struct {
		Version string `json:"terraform_version"`
	}
	err = json.Unmarshal(output.Stdout, &reply)
	tool.Version = reply.Version
	return tool, err
}

// Workspace is a temporary root module, in which a tool runs without the user's settings.
type Workspace struct {
	Dir string
	// Env is the environment of every command.
	Env  []string
	tool Tool
}

// NewWorkspace writes the files, and the state if there is one. The caller must call Remove.
func (t Tool) NewWorkspace(files scenario.Files, state []byte) (*Workspace, error) {
	dir, err := os.MkdirTemp("", "plangraph-oracle-")
	if err != nil {
		return nil, err
	}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "TF_") })
	w := &Workspace{Dir: dir, tool: t, Env: append(env, "CHECKPOINT_DISABLE=1", "TF_CLI_CONFIG_FILE="+filepath.Join(dir, SettingsFile))}
	own := scenario.Files{SettingsFile: nil}
	if state != nil {
		own[StateFile] = state
	}
	for _, set := range []scenario.Files{files, own} {
		if err := w.Write(set); err != nil {
			w.Remove()
			return nil, err
		}
	}
	return w, nil
}

// Remove deletes the workspace. What cannot be deleted is left in the temporary folder.
func (w *Workspace) Remove() { _ = os.RemoveAll(w.Dir) }

// Write adds or overwrites files.
func (w *Workspace) Write(files scenario.Files) error { return files.Write(w.Dir) }

// Read returns a file's content.
func (w *Workspace) Read(name string) ([]byte, error) { return os.ReadFile(filepath.Join(w.Dir, name)) }

// Command prepares a run of the tool.
func (w *Workspace) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, w.tool.Path, args...)
	cmd.Dir, cmd.Env = w.Dir, slices.Clone(w.Env)
	return cmd
}

// Output is what a command printed.
type Output struct{ Stdout, Stderr []byte }

// Run runs the tool. The output comes with an error too.
func (w *Workspace) Run(ctx context.Context, args ...string) (Output, error) {
	return capture(w.Command(ctx, args...))
}

// Shell runs a command line in a POSIX shell.
func (w *Workspace) Shell(ctx context.Context, line string) (Output, error) {
	cmd := exec.CommandContext(ctx, "sh", "-c", line)
	cmd.Dir, cmd.Env = w.Dir, w.Env
	return capture(cmd)
}

// InstallModules makes the local modules among the files known to the tool.
func (w *Workspace) InstallModules(ctx context.Context, files scenario.Files) error {
	for path := range files {
		if strings.Contains(path, "/") {
			_, err := w.Run(ctx, "get", "-no-color")
			return err
		}
	}
	return nil
}

func capture(cmd *exec.Cmd) (Output, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if err != nil {
		const shown = 2000
		err = fmt.Errorf("%s: %w\n%s", cmd, err, stderr.Bytes()[max(0, stderr.Len()-shown):])
	}
	return Output{stdout.Bytes(), stderr.Bytes()}, err
}
