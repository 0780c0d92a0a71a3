package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
)

// planFlag describes a flag of "terraform plan" or "tofu plan".
type planFlag struct {
	// takesValue is false for a switch, whose value can only follow "=".
	takesValue bool
	// ignored is true for a flag that changes neither the plan nor its order.
	ignored bool
}

// planFlags are the flags that TF_CLI_ARGS may hold. Any other is an error, since it may change the plan.
var planFlags = map[string]planFlag{
	"var": {takesValue: true}, "var-file": {takesValue: true},
	"target": {takesValue: true}, "exclude": {takesValue: true}, "replace": {takesValue: true},
	"target-file": {takesValue: true}, "exclude-file": {takesValue: true},
	"destroy": {}, "refresh": {}, "no-color": {},

	"out": {takesValue: true, ignored: true}, "parallelism": {takesValue: true, ignored: true},
	"lock-timeout": {takesValue: true, ignored: true}, "deprecation": {takesValue: true, ignored: true},
	"json-into": {takesValue: true, ignored: true},
	"input":     {ignored: true}, "lock": {ignored: true}, "json": {ignored: true}, "detailed-exitcode": {ignored: true},
	"compact-warnings": {ignored: true}, "consolidate-warnings": {ignored: true}, "consolidate-errors": {ignored: true},
	"concise": {ignored: true}, "show-sensitive": {ignored: true},
}

// addEnvironmentFlags adds the flags in TF_CLI_ARGS_plan and TF_CLI_ARGS to o.
// As in the real tools, TF_CLI_ARGS overrides TF_CLI_ARGS_plan, and the command line overrides both.
func (a *app) addEnvironmentFlags(o *options) error {
	if o.plan != "" {
		return nil // The real tool applied them when it made the plan.
	}
	typedVars := o.vars
	o.vars = nil
	for _, variable := range []string{"TF_CLI_ARGS_plan", "TF_CLI_ARGS"} {
		parser := shellwords.NewParser()
		parser.ParseEnv, parser.ParseBacktick = false, false
		words, err := parser.Parse(a.getenv(variable))
		if err != nil {
			return usageError(variable + " cannot be split into arguments; check its quotes, and put brackets inside them")
		}
		if parser.Position >= 0 {
			a.note("%s is read only up to its first unquoted ; & | < or >, as in the real tools", variable)
		}
		applied, err := o.setPlanFlags(words)
		if err != nil {
			return usageError(fmt.Sprintf("%s: %v", variable, err))
		}
		if len(applied) > 0 {
			a.note("using %s from %s", strings.Join(applied, ", "), variable)
		}
	}
	o.vars = append(o.vars, typedVars...)
	return nil
}

// setPlanFlags sets the flags in words, and returns the names of those that shape the plan.
// Its errors never repeat a value, which may be a secret.
func (o *options) setPlanFlags(words []string) (applied []string, err error) {
	for i := 0; i < len(words); i++ {
		if !strings.HasPrefix(words[i], "-") {
			return nil, fmt.Errorf("argument %d is not a flag", i+1)
		}
		name, value, hasValue := strings.Cut(strings.TrimPrefix(words[i][1:], "-"), "=")
		known, isKnown := planFlags[name]
		flag := o.flags.Lookup(name)
		switch {
		case !isKnown || !known.ignored && flag == nil:
			return nil, fmt.Errorf("plangraph cannot follow -%s, which may change the plan; leave it out for this run, or give the real plan with --plan", name)
		case hasValue:
		case !known.takesValue:
			value = "true"
		case i+1 == len(words):
			return nil, fmt.Errorf("-%s needs a value", name)
		default:
			i++
			value = words[i]
		}
		if known.ignored || !known.takesValue && flag.Changed {
			continue
		}
		if strings.HasSuffix(name, "-file") && value != "" && !filepath.IsAbs(value) {
			value = filepath.Join(o.dir, value) // The real tools run in the root module.
		}
		// Setting the flag's value directly leaves flag.Changed to mean "typed on the command line".
		if flag.Value.Set(value) != nil {
			return nil, fmt.Errorf("the value of -%s is not valid", name)
		}
		if name != "no-color" && !slices.Contains(applied, "-"+name) {
			applied = append(applied, "-"+name)
		}
	}
	return applied, nil
}

// environmentVariables returns the TF_VAR_ values by variable name.
func environmentVariables(environment []string) map[string]string {
	variables := map[string]string{}
	for _, setting := range environment {
		if assignment, found := strings.CutPrefix(setting, "TF_VAR_"); found {
			name, value, _ := strings.Cut(assignment, "=")
			variables[name] = value
		}
	}
	return variables
}
