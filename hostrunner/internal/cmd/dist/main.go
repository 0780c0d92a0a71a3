// Command dist writes the packages of a release. Run it through `make dist`, which first builds
// the module and the site, from the top of the repository.
package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/plangraph/plangraph/engine"
)

const (
	commandPackage = "./hostrunner/cmd/plangraph"
	modulePath     = "dist/plangraph.wasm"
	sitePath       = "dist/site"
	sitePacksPath  = "dist/site/packs"
	noticesName    = "THIRD_PARTY_NOTICES.txt"
	checksumsName  = "SHA256SUMS"
)

func main() {
	log.SetFlags(0)
	out := flag.String("out", "dist/packages", "the `folder` to write")
	platforms := flag.String("platforms", "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64",
		"the `OS/ARCH` of each binary, separated by spaces")
	flag.Parse()
	if err := run(*out, strings.Fields(*platforms)); err != nil {
		log.Fatal(err)
	}
}

// release writes the packages of one release.
type release struct {
	out, scratch string
	// legal maps the name of each licence file, which every package includes, to its content.
	legal     map[string][]byte
	checksums bytes.Buffer
}

func run(out string, platforms []string) error {
	scratch, err := os.MkdirTemp("", "plangraph-dist")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	r := &release{out: out, scratch: scratch, legal: map[string][]byte{}}
	if r.legal["LICENSE"], err = os.ReadFile("LICENSE"); err != nil {
		return err
	}
	if r.legal[noticesName], err = notices(platforms); err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	for _, platform := range platforms {
		if err := r.binary(platform); err != nil {
			return err
		}
	}
	if err := errors.Join(r.npm(), r.site(), r.write("LICENSE", r.legal["LICENSE"]), r.write(noticesName, r.legal[noticesName])); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(out, checksumsName), r.checksums.Bytes(), 0o644)
}

func (r *release) binary(platform string) error {
	overlay, err := r.embeddingOverlay()
	if err != nil {
		return err
	}
	name := fmt.Sprintf("plangraph-%s-%s", engine.Version, strings.ReplaceAll(platform, "/", "-"))
	if strings.HasPrefix(platform, "windows/") {
		name += ".exe"
	}
	if _, err := output(goCommand(platform, "build", "-trimpath", "-ldflags=-s -w", "-tags=embedassets",
		"-overlay", overlay, "-o", filepath.Join(r.out, name), commandPackage)); err != nil {
		return err
	}
	return r.record(name)
}

// embeddingOverlay writes a `go build -overlay` file that puts the module and the site inside package assets,
// so that nothing is copied into the source tree.
func (r *release) embeddingOverlay() (string, error) {
	replace := map[string]string{}
	show := func(path string) { replace[filepath.Join("hostrunner/internal/assets", path)] = path }
	show(modulePath)
	err := filepath.WalkDir(sitePath, func(path string, entry fs.DirEntry, err error) error {
		if filepath.ToSlash(path) == sitePacksPath {
			return fs.SkipDir // The binary serves the packs that its engine embeds.
		}
		if err == nil && !entry.IsDir() {
			show(path)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return "", err
	}
	path := filepath.Join(r.scratch, "overlay.json")
	return path, os.WriteFile(path, overlay, 0o600)
}

func (r *release) npm() error {
	stage := filepath.Join(r.scratch, "npm")
	if _, err := output(exec.Command("jsbridge/node_modules/.bin/tsc", "-p", "jsbridge/tsconfig.build.json", "--outDir", filepath.Join(stage, "lib"))); err != nil {
		return err
	}
	if err := os.CopyFS(filepath.Join(stage, "packs"), os.DirFS(sitePacksPath)); err != nil {
		return err
	}
	files := maps.Clone(r.legal)
	for name, source := range map[string]string{"package.json": "jsbridge/package.json", "plangraph.wasm": modulePath, "README.md": "docs/reference/javascript.md"} {
		var err error
		if files[name], err = os.ReadFile(source); err != nil {
			return err
		}
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(stage, name), content, 0o644); err != nil {
			return err
		}
	}
	for _, args := range [][]string{{"pkg", "delete", "scripts", "devDependencies"}, {"pack", "--silent"}} {
		npm := exec.Command("npm", args...)
		npm.Dir = stage
		if _, err := output(npm); err != nil {
			return err
		}
	}
	name := "plangraph-" + engine.Version + ".tgz"
	tarball, err := os.ReadFile(filepath.Join(stage, name))
	if err != nil {
		return fmt.Errorf("jsbridge/package.json must have the version %s: %w", engine.Version, err)
	}
	return r.write(name, tarball)
}

func (r *release) site() error {
	stage := filepath.Join(r.scratch, "site")
	if err := os.CopyFS(stage, os.DirFS(sitePath)); err != nil {
		return err
	}
	for name, content := range r.legal {
		if err := os.WriteFile(filepath.Join(stage, name), content, 0o644); err != nil {
			return err
		}
	}
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	if err := errors.Join(writer.AddFS(os.DirFS(stage)), writer.Close()); err != nil {
		return err
	}
	return r.write("plangraph-"+engine.Version+"-site.zip", archive.Bytes())
}

func (r *release) write(name string, content []byte) error {
	if err := os.WriteFile(filepath.Join(r.out, name), content, 0o644); err != nil {
		return err
	}
	return r.record(name)
}

// record adds a written package to the checksums.
func (r *release) record(name string) error {
	path := filepath.Join(r.out, name)
	content, err := os.ReadFile(path)
	if err == nil {
		fmt.Fprintf(&r.checksums, "%x  %s\n", sha256.Sum256(content), name)
		fmt.Println(path)
	}
	return err
}

func goCommand(platform string, args ...string) *exec.Cmd {
	system, arch, _ := strings.Cut(platform, "/")
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+system, "GOARCH="+arch, "CGO_ENABLED=0")
	return cmd
}

func output(cmd *exec.Cmd) (string, error) {
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return strings.TrimSpace(string(out)), nil
}
