package driver_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hiveq/hiveq/internal/dev/testhive"
	"github.com/hiveq/hiveq/quoting"
)

func TestAnAliasIsRefusedOnlyWhereHiveWouldLoseIt(t *testing.T) {
	t.Parallel()
	hive := testhive.Start(t)
	unchecked := testhive.Open(t, hive.DSN, "checks=off")
	testhive.Exec(t, hive.DB, "CREATE TABLE u (id INT, s STRUCT<f:INT>)")
	alias := quoting.Ident("_created")
	for i, c := range []struct {
		statement string
		isLost    bool
	}{
		{"CREATE TABLE ? AS SELECT id AS ? FROM u", true},
		{"CREATE VIEW ? AS SELECT CAST(u.id AS STRING) AS ? FROM u WHERE id > 1", true},
		{"CREATE VIEW ? AS SELECT id + 1 AS ? FROM u", false},
		{"CREATE VIEW ? AS SELECT s.f AS ? FROM u", false},
		{"CREATE VIEW ? AS SELECT id AS ? FROM u GROUP BY id", false},
	} {
		name, want := quoting.Ident(fmt.Sprint("made", i)), "_created"
		_, err := hive.DB.ExecContext(t.Context(), c.statement, name, alias)
		if c.isLost {
			require.ErrorContains(t, err, "would name the new column `id`", c.statement)
			_, err = unchecked.ExecContext(t.Context(), c.statement, name, alias)
			want = "id"
		}
		require.NoError(t, err, c.statement)
		assert.Equal(t, want, testhive.Query(t, hive.DB, "DESCRIBE ?", name)[0][0], c.statement)
	}
}
