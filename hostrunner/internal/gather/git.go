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
	"strconv"
	"strings"
)

// repository reads a git repository through plumbing commands that write nothing.
type repository struct {
	// command prepares a git command that ends when the context given to openRepository does.
	command func(args ...string) *exec.Cmd
	// reader is one "cat-file --batch", started for the first blob.
	reader  *exec.Cmd
	queries io.WriteCloser
	answers *bufio.Reader
}

func openRepository(ctx context.Context, dir string) *repository {
	return &repository{command: func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
		cmd.Dir, cmd.Env = dir, append(withoutRepositorySettings(os.Environ()), "GIT_OPTIONAL_LOCKS=0")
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

// errNoMatch stands for exit status 1, which git uses when a query has no answer.
var errNoMatch = errors.New("git found nothing")

func (r *repository) run(input string, args ...string) (string, error) {
	var complaint bytes.Buffer
	cmd := r.command(args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &complaint
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", errNoMatch
	} else if ok {
		return "", fmt.Errorf("git %s: %s", args[0], strings.TrimSpace(complaint.String()))
	} else if err != nil {
		return "", fmt.Errorf("git cannot be run: %w", err)
	}
	return string(out), nil
}

// commit returns the id of the commit that a revision names.
func (r *repository) commit(revision string) (string, error) {
	id, err := r.run("", "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if errors.Is(err, errNoMatch) {
		return "", fmt.Errorf("the repository has no commit %q; in a shallow clone, fetch it first", revision)
	}
	return strings.TrimSpace(id), err
}

// object is an entry of a git tree.
type object struct {
	mode, id string
	size     int64
}

func (r *repository) tree(id string) (map[string]object, error) {
	listing, err := r.run("", "ls-tree", "-z", "--long", "--full-tree", id)
	objects := map[string]object{}
	for line := range strings.SplitSeq(listing, "\x00") {
		head, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(head); len(fields) == 4 {
			size, _ := strconv.ParseInt(fields[3], 10, 64) // A tree's size is "-".
			objects[name] = object{mode: fields[0], id: fields[2], size: size}
		}
	}
	return objects, err
}

func (r *repository) blob(id string) ([]byte, error) {
	if err := r.startReader(); err != nil {
		return nil, fmt.Errorf("git cannot be run: %w", err)
	}
	if _, err := io.WriteString(r.queries, id+"\n"); err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	header, err := r.answers.ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	var size int
	if _, err := fmt.Sscanf(header, id+" blob %d", &size); err != nil {
		return nil, fmt.Errorf("git cat-file: %s", strings.TrimSpace(header))
	}
	content := make([]byte, size+len("\n"))
	_, err = io.ReadFull(r.answers, content)
	return content[:size], err
}

func (r *repository) startReader() error {
	if r.reader != nil {
		return nil
	}
	cmd := r.command("cat-file", "--batch")
	queries, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	answers, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	r.reader, r.queries, r.answers = cmd, queries, bufio.NewReader(answers)
	return nil
}

// ignored returns those of the work tree's paths that git ignores and does not track.
func (r *repository) ignored(paths []string) ([]string, error) {
	// "./" keeps a name that starts with a colon from being read as a pathspec's magic.
	listing, err := r.run("./"+strings.Join(paths, "\x00./"), "check-ignore", "-z", "--stdin")
	if errors.Is(err, errNoMatch) {
		return nil, nil
	}
	return strings.FieldsFunc(listing, func(r rune) bool { return r == 0 }), err
}

func (r *repository) close() error {
	if r.reader == nil {
		return nil
	}
	return errors.Join(r.queries.Close(), r.reader.Wait())
}
