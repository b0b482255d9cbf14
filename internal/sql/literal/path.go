package literal

import (
	"errors"
	"fmt"
)

// elementError is an error about one element of a slice.
type elementError struct {
	index int
	err   error
}

func (e *elementError) Error() string { return fmt.Sprintf("element %d: %v", e.index+1, e.err) }
func (e *elementError) Unwrap() error { return e.err }

func inElement(i int, err error) error {
	if errors.Is(err, ErrTooDeep) {
		return err // rather than a path as long as the limit
	}
	return &elementError{i, err}
}

func inField(name string, err error) error {
	if errors.Is(err, ErrTooDeep) {
		return err
	}
	return fmt.Errorf("field %s: %w", name, err)
}

// InRows rewords an error of [Of] for an argument that is rows, to name the row and the column.
func InRows(err error) error {
	row, ok := err.(*elementError) //nolint:errorlint // only the outermost steps are rows and cells
	if !ok {
		return err
	}
	if cell, ok := row.err.(*elementError); ok { //nolint:errorlint // as above
		return fmt.Errorf("row %d, column %d: %w", row.index+1, cell.index+1, cell.err)
	}
	return fmt.Errorf("row %d: %w", row.index+1, row.err)
}
