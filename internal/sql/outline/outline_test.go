package outline_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hiveq/hiveq/internal/engine"
	"github.com/hiveq/hiveq/internal/sql/lex"
	"github.com/hiveq/hiveq/internal/sql/outline"
)

var (
	syntax = lex.Syntax{BareNames: true, Markers: true}
	hive4  = engine.Hive(engine.Version{Major: 4}).Reserved
)

func scan(t testing.TB, text string) *lex.Statement {
	t.Helper()
	scanner, err := lex.NewScanner(text, syntax)
	require.NoError(t, err)
	statement, err := scanner.Statement()
	require.NoError(t, err, "%.300s", text)
	return statement
}

func read(t testing.TB, text string, reserved *engine.Words) *outline.Statement {
	t.Helper()
	s, err := outline.Of(scan(t, text), syntax, reserved)
	require.NoError(t, err, "%.300s", text)
	return s
}

// spans gives the text of each range, with | between them.
func spans(s *outline.Statement, ranges ...lex.Range) string {
	var texts []string
	for _, r := range ranges {
		if r.From < r.To {
			texts = append(texts, s.Span(r))
		}
	}
	return strings.Join(texts, "|")
}

func texts(s *outline.Statement, tokens ...int) string {
	var words []string
	for _, token := range tokens {
		words = append(words, s.Text(token))
	}
	return strings.Join(words, " ")
}

func TestUnknownSyntaxIsOpaqueAndTheTablesAfterItAreFound(t *testing.T) {
	for _, c := range []struct{ statement, opaque, tables string }{
		{"SELECT a ILIKE ? FROM t", "?", "t"},
		{"SELECT x @ 1, b FROM db.t JOIN u", "@ 1", "db.t|u"},
		{"SELECT a::int, b FROM t", "::int", "t"},
		{"SELECT {d '2020-01-01'} FROM t", "{d '2020-01-01'}", "t"},
		{"SELECT sum(a) FILTER (WHERE b IN (SELECT c FROM u)) FROM t", "(WHERE b IN (SELECT c FROM u))", "u|t"},
		{"SELECT f(a := 1, (SELECT b FROM u)) FROM t", ":= 1, (SELECT b FROM u)", "u|t"},
		{"SELECT CASE a # b WHEN 1 THEN 2 END FROM t", "# b WHEN 1 THEN 2 END", "t"},
		{"SELECT * FROM t PIVOT (sum(a) FOR b IN (1)) JOIN u ON true", "(sum(a) FOR b IN (1))", "t|u"},
		{"SELECT * FROM t VERSION AS OF 1 LEFT JOIN u ON true, v", "AS OF 1", "t|u|v"},
		{"SELECT * FROM t # x, u", "# x", "t|u"},
		{"SELECT * FROM t JOIN u ON a ILIKE b JOIN (SELECT 1 FROM v) w, x", "ILIKE b", "t|u|v|x"},
		{"FROM t # x JOIN u, v SELECT 1", "# x", "t|u|v"},
		{"SELECT * FROM (t # x JOIN u, v)", "# x", "t|u|v"},
		{"SELECT * FROM t WHERE a # (SELECT b FROM u) UNION SELECT * FROM v", "# (SELECT b FROM u)", "t|u|v"},
		{"SELECT * FROM t WHERE a # b IS DISTINCT FROM trim(FROM c)", "# b IS DISTINCT FROM trim(FROM c)", "t"},
		{"SELECT * FROM t FETCH FIRST 1 ROWS ONLY UNION ALL SELECT * FROM u", "FETCH FIRST 1 ROWS ONLY", "t|u"},
		{"INSERT INTO t BY NAME SELECT * FROM u", "BY NAME", "t|u"},
		{"UPDATE t SET a = 1 FROM u WHERE b IN (SELECT c FROM v)", "FROM u", "t|u|v"},
		{"MERGE INTO t USING u ON true WHEN NOT MATCHED BY SOURCE AND (SELECT 1 FROM v)", "BY SOURCE", "t|u|v"},
		{"SELECT 1) FROM t", ") FROM t", "t"},
	} {
		s := read(t, c.statement, hive4)
		assert.Equal(t, c.opaque, spans(s, s.Opaque...), c.statement)
		assert.Equal(t, c.tables, spans(s, s.Tables...), c.statement)
	}
}

func TestUnknownStatementsStillShowTheirTables(t *testing.T) {
	for statement, tables := range map[string]string{
		"CACHE LAZY TABLE db.t OPTIONS ('a' = ?) AS SELECT * FROM u":    "db.t|u",
		"CREATE TABLE t USING parquet OPTIONS (a ?) AS SELECT * FROM u": "t|u",
		"REFRESH TABLE ?": "?",
	} {
		s := read(t, statement, hive4)
		assert.Equal(t, tables, spans(s, s.Tables...), statement)
	}
}

