// Package bulk loads many rows into a table over a HiveServer2 connection.
package bulk

import (
	"context"
	"database/sql"
	"errors"

	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/partition"
	"github.com/hiveq/hiveq/quoting"
	"github.com/hiveq/hiveq/rewrite"
)

// DB is a [sql.DB], a [sql.Conn], or a wrapper that embeds one.
type DB interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Options say how rows are loaded. The zero value appends all of them, or none.
type Options struct {
	// Overwrite replaces the table's rows, or those of the partitions that are written to.
	Overwrite bool
	// Partition gives the values of the first partition keys. The other keys are columns of the rows.
	Partition partition.Spec
	// Create makes the table, in ORC and with these columns. It must not exist.
	Create []hivetype.Member
	// Unstaged inserts the rows as they come, with no temporary table. It is much
	// slower, and a failure leaves the rows so far in the table.
	Unstaged bool
	// DryRun reads and checks every row, and writes nothing.
	DryRun bool
	// Reject hears of each row with a value that does not fit, before the source moves on. If it
	// returns nil, the row is left out and the load goes on. Without it, such a row ends the load.
	Reject func(*rewrite.ValueError) error
	// Progress is called as each step begins, and as rows are sent.
	Progress func(Progress)
}

// Progress is how far a load has come.
type Progress struct {
	Step Step
	// Rows is how many the server has received.
	Rows int64
}

// Step is a part of a load.
type Step uint8

// The steps, in order. An unstaged load has only the first.
const (
	// Sending reads the source and sends its rows.
	Sending Step = iota + 1
	// Verifying counts the rows that have arrived.
	Verifying
	// Publishing moves them into the table.
	Publishing
)

// CopyFrom loads the rows of source into some columns of a table. With no columns it takes those of
// a [NamedSource], or else all of the table's. It returns how many rows are in the table because
// of it, also with an error; under [Options.DryRun], how many would be.
//
// A value that its column would not give back is a [*rewrite.ValueError], whose Row counts the source's
// rows from 1. If the error matches ErrOutcomeUnknown of package driver, the rows may be in the table.
func CopyFrom(
	ctx context.Context, db DB, table quoting.Identifier, columns []string, source Source, options Options,
) (int64, error) {
	return 0, errors.ErrUnsupported
}
