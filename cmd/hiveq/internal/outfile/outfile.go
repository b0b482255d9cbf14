// Package outfile writes a file that takes its name only once it is whole.
package outfile

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"
)

// File collects what is written in a temporary file beside its target, until
// [File.Commit]. A pipe, a device or an inherited descriptor cannot be replaced,
// and is written directly.
type File struct {
	file *os.File
	// name is the path as the user gave it.
	name string
	// target is the path that the temporary file is renamed to. It is empty if there is no such file.
	target string
	// keep calls off the removal of the temporary file, and reports whether that was in time.
	keep func() bool
}

// Create starts the file at path, and fails now if it could not be written. It follows
// symbolic links, and for a named pipe waits for a reader. When ctx ends, the temporary
// file is removed at once, as the process may not live until [File.Discard].
func Create(ctx context.Context, path string) (*File, error) {
	f := &File{name: path}
	if err := f.open(); err != nil {
		return nil, f.explain(err)
	}
	if f.target != "" {
		f.keep = context.AfterFunc(ctx, func() { _ = os.Remove(f.file.Name()) })
	}
	return f, nil
}

func (f *File) open() error {
	old, err := os.Stat(f.name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if old != nil && !old.Mode().IsRegular() {
		f.file, err = os.OpenFile(f.name, os.O_WRONLY, 0)
		return err
	}
	target, err := followLinks(f.name)
	switch {
	case err != nil:
		return err
	case isDescriptor(target):
		f.file, err = os.OpenFile(f.name, os.O_WRONLY|os.O_APPEND, 0)
		return err
	case old == nil:
		return f.openTemporary(target, 0o666)
	}
	// Renaming asks only the directory's permissions, and would replace a file that is read-only.
	probe, err := os.OpenFile(target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_ = probe.Close()
	if err := f.openTemporary(target, 0o600); err != nil {
		return err
	}
	// A file system without permissions refuses this, and the file is then no more open than it was.
	_ = f.file.Chmod(inheritOwner(f.file, old))
	return nil
}

func (f *File) openTemporary(target string, permissions fs.FileMode) (err error) {
	f.target = target
	temporary := filepath.Join(filepath.Dir(target), ".hiveq-"+rand.Text()+".tmp")
	if f.file, err = os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions); err != nil {
		return fmt.Errorf("no file can be made in %s: %w", filepath.Dir(target), withoutPath(err))
	}
	return nil
}

// followLinks returns the path to which a chain of symbolic links leads, even if nothing is there yet.
func followLinks(path string) (string, error) {
	const maxLinks = 255
	for range maxLinks {
		directory, name := filepath.Split(path)
		resolved, err := filepath.EvalSymlinks(cmp.Or(directory, "."))
		if errors.Is(err, fs.ErrNotExist) {
			return "", fmt.Errorf("the directory %s does not exist", directory)
		} else if err != nil {
			return "", err
		}
		path = filepath.Join(resolved, name)
		link, err := os.Readlink(path)
		if err != nil || isDescriptor(path) {
			return path, nil
		}
		// Join would cancel a ".." against the name before it, which may be a link.
		if path = link; !filepath.IsAbs(link) {
			path = resolved + string(filepath.Separator) + link
		}
	}
	return "", errors.New("too many symbolic links")
}

// isDescriptor reports whether path stands for a file that a process has open, as /dev/stderr
// does. That process would not see a file which took its place.
func isDescriptor(path string) bool {
	return strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/")
}

// IsTerminal reports whether the path led to a terminal.
func (f *File) IsTerminal() bool { return term.IsTerminal(int(f.file.Fd())) }

// Write implements [io.Writer].
func (f *File) Write(data []byte) (int, error) {
	n, err := f.file.Write(data)
	return n, f.explain(err)
}

// Commit closes the file and gives it its name.
func (f *File) Commit() error {
	if f.target == "" {
		return f.explain(f.file.Close())
	}
	// Without Sync, a crash of the machine could keep the name and lose the content.
	err := cmp.Or(f.file.Sync(), f.file.Close())
	if !f.keep() {
		return context.Canceled
	}
	if err == nil {
		err = os.Rename(f.file.Name(), f.target)
	}
	return f.explain(err)
}

// Discard closes the file and removes what has not been committed. It may follow [File.Commit].
func (f *File) Discard() {
	_ = f.file.Close()
	if f.target != "" {
		_ = os.Remove(f.file.Name())
	}
}

// explain names the user's path in an error, in place of the temporary one.
func (f *File) explain(err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: "cannot write", Path: f.name, Err: withoutPath(err)}
}

func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
