package engine

import (
	"cmp"
	"maps"

	"github.com/plangraph/plangraph/engine/wire"
)

// addSameFiles gives a request those files of the kept request that its call names.
func (s *Session) addSameFiles(req *wire.Request, call wire.Call) error {
	kept := cmp.Or(s.request, &wire.Request{})
	var ofFiles, ofBefore error
	req.Files, ofFiles = withKeptFiles("same_files", req.Files, kept.Files, call.SameFiles)
	req.Before, ofBefore = withKeptFiles("same_before", req.Before, kept.Before, call.SameBefore)
	return cmp.Or(ofFiles, ofBefore)
}

func withKeptFiles(field string, given, kept map[string]wire.Content, names []string) (map[string]wire.Content, error) {
	if len(names) == 0 {
		return given, nil
	}
	files := make(map[string]wire.Content, len(given)+len(names))
	maps.Copy(files, given)
	for _, name := range names {
		content, isKept := kept[name]
		if _, isGiven := given[name]; isGiven {
			return nil, badRequest("%s names %q, which the request has too", field, name)
		} else if !isKept {
			return nil, badRequest("%s names %q, which no kept request has", field, name)
		}
		files[name] = content
	}
	return files, nil
}
