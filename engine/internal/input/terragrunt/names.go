package terragrunt

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
)

// plannedBlocks are the blocks that bear on a plan. The others, such as engine, are at most compared as text.
var plannedBlocks = []string{"terraform", "remote_state", "generate", "dependency", "dependencies", "exclude"}

// namesIn returns the arguments and blocks that Terragrunt 1.0 takes in a block of one kind, or for "" at the top of a file.
// It returns no arguments for a kind that is not checked.
func namesIn(kind string) (arguments, blocks string) {
	switch kind {
	case "":
		return `inputs remote_state generate download_dir prevent_destroy terraform_binary iam_role iam_assume_role_duration
				iam_assume_role_session_name iam_web_identity_token terraform_version_constraint terragrunt_version_constraint`,
			"terraform remote_state generate dependency dependencies exclude locals include feature errors engine catalog"
	case "terraform":
		return "source include_in_copy exclude_from_copy copy_terraform_lock_file mutable update_source_with_cas", "extra_arguments before_hook after_hook error_hook"
	case "extra_arguments":
		return "commands arguments env_vars required_var_files optional_var_files", ""
	case "before_hook", "after_hook":
		return "commands execute working_dir run_on_error suppress_stdout if", ""
	case "remote_state":
		return "backend config generate encryption disable_init disable_dependency_optimization", ""
	case "generate":
		return "path contents if_exists if_disabled comment_prefix disable disable_signature hcl_fmt", ""
	case "dependency":
		return `config_path enabled skip_outputs mock_outputs mock_outputs_allowed_terraform_commands mock_outputs_merge_with_state
			mock_outputs_merge_strategy_with_state`, ""
	case "dependencies":
		return "paths", ""
	case "include":
		return "path expose merge_strategy", ""
	case "exclude":
		return "if actions no_run exclude_dependencies", ""
	default:
		return "", ""
	}
}

// requiredIn returns the arguments that a block of one kind must have. Those that a plan needs are checked where it reads them.
func requiredIn(kind string) []string {
	switch kind {
	case "before_hook", "after_hook":
		return []string{"commands", "execute"}
	case "remote_state":
		return []string{"backend", "config"}
	default:
		return nil
	}
}

// checkRequired warns of the arguments that a block lacks.
func (d *document) checkRequired(block *hclsyntax.Block) {
	for _, name := range requiredIn(block.Type) {
		if block.Body.Attributes[name] == nil {
			d.report(diag.Warningf("terragrunt-missing-argument", block.DefRange(), "Terragrunt would refuse this block", "It needs the argument %s.", name))
		}
	}
}

// checkNames warns, and does not fail, since an earlier or a later Terragrunt may have a name.
func (d *document) checkNames(kind string, body *hclsyntax.Body) {
	arguments, blocks := namesIn(kind)
	if arguments == "" {
		return
	}
	check := func(what, name, known string, rng hcl.Range) bool {
		names := strings.Fields(known)
		if !slices.Contains(names, name) {
			d.report(diag.Warningf("terragrunt-unknown-name", rng, "Terragrunt 1.0 has no such setting",
				"It would refuse the %s %q. This plan ignores it.%s", what, name, diag.Suggest(name, names)))
		}
		return slices.Contains(names, name)
	}
	for _, attr := range config.InSourceOrder(body) {
		check("argument", attr.Name, arguments, attr.NameRange)
	}
	for _, block := range body.Blocks {
		if check("block", block.Type, blocks, block.TypeRange) {
			d.checkNames(block.Type, block.Body)
			d.checkRequired(block)
		}
	}
}
