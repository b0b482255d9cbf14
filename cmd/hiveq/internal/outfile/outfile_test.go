//go:build unix

package outfile_test

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hiveq/hiveq/cmd/hiveq/internal/outfile"
)

// start returns a file that holds "new" and is not committed.
func start(ctx context.Context, t *testing.T, path string) *outfile.File {
	t.Helper()
	file, err := outfile.Create(ctx, path)
	require.NoError(t, err)
	t.Cleanup(file.Discard)
	_, err = io.WriteString(file, "new")
	require.NoError(t, err)
	return file
}

func content(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func mode(t *testing.T, path string) fs.FileMode {
	t.Helper()
	info, err := os.Lstat(path)
	require.NoError(t, err)
	return info.Mode()
}

func names(t *testing.T) []string {
	t.Helper()
	found, err := filepath.Glob("*")
	require.NoError(t, err)
	return found
}

func TestANewFileAppearsOnCommitWithTheUsualPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o027))
	longest := strings.Repeat("n", 255)
	file := start(t.Context(), t, longest)
	assert.NoFileExists(t, longest)
	require.NoError(t, file.Commit())
	file.Discard()
	assert.Equal(t, "new", content(t, longest))
	assert.Equal(t, fs.FileMode(0o640), mode(t, longest))
	assert.Equal(t, []string{longest}, names(t))
}

func TestAnOldFileStaysUntilCommitAndKeepsItsPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, permissions := range []fs.FileMode{0o600, 0o664} {
		require.NoError(t, os.WriteFile("a", []byte("old text"), 0o600))
		require.NoError(t, os.Chmod("a", permissions))
		start(t.Context(), t, "a").Discard()
		assert.Equal(t, []string{"a"}, names(t))

		file := start(t.Context(), t, "a")
		assert.Equal(t, "old text", content(t, "a"))
		for _, name := range names(t) {
			assert.Equal(t, permissions, mode(t, name), "the temporary file is no more open than the old one")
		}
		require.NoError(t, file.Commit())
		assert.Equal(t, "new", content(t, "a"))
		assert.Equal(t, permissions, mode(t, "a"))
	}
}

func TestAnEndedContextRemovesTheTemporaryFile(t *testing.T) {
	t.Chdir(t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	file := start(ctx, t, "a")
	cancel()
	require.Eventually(t, func() bool { return len(names(t)) == 0 }, time.Minute, time.Millisecond)
	require.ErrorIs(t, file.Commit(), context.Canceled)
	assert.Empty(t, names(t))
}

func TestLinksAreFollowedAndKept(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("real/deep", 0o700))
	require.NoError(t, os.Symlink("real/deep", "shortcut"))
	require.NoError(t, os.Symlink("shortcut/../a", "second"))
	require.NoError(t, os.Symlink("second", "first"))
	for range 2 { // The links lead nowhere at first.
		require.NoError(t, start(t.Context(), t, "first").Commit())
		assert.Equal(t, "new", content(t, "real/a"))
		assert.Equal(t, fs.ModeSymlink, mode(t, "first").Type())
		assert.Equal(t, fs.ModeSymlink, mode(t, "second").Type())
		require.NoError(t, os.WriteFile("real/a", []byte("old text"), 0o600))
	}
}

func TestANamedPipeIsWrittenDirectly(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, syscall.Mkfifo("pipe", 0o600))
	reader, err := os.OpenFile("pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	require.NoError(t, err)
	defer reader.Close()
	file := start(t.Context(), t, "pipe")
	require.NoError(t, file.Commit())
	file.Discard()
	received, err := io.ReadAll(reader)
	require.NoError(t, err)
	assert.Equal(t, "new", string(received))
	assert.Equal(t, fs.ModeNamedPipe, mode(t, "pipe").Type())
}

func TestAnOpenDescriptorIsAddedTo(t *testing.T) {
	t.Chdir(t.TempDir())
	log, err := os.OpenFile("log", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	require.NoError(t, err)
	defer log.Close()
	fmt.Fprint(log, "before ")
	require.NoError(t, start(t.Context(), t, fmt.Sprint("/dev/fd/", log.Fd())).Commit())
	fmt.Fprint(log, " after")
	assert.Equal(t, "before new after", content(t, "log"))
}

func TestAPathThatCannotBeWrittenFailsAtOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("locked", 0o500))
	require.NoError(t, os.WriteFile("read-only", nil, 0o400))
	require.NoError(t, os.Symlink("loop", "loop"))
	reasons := map[string]string{
		"missing/a": "the directory missing/ does not exist", "missing/": "does not exist", "locked": "is a directory",
		"read-only/a": "not a directory", "loop": "symbolic links", strings.Repeat("n", 300): "too long",
	}
	if os.Geteuid() != 0 {
		reasons["read-only"], reasons["locked/a"] = "permission denied", "no file can be made in locked"
	}
	for path, reason := range reasons {
		_, err := outfile.Create(t.Context(), path)
		require.ErrorContains(t, err, "cannot write "+path+": ")
		assert.ErrorContains(t, err, reason)
	}
	assert.Len(t, names(t), 3)
}
