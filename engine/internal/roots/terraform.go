package roots

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// terraform is the kind of a plain root module, for Terraform or OpenTofu.
var terraform = &Kind{Marks: source.IsConfiguration, Skim: skimTerraform, Locate: locateTerraform}

// A folder whose text has none of these reads no file: the file functions, a path that is handed to a module or a
// provider, and the arguments by which a data source such as archive_file reads files.
var signsOfReadingFiles = []string{
	"file(", "filebase64", "fileexists", "filemd5", "fileset", "filesha", "path.", "filename", "source_dir", "source_file", "working_dir", "../",
}

// signsOfReadingConfiguration are the ends of a quoted path, or pattern, that names Terraform's own files.
var signsOfReadingConfiguration = []string{`.tf"`, `.tofu"`, `.tfvars"`, `.tf.json"`, `.tfvars.json"`, `"**"`, `/**"`}

func skimTerraform(r *Run, _ *side, dir string, files *source.Tree) *Folder {
	skim := config.SkimFolder(files, r.givenModules(dir), r.newBudget())
	f := &Folder{Modules: skim.LocalModules, IsModule: skim.TakesProviders, backend: skim.StateBlock}
	// An empty backend block is filled in from outside, as in a module that Terragrunt applies.
	if block := skim.StateBlock; block != nil && len(block.Body.Attributes)+len(block.Body.Blocks) > 0 {
		f.StateFile = block.TypeRange.Filename
	}
	names, _ := files.ModuleFiles(".")
	for _, name := range names {
		text, _ := files.Text(name)
		f.ReadsOutputs = f.ReadsOutputs || containsAny(text, provider.StateReaders)
		f.HasProvider = f.HasProvider || containsAny(text, []string{`provider "`, `"provider"`})
		for _, module := range skim.LocalModules {
			text = bytes.ReplaceAll(text, []byte(`"`+module+`"`), nil) // A module's source is no sign of reading files.
		}
		f.ReadsFiles = f.ReadsFiles || containsAny(text, signsOfReadingFiles)
		f.ReadsConfiguration = f.ReadsConfiguration || containsAny(text, signsOfReadingConfiguration)
	}
	f.ReadsConfiguration = f.ReadsFiles && f.ReadsConfiguration || skim.ComputesSource
	return f
}

func containsAny(text []byte, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

// decidesConnections chooses the blocks that the arguments of a backend or a terraform_remote_state can be computed from
// offline. Resources and other data sources are left out, and what refers to them is unknown.
func decidesConnections(block []byte) bool {
	header, _, _ := bytes.Cut(block, []byte("{"))
	keyword, _, _ := strings.Cut(strings.ReplaceAll(string(header), `"`, " "), " ")
	return slices.Contains([]string{"variable", "locals", "module", "output"}, keyword) || keyword == "data" && containsAny(header, provider.StateReaders)
}

func locateTerraform(r *Run, d *definition) (Connections, []wire.Need) {
	var found Connections
	var needs []wire.Need
	var scope eval.Scope
	block := d.folder().backend
	if d.anyFolder(func(f *Folder) bool { return f.ReadsOutputs }) || block != nil && usesVariables(block.Body) {
		evaluated := r.evaluate(d, d.side.connectionsCache(), nil)
		found.Reads, needs, scope = readsIn(evaluated, d.dir), evaluated.Inputs.Needs(), rootScope{evaluated.Plan}
	}
	files, budget := d.side.at(d.dir), r.newBudget()
	evaluator := eval.New(eval.Options{Engine: wire.OpenTofu, Budget: budget, Files: files})
	backend, arguments := "local", map[string]*value.Value{}
	if block != nil {
		backend, arguments = block.Type, evaluateBody(block.Body, evaluator, scope)
	}
	if backend == "backend" {
		backend = block.Labels[0]
	}
	for _, given := range d.env.BackendConfig {
		if key, text, isPair := strings.Cut(given, "="); isPair {
			arguments[key] = value.String(text)
			continue
		}
		content, _ := files.Read(given)
		inFile, _ := config.ParseValues(given, content, wire.OpenTofu, budget)
		for _, argument := range inFile {
			arguments[argument.Name], _ = evaluator.Constant(argument.Expr)
		}
	}
	found.State = locate(backend, value.Object(arguments), value.String(r.workspaceOf(d)), d.dir)
	return found, append(needs, files.Needs()...)
}

// readsIn lists the data sources of a configuration that read another state.
func readsIn(evaluated analysis.Evaluation, dir string) []Read {
	var reads []Read
	for _, c := range evaluated.PlanTimeReads {
		if read, ok := provider.StateReadBy(c.Addr.Type, c.Args); ok {
			reads = append(reads, Read{State: locateRead(read, dir), Block: c.Addr.String(), Range: evaluated.Inputs.Place(c.Node.Range)})
		}
	}
	return reads
}

func usesVariables(body *hclsyntax.Body) bool {
	for _, argument := range body.Attributes {
		if len(argument.Expr.Variables()) > 0 {
			return true
		}
	}
	return slices.ContainsFunc(body.Blocks, func(block *hclsyntax.Block) bool { return usesVariables(block.Body) })
}

// evaluateBody returns the settings in a backend or cloud block. One that has an error is unknown.
func evaluateBody(body *hclsyntax.Body, evaluator *eval.Evaluator, scope eval.Scope) map[string]*value.Value {
	values := map[string]*value.Value{}
	for name, argument := range body.Attributes {
		values[name], _ = evaluator.Expr(argument.Expr, scope)
	}
	for _, block := range body.Blocks {
		values[block.Type] = value.Object(evaluateBody(block.Body, evaluator, scope))
	}
	return values
}

// rootScope gives the variables and local values of an evaluated root module, which OpenTofu allows in a backend block.
type rootScope struct{ plan *change.Plan }

func (s rootScope) Resolve(ref *eval.Ref) (*value.Value, *hcl.Diagnostic) {
	if node, root := s.plan.Graph.Root.Target(ref), s.plan.Modules[""]; node != nil && node.Module == root.Module && root.Values[node.Slot] != nil {
		return root.Values[node.Slot], nil
	}
	return value.Failure(), nil
}
