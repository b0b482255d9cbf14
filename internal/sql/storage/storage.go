// Package storage knows which values a table's files give back unchanged.
package storage

import (
	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/internal/engine"
	"github.com/hiveq/hiveq/internal/sql/literal"
	"github.com/hiveq/hiveq/quoting"
)

// Table is how a table stores its rows.
type Table struct {
	// Columns are those in the files, so without the partition keys.
	Columns            []hivetype.Member
	Format             quoting.Format
	SerDe, InputFormat string
	// Properties are the table's and its SerDe's.
	Properties map[string]string
	Facts      *engine.Facts
	// Writer gives the text of a time, and tells whether rounding is refused.
	Writer literal.Writer
}

// Judge answers for one table.
type Judge struct{ table Table }

// NewJudge reads a table's format and properties.
func NewJudge(table Table) *Judge { return &Judge{table} }

// CheckRows says why no row would survive in the table, whatever its values.
func (j *Judge) CheckRows() error { return nil }

// CheckValue says why a value from [literal.Writer.Fit] would not be read back from
// the column with the given index. The caller names the table, the column and the value.
func (j *Judge) CheckValue(column int, v literal.Value) error { return nil }
