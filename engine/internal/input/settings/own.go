package settings

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/syntax"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/wire"
)

// Version is the one version of .plangraph.hcl.
const Version = 1

// decoder reads .plangraph.hcl.
type decoder struct {
	eval  *eval.Evaluator
	diags hcl.Diagnostics
}

// arguments and blocks say how to read each thing that a body may hold, by its name.
type (
	arguments map[string]func(hclsyntax.Expression)
	blocks    map[string]func(*hclsyntax.Block)
)

func readOwn(text []byte, budget *limit.Budget) (*Settings, hcl.Diagnostics) {
	s := &Settings{}
	body, _, diags := syntax.ParseFile(wire.SettingsFile, text, budget)
	d := &decoder{eval: eval.New(eval.Options{Budget: budget}), diags: diags}
	if diags.HasErrors() || !d.checkVersion(body) {
		return s, d.diags
	}
	known := d.engineArguments(&s.Defaults)
	known["version"] = func(hclsyntax.Expression) {}
	known["ignore"] = func(expr hclsyntax.Expression) { s.Ignore = d.patterns(expr) }
	d.body(body, known, blocks{
		"root": func(block *hclsyntax.Block) { s.Roots = append(s.Roots, d.root(block)) },
		"gate": func(block *hclsyntax.Block) { d.gate(block, &s.Gate) },
	})
	return s, d.diags
}

func (d *decoder) errorf(rng hcl.Range, detail string, args ...any) {
	d.diags = append(d.diags, diag.Errorf("settings-invalid", rng, "Invalid settings", detail, args...))
}

func (d *decoder) checkVersion(body *hclsyntax.Body) bool {
	given := body.Attributes["version"]
	if given == nil {
		d.errorf(diag.StartOf(wire.SettingsFile), "The file needs the line: version = %d", Version)
	} else if v := d.constant(given.Expr, cty.Number, "a number"); v != nil && !value.Same(v, value.Int(Version)) {
		d.errorf(given.Expr.Range(), "This release of plangraph reads only version %d of the file.", Version)
	}
	return !d.diags.HasErrors()
}

// body reads a body in source order, and reports whatever it may not hold.
func (d *decoder) body(body *hclsyntax.Body, knownArguments arguments, knownBlocks blocks) {
	for _, argument := range config.InSourceOrder(body) {
		if read := knownArguments[argument.Name]; read != nil {
			read(argument.Expr)
		} else {
			d.unexpected("an argument", argument.Name, argument.NameRange, slices.Sorted(maps.Keys(knownArguments)))
		}
	}
	for _, block := range body.Blocks {
		if read := knownBlocks[block.Type]; read != nil {
			read(block)
		} else {
			d.unexpected("a block", block.Type, block.TypeRange, slices.Sorted(maps.Keys(knownBlocks)))
		}
	}
}

func (d *decoder) unexpected(what, name string, rng hcl.Range, known []string) {
	hint := diag.Suggest(name, known)
	if strings.HasPrefix(name, "fetch") || strings.HasPrefix(name, "allow") {
		hint = " Only a flag can allow a download or a read outside the repository."
	} else if hint == "" && len(known) > 0 {
		hint = " Those that are: " + strings.Join(known, ", ") + "."
	}
	d.errorf(rng, "There is %s named %q here, which is not expected.%s", what, name, hint)
}

func (d *decoder) engineArguments(env *Environment) arguments {
	return arguments{
		"engine": func(expr hclsyntax.Expression) {
			env.Engine = wire.Engine(d.choice(expr, string(wire.Terraform), string(wire.OpenTofu)))
		},
		"engine_version": func(expr hclsyntax.Expression) {
			text := d.text(expr)
			if _, err := version.NewVersion(text); err == nil {
				env.EngineVersion = text
			} else if text != "" {
				d.errorf(expr.Range(), `This must be a release number, such as "1.5.7".`)
			}
		},
	}
}

// environmentArguments are those of an environment block. A root block has them too, for all its environments.
func (d *decoder) environmentArguments(env *Environment) arguments {
	known := d.engineArguments(env)
	known["workspace"] = func(expr hclsyntax.Expression) { env.Workspace = d.text(expr) }
	known["backend_config"] = func(expr hclsyntax.Expression) { env.BackendConfig = d.texts(expr) }
	known["var_files"] = func(expr hclsyntax.Expression) {
		for _, file := range d.texts(expr) {
			env.VarFlags = append(env.VarFlags, wire.VarFlag{File: path.Clean(file)})
		}
	}
	known["depends_on"] = func(expr hclsyntax.Expression) {
		for _, pattern := range d.patterns(expr) {
			env.DependsOn = append(env.DependsOn, Dependency{Pattern: pattern, Range: expr.Range()})
		}
	}
	return known
}

