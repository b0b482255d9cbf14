package bulk_test

import (
	"context"
	sqldriver "database/sql/driver"
	"slices"
	"testing"
	"time"

	"github.com/DATA-DOG/go-sqlmock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hiveq/hiveq/bulk"
	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/partition"
)

func TestSQLRowsUndoWhatOtherDriversMakeOfValues(t *testing.T) {
	db, mock, err := sqlmock.New()
	require.NoError(t, err)
	defer db.Close()
	midnight := time.Date(2024, time.January, 31, 0, 0, 0, 0, time.UTC)
	tokyo, stored := midnight.In(time.FixedZone("Asia/Tokyo", 9*3600)), midnight.In(time.FixedZone("", 3600))
	var columns []*sqlmock.Column
	var row []sqldriver.Value
	var want []any
	for _, c := range []struct {
		typeName    string
		value, want any
	}{
		{"DECIMAL", []byte("19.99"), "19.99"},
		{"BLOB", []byte{0xff}, []byte{0xff}},
		{"BIT", []byte{49}, []byte{49}},
		{"date", midnight, hivetype.DateOf(midnight)},
		{"DATE", midnight.Add(time.Hour), "2024-01-31 01:00:00"},
		{"DATETIME", midnight, "2024-01-31 00:00:00"},
		{"DATETIME(6)", tokyo, "2024-01-31 09:00:00"},
		{"TIMESTAMP", midnight.In(time.FixedZone("", 0)), "2024-01-31 00:00:00"},
		{"TIMESTAMP", stored, stored},
		{"TIMESTAMPTZ", midnight, midnight},
		{"TIMESTAMP(3) WITH TIME ZONE", tokyo, tokyo},
		{"TIME", time.Date(0, time.January, 1, 12, 30, 0, 5e8, time.UTC), "12:30:00.5"},
	} {
		columns = append(columns, sqlmock.NewColumn(c.typeName).OfType(c.typeName, nil))
		row, want = append(row, c.value), append(want, c.want)
	}
	mock.ExpectQuery("").WillReturnRows(sqlmock.NewRowsWithColumnDefinition(columns...).AddRow(row...))
	rows, err := db.QueryContext(t.Context(), "SELECT")
	require.NoError(t, err)
	defer rows.Close()

	source := bulk.SQLRows(rows)
	require.True(t, source.Next())
	values, err := source.Values()
	require.NoError(t, err)
	assert.Equal(t, want, values)
	assert.False(t, source.Next())
	assert.NoError(t, rows.Err())
}

func TestStructsRefuseWhatIsNoRow(t *testing.T) {
	_, err := bulk.Structs(slices.Values([]time.Time{{}})).Columns()
	assert.EqualError(t, err, "hiveq: a time.Time is not a struct of columns")
	_, err = bulk.Structs(slices.Values([]any{1})).Columns()
	assert.ErrorContains(t, err, "is not a struct of columns")

	source := bulk.Structs(slices.Values([]*struct{ ID int }{nil}))
	require.True(t, source.Next())
	_, err = source.Values()
	assert.ErrorContains(t, err, "a row of the load is a nil")
	assert.False(t, source.Next())
}

func TestALoadEndsTheSequenceThatItDoesNotFinish(t *testing.T) {
	conn := start(t, "", "CREATE TABLE t (n TINYINT)")
	hasEnded := false
	endless := func(yield func(struct{ N int }) bool) {
		for n := 0; yield(struct{ N int }{n}); {
			n++
		}
		hasEnded = true
	}
	_, err := bulk.CopyFrom(t.Context(), conn, target, nil, bulk.Structs(endless), bulk.Options{DryRun: true})
	require.ErrorContains(t, err, "row 129")
	assert.True(t, hasEnded)
}

func TestALoadNeedsThisDriver(t *testing.T) {
	db, _, err := sqlmock.New()
	require.NoError(t, err)
	defer db.Close()
	_, err = bulk.CopyFrom(t.Context(), db, target, nil, bulk.Rows(nil), bulk.Options{})
	assert.ErrorContains(t, err, "needs a live connection of this driver")
}

func TestAListOfColumnsMayRenameThoseOfASourceButNotReorderThem(t *testing.T) {
	db, _, err := sqlmock.New()
	require.NoError(t, err)
	defer db.Close()
	for want, columns := range map[string][]string{
		"`Last` is column 1 in the list and 2 in the source":  {"Last", "first"},
		"`first` is column 2 in the list and 1 in the source": {"title", "first"},
		"has 1 name, and the source has 2":                    {"first"},
		"needs a live connection":                             {"FIRST", "surname"},
	} {
		source := bulk.Structs(slices.Values([]struct{ First, Last string }{}))
		_, err = bulk.CopyFrom(t.Context(), db, target, columns, source, bulk.Options{})
		assert.ErrorContains(t, err, want)
	}
}

func TestAPartitionWithAKeyTwiceIsRefused(t *testing.T) {
	twice := partition.Spec{{Key: "p", Value: "a"}, {Key: "P", Value: "b"}}
	_, err := bulk.CopyFrom(t.Context(), nil, target, nil, bulk.Rows(nil), bulk.Options{Partition: twice})
	assert.ErrorContains(t, err, "its key `P` twice")
}

func TestALoadThatWaitsForItsSourcesConnectionSaysSo(t *testing.T) {
	db, mock, err := sqlmock.New()
	require.NoError(t, err)
	defer db.Close()
	db.SetMaxOpenConns(1)
	mock.ExpectQuery("").WillReturnRows(sqlmock.NewRows([]string{"n"}).AddRow(1))
	rows, err := db.QueryContext(t.Context(), "SELECT")
	require.NoError(t, err)
	defer rows.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	_, err = bulk.CopyFrom(ctx, db, target, nil, bulk.SQLRows(rows), bulk.Options{})
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.ErrorContains(t, err, "a source that reads from the same pool holds one")
	assert.NoError(t, rows.Err())
}
