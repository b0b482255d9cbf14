package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
)

// rejectsFile holds the rows that did not fit, as the input had them, so that they can be mended and loaded.
type rejectsFile struct {
	file  *os.File
	out   *bufio.Writer
	count int64
}

// checkRejectsPath refuses to write over the input, under any of its names.
func checkRejectsPath(path string, input *inputFile) error {
	if info, err := os.Stat(path); err == nil && input.info != nil && os.SameFile(info, input.info) {
		return usagef("--rejects %s is the file to be loaded: give another name", path)
	}
	return nil
}

func createRejects(path, preamble string) (*rejectsFile, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	r := &rejectsFile{file: file, out: bufio.NewWriter(file)}
	_, _ = r.out.WriteString(preamble) // The writer keeps its error for the next write.
	return r, nil
}

func (r *rejectsFile) add(row []byte) error {
	r.count++
	if _, err := r.out.Write(row); err != nil {
		return fmt.Errorf("writing the rejected rows: %w", err)
	}
	return nil
}

// close may be called again.
func (r *rejectsFile) close() error {
	file := r.file
	if r.file = nil; file == nil {
		return nil
	}
	if err := errors.Join(r.out.Flush(), file.Close()); err != nil {
		return fmt.Errorf("writing the rejected rows: %w", err)
	}
	return nil
}
