package gather

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
)

// workTreePlaces returns where the commit's file or folder name is on disk now. Below a renamed root module,
// that may be the new folder, the old one, or both. A place behind a symbolic link does not count.
func (s *commitStore) workTreePlaces(name string) []string {
	places := []string{name}
	if s.oldRoot != "" && within(s.oldRoot, name) {
		places = []string{path.Join(s.newRoot, relative(s.oldRoot, name)), name}
	}
	return slices.DeleteFunc(places, func(place string) bool {
		folder, _, _ := resolve(s.disk, path.Dir(place))
		_, err := s.disk.stat(place)
		return folder != path.Dir(place) || err != nil
	})
}

// unchangedCopy returns the place of the work tree's copy of a committed file, or "" if git would call it changed.
// Reading that copy gives both sides the same bytes, whatever line-end settings and filters the checkout was made with.
func (s *commitStore) unchangedCopy(name string, file node) (string, error) {
	for _, place := range s.workTreePlaces(name) {
		found, err := s.disk.stat(place)
		if err != nil {
			continue
		}
		id, err := s.rawID(place, found, len(file.id))
		if err != nil {
			continue // The commit's version can still be read.
		}
		if id != file.id && file.kind.IsRegular() && found.kind.IsRegular() {
			if id, err = file.repo.cleanedID(place); err != nil {
				return "", err
			}
		}
		// With core.symlinks=false, git checks a symbolic link out as a regular file.
		if id == file.id && (found.kind == file.kind || found.kind.IsRegular()) {
			return place, nil
		}
	}
	return "", nil
}

// rawID returns the id of the blob that holds exactly a file's bytes, or a symbolic link's target.
// The length of the repository's ids tells which hash it uses.
func (s *commitStore) rawID(place string, found entry, idLength int) (string, error) {
	hash := sha1.New()
	if idLength == hex.EncodedLen(sha256.Size) {
		hash = sha256.New()
	}
	switch {
	case found.kind == fs.ModeSymlink:
		target, err := s.disk.readLink(place)
		if err != nil {
			return "", err
		}
		_, _ = fmt.Fprintf(hash, "blob %d\x00%s", len(target), target)
	case found.kind.IsRegular():
		file, err := s.disk.fsys.Open(place)
		if err != nil {
			return "", err
		}
		defer func() { _ = file.Close() }()
		_, _ = fmt.Fprintf(hash, "blob %d\x00", found.size)
		if _, err := io.Copy(hash, file); err != nil {
			return "", err
		}
	default:
		return "", fs.ErrInvalid
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// addIgnored adds to children what git ignores in the work tree's folder at place. It leaves out other files
// that the commit lacks, since those are part of the change, but keeps other folders, which may hold ignored files.
func (s *commitStore) addIgnored(repo *repository, place string, children map[string]node) error {
	if found, _ := s.disk.stat(place); !found.kind.IsDir() || findRepository(s.disk, place) != repo.top {
		return nil
	}
	entries, err := s.disk.readDir(place)
	if err != nil {
		return fmt.Errorf("the work tree cannot be listed: %w", err)
	}
	extra := map[string]entry{}
	var paths []string
	for _, item := range entries {
		if _, known := children[item.name]; known || item.name == ".git" {
			continue
		}
		extra[item.name] = item
		paths = append(paths, relative(repo.top, path.Join(place, item.name)))
		if item.kind.IsDir() {
			item.uncommitted = true
			children[item.name] = node{entry: item, repo: repo}
		}
	}
	if len(paths) == 0 {
		return nil
	}
	ignored, err := repo.ignored(paths)
	for _, file := range ignored {
		base := path.Base(file)
		children[base] = node{entry: extra[base], diskPlace: path.Join(place, base)}
	}
	return err
}
