package rewrite

import (
	"errors"
	"fmt"

	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/internal/sql/check"
	"github.com/hiveq/hiveq/internal/sql/lex"
	"github.com/hiveq/hiveq/internal/sql/outline"
	"github.com/hiveq/hiveq/quoting"
)

// Error is a reason not to send a statement, with the place in its text.
type Error struct {
	// Line and Column count from 1, the column in characters.
	Line, Column int
	// Offset is the same place in bytes, from 0.
	Offset int
	// Err says what is wrong and how to mend it.
	Err error
}

// Error returns the position and the reason.
func (e *Error) Error() string {
	return fmt.Sprintf("hiveq: line %d, column %d: %v", e.Line, e.Column, e.Err)
}

// Unwrap returns Err.
func (e *Error) Unwrap() error { return e.Err }

// ValueError is an argument that was refused because the column that it is stored in would
// not give it back. It comes inside an [*Error], which has the place of its marker.
type ValueError struct {
	// Table is named as in the statement, and Column in lower case.
	Table  quoting.Identifier
	Column string
	Type   hivetype.Type
	// Row counts the rows of a VALUES clause from 1. It is 0 for a single row that
	// the statement spells out, and for a value outside VALUES.
	Row int
	// Err says what would happen to the value, and shows its start.
	Err error
}

// Error names the row, the column, its type and the table, and gives the reason.
func (e *ValueError) Error() string { return (*check.ValueError)(e).Error() }

// Unwrap returns Err.
func (e *ValueError) Unwrap() error { return e.Err }

// refusedValue has the text of one error, which holds that of a ValueError.
type refusedValue struct {
	error
	value *ValueError
}

func (e refusedValue) Unwrap() error { return e.value }

func errorAt(source string, offset int, err error) error {
	line, column := lex.Position(source, offset)
	return &Error{Line: line, Column: column, Offset: offset, Err: err}
}

// scanError places an error of the lexer.
func scanError(source string, err error) error {
	if fault, ok := errors.AsType[*lex.Error](err); ok {
		return errorAt(source, fault.Offset, errors.New(fault.Message))
	}
	return err
}

// placed turns an error at one of text's tokens into an [*Error].
func placed(text *lex.Statement, err error) error {
	if fault, ok := errors.AsType[*outline.Error](err); ok {
		reason := fault.Err
		if value, ok := errors.AsType[*check.ValueError](reason); ok {
			reason = refusedValue{reason, (*ValueError)(value)}
		}
		return errorAt(text.Source, text.Offset(fault.Token), reason)
	}
	return err
}
