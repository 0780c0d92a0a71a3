package config

import "cmp"

// Expressions lists the expressions of a body, at any depth. Some may be nil.
func Expressions(body Body) []Expr {
	var all []Expr
	for _, attribute := range body.Attributes {
		all = append(all, attribute.Expr)
	}
	for _, block := range body.Blocks {
		all = append(append(all, block.ForEach), Expressions(block.Body)...)
	}
	return all
}

// RepeatedBy returns a block's count, for_each or enabled, or nil.
func RepeatedBy(r Repetition) Expr { return cmp.Or(r.Count, r.ForEach, r.Enabled) }
