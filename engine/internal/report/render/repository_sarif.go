package render

import (
	"fmt"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/wire"
)

// SARIF returns one log for all the roots, ready to encode as JSON. What several roots report at the same place, as in a
// module that they share, is one result. anyFile gives the SARIFOptions.AnyFile of the root at a path.
func (r Repository) SARIF(options SARIFOptions, anyFile func(dir string) string) any {
	log := newSARIFLog(options)
	for _, result := range r.sarifResults(anyFile) {
		log.add(result)
	}
	return log.finish(r.Outcome)
}

func (r Repository) sarifResults(anyFile func(dir string) string) []sarifResult {
	var results []sarifResult
	var roots [][]string
	known := map[string]int{}
	for _, root := range r.planned() {
		for _, result := range sarifResults(r.fromTop(root, root.Result)) {
			result.anyFile = inFolder(&wire.Range{Filename: anyFile(root.Path)}, r.folderOf(root)).Filename
			main, _ := result.places()
			key := fmt.Sprint(result.rule, result.severity, result.text, place(main))
			if !isScanned(main) {
				key += result.anyFile
			}
			if _, repeated := known[key]; !repeated {
				if result.id != "" {
					result.id = root.String() + ":" + result.id
				}
				known[key], results, roots = len(results), append(results, result), append(roots, nil)
			}
			roots[known[key]] = append(roots[known[key]], rootName(root))
		}
	}
	for i := range results {
		results[i].text += "\n\nIn " + diag.FirstFew(roots[i], maxRootNames) + "."
	}
	for _, result := range sarifResults(r.general()) {
		// A removed root has no file left, so any root's will do.
		for i := 0; i < len(r.Roots) && result.anyFile == ""; i++ {
			if file := anyFile(r.Roots[i].Path); file != "" {
				result.anyFile = inFolder(&wire.Range{Filename: file}, r.folderOf(&r.Roots[i])).Filename
			}
		}
		results = append(results, result)
	}
	return results
}
