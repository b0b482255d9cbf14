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
// which nothing in the result tells from a real one. The plans do: the one that is
// made without the optimizer has the whole year.

var (
	dateArithmetic = []string{"+", "interval", "date_add", "date_sub", "add_months", "next_day", "_utc_timestamp"}
	// largeNumber is 5000 or more. Of two numbers that add up to a year past 9999, one is that large.
	largeNumber = regexp.MustCompile(`[5-9]\d{3}|\d{5}`)
	// farNumber is a cast of as many seconds as it takes to pass the year 9999.
	farNumber = regexp.MustCompile(`\d{12}[\w.]*\s+as\s+timestamp`)
	// farReading is a timestamp that is written with such a year. It is cut to any other.
	farReading = regexp.MustCompile(`['"]\+?\d{5,}-\d\d?-\d\d?[ tT]\d\d?:`)
	earlyDay   = regexp.MustCompile(`\b0\d{3}-\d\d-\d\d`)
	// farConstant is how a plan shows such a day. The group is what the optimizer keeps.
	farConstant = regexp.MustCompile(`(?:DATE|TIMESTAMP|TIMESTAMPLOCALTZ) ?'\+\d+(\d{4}-\d\d-\d\d)`)
)

// mayWrapYears reports whether a query returns days, and has constants that could pass the year 9999.
func (q query) mayWrapYears(columns []hs2.Column) bool {
	if !slices.ContainsFunc(columns, mayHoldDays) {
		return false
	}
	text := strings.ToLower(q.text)
	hasArithmetic := slices.ContainsFunc(dateArithmetic, func(word string) bool { return strings.Contains(text, word) })
	return hasArithmetic && largeNumber.MatchString(text) || q.hasFarReading() ||
		strings.Contains(text, "timestamp") && farNumber.MatchString(text)
}

func (q query) hasFarReading() bool { return farReading.MatchString(q.text) }

func mayHoldDays(column hs2.Column) bool {
	name, _, _ := strings.Cut(column.TypeName, " ")
	return slices.Contains([]string{"DATE", "TIMESTAMP", "ARRAY", "MAP", "STRUCT", "UNIONTYPE"}, name)
}

// yearGuard is the result of such a query. It asks for the plans only if a day
// before the year 1000 arrives, or if the query spells out a year past 9999.
type yearGuard struct {
	Result
	query   query
	fetched bool
	checked bool
	verdict error
}

func (g *yearGuard) Fetch(ctx context.Context) (*hs2.Batch, error) {
	if g.verdict != nil {
		return nil, g.verdict
	}
	batch, err := g.Result.Fetch(ctx)
	isFirst := !g.fetched
	g.fetched = true
	if err == nil && !g.checked && (isFirst && g.query.hasFarReading() || hasEarlyDay(g.Columns(), batch)) {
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

// checkYears fails if the optimizer has cut a year. A query that the server will not
// explain both ways passes.
func (q query) checkYears(ctx context.Context) error {
	plain, err := q.planText(ctx, "false")
	far, optimized := farConstant.FindAllStringSubmatch(plain, -1), ""
	if err == nil && far != nil {
		optimized, err = q.planText(ctx, "true")
	}
	if err != nil {
		if ctx.Err() != nil || q.session.client.Broken() {
			return err
		}
		return nil
	}
	for _, constant := range far {
		// Hive 3 goes on to make the year 1 of the year 0.
		for _, day := range []string{constant[1], strings.Replace(constant[1], "0000", "0001", 1)} {
			if strings.Contains(optimized, "'"+day) {
				return fmt.Errorf("hiveq: the query has a day past the year 9999, which Hive's optimizer turns into %s; "+
					"keep its constants and their arithmetic within the year 9999", day)
			}
		}
	}
	return nil
}

// planText returns the query's plan, as it is made with the optimizer on or off.
func (q query) planText(ctx context.Context, optimizer string) (string, error) {
	lines, err := q.plan(ctx, q.text, "hive.cbo.enable", optimizer)
	return strings.Join(lines, "\n"), err
}
