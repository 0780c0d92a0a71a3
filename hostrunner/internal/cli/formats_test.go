package cli

import (
	"os"
	"testing"
)

func TestSARIFNamesTheTargetOfASymbolicLink(t *testing.T) {
	folder(t, map[string]string{
		".git/HEAD": "", "shared/dns.tf": racing, "shared/module/main.tf": "oops {}",
		"prod/main.tf": `module "m" { source = "./linked" }`, "dev/main.tf": "",
	})
	for link, target := range map[string]string{"dev/dns.tf": "../shared/dns.tf", "prod/linked": "../shared/module"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip("this system makes no symbolic links:", err)
		}
	}
	contains(t, run(t, "check --format sarif dev").stdout, `"uri":"shared/dns.tf"`)
	contains(t, run(t, "check --format sarif prod").stdout, `"uri":"shared/module/main.tf"`)
}

func TestALargeMermaidDiagramGetsAWarning(t *testing.T) {
	folder(t, map[string]string{"main.tf": `resource "terraform_data" "many" { count = 1500 }`})
	large := run(t, "plan --format mermaid --expand terraform_data.many").exits(exitOK)
	contains(t, large.stderr, "warning: ", "50,000")
	contains(t, large.stdout, "\n  %% The diagram has ")
	same(t, run(t, "plan --format mermaid --collapse terraform_data.many").exits(exitOK).stderr, "")
}
