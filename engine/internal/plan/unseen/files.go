package unseen

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// maxComparedFiles bounds the files of one folder that are read in order to compare them.
const maxComparedFiles = 2_000

// editedFiles finds the data sources that read local files which differ between the two sides, as an archive_file does
// when the code of a function is edited. It also returns the data sources for which some file could not be compared.
func editedFiles(plan *change.Plan) (entries []*change.Unseen, notCompared []*change.Change) {
	askForFiles(plan)
	previous := plan.Prior.Previous
	if previous == nil {
		return nil, nil
	}
	sides := &sides{before: previous.Files, after: plan.Files, budget: plan.Budget}
	for _, c := range plan.PlanTimeReads {
		old := previous.Current(c.Addr)
		if old == nil {
			continue
		}
		entry := &change.Unseen{Address: c.Addr.String(), Action: wire.Update, Range: c.Node.Range, Remedy: passPlan}
		complete := true
		for _, argument := range c.Node.Type.FileArguments() {
			name := c.Args.Get(argument.Name)
			// A path that is edited itself already changes the data source's result.
			if name == nil || name.IsNull() || old.Args.Get(argument.Name) == nil || !value.Same(name, old.Args.Get(argument.Name)) {
				continue
			}
			// With a working_dir a command's paths start there, and that whole folder is compared.
			if folder := c.Args.Get("working_dir"); argument.IsCommand && folder != nil && !folder.IsNull() {
				continue
			}
			files, listed := sides.at(name, argument.IsFolder)
			if argument.IsCommand {
				files, listed = scriptsIn(name)
			}
			edited, compared := sides.compare(files)
			if complete = complete && listed && compared; edited > 0 {
				_, place := change.Locate(c.Node.Resource.Body, argument.Name, c.Node.Range)
				text := fmt.Sprintf("Files that it reads through %s are edited (%d), so what uses its result may change.", argument.Name, edited)
				entry.Causes = append(entry.Causes, change.Cause{Kind: wire.CauseFiles, Text: text, Range: place})
			}
		}
		if len(entry.Causes) > 0 {
			entries = append(entries, entry)
		} else if !complete {
			notCompared = append(notCompared, c)
		}
	}
	return entries, notCompared
}

// askForFiles makes a need of each file and folder that a data source reads while planning, so that a host can tell when one is missing.
func askForFiles(plan *change.Plan) {
	for _, c := range plan.PlanTimeReads {
		for _, argument := range c.Node.Type.FileArguments() {
			switch name := c.Args.Get(argument.Name); {
			case name == nil || name.Kind() != value.StringKind || name.IsSecret():
			case argument.IsFolder:
				plan.Files.List(name.Str(), "*")
			default:
				plan.Files.Read(name.Str())
			}
		}
	}
}

// sides compares the files of the previous configuration with the current ones. What a side lacks becomes a need.
type sides struct {
	before, after *source.Tree
	budget        *limit.Budget
}

// at returns the files at a path, and whether those are all of them.
func (s *sides) at(name *value.Value, isFolder bool) (files []string, complete bool) {
	switch {
	case name.Kind() != value.StringKind || name.IsSecret():
		return nil, false
	case isFolder:
		return s.list(name.Str())
	default:
		return []string{name.Str()}, true
	}
}

// compare counts the files that are added, edited or removed, and reports whether all could be compared.
func (s *sides) compare(files []string) (edited int, complete bool) {
	complete = true
	for _, file := range files {
		was, wasStatus := s.before.Read(file)
		now, nowStatus := s.after.Read(file)
		const bytesPerFuel = 128
		switch {
		case s.budget.SpendOutside(1+int64(len(now))/bytesPerFuel) != nil:
			return edited, false
		case wasStatus == source.Unavailable || nowStatus == source.Unavailable:
			complete = false
		case wasStatus != nowStatus || !bytes.Equal(was, now):
			edited++
		}
	}
	return edited, complete
}

var scriptExtensions = []string{".bash", ".go", ".js", ".mjs", ".php", ".pl", ".ps1", ".py", ".rb", ".sh", ".ts"}

// scriptsIn returns the words of a command that look like the path of a script among the files, and whether all its words are known.
func scriptsIn(command *value.Value) (files []string, complete bool) {
	for i := range command.Len() {
		word := command.At(i)
		if word.Kind() != value.StringKind || word.IsSecret() {
			continue
		}
		text := word.Str()
		isScript := strings.HasPrefix(text, "./") || slices.Contains(scriptExtensions, path.Ext(text))
		if isScript && !path.IsAbs(text) && !strings.ContainsAny(text, " \n:=$*") {
			files = append(files, text)
		}
	}
	return files, command.IsWhollyKnown()
}

// list returns the files below a folder on either side, without hidden ones and the configuration itself.
func (s *sides) list(folder string) (files []string, complete bool) {
	was, wasStatus := s.before.List(folder, "**")
	now, nowStatus := s.after.List(folder, "**")
	names := slices.Compact(slices.Sorted(slices.Values(slices.Concat(was, now))))
	for _, name := range names {
		if !strings.Contains("/"+name, "/.") && !source.IsConfiguration(path.Base(name)) {
			files = append(files, path.Join(folder, name))
		}
	}
	if wasStatus == source.Unavailable || nowStatus == source.Unavailable || len(files) > maxComparedFiles {
		return nil, false
	}
	return files, true
}