func TestReservedWordsInThePlaceOfNames(t *testing.T) {
	for _, c := range []struct{ statement, certain, likely string }{
		{"SELECT 1 AS percent FROM t ORDER BY percent DESC", "percent percent", ""},
		{"SELECT t.date, user FROM t", "date", "user"},
		{"SELECT a FROM order WHERE end = 1", "", "order end"},
		{"CREATE TABLE t (date DATE, s struct<from:int>) PARTITIONED BY (range INT)", "date from range", ""},
		{"INSERT INTO t PARTITION (date = ?) (start, end) VALUES (1, 2)", "date start end", ""},
		{"SELECT IF(a, DATE '2020-01-01', date(b)), CURRENT_DATE FROM t", "", ""},
		{"DESCRIBE FUNCTION EXTENDED if", "", ""},
	} {
		s := read(t, c.statement, hive4)
		tokens := map[bool][]int{}
		for _, name := range s.Reserved {
			tokens[name.Certain] = append(tokens[name.Certain], name.Token)
			assert.Equal(t, name.Certain, s.NeedsBackticks(name.Token))
		}
		assert.Equal(t, c.certain, texts(s, tokens[true]...), c.statement)
		assert.Equal(t, c.likely, texts(s, tokens[false]...), c.statement)
	}
}

func TestAWriteHoldsTheBranchesThatAddRows(t *testing.T) {
	s := read(t, `INSERT INTO db.t (a, b) SELECT ? day, ? + ? DAY TO SECOND FROM u
		LEFT SEMI JOIN (v JOIN w) ON true JOIN (SELECT 1) x
		UNION ALL ((SELECT 3, 4) UNION (VALUES (5, 6))) EXCEPT SELECT 7, 8`, hive4)
	require.Len(t, s.Writes, 1)
	write := s.Writes[0]
	assert.Equal(t, outline.Insert, s.Verb)
	assert.Equal(t, "db.t", s.Span(write.Table))
	assert.Equal(t, "a b", texts(s, write.Columns...))
	require.Len(t, write.Rows.Branches, 3)
	assert.Equal(t, "VALUES (5, 6)", s.Span(write.Rows.Branches[2].Values.Range))
	assert.Nil(t, s.InsertedValues())

	first := write.Rows.Branches[0]
	assert.Equal(t, outline.Marker, first.Items[0].Kind, "the marker may stand for a column")
	assert.Equal(t, "day", texts(s, first.Items[0].Labels...))
	assert.Equal(t, "? + ? DAY TO SECOND", s.Span(first.Items[1].Range))
	var onlyFilters []bool
	for _, source := range first.Scope.Sources {
		onlyFilters = append(onlyFilters, source.OnlyFilters)
	}
	assert.Equal(t, []bool{false, true, true, false}, onlyFilters)
}

func TestTheKindsOfExpression(t *testing.T) {
	for _, c := range []struct {
		text, call string
		kind       outline.ExprKind
		constant   bool
	}{
		{"?", "", outline.Marker, true},
		{"-? + 1", "", outline.Computed, true},
		{"(?) DAY", "", outline.Computed, true},
		{"CAST(? AS INT)", "CAST", outline.Computed, true},
		{"a.b", "", outline.Reference, false},
		{"trim(?)", "TRIM", outline.Applied, true},
		{"? || a", "CONCAT", outline.Applied, false},
		{"concat(?, rand())", "CONCAT", outline.Applied, false},
		{"max(?) OVER ()", "MAX", outline.Applied, false},
		{"(?, 1)", "STRUCT", outline.Applied, true},
		{"CASE WHEN a THEN ? END", outline.Choice, outline.Applied, false},
		{"array(?)[0]", outline.Element, outline.Applied, true},
		{"(SELECT 1)", "", outline.Subquery, false},
		{"f(? # 1)", "", outline.Opaque, false},
	} {
		cell := read(t, "INSERT INTO t VALUES ("+c.text+")", hive4).InsertedValues().Rows[0].Cells[0]
		assert.Equal(t, c.kind, cell.Kind, c.text)
		assert.Equal(t, c.constant, cell.Constant, c.text)
		if cell.Inner != nil {
			assert.Equal(t, c.call, cell.Inner.Function, c.text)
		}
	}
}

func TestKeptParts(t *testing.T) {
	for _, c := range []struct {
		statement, kept string
		as              outline.Keeper
	}{
		{"CREATE VIEW v COMMENT ? AS SELECT ?", "SELECT ?", outline.KeptInView},
		{"ALTER VIEW v AS SELECT ?", "SELECT ?", outline.KeptInView},
		{"CREATE MATERIALIZED VIEW v AS SELECT ?", "SELECT ?", outline.KeptInMaterializedView},
		{"CREATE SCHEDULED QUERY q CRON ? EXECUTED AS ? AS USE ?", "USE ?", outline.KeptInScheduledQuery},
		{"CREATE TEMPORARY MACRO m(a INT) a + ?", "a + ?", outline.KeptInMacro},
		{"CREATE TABLE t (a INT DEFAULT ? COMMENT ?)", "?", outline.KeptInDefault},
		{"ALTER TABLE t ADD CONSTRAINT c CHECK (a > ?) DISABLE", "(a > ?)", outline.KeptInCheck},
	} {
		s := read(t, c.statement, hive4)
		require.Len(t, s.Kept, 1, c.statement)
		assert.Equal(t, c.kept, s.Span(s.Kept[0].Range))
		assert.Equal(t, c.as, s.Kept[0].As)
	}
}
