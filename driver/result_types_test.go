package driver_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hiveq/hiveq/driver"
	"github.com/hiveq/hiveq/internal/dev/fakehs2"
	"github.com/hiveq/hiveq/internal/dev/testhive"
)

func TestOnlyAComplexColumnOnRequestCostsAnExplain(t *testing.T) {
	db, server := openFake(t, fakehs2.Config{Handler: func(statement fakehs2.Statement) fakehs2.Result {
		switch statement.SQL {
		case "SELECT ids":
			return fakehs2.Rows([]fakehs2.Column{{Name: "ids", Type: "ARRAY"}}, []any{"[1]"})
		case "SELECT day", "SELECT day + 1 WHERE day < '9999-12-31'":
			return fakehs2.Rows([]fakehs2.Column{{Name: "day", Type: "DATE"}}, []any{"2024-01-31"})
		}
		return fakehs2.Result{ExecuteError: &fakehs2.Error{Message: "no plans here"}}
	}}, "")
	full := driver.WithFullTypes(t.Context())
	assert.Equal(t, []string{"ids ARRAY"}, typedLabels(t.Context(), t, db, "SELECT ids"))
	assert.Equal(t, []string{"day date"}, typedLabels(full, t, db, "SELECT day"))
	assert.Len(t, testhive.Query(t, db, "SELECT day + 1 WHERE day < '9999-12-31'"), 1)
	assert.Empty(t, received(server, "EXPLAIN"))

	assert.ErrorContains(t, db.QueryRowContext(full, "SELECT ids").Err(), "no plans here")
	awaitCounts(t, server, fakehs2.Counts{Sessions: 1, Sockets: 1})
}
