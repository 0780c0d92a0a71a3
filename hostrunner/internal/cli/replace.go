package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
)

// replacement is the new content of a file on disk.
type replacement struct {
	path              string
	original, content []byte
	exists            bool
}

// replaceFiles replaces every file or none. All are written beside their targets before any is renamed into place.
// A signal to stop is held back meanwhile. It cancels the work before the first rename, and is too late after it.
func replaceFiles(ctx context.Context, files []replacement) error {
	ctx, release := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer release()
	staged := make([]string, 0, len(files))
	defer func() {
		for _, name := range staged {
			_ = os.Remove(name) // Most have been renamed.
		}
	}()
	seen := map[string]bool{}
	for _, file := range files {
		current, err := os.ReadFile(file.path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if (err == nil) != file.exists || !bytes.Equal(current, file.original) {
			return fmt.Errorf("%s changed while the plan ran", file.path)
		}
		if seen[file.path] {
			return fmt.Errorf("%s would be edited under two names, through a symbolic link", file.path)
		}
		seen[file.path] = true
		name, err := stage(file.path, file.content)
		if err != nil {
			return err
		}
		staged = append(staged, name)
	}
	if ctx.Err() != nil {
		return errors.New("it was interrupted")
	}
	for i, file := range files {
		if err := os.Rename(staged[i], file.path); err != nil {
			return errors.Join(err, restore(files[:i]))
		}
	}
	return nil
}

func restore(files []replacement) error {
	var errs []error
	for _, file := range files {
		if !file.exists {
			errs = append(errs, os.Remove(file.path))
		} else if name, err := stage(file.path, file.original); err != nil {
			errs = append(errs, err)
		} else {
			errs = append(errs, os.Rename(name, file.path))
		}
	}
	return errors.Join(errs...)
}

// stage writes content to a hidden file beside path, with the mode and owner of path, and returns its name.
// It refuses a read-only file, which a rename would replace all the same.
func stage(path string, content []byte) (string, error) {
	mode := fs.FileMode(0o644)
	original, err := os.Stat(path)
	if err == nil {
		mode = original.Mode().Perm()
	} else if original, err = os.Stat(filepath.Dir(path)); err != nil { // A new file gets the owner of its folder.
		return "", err
	}
	if mode&0o200 == 0 {
		return "", fmt.Errorf("%s is read-only", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".plangraph-*")
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, copyOwner(file, original), file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}
