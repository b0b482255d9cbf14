package bulk_test

import (
	"slices"
	"testing"
	"time"

	"github.com/DATA-DOG/go-sqlmock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hiveq/hiveq/bulk"
	"github.com/hiveq/hiveq/hivetype"
)

func TestSQLRowsUndoWhatOtherDriversMakeOfValues(t *testing.T) {
	db, mock, err := sqlmock.New()
	require.NoError(t, err)
	defer db.Close()
	midnight := time.Date(2024, time.January, 31, 0, 0, 0, 0, time.UTC)
	var columns []*sqlmock.Column
	for _, typeName := range []string{"DECIMAL", "BLOB", "date", "DATE", "DATETIME", "TIMESTAMPTZ"} {
		columns = append(columns, sqlmock.NewColumn(typeName).OfType(typeName, nil))
	}
	mock.ExpectQuery("").WillReturnRows(sqlmock.NewRowsWithColumnDefinition(columns...).
		AddRow([]byte("19.99"), []byte{0xff}, midnight, midnight.Add(time.Hour), midnight, midnight))
	rows, err := db.QueryContext(t.Context(), "SELECT")
	require.NoError(t, err)
	defer rows.Close()

	source := bulk.SQLRows(rows)
	require.True(t, source.Next())
	values, err := source.Values()
	require.NoError(t, err)
	assert.Equal(t, []any{
		"19.99", []byte{0xff}, hivetype.DateOf(midnight), "2024-01-31 01:00:00", "2024-01-31 00:00:00", midnight,
	}, values)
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
