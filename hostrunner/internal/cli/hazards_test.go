package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

// racing names a zone by a literal, so the record does not wait for it.
const racing = `# Zones, naïvely.
resource "ns1_zone" "main" {
  zone = "example.com"
}

resource "ns1_record" "www" {
  zone   = "example.com"
  domain = "www.example.com"
  type   = "A"
}
`

func TestCheck(t *testing.T) {
	folder(t, map[string]string{
		"racing/main.tf": racing, "clean/main.tf": pair,
		"cycle/main.tf": strings.Replace(pair, "{}", "{ input = terraform_data.b.id }", 1),
	})
	for line, status := range map[string]int{
		"check racing --fail-on warning": exitHazards, "check racing --fail-on never": exitOK, "plan racing": exitOK,
		"check clean --fail-on info": exitOK, "check cycle": exitHazards, "check cycle --fail-on never": exitFailed, "plan cycle": exitFailed,
	} {
		same(t, run(t, line+" --format json").exits(status).result().FormatVersion, wire.FormatVersion)
	}
	contains(t, run(t, "check racing --format markdown").stdout, "hidden-dependency", "```mermaid", "create ns1_record.www")
}

func TestSARIFNamesFilesFromTheRepository(t *testing.T) {
	folder(t, map[string]string{".git/HEAD": "", "env/prod/main.tf": `module "dns" { source = "../../modules/dns" }`, "modules/dns/main.tf": racing})
	t.Chdir("env")
	log := run(t, "check --format sarif --fail-on never prod").exits(exitOK).stdout
	same(t, json.Valid([]byte(log)), true)
	contains(t, log, `"version":"2.1.0"`, `"ruleId":"hidden-dependency"`, `"uri":"modules/dns/main.tf"`)
}

func TestFixWritesOnlyWhenAsked(t *testing.T) {
	codec := encodings["UTF-16LE"]
	files := map[string]string{"main.tf": saved(racing, codec, "\r\n")}
	dir := folder(t, files)
	contains(t, run(t, "fix").exits(exitOK).stdout, "\n--- a/main.tf\n", "ns1_zone.main")
	same(t, contents(t, dir), files)

	contains(t, run(t, "fix --write").exits(exitOK).stderr, "wrote main.tf")
	text := must(codec.NewDecoder().String(contents(t, dir)["main.tf"]))
	contains(t, text, "# Zones, naïvely.\r\n", "ns1_zone.main")
	same(t, strings.Count(text, "\n"), strings.Count(text, "\r\n"))
	run(t, "check --fail-on info").exits(exitOK)
}