func (d *decoder) root(block *hclsyntax.Block) Root {
	root := Root{Pattern: d.pattern(d.label(block, "apps/*"), block.DefRange()), Range: block.DefRange()}
	d.body(block.Body, d.environmentArguments(&root.Defaults), blocks{"environment": func(inner *hclsyntax.Block) {
		env := Environment{Name: d.label(inner, "prod")}
		if slices.ContainsFunc(root.Environments, func(other Environment) bool { return other.Name == env.Name }) {
			d.errorf(inner.DefRange(), "This root block already has the environment %q.", env.Name)
			return
		}
		d.body(inner.Body, d.environmentArguments(&env), nil)
		root.Environments = append(root.Environments, env)
	}})
	return root
}

func (d *decoder) gate(block *hclsyntax.Block, gate *Gate) {
	if len(block.Labels) > 0 || gate.Range.Filename != "" {
		d.errorf(block.DefRange(), "The file may have one gate block, with no label.")
		return
	}
	gate.Range = block.DefRange()
	d.body(block.Body, arguments{
		"fail_on":         func(expr hclsyntax.Expression) { gate.FailOn = d.choice(expr, FailOnLevels...) },
		"fail_on_destroy": func(expr hclsyntax.Expression) { gate.FailOnDestroy = d.texts(expr) },
		"fail_on_unseen": func(expr hclsyntax.Expression) {
			v := d.constant(expr, cty.Bool, "true or false")
			gate.FailOnUnseen = v != nil && v.True()
		},
	}, nil)
}

func (d *decoder) label(block *hclsyntax.Block, example string) string {
	if len(block.Labels) != 1 || block.Labels[0] == "" {
		d.errorf(block.DefRange(), "This block takes one label, as in: %s %q", block.Type, example)
		return ""
	}
	return block.Labels[0]
}

// constant returns the value of an expression, or nil after reporting that it does not have the type.
func (d *decoder) constant(expr hclsyntax.Expression, ty cty.Type, wanted string) *value.Value {
	v, diags := d.eval.Constant(expr)
	if v, err := value.Convert(v, ty); !diags.HasErrors() && err == nil && !v.IsNull() {
		return v
	}
	d.errorf(expr.Range(), "This must be %s, with no references or function calls.", wanted)
	return nil
}

func (d *decoder) text(expr hclsyntax.Expression) string {
	if v := d.constant(expr, cty.String, "a string"); v != nil {
		return v.Str()
	}
	return ""
}

func (d *decoder) choice(expr hclsyntax.Expression, words ...string) string {
	text := d.text(expr)
	if text != "" && !slices.Contains(words, text) {
		d.errorf(expr.Range(), "This must be one of: %s.", strings.Join(words, ", "))
		return ""
	}
	return text
}

func (d *decoder) texts(expr hclsyntax.Expression) []string {
	var texts []string
	list := d.constant(expr, cty.List(cty.String), "a list of strings")
	for i := 0; list != nil && i < list.Len(); i++ {
		if list.At(i).IsNull() || list.At(i).Str() == "" {
			d.errorf(expr.Range(), "Item %d of this list is empty.", i+1)
		} else {
			texts = append(texts, list.At(i).Str())
		}
	}
	return texts
}

func (d *decoder) patterns(expr hclsyntax.Expression) []string {
	patterns := d.texts(expr)
	for i, pattern := range patterns {
		patterns[i] = d.pattern(pattern, expr.Range())
	}
	return patterns
}

// pattern returns a pattern for folders in its shortest form, or "" for one that cannot be used.
func (d *decoder) pattern(text string, rng hcl.Range) string {
	if text == "" {
		return ""
	}
	pattern := path.Clean(text)
	if !isUsablePattern(pattern) {
		d.errorf(rng, `%.100q must be a folder in or below this one, or a pattern such as "apps/*" or "live/**".`, text)
		return ""
	}
	return pattern
}

// isUsablePattern bounds the wildcards and alternatives, since matching takes time that is exponential in them.
func isUsablePattern(pattern string) bool {
	const maxWildcards = 8
	return doublestar.ValidatePattern(pattern) && !path.IsAbs(pattern) && !strings.HasPrefix(pattern+"/", "../") &&
		strings.Count(pattern, "*")+strings.Count(pattern, "{") <= maxWildcards
}
