// Command plangraph shows what a Terraform or OpenTofu apply will do, in what order, and where that order will fail.
package main

import (
	"context"
	"os"

	"github.com/plangraph/plangraph/hostrunner/internal/cli"
	"github.com/plangraph/plangraph/wasm/gcpace"
)

func main() {
	if os.Getenv("GOGC") == "" {
		gcpace.Start(gcpace.Policy{MaxSpareHeap: 768 << 20})
	}
	os.Exit(cli.Run(context.Background(), cli.Process{
		Args: os.Args[1:], Environ: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
	}))
}
