package session

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveq/hiveq/internal/wire/hs2"
)

// Hive's optimizer keeps four digits of a constant's year. Where it works out
// DATE '9999-12-31' + INTERVAL '1' DAY, the server sends a day of the year 0 or 1,
// which nothing in the result tells from a real one. The plans do: that constant is
// missing from the plan that is made without the optimizer.

var (
	dateArithmetic = regexp.MustCompile(`(?i)\+|interval|date_add|date_sub|add_months|next_day|_utc_timestamp`)
	earlyDay       = regexp.MustCompile(`\b0\d{3}-\d\d-\d\d`)
)

// mayWrapYears reports whether a query has both a day of the year 9999 and arithmetic.
func (q query) mayWrapYears() bool {
	return strings.Contains(q.text, "9999-") && dateArithmetic.MatchString(q.text)
}

// yearGuard is the result of such a query. It asks for the plans only if a day
// before the year 1000 arrives.
type yearGuard struct {
	Result
	query   query
	checked bool
	verdict error
}

func (g *yearGuard) Fetch(ctx context.Context) (*hs2.Batch, error) {
	if g.verdict != nil {
		return nil, g.verdict
	}
	batch, err := g.Result.Fetch(ctx)
	if err == nil && !g.checked && hasEarlyDay(g.Columns(), batch) {
		if g.checked, g.verdict = true, g.query.checkYears(ctx); g.verdict != nil {
			return nil, g.verdict
		}
	}
	return batch, err
}

func hasEarlyDay(columns []hs2.Column, batch *hs2.Batch) bool {
	for i := range batch.Vectors {
		cells := &batch.Vectors[i]
		switch name, _, _ := strings.Cut(columns[i].TypeName, " "); name {
		case "DATE", "TIMESTAMP", "ARRAY", "MAP", "STRUCT", "UNIONTYPE":
			for row := 0; row < batch.Rows && cells.Kind() == hs2.KindString; row++ {
				text := cells.String(row)
				if (strings.HasPrefix(text, "0") || strings.Contains(text, `"0`)) && earlyDay.MatchString(text) {
					return true
				}
			}
		}
	}
	return false
}

// checkYears fails if the optimizer has made an early day. A query that the server
// will not explain both ways passes.
func (q query) checkYears(ctx context.Context) error {
	optimized, err := q.earlyConstants(ctx, "true")
	var plain []string
	if err == nil && len(optimized) > 0 {
		plain, err = q.earlyConstants(ctx, "false")
	}
	if err != nil {
		if ctx.Err() != nil || q.session.client.Broken() {
			return err
		}
		return nil
	}
	for _, day := range optimized {
		if !slices.Contains(plain, day) {
			return fmt.Errorf("hiveq: the query works out a day past the year 9999, which Hive's optimizer turns into %s; "+
				"keep its arithmetic within the year 9999", day)
		}
	}
	return nil
}

// earlyConstants returns the days before the year 1000 that the query's plan has.
func (q query) earlyConstants(ctx context.Context, optimizer string) ([]string, error) {
	lines, err := q.plan(ctx, q.text, "hive.cbo.enable", optimizer)
	return earlyDay.FindAllString(strings.Join(lines, "\n"), -1), err
}
