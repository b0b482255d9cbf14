package bench

import (
	"fmt"
	"runtime"
	"testing"
	"time"
)

// printTable starts a benchmark's table, and has its duration printed at the end.
func printTable(b *testing.B) {
	fmt.Printf("\n%s on %d cores, with %s. A ratio is the median of the rounds, then the lowest and the highest.\n\n",
		b.Name(), runtime.NumCPU(), runtime.Version())
	if *shrink > 1 {
		fmt.Printf("Sizes are divided by %d, so these figures mean nothing.\n\n", *shrink)
	}
	fmt.Print("| Benchmark | Measured | Ratio | Target | Met |\n|---|---|---|---|---|\n")
	start := time.Now()
	b.Cleanup(func() { fmt.Printf("\n%s took %.0f s.\n", b.Name(), time.Since(start).Seconds()) })
}

// report prints a row that has a target.
func report(name, measured, ratio, target string, met bool) {
	verdict := "**no**"
	if met {
		verdict = "yes"
	}
	fmt.Printf("| %s | %s | %s | %s | %s |\n", name, measured, ratio, target, verdict)
}

// inform prints a row that has none.
func inform(name, measured, ratio string) {
	fmt.Printf("| %s | %s | %s | | |\n", name, measured, ratio)
}

func reportAtLeast(name, measured string, ratio series, target float64) {
	report(name, measured, ratio.times(), fmt.Sprintf("%gx", target), ratio.median() >= target)
}

func reportAtMost(name, measured string, ratio series, target float64) {
	report(name, measured, ratio.times(), fmt.Sprintf("at most %gx", target), ratio.median() <= target)
}

// milliseconds writes the median of some times.
func milliseconds(seconds series) string { return fmt.Sprintf("%.0f ms", 1e3*seconds.median()) }
