package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// replacement is the new content of a file on disk.
type replacement struct {
	path              string
	original, content []byte
	exists            bool
}

// replaceFiles replaces every file or none. All are written beside their targets before any is renamed into place.
func replaceFiles(files []replacement) error {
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

// stage writes content to a hidden file beside path, with the mode of path, and returns its name.
func stage(path string, content []byte) (string, error) {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".plangraph-*")
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}
