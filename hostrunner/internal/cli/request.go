package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/hostrunner/internal/gather"
)

const (
	standardInput = "-"
	// maxInputBytes stops an endless stream. The engine's own limits are lower, unless --limit raises them.
	maxInputBytes = 512 << 20
)

// buildRequest reads what the flags name, and the root module's own files.
func (j *job) buildRequest(ctx context.Context) (err error) {
	o := j.options
	j.request.Options = wire.Options{
		Engine: wire.Engine(o.engine), EngineVersion: o.engineVersion, Order: wire.Order(o.order),
		Destroy: o.destroy, Refresh: &o.refresh, Replace: o.replace,
		FailOnDestroy: o.failOnDestroy, FailOnUnseen: o.failOnUnseen,
		EnvVars: environmentVariables(j.Environ), NamesFromRoot: true, NoPacks: o.noPacks,
	}
	if j.request.Options.Terragrunt, err = o.terragrunt.options(j.Environ); err != nil {
		return err
	}
	if j.request.Options.Targets, err = j.readAddresses(o.targets, o.targetFiles); err != nil {
		return err
	}
	if j.request.Options.Excludes, err = j.readAddresses(o.excludes, o.excludeFiles); err != nil {
		return err
	}
	if j.request.Options.Modules, err = moduleFolders(o.modules, cmp.Or(o.dir, ".")); err != nil {
		return err
	}
	if o.dir != "" || o.plan == "" {
		if err := j.openSources(ctx); err != nil {
			return err
		}
	}
	if o.recursive {
		err = j.sources.LoadRepository(&j.request, j.commit)
	} else {
		err = j.sources.Load(&j.request)
	}
	if err != nil {
		return err
	}
	j.request.Options.Workspace = cmp.Or(o.workspace, j.getenv("TF_WORKSPACE"))
	if j.request.Options.Workspace == "" && j.sources.Current != nil && !o.recursive {
		j.request.Options.Workspace = j.sources.Current.SelectedWorkspace()
	}
	if j.request.Options.VarFlags, err = j.readVarFiles(o.vars, j.sources.Before); err != nil {
		return err
	}
	if j.request.Options.BeforeVarFlags, err = j.readVarFiles(o.beforeVars, nil); err != nil {
		return err
	}
	return j.readDocuments()
}

func (j *job) openSources(ctx context.Context) (err error) {
	o := j.options
	access := gather.Access{Folders: o.allowRead, Modules: slices.Sorted(maps.Values(j.request.Options.Modules))}
	if dataDir := j.getenv("TF_DATA_DIR"); dataDir != "" {
		if access.DataDir, err = pathFromRoot(dataDir, cmp.Or(o.dir, ".")); err != nil {
			return fmt.Errorf("TF_DATA_DIR: %w", err)
		}
	}
	if j.sources.Remote, err = j.remoteModules(ctx, o.fetch); err != nil {
		return err
	}
	if j.sources.Current, err = gather.FromDisk(cmp.Or(o.dir, "."), access); err != nil {
		return err
	}
	switch {
	case o.since != "":
		since := j.sources.Current.Since
		if o.recursive {
			since = j.sources.Current.RepositorySince
		}
		if j.commit, err = since(ctx, o.since); err != nil {
			return fmt.Errorf("--since: %w", err)
		}
		j.sources.Before = j.commit.Tree
	case o.before != "":
		if j.sources.Before, err = gather.FromDisk(o.before, access); err != nil {
			return fmt.Errorf("--before: %w", err)
		}
		j.sources.Before.Precede(j.sources.Current)
	}
	return nil
}

// moduleFolders reads --module flags. The last "=" divides each, since a git source may have "?ref=v1".
func moduleFolders(flags []string, root string) (map[string]string, error) {
	folders := map[string]string{}
	for _, flag := range flags {
		split := strings.LastIndexByte(flag, '=')
		if split <= 0 || split == len(flag)-1 {
			return nil, usageError("--module takes SOURCE=DIR or SOURCE@VERSION=DIR, as in terraform-aws-modules/vpc/aws=../vpc")
		}
		folder, err := pathFromRoot(flag[split+1:], root)
		if err != nil {
			return nil, fmt.Errorf("--module: %w", err)
		}
		folders[flag[:split]] = folder
	}
	return folders, nil
}

