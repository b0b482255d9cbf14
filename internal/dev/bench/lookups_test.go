package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hiveq/hiveq/internal/dev/localhive"
	"github.com/hiveq/hiveq/internal/dev/testhive"
	"github.com/hiveq/hiveq/quoting"
)

// BenchmarkLookups prints the table of look-ups in docs/speed.md. It starts two servers of its own.
func BenchmarkLookups(b *testing.B) {
	hive := testhive.Installation(b)
	printTable(b)
	onServer(b, hive, false, account{"hive", "no authorization"})
	onServer(b, hive, true, account{"hive", "owner"}, account{"etl", "SELECT and INSERT"}, account{"writer", "INSERT"})
}

type account struct{ user, rights string }

func onServer(b *testing.B, hive *localhive.Installation, authorization bool, accounts ...account) {
	server, err := hive.Start(b.Context(), localhive.Options{Authorization: authorization})
	require.NoError(b, err)
	b.Cleanup(func() { _ = server.Stop() })
	owner := createPartitioned(b, server, authorization)
	for _, a := range accounts {
		compareLookups(b, a.rights, testhive.Open(b, "hiveq://"+a.user+":x@"+server.Addr(), ""), owner)
	}
}

// createPartitioned creates the text tables few and many, and returns their owner's session.
func createPartitioned(b *testing.B, server *localhive.Server, authorization bool) testhive.Session {
	owner, err := testhive.Open(b, server.DSN(), "table_lookups=off").Conn(b.Context())
	require.NoError(b, err)
	b.Cleanup(func() { _ = owner.Close() })
	if authorization {
		testhive.Exec(b, owner, "SET ROLE ADMIN")
	}
	for table, partitions := range map[string]int{"few": 1, "many": 3000} {
		testhive.Exec(b, owner, "CREATE TABLE "+table+" (s STRING) PARTITIONED BY (p INT)")
		specs := make([]string, partitions)
		for p := range specs {
			specs[p] = fmt.Sprintf("PARTITION (p=%d)", 10+p)
		}
		for some := range slices.Chunk(specs, 100) { // the local metastore fails on thousands at once
			testhive.Exec(b, owner, "ALTER TABLE "+table+" ADD "+strings.Join(some, " "))
		}
		if authorization {
			testhive.Exec(b, owner, "GRANT INSERT ON "+table+" TO USER writer, USER etl")
			testhive.Exec(b, owner, "GRANT SELECT ON "+table+" TO USER etl")
		}
	}
	return owner
}

func compareLookups(b *testing.B, rights string, user, owner testhive.Session) {
	compare := func(name string, run func(table quoting.Identifier)) {
		on := func(table string) func() sample {
			return func() sample {
				start := time.Now()
				run(quoting.Ident(table))
				seconds := time.Since(start).Seconds()
				testhive.Exec(b, owner, "ALTER TABLE "+table+" DROP IF EXISTS PARTITION (p=9)")
				return sample{seconds: seconds}
			}
		}
		r := warmContest(15, on("many"), on("few"))
		many, few := r[0].seconds, r[1].seconds
		measured := milliseconds(many) + " with 3,000 partitions; " + milliseconds(few) + " with one"
		reportAtMost(name+"; "+rights, measured, many.over(few), 1.5)
	}
	compare("`ADD PARTITION (p=9)`", func(table quoting.Identifier) {
		testhive.Exec(b, user, "ALTER TABLE ? ADD PARTITION (p=9)", table)
	})
	compare("`ADD PARTITION (p='09')`", func(table quoting.Identifier) {
		testhive.Exec(b, user, "ALTER TABLE ? ADD PARTITION (p='09')", table)
	})
	// A refused INSERT is nothing but its look-up, which reads the storage too.
	compare("A refused INSERT", func(table quoting.Identifier) {
		_, err := user.ExecContext(b.Context(), "INSERT INTO ? PARTITION (p=9) VALUES (?)", table, "a\nb")
		require.ErrorContains(b, err, "line break")
	})
}
