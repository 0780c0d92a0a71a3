package document

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/lang/syntax"
)

// IsZip reports whether raw starts like a zip archive, which is what a saved plan is.
func IsZip(raw []byte) bool { return bytes.HasPrefix(raw, []byte("PK\x03\x04")) }

func (f File) wrongKind(what, advice string) *hcl.Diagnostic {
	return f.Errorf("not-a", "Not a", "The file given as the %s is %s. %s", f.Kind, what, advice)
}

// identifyJSON returns the error for valid JSON of the wrong kind. It says what the file seems to be, and what to do
// instead.
func (f File) identifyJSON(text []byte) *hcl.Diagnostic {
	var top map[string]Raw
	// JSON that is not an object has none of the keys.
	_ = json.Unmarshal(text, &top)
	has := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { _, ok := top[key]; return ok })
	}
	switch {
	case has("encrypted_data"):
		advice := `Run "tofu show -json PLANFILE > plan.json" where the key is configured, and give that file to --plan.`
		if f.Kind == State {
			advice = `Run "tofu state pull > state.json" where the key is configured, and give that file to --state.`
		}
		return f.Errorf("encrypted", "Encrypted", "The %s is encrypted. %s", f.Kind, advice)
	case has("planned_values", "resource_changes"):
		return f.wrongKind("a plan", "Give it to --plan.")
	case has("remote_plan_format"):
		return f.wrongKind("only a pointer to a run in HCP Terraform", File{Kind: Plan}.remedy())
	case has("@message"):
		return f.planLog()
	case has("provider_schemas"):
		return f.wrongKind("a list of provider schemas", f.remedy())
	case has("backend", "state_store") && has("version"):
		return f.wrongKind("the record of the backend's settings that init keeps in .terraform, which holds no resources", f.remedy())
	case f.Kind == State && string(top["version"]) == "3" || f.Kind == State && has("modules") && has("version"):
		return f.Errorf("unsupported", "Unsupported", "The state is version 3 or older, from before Terraform 0.12, and plangraph reads version 4. "+
			`A newer Terraform rewrites it on the next apply or "terraform refresh".`)
	case f.Kind == State && has("version") && has("lineage", "serial", "terraform_version"):
		return f.Errorf("unsupported", "Unsupported", `The state is not version 4, which is the one that plangraph reads. Run "terraform show -json > state.json" and give that file to --state.`)
	case has("lineage", "serial", "format_version") || has("version") && has("resources"):
		return f.wrongKind("a state", "Give it to --state. "+`For a plan, name the saved file: "terraform show -json PLANFILE".`)
	}
	return f.wrongKind("some other JSON", "If it holds values for variables, give it to -var-file. "+f.remedy())
}

func (f File) planLog() *hcl.Diagnostic {
	return f.wrongKind(`the log that "plan -json" prints, which has no dependencies`,
		`Run "terraform plan -out=PLANFILE", or the same with tofu, and give that file to --plan.`)
}

// These patterns recognize, from their first lines, files that are often given by mistake.
const (
	wrapperEcho = `^\s*\[command\]`
	humanOutput = `\x1b\[|(?m)^\s*# \S+(:| will be| must be)|Refreshing state|will perform the following|selected providers|No changes\.|^No state|state file is empty`
	assignment  = `(?m)^\s*[\w-]+\s*=`
	blockHeader = `(?m)^(resource|module|variable|terraform|provider|data) .*\{`
)

// identifyText does the same as identifyJSON for a file that is not JSON. It returns nil if the file may just be damaged
// JSON.
func (f File) identifyText(text []byte) *hcl.Diagnostic {
	const sample = 4096
	head := text[:min(len(text), sample)]
	matches := func(pattern string) bool { return regexp.MustCompile(pattern).Match(head) }
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return f.wrongKind("empty, so the command that wrote it may have failed", f.remedy())
	case IsZip(text):
		return f.wrongKind("a zip archive, as a saved plan is", "Give a saved plan to --plan.")
	case bytes.HasPrefix(text, []byte("PK")) && bytes.Contains(head, []byte("tfplan")):
		return f.wrongKind("a damaged saved plan", f.remedy())
	case bytes.HasPrefix(text, []byte("tfplan")):
		return f.wrongKind("a plan from before Terraform 0.12", "Make it again with a newer release.")
	case bytes.HasPrefix(text, []byte("\x1f\x8b")):
		return f.wrongKind("compressed with gzip", "Unpack it first.")
	case bytes.Contains(head, []byte(`"@message"`)):
		return f.planLog()
	case bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) && bytes.IndexByte(head, 0) < 0:
		return nil
	case syntax.CheckText(f.Name, text) != nil:
		return f.wrongKind("binary, or text in an encoding other than UTF-8 or UTF-16 with a byte order mark", f.remedy())
	case matches(wrapperEcho):
		return f.wrongKind("the output of the setup action's wrapper script", "Set terraform_wrapper or tofu_wrapper to false, and write the file again.")
	case matches(humanOutput):
		return f.wrongKind("output for people to read", f.remedy())
	case matches(blockHeader):
		return f.wrongKind("a configuration file", "Give its folder as DIR. "+f.remedy())
	case matches(assignment):
		return f.wrongKind("a variables file", "Give it to -var-file.")
	}
	return nil
}
