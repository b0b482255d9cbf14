package bench

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hiveq/hiveq/driver"
	"github.com/hiveq/hiveq/internal/dev/testhive"
)

const (
	roleVariable = "HIVEQ_BENCH_ROLE"
	answerPrefix = "answer "
)

// A client connects, and returns a function that does one request and counts the rows.
type client func(b *testing.B, cfg driver.Config) func(request string) int

var clients = map[string]client{
	"sql": readSQL, "batches": readBatches, "arrow": readArrow, "flight": readFlight, "socket": readSocket,
	"gohive": readGohive(0), "gohive-10000": readGohive(fullBatch),
	"copy": loadByCopy, "values": loadByValues,
}

// BenchmarkChild is where a child process starts. A client answers each line of its
// input with the rows and the nanoseconds.
func BenchmarkChild(b *testing.B) {
	name, dsn, _ := strings.Cut(os.Getenv(roleVariable), " ")
	switch name {
	case "":
		b.Skip("the other benchmarks run this one")
	case "replay":
		serveReplay(b)
		return
	}
	cfg, err := driver.ParseDSN(dsn)
	require.NoError(b, err)
	if name == "bridge" {
		serveBridge(b, cfg)
		return
	}
	do := clients[name](b, cfg)
	fmt.Println(answerPrefix + "connected")
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		start := time.Now()
		rows := do(requests.Text())
		fmt.Printf("%s%d %d\n", answerPrefix, rows, time.Since(start))
	}
}

// program is the path of this package's test binary.
type program string

func thisProgram(b *testing.B) program {
	path, err := os.Executable()
	require.NoError(b, err)
	return program(path)
}

func buildWith(b *testing.B, toolchain string) program {
	path := filepath.Join(b.TempDir(), "bench.test")
	cmd := exec.CommandContext(b.Context(), "go", "test", "-c", "-vet=off", "-o", path)
	cmd.Env = append(os.Environ(), "GOTOOLCHAIN="+toolchain)
	out, err := cmd.CombinedOutput()
	require.NoError(b, err, "%s", out)
	return program(path)
}

func (p program) start(b *testing.B, role string) *child {
	cmd := exec.CommandContext(b.Context(), string(p),
		"-test.run=^$", "-test.bench=^BenchmarkChild$", "-test.benchtime=1x")
	cmd.Env, cmd.Stderr = append(os.Environ(), roleVariable+"="+role), os.Stderr
	return startChild(b, cmd)
}

// connect starts one of the clients, and waits until it has connected.
func (p program) connect(b *testing.B, name, dsn string) *child {
	c := p.start(b, name+" "+dsn)
	c.answer()
	return c
}

// connectJDBC is connect for Hive's JDBC driver, which will either "read" or "insert".
func connectJDBC(b *testing.B, job, dsn string) *child {
	cfg, err := driver.ParseDSN(dsn)
	require.NoError(b, err)
	cmd := testhive.Java(b, "testdata/Jdbc.java", job, "jdbc:hive2://"+cfg.Addr+"/"+cfg.Database)
	// The launcher's flags for a quick start would turn off the optimising compiler.
	cmd.Args = slices.DeleteFunc(cmd.Args, func(arg string) bool { return strings.HasPrefix(arg, "-XX:") })
	c := startChild(b, cmd)
	c.answer()
	return c
}

// child is the parent's side of a process, which lives until the benchmark ends.
type child struct {
	b   *testing.B
	pid int
	in  io.Writer
	out *bufio.Scanner
}

func startChild(b *testing.B, cmd *exec.Cmd) *child {
	in, err := cmd.StdinPipe()
	require.NoError(b, err)
	out, err := cmd.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, cmd.Start())
	b.Cleanup(func() { _ = cmd.Wait() }) // the benchmark's context has killed it
	return &child{b: b, pid: cmd.Process.Pid, in: in, out: bufio.NewScanner(out)}
}

func (c *child) answer() string {
	var other []string
	for c.out.Scan() {
		if _, answer, ok := strings.Cut(c.out.Text(), answerPrefix); ok {
			return answer
		}
		other = append(other, c.out.Text())
	}
	c.b.Fatalf("a child process ended:\n%s", strings.Join(other, "\n"))
	return ""
}

// do has the child do a request, which must come to wantRows.
func (c *child) do(request string, wantRows int) sample {
	cpuBefore := c.cpuSeconds()
	fmt.Fprintln(c.in, request)
	var rows int
	var elapsed time.Duration
	_, err := fmt.Sscan(c.answer(), &rows, &elapsed)
	require.NoError(c.b, err)
	require.Equal(c.b, wantRows, rows)
	return sample{seconds: elapsed.Seconds(), cpuSeconds: c.cpuSeconds() - cpuBefore, peakMB: c.peakMB()}
}

// cpuSeconds is the user and system time of all the child's threads so far.
func (c *child) cpuSeconds() float64 {
	const userField, ticksPerSecond = 11, 100 // the field is counted from the one after the program's name
	var user, system float64
	_, err := fmt.Sscan(strings.Join(strings.Fields(c.procAfter("stat", ") "))[userField:], " "), &user, &system)
	require.NoError(c.b, err)
	return (user + system) / ticksPerSecond
}

// peakMB is the child's largest resident size so far.
func (c *child) peakMB() float64 {
	var kB float64
	_, err := fmt.Sscan(c.procAfter("status", "VmHWM:"), &kB)
	require.NoError(c.b, err)
	return kB / 1024
}

// procAfter returns what follows a label in one of the child's files under /proc.
func (c *child) procAfter(file, label string) string {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", c.pid, file))
	require.NoError(c.b, err, "the benchmarks need Linux")
	_, rest, _ := strings.Cut(string(text), label)
	return rest
}
