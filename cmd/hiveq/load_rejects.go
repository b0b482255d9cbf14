package main

import (
	"bufio"
	"context"
	"os"

	"github.com/hiveq/hiveq/cmd/hiveq/internal/outfile"
)

// rejectsFile holds the rows that did not fit, as the input had them, so that they can be mended and loaded.
type rejectsFile struct {
	file     *outfile.File
	out      *bufio.Writer
	count    int64
	finished bool
}

// checkRejectsPath refuses to write over the input, under any of its names.
func checkRejectsPath(path string, input *inputFile) error {
	switch info, err := os.Stat(path); {
	case err != nil:
	case input.info != nil && os.SameFile(info, input.info):
		return usagef("--rejects %s is the file to be loaded: give another name", path)
	case input.regular == nil && info.Mode().IsRegular() && info.Size() > 0:
		return usagef("--rejects %s exists, and may be what the pipe reads: remove it, or give another name", path)
	}
	return nil
}

// createRejects starts the file, which takes its name in finish.
func createRejects(ctx context.Context, path, preamble string) (*rejectsFile, error) {
	// An unstaged load that is interrupted has left out these rows, and must keep them.
	lasting := context.WithoutCancel(ctx)
	file, err := interruptibly(ctx, func() (*outfile.File, error) { return outfile.Create(lasting, path) })
	if err != nil {
		return nil, err
	}
	r := &rejectsFile{file: file, out: bufio.NewWriter(file)}
	_, _ = r.out.WriteString(preamble) // The writer keeps its error for the next write.
	return r, nil
}

func (r *rejectsFile) add(row []byte) error {
	r.count++
	_, err := r.out.Write(row)
	return err
}

// finish does nothing the second time.
func (r *rejectsFile) finish() error {
	if r.finished {
		return nil
	}
	r.finished = true
	if err := r.out.Flush(); err != nil {
		return err
	}
	return r.file.Commit()
}
