package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/plangraph/plangraph/engine/wire"
)

const formatHTML = "html"

// options are the flags and arguments of a command that plans.
type options struct {
	// flags is the command's flag set, which writes to the fields below.
	flags *pflag.FlagSet

	dir                          string
	state, plan, before, since   string
	data, wasm, workspace        string
	engine, engineVersion, order string
	facts, modules, allowRead    []string
	targets, excludes, replace   []string
	targetFiles, excludeFiles    []string
	vars, beforeVars             []wire.VarFlag
	destroy, refresh, noPacks    bool

	terragrunt terragruntFlags
	fetch      fetchOptions

	logs   logOptions
	limits wire.Limits

	// canRecurse says that the command has the flag --recursive.
	recursive, canRecurse bool

	failOnDestroy []string
	failOnUnseen  bool

	format, color, graph    string
	noColor, allAssumptions bool
	view                    wire.ViewOptions
	question                wire.Question
}

func (o *options) addInputFlags(command *cobra.Command) {
	flags := command.Flags()
	o.flags, flags.SortFlags = flags, false
	flags.Var((*required)(&o.since), "since", "take the configuration at this git `REF` as applied; REF... is its merge base with HEAD")
	flags.Var((*required)(&o.before), "before", "take the configuration in `DIR` as applied")
	flags.Var((*required)(&o.state), "state", "prior state `FILE`, or its show -json output; - is standard input")
	flags.Var((*required)(&o.plan), "plan", "real plan `FILE`, as saved by -out or as JSON; - is standard input")
	o.addLogFlags(flags)
	addChoice(command, &o.engine, "engine", "whose order to predict", "", string(wire.Terraform), string(wire.OpenTofu))
	flags.StringVar(&o.engineVersion, "engine-version", "", "that tool's `VERSION`, if not the current one")
	addChoice(command, &o.order, "order", "the tool's own order, or one that avoids the hazards", string(wire.RealOrder), string(wire.SafeOrder))
	flags.Var(varFlag{list: &o.vars}, "var", "set a variable, as `NAME=VALUE`")
	flags.Var(varFlag{list: &o.vars, file: true}, "var-file", "set variables from `FILE`")
	flags.Var(varFlag{list: &o.beforeVars}, "before-var", "override a variable in the previous configuration, as `NAME=VALUE`")
	flags.Var(varFlag{list: &o.beforeVars, file: true}, "before-var-file", "override variables in the previous configuration from `FILE`")
	flags.StringArrayVar(&o.targets, "target", nil, "plan only `ADDRESS` and what it depends on")
	flags.StringArrayVar(&o.targetFiles, "target-file", nil, "read -target addresses from `FILE`, one on each line")
	flags.StringArrayVar(&o.excludes, "exclude", nil, "leave out `ADDRESS` and what depends on it (OpenTofu)")
	flags.StringArrayVar(&o.excludeFiles, "exclude-file", nil, "read -exclude addresses from `FILE`, one on each line")
	flags.StringArrayVar(&o.replace, "replace", nil, "force the replacement of `ADDRESS`")
	flags.BoolVar(&o.destroy, "destroy", false, "plan to destroy everything")
	flags.BoolVar(&o.refresh, "refresh", true, "plan with a refresh; -refresh=false skips it")
	flags.StringVar(&o.workspace, "workspace", "", "`NAME` for terraform.workspace, if not the selected one")
	o.terragrunt.add(flags)
	flags.StringArrayVar(&o.modules, "module", nil, "where a remote module is, as `SOURCE[@VERSION]=DIR` with DIR from the root module")
	o.fetch.addFlags(flags)
	flags.BoolVar(&o.noPacks, "no-packs", false, "plan without the generated provider packs")
	flags.Var((*required)(&o.data), "data", "JSON `FILE` of data source results by address")
	flags.StringArrayVar(&o.facts, "facts", nil, "`FILE` of further provider facts")
	flags.StringArrayVar(&o.allowRead, "allow-read", nil, "let the configuration read `DIR`, outside its repository")
	addLimitFlag(flags, &o.limits)
	flags.Var((*required)(&o.wasm), "wasm", "run this WebAssembly `FILE` in place of the built-in engine")
	addChoice(command, &o.color, "color", "color in text", "auto", "always", "never")
	flags.BoolVar(&o.noColor, "no-color", false, "the same as --color never")
	for _, name := range []string{"before", "allow-read"} {
		_ = command.MarkFlagDirname(name) // It fails only for an unknown flag.
	}
}

func (o *options) addGateFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&o.failOnDestroy, "fail-on-destroy", nil,
		"exit with 3 when an object whose type or address matches the glob `PATTERN` is, or may be, deleted or replaced")
	flags.BoolVar(&o.failOnUnseen, "fail-on-unseen", false, "exit with 3 when a part of the change could not be looked into")
}

func (o *options) addAssumptionsFlag(command *cobra.Command) {
	command.Flags().BoolVar(&o.allAssumptions, "all-assumptions", false, "list every assumption, not only those that bear on the change")
}

