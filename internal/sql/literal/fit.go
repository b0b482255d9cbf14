package literal

import "github.com/hiveq/hiveq/hivetype"

// Fit returns v as a value of a column of type t, or says why the column would not
// give it back. The error shows the value, and the way to it inside a complex one.
//
// At every depth the result has the Kind of its type, or Null, and a Struct has its
// fields in the type's order. Any two results for one type can share a column of VALUES.
// A value for a type that is not known, which has the kind VOID, is returned as it is.
func (w Writer) Fit(v Value, t *hivetype.Type) (Value, error) {
	if t.Kind == hivetype.KindVoid {
		return v, nil
	}
	return conform(v, t, DefaultMaxDepth)
}
