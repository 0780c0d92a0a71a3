package rule

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/input/applylog"
	"github.com/plangraph/plangraph/engine/wire"
)

// symptoms lists the errors with which a rule's mistake shows in a log. For a rule that is not here, any refusal does.
var symptoms = map[*Rule][]wire.Symptom{
	destroyBeforeUnlink:       {wire.SymptomInUse, wire.SymptomNotFound},
	replaceWhileLinked:        {wire.SymptomInUse, wire.SymptomNotFound},
	missingStateDependency:    {wire.SymptomInUse, wire.SymptomNotFound},
	nameCollision:             {wire.SymptomExists},
	renameWithoutMove:         {wire.SymptomExists},
	indexShift:                {wire.SymptomExists},
	duplicateName:             {wire.SymptomExists},
	valueHandover:             {wire.SymptomExists, wire.SymptomInUse},
	hiddenDependency:          {wire.SymptomNotFound},
	prematureRead:             {wire.SymptomNotFound},
	missingPrerequisite:       {wire.SymptomNotFound, wire.SymptomDenied, wire.SymptomInvalid, wire.SymptomTimeout},
	planTimePrerequisite:      {wire.SymptomNotFound, wire.SymptomInvalid, wire.SymptomUnreachable},
	providerDependsOnResource: {wire.SymptomUnreachable},
	guardTooEarly:             {wire.SymptomDenied},
	waitsForDependent:         {wire.SymptomTimeout},
	concurrentOnParent:        {wire.SymptomBusy},
	unorderedRefresh:          {wire.SymptomNotFound, wire.SymptomBusy, wire.SymptomUnavailable},
	unknownExpansion:          {wire.SymptomUnknownKeys},
	Cycle:                     {wire.SymptomCycle},
	deferredRead:              {},
}

// ShowsAs reports whether the rule's mistake can cause an error with a symptom.
func (r *Rule) ShowsAs(symptom wire.Symptom) bool {
	if listed, isListed := symptoms[r]; isListed {
		return slices.Contains(listed, symptom)
	}
	return applylog.IsRefusal(symptom)
}

// HarmsByBeingEarly reports whether the rule's failing step is refused because another step came before it, and not after it.
func (r *Rule) HarmsByBeingEarly() bool { return r == guardTooEarly }

// IsAboutPrerequisite reports whether the rule's failing step lacks a third resource, which its error need not name.
func (r *Rule) IsAboutPrerequisite() bool { return r == missingPrerequisite }

// Refusal is a step that an API refused because of a step of another object, as a log shows it.
type Refusal struct {
	Symptom wire.Symptom
	// Op is the refused step's, and OtherOp that of the step which had to come first.
	Op, OtherOp wire.Op
	// Replaced says that the refused step is half of a replacement, and SameObject that the other step is the other half.
	Replaced, SameObject bool
}

// ForRefusal returns the rule whose mistake a refusal is.
func ForRefusal(r Refusal) *Rule {
	switch {
	case r.Symptom == wire.SymptomExists && r.SameObject:
		return nameCollision
	case r.Symptom == wire.SymptomExists:
		return valueHandover
	case r.Op != wire.OpDestroy:
		return hiddenDependency
	case r.OtherOp == wire.OpDestroy:
		return missingStateDependency
	case r.Replaced:
		return replaceWhileLinked
	default:
		return destroyBeforeUnlink
	}
}