func (o *options) addGraphFlag(command *cobra.Command) {
	addChoice(command, &o.graph, "graph", "which order to use", "apply", "refresh")
}

func (o *options) addViewFlags(command *cobra.Command) {
	flags := command.Flags()
	o.addGraphFlag(command)
	flags.StringVar(&o.view.Focus, "focus", "", "draw only `ADDRESS`, what it waits for and what it holds up")
	addChoice(command, &o.view.Direction, "direction", "draw one side of --focus", "", wire.WaitsFor, wire.HoldsUp)
	flags.StringArrayVar(&o.view.Collapse, "collapse", nil, "draw the module or resource `ADDRESS` as one node; \"modules\" is every module")
	flags.StringArrayVar(&o.view.Expand, "expand", nil, "keep the module or resource `ADDRESS` open")
	flags.IntVar(&o.view.MaxNodes, "max-nodes", 0, "collapse the largest groups until at most `N` nodes are left")
	flags.BoolVar(&o.view.AllLinks, "all-edges", false, "draw the edges that others imply, too")
	flags.BoolVar(&o.view.Races, "races", false, "draw a dotted edge where a step should wait for another, and does not")
	flags.BoolVar(&o.view.Compare, "compare", false, "draw the real order beside the safe one")
}

// draws reports whether the output is a drawing of the order.
func (o *options) draws() bool {
	return o.format == string(wire.DOT) || o.format == string(wire.Mermaid)
}

// check returns a usage error for flags that cannot be used together.
func (o *options) check() error {
	previous := o.before != "" || o.since != ""
	switch {
	case o.before != "" && o.since != "":
		return usageError("--before and --since both name the previous configuration; give one")
	case previous && o.plan != "" && o.dir == "":
		return usageError("--before and --since need DIR when --plan is given")
	case len(o.beforeVars) > 0 && !previous:
		return usageError("--before-var and --before-var-file need --before or --since")
	case !o.draws() && (o.view.Focus != "" || len(o.view.Collapse)+len(o.view.Expand) > 0 || o.view.MaxNodes != 0 || o.view.AllLinks || o.view.Races || o.view.Compare):
		return usageError("--focus, --collapse, --expand, --max-nodes, --all-edges, --races and --compare need --format dot or --format mermaid")
	case o.graph == "refresh" && slices.Contains([]wire.Format{wire.Markdown, wire.SARIF, wire.GitLab}, wire.Format(o.format)):
		return usageError("--graph refresh does not go with --format " + o.format)
	case o.view.Direction != "" && o.view.Focus == "":
		return usageError("--direction needs --focus")
	case o.view.MaxNodes < 0:
		return usageError("--max-nodes cannot be negative")
	}
	if err := o.logs.check(); err != nil {
		return err
	}
	files := slices.Concat([]string{o.state, o.plan, o.data, o.wasm, o.logs.log}, o.logs.durations, o.facts, o.targetFiles, o.excludeFiles)
	for _, flag := range slices.Concat(o.vars, o.beforeVars) {
		files = append(files, flag.File)
	}
	if first := slices.Index(files, standardInput); first >= 0 && slices.Contains(files[first+1:], standardInput) {
		return usageError("only one flag can read standard input")
	}
	return o.checkRecursive()
}

// choice is a flag that takes one of a few words.
type choice struct {
	value *string
	words []string
}

// addChoice adds a flag whose default is its first word. An empty first word leaves it unset.
func addChoice(command *cobra.Command, value *string, name, usage string, words ...string) {
	if *value = words[0]; *value == "" {
		words = words[1:]
	}
	command.Flags().SortFlags = false
	command.Flags().Var(choice{value, words}, name, usage+": "+strings.Join(words, ", "))
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // The flag was just added.
}

func (c choice) String() string { return *c.value }

func (choice) Type() string { return "WORD" }

func (c choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("it must be one of: %s", strings.Join(c.words, ", "))
	}
	*c.value = word
	return nil
}

var errEmptyValue = errors.New("it is empty")

// required is a flag whose value cannot be empty. An unset shell variable in --since "$BASE" would
// otherwise plan a first apply, and pass a check that should fail.
type required string

func (r *required) String() string { return string(*r) }

func (*required) Type() string { return "string" }

func (r *required) Set(value string) error {
	if value == "" {
		return errEmptyValue
	}
	*r = required(value)
	return nil
}

// varFlag adds -var and -var-file flags to one list, since their order decides which value wins.
type varFlag struct {
	list *[]wire.VarFlag
	file bool
}

func (varFlag) String() string { return "" }

func (varFlag) Type() string { return "string" }

// Set leaves the checking of -var to the engine: an error here would repeat the value, which may be a secret.
func (v varFlag) Set(value string) error {
	switch {
	case value == "":
		return errEmptyValue
	case v.file:
		*v.list = append(*v.list, wire.VarFlag{File: value})
	default:
		*v.list = append(*v.list, wire.VarFlag{Var: value})
	}
	return nil
}
