package bulk

// Source yields the rows of a load, one at a time.
//
// [CopyFrom] is done with a row before it asks for the next, so a Source may reuse its memory.
type Source interface {
	// Next moves to the next row. It returns false after the last, or on an error.
	Next() bool
	// Values returns the row. Each value is anything that a statement takes as an argument.
	Values() ([]any, error)
	// Err returns the error that ended Next, if any.
	Err() error
}

// NamedSource is a Source that knows its columns, which [CopyFrom] uses if it is given none.
type NamedSource interface {
	Source
	Columns() ([]string, error)
}
