// Package bench measures hiveq beside its peers, for docs/speed.md. `make bench` runs it, and
// `make bench BENCH=Load` runs BenchmarkLoad alone. Each benchmark prints a table and needs -benchtime=1x.
// With SHRINK=50 it has a fiftieth of the rows and two rounds, which shows that it works and nothing else.
//
// Each client and the replaying server run in a process of their own, which is
// this package's test binary in another role. Their CPU time and memory are read as Linux gives them.
package bench
