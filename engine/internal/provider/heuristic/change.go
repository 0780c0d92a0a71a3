package heuristic

import (
	"slices"
	"strings"
)

// placeArguments say where an object lives.
var placeArguments = slices.Concat(parentArguments, []string{"backend", "domain", "group", "host", "location", "owner", "parent", "path", "team", "type"})

// fixedEndings are the endings of arguments that few APIs can change in an existing object.
var fixedEndings = []string{"name", "image", "port", "protocol", "cidr", "cidr_block", "range", "family", "engine", "kind", "algorithm", "key"}

// namesPlace reports whether an argument seems to name an object's one parent or place, as "zone" and "vpc_id" do.
func namesPlace(argument string) bool {
	if subject := subjectOf(argument); subject != argument && subject != singular(argument) {
		// A project_key names a parent, but a private_key is only key material.
		isKeyMaterial := endsWithWords(argument, "key") && !slices.Contains(placeArguments, subject)
		return subject != "" && !isKeyMaterial && !strings.HasSuffix(argument, "s") && !endsWithWords(subject, "image") && argument != "display_name"
	}
	return slices.Contains(placeArguments, argument)
}

func (t *Type) LikelyReplaces(argument string) bool {
	return namesPlace(argument) || endsInAny(argument, fixedEndings)
}

func (t *Type) LikelyUpdates(argument string) bool {
	return !namesPlace(argument) && (t.Descriptive(argument) || endsWithWords(argument, "policy"))
}

func (t *Type) Settable(path string) bool { return !slices.Contains(commonIDs, path) }

// WriteOnly follows the providers' convention, as in "password_wo".
func (t *Type) WriteOnly(name string) bool { return strings.HasSuffix(name, "_wo") }

var outputAttributes = []string{"output"}

// ComputedFrom knows one pair: an "output" follows from an "input".
func (t *Type) ComputedFrom(argument string) []string {
	if argument == "input" {
		return outputAttributes
	}
	return nil
}
