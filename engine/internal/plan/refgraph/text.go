package refgraph

// Text says in a sentence why the edge's After waits for its Before.
func (e *Edge) Text() string {
	after, before := e.After.Name, e.Before.Name
	if e.Before.Kind == Resource {
		before += e.Key.String()
	}
	switch e.Rule {
	case DependsOn:
		return after + " has " + before + " in its depends_on."
	case Repetition:
		return "The " + e.Argument + " of " + after + " refers to " + before + "."
	case UsesProvider:
		return after + " is managed through " + before + ", which must be configured first."
	case InModule:
		return after + " is inside " + before + ", and waits for that call's count, for_each and depends_on."
	case ClosesModule:
		return e.closeText()
	case Validates:
		return "The validation of " + before + " needs its value."
	case Recorded:
		return "State lists " + before + " among the dependencies of " + after + "."
	case Reference:
	}
	switch {
	case e.After.Kind == Opaque:
		return after + " is given " + before + " in " + e.Argument + ". Its source is not at hand, so all of it is taken to wait."
	case e.After.Kind == Validation:
		return "T" + after[1:] + " refers to " + before + "."
	case e.Before.Kind == Validation:
		return after + " uses a variable, and so waits for " + before + "."
	case e.Argument != "":
		return after + " refers to " + before + " in " + e.Argument + "."
	case e.After.Kind == Variable:
		return after + " is set from " + before + "."
	default:
		return after + " refers to " + before + "."
	}
}

func (e *Edge) closeText() string {
	if e.Before.Module == e.After.Module && (e.Before.Kind == Close || e.Before.Kind == Expand || e.Before.Kind == Opaque) {
		return "Waiting for " + e.After.Name + " means waiting for the whole call."
	}
	return "Waiting for " + e.After.Name + " means waiting for everything in it, including " + e.Before.Name + "."
}

// Implied reports whether an explanation can skip the edge. The one from a Whole node to its Close node
// only repeats what the next edge on the path says.
func (e *Edge) Implied() bool { return e.After.Kind == Whole && e.Before.Kind == Close }