// pathFromRoot turns a folder that is absolute, or relative to the root module, into a slash-separated path from the root module.
func pathFromRoot(folder, root string) (string, error) {
	if filepath.IsAbs(folder) {
		realRoot, err := gather.RealPath(root)
		if err != nil {
			return "", err
		}
		if folder, err = filepath.Rel(realRoot, folder); err != nil {
			return "", err
		}
	}
	return path.Clean(filepath.ToSlash(folder)), nil
}

// readVarFiles reads the content of each -var-file. Where the previous configuration has its own version of one,
// each side reads its own, so that an edit to the file is a change.
func (j *job) readVarFiles(flags []wire.VarFlag, before *gather.Tree) ([]wire.VarFlag, error) {
	flags = slices.Clone(flags)
	for i := range flags {
		flag := &flags[i]
		if flag.File == "" {
			continue
		}
		file := j.findVarFile(flag.File)
		content, err := j.readInput("the variables file", file)
		if err != nil {
			return nil, err
		}
		flag.File, flag.Content = filepath.ToSlash(flag.File), content
		if j.sources.Current == nil || file == standardInput {
			continue
		}
		fromRoot, inside := j.sources.Current.Locate(file)
		if !inside {
			continue
		}
		// --before names a copy of the root module alone, so it has no previous version of a file outside that folder.
		if flag.File = fromRoot; before == nil || j.options.before != "" && !fs.ValidPath(fromRoot) {
			continue
		}
		read := before.Read
		if j.commit != nil {
			read = j.commit.ReadPrevious
		}
		previous, err := read(fromRoot)
		if err == nil && !bytes.Equal(previous, content) {
			flag.Content = nil
			j.request.Files[j.sources.Current.Name(fromRoot)], j.request.Before[before.Name(fromRoot)] = content, previous
		} else if errors.Is(err, fs.ErrNotExist) && len(j.options.beforeVars) == 0 {
			j.note("the previous configuration has no %s, so both sides get its values; if others were applied, add --before-var-file", fromRoot)
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("in the previous configuration: %w", err)
		}
	}
	return flags, nil
}

// readAddresses adds to some addresses those in each -target-file or -exclude-file. A line that starts with "#" is a comment.
func (j *job) readAddresses(addresses, files []string) ([]string, error) {
	for _, file := range files {
		content, err := j.readInput("the file of addresses", j.findVarFile(file))
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(strings.TrimPrefix(string(content), "\uFEFF")) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				addresses = append(addresses, line)
			}
		}
	}
	return addresses, nil
}

// findVarFile looks in the working folder, and then in DIR as the real tools do under -chdir.
func (j *job) findVarFile(name string) string {
	if _, err := os.Stat(name); err == nil || name == standardInput || filepath.IsAbs(name) {
		return name
	}
	inDir := filepath.Join(j.options.dir, name)
	if _, err := os.Stat(inDir); err != nil {
		return name
	}
	return inDir
}

func (j *job) readDocuments() (err error) {
	o, req := j.options, &j.request
	if req.State, err = j.readInput("the state file", o.state); err != nil {
		return err
	}
	if req.Plan, err = j.readInput("the plan file", o.plan); err != nil {
		return err
	}
	if req.Options.Data, err = j.readInput("the data file", o.data); err != nil {
		return err
	}
	for _, name := range o.facts {
		facts, err := j.readInput("the facts file", name)
		if err != nil {
			return err
		}
		req.Options.Facts = append(req.Options.Facts, facts)
	}
	return j.readLogs()
}

// readInput reads a file that the user named, which may be a pipe. It returns nil only when name is empty.
func (j *job) readInput(what, name string) ([]byte, error) {
	if name == "" {
		return nil, nil
	}
	content, err := readAtMost(name, j.Stdin, max(maxInputBytes, j.options.limits.DocumentBytes))
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s %s cannot be read: %w", what, name, err)
	}
	return content, nil
}

func readAtMost(name string, stdin io.Reader, limit int64) ([]byte, error) {
	source, size := stdin, int64(0)
	if name != standardInput {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		if info, err := file.Stat(); err == nil {
			size = info.Size()
		}
		source = file
	}
	if size == 0 { // A pipe. ReadAll takes less memory for it than a buffer that doubles.
		if content, err := io.ReadAll(io.LimitReader(source, limit+1)); int64(len(content)) <= limit {
			return content, err
		}
	} else if size <= limit {
		content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		if n, err := content.ReadFrom(io.LimitReader(source, limit+1)); n <= limit {
			return content.Bytes(), err
		}
	}
	return nil, fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
}
