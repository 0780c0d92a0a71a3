package gather

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// repository reads a git repository through commands that leave its work tree and index alone.
type repository struct {
	// top is the place of the work tree.
	top string
	// command prepares a git command that ends when the context given to openRepository does.
	command func(args ...string) *exec.Cmd
	// hasher is one "hash-object --stdin-paths", started by the first call of cleanedID.
	hasher      *exec.Cmd
	paths       io.WriteCloser
	ids         *bufio.Reader
	hasherFault bytes.Buffer
	// trees, blobs and knownIgnored hold what was read ahead, so that tree, checkedOut and ignored need no command.
	trees        map[string]map[string]object
	blobs        map[blob][]byte
	knownIgnored map[string]bool
}

func openRepository(ctx context.Context, disk diskStore, top string) *repository {
	return &repository{top: top, command: func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
		cmd.Dir, cmd.Env = disk.path(top), append(withoutRepositorySettings(os.Environ()), "GIT_OPTIONAL_LOCKS=0", "GIT_FLUSH=1")
		return cmd
	}}
}

// withoutRepositorySettings drops the variables that git sets for a hook. They would make git use
// the hook's repository, and not the one that it runs in.
func withoutRepositorySettings(environment []string) []string {
	var kept []string
	for _, setting := range environment {
		if name, _, _ := strings.Cut(setting, "="); name != "GIT_DIR" && name != "GIT_WORK_TREE" && name != "GIT_INDEX_FILE" {
			kept = append(kept, setting)
		}
	}
	return kept
}

// gitError says that git could not supply part of a commit. It stops the run: if the file were only
// left unknown, everything that depends on it would seem to change.
type gitError string

func (e gitError) Error() string { return string(e) }

func gitErrorf(format string, args ...any) error { return gitError(fmt.Sprintf(format, args...)) }

func isGitError(err error) bool {
	_, is := errors.AsType[gitError](err)
	return is
}

// errNoMatch stands for exit status 1, which git uses when a query has no answer.
const errNoMatch = gitError("git found nothing")

// run returns what a git command prints. It returns errTooLarge if that is more than maxFileBytes.
func (r *repository) run(input string, args ...string) (string, error) {
	var out cappedBuffer
	var complaint bytes.Buffer
	cmd := r.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &out, &complaint
	err := cmd.Run()
	exit, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case out.full:
		return "", errTooLarge
	case ran && exit.ExitCode() == 1:
		return "", errNoMatch
	case ran:
		return "", gitErrorf("git %s: %s", args[0], strings.TrimSpace(complaint.String()))
	case err != nil:
		return "", gitErrorf("git cannot be run: %v", err)
	}
	return out.text.String(), nil
}

// cappedBuffer fails a write that would take it past maxFileBytes.
type cappedBuffer struct {
	text strings.Builder
	full bool
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if b.full = b.text.Len()+len(p) > maxFileBytes; b.full {
		return 0, errTooLarge
	}
	return b.text.Write(p)
}

// line runs a git command that prints one line.
func (r *repository) line(args ...string) (string, error) {
	out, err := r.run("", args...)
	return strings.TrimSpace(out), err
}

// records runs a git command whose output is divided by NUL bytes.
func (r *repository) records(input string, args ...string) ([]string, error) {
	out, err := r.run(input, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// commit returns the id of the commit that a revision names, or errNoMatch.
func (r *repository) commit(revision string) (string, error) {
	return r.line("rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
}

// object is an entry of a git tree.
type object struct{ mode, id string }

// The modes of the objects that are not files.
const (
	treeMode      = "040000"
	symlinkMode   = "120000"
	submoduleMode = "160000"
)

// blob is a file of a commit, as it would be checked out at a place.
type blob struct{ id, place string }

// tree lists a tree or a commit. It does not ask for sizes, for which a blobless clone would fetch every file.
func (r *repository) tree(id string) (map[string]object, error) {
	if objects, known := r.trees[id]; known {
		return objects, nil
	}
	records, err := r.records("", "ls-tree", "-z", "--full-tree", id)
	objects := map[string]object{}
	for _, record := range records {
		if name, found, ok := parseTreeRecord(record); ok {
			objects[name] = found
		}
	}
	return objects, err
}

func parseTreeRecord(record string) (name string, found object, ok bool) {
	head, name, _ := strings.Cut(record, "\t")
	if fields := strings.Fields(head); len(fields) == 3 {
		return name, object{mode: fields[0], id: fields[2]}, true
	}
	return "", object{}, false
}

// checkedOut returns a blob as a checkout would write it to place, with line ends converted and smudge filters run.
func (r *repository) checkedOut(id, place string) ([]byte, error) {
	if content, known := r.blobs[blob{id, place}]; known {
		return content, nil
	}
	content, err := r.run("", "cat-file", "--filters", "--path="+relative(r.top, place), id)
	return []byte(content), err
}

var pathQuoter = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// cleanedID returns the id that "git add" would give the file at place, with line ends converted and clean filters run.
func (r *repository) cleanedID(place string) (string, error) {
	if err := r.startHasher(); err != nil {
		return "", gitErrorf("git cannot be run: %v", err)
	}
	_, writeErr := io.WriteString(r.paths, `"`+pathQuoter.Replace(relative(r.top, place))+"\"\n")
	id, err := r.ids.ReadString('\n')
	if err != nil || writeErr != nil {
		_ = r.close() // What git printed says more than its exit status.
		return "", gitErrorf("git hash-object: %s", strings.TrimSpace(r.hasherFault.String()))
	}
	return strings.TrimSpace(id), nil
}

func (r *repository) startHasher() error {
	if r.hasher != nil {
		return nil
	}
	cmd := r.command("hash-object", "--stdin-paths")
	r.hasherFault.Reset()
	cmd.Stderr = &r.hasherFault
	paths, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	ids, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	r.hasher, r.paths, r.ids = cmd, paths, bufio.NewReader(ids)
	return nil
}

// ignored returns those of the work tree's paths that git ignores and does not track.
func (r *repository) ignored(paths []string) ([]string, error) {
	if r.knownIgnored != nil {
		return slices.DeleteFunc(paths, func(name string) bool { return !r.knownIgnored[name] }), nil
	}
	// "./" keeps a name that starts with a colon from being read as a pathspec's magic.
	ignored, err := r.records("./"+strings.Join(paths, "\x00./"), "check-ignore", "-z", "--stdin")
	if errors.Is(err, errNoMatch) {
		return nil, nil
	}
	return ignored, err
}

func (r *repository) close() error {
	hasher := r.hasher
	if hasher == nil {
		return nil
	}
	r.hasher = nil
	return errors.Join(r.paths.Close(), hasher.Wait())
}
