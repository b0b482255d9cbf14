//go:build !unix

package outfile

import (
	"io/fs"
	"os"
)

// inheritOwner returns the permissions of old. Only Unix lets a file's owner be set.
func inheritOwner(_ *os.File, old fs.FileInfo) fs.FileMode { return old.Mode().Perm() }
