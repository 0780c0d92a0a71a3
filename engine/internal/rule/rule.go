// Package rule holds the hazard rules. One Rule value owns all of a rule: its text in the docs, and how it is found,
// described, put in a safe order, fixed and advised on. Nothing elsewhere switches on a rule's id.
//
// A rule is in a file named after it, and one with long fixes has those in a second file. The files named shared_ hold
// what several rules use. CONTRIBUTING.md shows how to add one.
package rule

import (
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/order/safe"
)

// all lists the rules, in the order of the reference page and of findings of equal severity.
var all = []*Rule{
	destroyBeforeUnlink,
	replaceWhileLinked,
	nameCollision,
	hiddenDependency,
	missingPrerequisite,
	prematureRead,
	deferredRead,
	renameWithoutMove,
	indexShift,
	providerDependsOnResource,
	unknownExpansion,
	Cycle,
	missingStateDependency,
	unorderedRefresh,
	emptyResourceGap,
	lostModuleDependency,
	duplicateName,
	valueHandover,
	concurrentOnParent,
	inlineConflict,
	guardTooEarly,
	planTimePrerequisite,
	waitsForDependent,
	providerInstanceRemoved,
}

// All returns every rule, in the order of the reference page.
func All() []*Rule { return all }

// Rule is one kind of mistake. Every field is required.
type Rule struct {
	// ID is public: results, SARIF and ignore comments use it.
	ID  string
	Doc Doc

	// Requires, Find, GroupBy and Describe make the findings. See hazard.Detector.
	Requires hazard.Soundness
	Find     func(*hazard.Search) []*hazard.Match
	GroupBy  func(*hazard.Match) string
	Describe func(*hazard.Search, *hazard.Match) hazard.Description

	// Order says what one finding asks of the safe order. It is keepRealOrder for a mistake that no order of steps avoids.
	Order func(*safe.Builder, *hazard.Finding)

	Remedy fix.Remedy
}

// Doc is a rule's entry in the reference, which is generated from it. The texts are Markdown.
// In a rule about two objects, they call a match's Target X, and its Subject Y.
type Doc struct {
	// Brief is a few words for the table of rules, and Problem says in full what goes wrong.
	Brief, Problem string
	// Signal says when the rule fires, and NotWhen when it stays quiet.
	Signal, NotWhen string
	// Severity says what decides the severity of a finding, and Remedy what to do.
	Severity, Remedy string
	Example          Example
}

// Example is a small change that gives a rule's finding. The docs show it live.
// In Before and After, a line "# file: PATH" starts another file than main.tf.
type Example struct {
	// Before is the previous configuration, or empty.
	Before, After string
	// Options are attributes of the docs embed, such as "engine=opentofu".
	Options string
}
