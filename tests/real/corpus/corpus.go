// Package corpus builds requests over public modules. It reads their code from the user's own clones,
// so that none of it is kept in this repository.
package corpus

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path"
	"strings"

	"github.com/plangraph/plangraph/tests/scenario"
)

// ClonesVariable names the environment variable that gives the default for a -clones flag.
const ClonesVariable = "PLANGRAPH_CLONES"

// Clones says where each repository's git directory is, as in "/src/{owner}/{name}/.git".
type Clones string

// Module is a public module at one commit.
type Module struct {
	// Repository is "OWNER/NAME" on GitHub, and Source the address in the module registry.
	Repository, Source, Commit string
}

// Modules are the modules that the roots and the examples use.
var Modules = []Module{
	{"terraform-aws-modules/terraform-aws-vpc", "terraform-aws-modules/vpc/aws", "82d1929e669efef4e2ad00611b8a68e7a56e049c"},
	{"terraform-aws-modules/terraform-aws-eks", "terraform-aws-modules/eks/aws", "bef29c4d9523523e57fe898643fde2895106b339"},
	{"terraform-aws-modules/terraform-aws-s3-bucket", "terraform-aws-modules/s3-bucket/aws", "dd0c434de5e74d8864e249ee020d917b076b6e32"},
	{"terraform-aws-modules/terraform-aws-kms", "terraform-aws-modules/kms/aws", "28846a0d9ba83629f006847f25f0e69bd05116b1"},
	{"terraform-aws-modules/terraform-aws-security-group", "terraform-aws-modules/security-group/aws", "3cf4e1a48a4649179e8ea27308daf0b551cb0bfa"},
	{"terraform-google-modules/terraform-google-network", "terraform-google-modules/network/google", "3012d98fcb709d5ba456e0d93f42ab61028f7655"},
	{"cloudposse/terraform-null-label", "cloudposse/label/null", "488ab91e34a24a86957e397d9f7262ec5925586a"},
}

// Dir is where Vendor puts the module.
func (m Module) Dir() string { return "vendor/" + path.Base(m.Repository) }

// Vendor returns the files of every module, each below its Dir.
func (c Clones) Vendor(ctx context.Context) (scenario.Files, error) {
	files := scenario.Files{}
	for _, module := range Modules {
		if err := c.extract(ctx, module, files); err != nil {
			return nil, fmt.Errorf("reading %s at %.10s: %w", module.Repository, module.Commit, err)
		}
	}
	return files, nil
}

func (c Clones) extract(ctx context.Context, module Module, files scenario.Files) error {
	owner, name := path.Split(module.Repository)
	gitDir := strings.NewReplacer("{owner}", path.Clean(owner), "{name}", name).Replace(string(c))
	archive, err := exec.CommandContext(ctx, "git", "--git-dir", gitDir, "archive", "--prefix="+module.Dir()+"/", module.Commit,
		".", ":(exclude)docs", ":(exclude).github", ":(exclude)test").Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return errors.New(string(bytes.TrimSpace(exit.Stderr)))
	} else if err != nil {
		return err
	}
	reader := tar.NewReader(bytes.NewReader(archive))
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if header.Typeflag == tar.TypeReg {
			if files[header.Name], err = io.ReadAll(reader); err != nil {
				return err
			}
		}
	}
}

// Sources maps each module's registry address to its folder, as seen from a root module's folder.
func Sources(root string) map[string]string {
	up := ""
	if root != "." {
		up = strings.Repeat("../", strings.Count(root, "/")+1)
	}
	sources := map[string]string{}
	for _, module := range Modules {
		sources[module.Source] = up + module.Dir()
	}
	return sources
}
