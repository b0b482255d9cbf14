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
	dateArithmetic = []string{"+", "interval", "date_add", "date_sub", "add_months", "next_day", "_utc_timestamp"}
	// largeNumber is 5000 or more. Of two numbers that add up to a year past 9999, one is that large.
	largeNumber = regexp.MustCompile(`[5-9]\d{3}|\d{5}`)
	earlyDay    = regexp.MustCompile(`\b0\d{3}-\d\d-\d\d`)
)

// mayWrapYears reports whether a query returns days, and has arithmetic that could pass the year 9999.
func (q query) mayWrapYears(columns []hs2.Column) bool {
	if !slices.ContainsFunc(columns, mayHoldDays) {
		return false
	}
	text := strings.ToLower(q.text)
	return slices.ContainsFunc(dateArithmetic, func(word string) bool { return strings.Contains(text, word) }) &&
		largeNumber.MatchString(text)
}

func mayHoldDays(column hs2.Column) bool {
	name, _, _ := strings.Cut(column.TypeName, " ")
	return slices.Contains([]string{"DATE", "TIMESTAMP", "ARRAY", "MAP", "STRUCT", "UNIONTYPE"}, name)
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
		if !mayHoldDays(columns[i]) || cells.Kind() != hs2.KindString {
			continue
		}
		for row := range batch.Rows {
			text := cells.String(row)
			if (strings.HasPrefix(text, "0") || strings.Contains(text, `"0`)) && earlyDay.MatchString(text) {
				return true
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
