// Package gather collects the files that a plan needs, and no others.
//
// It starts with the root module's own files. The engine then names the further paths that evaluation
// reaches, and gather supplies each one or says why not. A configuration cannot make it read
// outside the allowed folders.
package gather

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

// Sources are the trees that supply a request's two configurations. Either may be nil.
type Sources struct {
	Current *Tree
	Before  *Tree
	// Remote supplies remote modules. If it is nil, the engine asks for none.
	Remote Remote
}

// Load puts the root module's files of each side into the request.
func (s Sources) Load(req *wire.Request) (err error) {
	if s.configure(req); s.Current != nil {
		if req.Files, err = s.Current.rootFiles(); err != nil {
			return err
		}
	}
	if s.Before != nil {
		if req.Before, err = s.Before.rootFiles(); err != nil {
			return fmt.Errorf("in the previous configuration: %w", err)
		}
	}
	return nil
}

// configure tells the engine where the trees' files are in the request, and whether remote modules can be had.
func (s Sources) configure(req *wire.Request) {
	req.Options.AskForRemote = s.Remote != nil
	if s.Current != nil {
		req.Root, req.Options.Terragrunt.Repository = s.Current.root, s.Current.terragruntRepository()
	}
	if s.Before != nil {
		req.BeforeRoot = s.Before.root
	}
}

// InputError is returned by Settle when a file cannot be had and the plan must not go on without it.
type InputError struct{ error }

// Settle plans the request by calling do, adds the files that the engine asks for, and repeats until it asks for no more.
// The engine keeps the last result, so that a call with no request can then render or explain it.
// Settle returns the last reply, without its body.
func (s Sources) Settle(req *wire.Request, do func(wire.Call) (wire.Reply, error)) (wire.Reply, error) {
	settled := map[wire.Need]bool{}
	for gather := true; ; {
		// Only reply.Needs is used, so ask for the smallest body: the fixes as text.
		reply, err := do(wire.Call{Protocol: wire.Protocol, Op: wire.CallFix, Format: wire.Text, Request: req, Keep: true, Gather: gather})
		reply.Body = nil
		if err != nil || reply.Status != wire.StatusOK {
			return reply, err
		}
		downloads, err := s.Remote.getAll(reply.Needs)
		if err != nil {
			return reply, err
		}
		progress, answered := false, len(req.Answers)
		for _, need := range reply.Needs {
			tree, files := s.Current, req.Files
			if need.Side == wire.SideBefore {
				tree, files = s.Before, req.Before
			}
			if tree == nil || settled[need] {
				continue
			}
			settled[need], progress = true, true
			if download := downloads[need]; download != nil {
				req.Answers = append(req.Answers, tree.mount(need, download))
				continue
			}
			answer, found, err := tree.supply(need, files)
			if err != nil {
				return reply, &InputError{fmt.Errorf("in the previous configuration: %w", err)}
			}
			if !found {
				req.Answers = append(req.Answers, answer)
			}
		}
		s.markIgnored(req.Answers[answered:])
		if !progress && (!gather || len(reply.Needs) == 0) {
			return reply, nil
		}
		gather = progress
	}
}

// supply adds to files what a need asks for. When it adds nothing, the answer holds a listing or the reason.
// The only error is a gitError.
func (t *Tree) supply(need wire.Need, files map[string]wire.Content) (answer wire.Answer, found bool, err error) {
	answer.Need = need
	switch need.Kind {
	case wire.NeedFile:
		var content []byte
		if content, err = t.readFile(need.Path); err == nil {
			files[need.Path], found = content, true
		}
	case wire.NeedModule:
		var module map[string]wire.Content
		module, err = t.readModule(need.Path)
		maps.Copy(files, module)
		found = len(module) > 0
	case wire.NeedListing:
		answer.Entries, err = t.list(need.Path, need.Pattern)
	default:
		err = fmt.Errorf("this host cannot supply a need of kind %q", need.Kind)
	}
	switch {
	case isGitError(err):
		return answer, false, err
	case errors.Is(err, fs.ErrNotExist):
		answer.Missing = true
	case err != nil:
		answer.Refused = err.Error()
	}
	return answer, found, nil
}

// lockFile says which release of each provider is in use.
const lockFile = ".terraform.lock.hcl"

// rootFiles reads the root module's configuration, its automatic variable files, its lock file and the manifest of installed modules.
func (t *Tree) rootFiles() (map[string]wire.Content, error) {
	if t.isNew || t.isInStack() { // The engine asks for the stack file, and for what that names.
		return map[string]wire.Content{}, nil
	}
	files, err := t.readFolder(t.root, func(name string) bool {
		return IsConfiguration(name) || IsAutomaticVariables(name) || name == lockFile || isTerragruntFile(name)
	})
	if err != nil {
		return nil, err
	}
	if t.current == nil {
		t.addVariableFiles(files)
	}
	manifest, err := t.readManifest()
	if err == nil {
		files[t.Name(moduleManifest)] = manifest
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return files, nil
}

// maxVariableFiles bounds the files that addVariableFiles reads.
const maxVariableFiles = 32

// addVariableFiles adds the variables files in the root module's folder and directly below it, with which the engine tries a fix
// in other environments. The plan itself does not use them, so one that cannot be read is left out.
func (t *Tree) addVariableFiles(files map[string]wire.Content) {
	for _, pattern := range []string{"*.tfvars{,.json}", "*/*.tfvars{,.json}"} {
		names, _ := t.list(t.root, pattern)
		for _, name := range names[:min(len(names), maxVariableFiles)] {
			if name = path.Join(t.root, name); files[name] == nil {
				if content, err := t.readFile(name); err == nil {
					files[name] = content
				}
			}
		}
	}
}

// IsConfiguration reports whether name is a configuration file. Like Terraform, it ignores hidden files.
func IsConfiguration(name string) bool {
	ext := path.Ext(strings.TrimSuffix(name, ".json"))
	return (ext == ".tf" || ext == ".tofu") && !strings.HasPrefix(name, ".")
}

// IsAutomaticVariables reports whether name is a variables file that the real tools read unasked.
func IsAutomaticVariables(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars")
}
