package generate

import (
	"fmt"
	"slices"
)

// channel is the part of a block that holds a reference.
type channel string

const (
	inValue         channel = "value"
	inTriggers      channel = "triggers_replace"
	inDependsOn     channel = "depends_on"
	inRepetition    channel = "count or for_each"
	inTriggeredBy   channel = "replace_triggered_by"
	inPrecondition  channel = "precondition"
	inPostcondition channel = "postcondition"
	inProvisioner   channel = "provisioner"
	inSecondValue   channel = "second value"
	// asRepetition refers to a block as in `for_each = other` or `count = length(other)`.
	asRepetition channel = "chain"
)

// channels lists where each kind of block may hold a reference. A channel that is listed twice is twice as likely.
var channels = map[kind][]channel{
	resource: slices.Concat(
		slices.Repeat([]channel{inValue, inValue, inTriggers}, 4),
		[]channel{inDependsOn, inDependsOn, inDependsOn, inRepetition, inTriggeredBy, inTriggeredBy, inPrecondition, inPostcondition, inProvisioner},
	),
	data:     {inValue, inValue, inValue, inValue, inDependsOn, inDependsOn, inRepetition, inPrecondition, inPostcondition},
	local:    {inValue},
	call:     {inValue, inValue, inValue, inSecondValue, inSecondValue, inDependsOn, inDependsOn, inRepetition},
	variable: {inPrecondition},
	output:   {inValue, inValue, inValue, inValue, inDependsOn, inPrecondition},
	check:    {inValue, inPrecondition},
}

// references returns the expressions by which a block refers to others in its module.
func (s sided) references(m *module, from *block) map[channel][]string {
	found := map[channel][]string{}
	earlier := true
	for _, to := range m.blocks {
		if to == from {
			earlier = false
			continue
		}
		// The choice has the same name in both directions, so two blocks stay connected when they are reordered.
		link := "link " + min(from.id, to.id) + " " + max(from.id, to.id)
		likelihood := 0.42
		if from.kind == variable {
			likelihood = 0.2
		}
		switch {
		case to.kind == output || to.kind == check:
			continue
		case earlier && !s.has(link, likelihood, 0.2):
			continue
		case !earlier && (from.kind != resource || !s.edited(link+" backwards", 0.0005)):
			continue
		}
		where := choose(s, link+" channel", 0.04, channels[from.kind]...)
		if !s.fits(where, from, to) {
			where = channels[from.kind][0]
		}
		if where == inValue && found[asRepetition] == nil && s.chains(link, from, to) {
			found[asRepetition] = []string{to.address()}
			if from.shape.argument == "for_each" {
				found[inValue] = append(found[inValue], "each.value"+pick(s.dice, link+" attribute", attributes(to)...))
			}
			continue
		}
		found[where] = append(found[where], s.expression(link, where, from, to))
	}
	return found
}

// chains says whether one block takes its instances from another that has the same keys.
func (s sided) chains(link string, from, to *block) bool {
	return to.kind == resource && to.shape.argument != "" && from.shape.within(to.shape) && to.shape.within(from.shape) &&
		s.chance(link+" chained", 0.6)
}

func (s sided) fits(where channel, from, to *block) bool {
	switch where {
	case inTriggeredBy:
		// A trigger with no instances is an error, which would stop the first configuration from applying.
		return to.kind == resource && (len(to.shape.suffixes()) > 0 || s.edited(to.id+" triggers though empty", 0.3))
	case inRepetition:
		return from.shape.argument != ""
	default:
		return true
	}
}

// selectors returns the index expressions that can pick one instance of a block.
func selectors(where channel, from, to *block) []string {
	found := to.shape.suffixes()
	if to.shape.argument != "" && from.shape.within(to.shape) && where != inRepetition && where != inDependsOn {
		own := map[string]string{"count": "[count.index]", "for_each": "[each.key]"}[to.shape.argument]
		found = append(found, own, own)
	}
	return found
}

// attributes returns the attribute accesses, such as ".id", that can read an instance.
func attributes(b *block) []string {
	switch b.kind {
	case resource:
		return []string{".id", ".id", ".id", ".output", ".output", ".input"}
	case data:
		return []string{".outputs.region", ".outputs.hint", ".backend"}
	default:
		var found []string
		for _, o := range b.child.all(output) {
			found = append(found, "."+o.name, "."+o.name, "."+o.name)
		}
		return append(found, "")
	}
}

func (s sided) expression(link string, where channel, from, to *block) string {
	whole := to.address()
	if to.kind == local || to.kind == variable {
		return whole
	}
	if to.kind == call && len(to.child.all(output)) == 0 {
		// OpenTofu sees no instances of a module that has no outputs, so the tools would store different values.
		if to.shape.argument != "" && where != inDependsOn {
			return "length([" + whole + "])"
		}
		return whole
	}
	var instances []string
	for _, selector := range selectors(where, from, to) {
		instances = append(instances, whole+selector)
	}
	attribute := pick(s.dice, link+" attribute", attributes(to)...)
	var forms []string
	switch where {
	case inDependsOn:
		if to.kind == call && len(instances) > 0 && s.chance(link+" names an output", 0.25) {
			return instances[0] + attribute
		}
		forms = append([]string{whole, whole}, instances...)
	case inTriggeredBy:
		forms = []string{whole}
		for _, instance := range instances {
			forms = append(forms, instance, instance+attribute)
		}
	default:
		for _, instance := range instances {
			forms = append(forms, instance+attribute)
		}
		each := fmt.Sprintf("[for v in %s : v%s]", whole, attribute)
		switch to.shape.argument {
		case "count":
			splat := whole + "[*]" + attribute
			forms = append(forms, splat, splat, each, "length("+whole+")", "try("+whole+"[0]"+attribute+", null)")
		case "for_each":
			forms = append(forms, "values("+whole+")[*]"+attribute, each, "keys("+whole+")")
		}
	}
	return pick(s.dice, link+" form", forms...)
}
