//go:build unix

package cli

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

// copyOwner gives a new file the owner and group of another. For a folder that is only tried: any user who may write there may own the file.
func copyOwner(file *os.File, from fs.FileInfo) error {
	owner := from.Sys().(*syscall.Stat_t)
	if err := file.Chown(int(owner.Uid), int(owner.Gid)); err != nil && !from.IsDir() {
		return fmt.Errorf("%s cannot keep its owner: %w", from.Name(), err)
	}
	return nil
}
