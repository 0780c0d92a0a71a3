// Package sorted sorts short lists of structs without making the WebAssembly module larger.
//
// The compiler copies the sorts of package slices for each struct type, at a few kilobytes each. Package sort has one copy,
// which is slower, so lists that are long or often sorted should keep to slices.
package sorted

import "sort"

// Stable is slices.SortStableFunc.
func Stable[E any](list []E, compare func(a, b E) int) {
	sort.SliceStable(list, func(i, j int) bool { return compare(list[i], list[j]) < 0 })
}
