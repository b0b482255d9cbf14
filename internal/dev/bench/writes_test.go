package bench

import (
	"database/sql"
	"fmt"
	"testing"
	"time"

	"github.com/hiveq/hiveq/internal/dev/testhive"
)

// BenchmarkWrites prints the table of writes in docs/speed.md. It needs -benchtime=1x.
func BenchmarkWrites(b *testing.B) {
	hive := testhive.Start(b)
	checked, unchecked := hive.DB, testhive.Open(b, hive.DSN, "table_lookups=off")
	const columns = "(id INT, name VARCHAR(20), price DECIMAL(9,2), at TIMESTAMP)"
	testhive.Exec(b, checked, "CREATE TABLE plain "+columns)
	testhive.Exec(b, checked, "CREATE TABLE keyed "+columns+" PARTITIONED BY (p INT) STORED AS ORC")
	row := []any{7, "Oslo", 19.99, time.Date(2024, 1, 31, 12, 0, 0, 0, time.UTC)}

	fmt.Print("\n| One-row INSERT | Checked; `table_lookups=off` | Ratio | Target | Met |\n|---|---|---|---|---|\n")
	compare := func(name, target string, before func()) {
		// A round spans the life of a cached definition, so its mean includes the look-ups.
		const inserts = 12
		on := func(db *sql.DB) func() float64 {
			return func() float64 {
				var total time.Duration
				for range inserts {
					before()
					start := time.Now()
					testhive.Exec(b, db, "INSERT INTO "+target+" VALUES (?, ?, ?, ?)", row...)
					total += time.Since(start)
				}
				return total.Seconds() / inserts
			}
		}
		t := medians(5, on(checked), on(unchecked))
		report(name, fmt.Sprintf("%.0f ms; %.0f", 1e3*t[0], 1e3*t[1]), times(t[0]/t[1]), "1.2x", t[0]/t[1] <= 1.2)
	}
	compare("Into a text table", "plain", func() {})
	compare("Into a partition of an ORC table", "keyed PARTITION (p=1)", func() {})
	compare("Into a text table, with no definition cached", "plain", func() {
		testhive.Exec(b, unchecked, "DROP TABLE IF EXISTS absent")
	})
}
