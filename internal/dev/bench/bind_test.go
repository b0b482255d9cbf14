package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hiveq/hiveq/rewrite"
)

// BenchmarkBind shows whether parsing and binding take a time in proportion to the statement.
func BenchmarkBind(b *testing.B) {
	const clause = "\n  OR (orders.customer_id = ? AND orders.`unit price` > 12.50" +
		" AND note <> 'returned, see ticket') -- one more"
	printTable(b)
	costPerByte := func(size int) func() sample {
		query := "SELECT * FROM orders WHERE false" + strings.Repeat(clause, size/len(clause))
		args := column(size/len(clause), func(i int) any { return 1_000_000 + i })
		return func() sample {
			repeats, start := shrunk(20_000_000/size, 1), time.Now()
			for range repeats {
				statement, err := rewrite.Parse(query, rewrite.Options{})
				require.NoError(b, err)
				_, err = statement.Bind(args...)
				require.NoError(b, err)
			}
			return sample{seconds: time.Since(start).Seconds()}.per(repeats * len(query))
		}
	}
	r := warmContest(8, costPerByte(1_000_000), costPerByte(100_000))
	long, short := r[0].seconds, r[1].seconds
	ratio, rate := long.over(short), 1e-6/long.median()
	report("Parse and bind, the time for a byte of 1 MB against 100 kB",
		fmt.Sprintf("%.0f MB/s; %.0f MB/s", rate, 1e-6/short.median()),
		ratio.times(), "at most 1.1x, and 100 MB/s", ratio.median() <= 1.1 && rate >= 100)
}
