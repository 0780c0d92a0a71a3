// Package verdicts holds many small configurations, with whether each real tool plans or refuses them.
//
// A file in testdata holds the cases of one kind. The sections of a case are named "CASE/SECTION", and are those of a
// scenario. Its recording has only the outcome and the changes, without no-ops.
package verdicts

import (
	"embed"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/plangraph/plangraph/tests/scenario"
)

//go:embed testdata/*.txtar
var files embed.FS

// All returns every case, named "KIND/CASE".
func All() ([]*scenario.Scenario, error) {
	names, err := fs.Glob(files, "testdata/*.txtar")
	if err != nil {
		return nil, err
	}
	var all []*scenario.Scenario
	for _, name := range names {
		data, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		var order []string
		cases := map[string]*txtar.Archive{}
		for _, file := range txtar.Parse(data).Files {
			id, section, _ := strings.Cut(file.Name, "/")
			if cases[id] == nil {
				cases[id], order = &txtar.Archive{}, append(order, id)
			}
			cases[id].Files = append(cases[id].Files, txtar.File{Name: section, Data: file.Data})
		}
		for _, id := range order {
			s, err := scenario.Parse(strings.TrimSuffix(path.Base(name), ".txtar")+"/"+id, txtar.Format(cases[id]))
			if err != nil {
				return nil, err
			}
			all = append(all, s)
		}
	}
	return all, nil
}
