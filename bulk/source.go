package bulk

import (
	"database/sql"
	"fmt"
	"iter"
	"reflect"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/internal/sql/fields"
	"github.com/hiveq/hiveq/internal/sql/literal"
)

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

// Rows returns a source of the rows in a slice.
func Rows(rows [][]any) Source { return &sliceSource{rest: rows} }

type sliceSource struct {
	row  []any
	rest [][]any
}

func (s *sliceSource) Next() bool {
	if len(s.rest) == 0 {
		return false
	}
	s.row, s.rest = s.rest[0], s.rest[1:]
	return true
}

func (s *sliceSource) Values() ([]any, error) { return s.row, nil }

func (*sliceSource) Err() error { return nil }

// Structs returns a source of structs, or of pointers to them. Each field is a column, named by its
// hive tag or else by its own name. The tag "-" leaves it out, and an embedded struct stands for its fields.
//
// For a slice, pass [slices.Values] of it. A sequence cannot fail; where the rows can, write a [Source].
func Structs[T any](rows iter.Seq[T]) NamedSource {
	t := reflect.TypeFor[T]()
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	s := &structSource[T]{rows: rows}
	if s.fields, s.err = literal.RowFields(t); s.err != nil {
		s.err = fmt.Errorf("hiveq: %w", s.err)
	}
	return s
}

type structSource[T any] struct {
	rows   iter.Seq[T]
	fields []fields.Field
	err    error
	// next and end are nil until the first row is asked for.
	next    func() (T, bool)
	end     func()
	current T
	values  []any
}

func (s *structSource[T]) Columns() ([]string, error) {
	names := make([]string, len(s.fields))
	for i, field := range s.fields {
		names[i] = field.Name
	}
	return names, s.err
}

func (s *structSource[T]) Next() (ok bool) {
	if s.err != nil {
		return false
	}
	if s.next == nil {
		s.next, s.end = iter.Pull(s.rows)
	}
	s.current, ok = s.next()
	return ok
}

func (s *structSource[T]) Values() ([]any, error) {
	row := reflect.ValueOf(&s.current).Elem()
	if row = reflect.Indirect(row); !row.IsValid() {
		return nil, fmt.Errorf("hiveq: a row of the load is a nil %T", s.current)
	}
	s.values = s.values[:0]
	for i := range s.fields {
		var value any // the fields of a nil embedded pointer are NULL
		if field, ok := s.fields[i].Get(row); ok {
			value = field.Interface()
		}
		s.values = append(s.values, value)
	}
	return s.values, nil
}

func (s *structSource[T]) Err() error { return s.err }

// stop ends a sequence that the load did not read to its end.
func (s *structSource[T]) stop() {
	if s.end != nil {
		s.end()
	}
}

// SQLRows returns a source of a query's rows, from any database. The caller closes them.
//
// A DATE keeps its day, and a TIMESTAMP or a DATETIME that the other driver returns in
// UTC keeps its clock reading, whatever the location of the connection to Hive.
func SQLRows(rows *sql.Rows) NamedSource { return &sqlSource{Rows: rows} }

type sqlSource struct {
	*sql.Rows
	typeNames       []string
	values, targets []any
}

func (s *sqlSource) Values() ([]any, error) {
	if s.values == nil {
		types, err := s.ColumnTypes()
		if err != nil {
			return nil, err
		}
		s.values = make([]any, len(types))
		for i, t := range types {
			s.typeNames, s.targets = append(s.typeNames, strings.ToUpper(t.DatabaseTypeName())), append(s.targets, &s.values[i])
		}
	}
	if err := s.Scan(s.targets...); err != nil {
		return nil, err
	}
	for i, value := range s.values {
		switch value := value.(type) {
		case []byte:
			// Some drivers return numbers and text as bytes. A BINARY column gets the same bytes from a string.
			if value != nil && utf8.Valid(value) {
				s.values[i] = string(value)
			}
		case time.Time:
			s.values[i] = withoutMadeUpZone(value, s.typeNames[i])
		}
	}
	return s.values, nil
}

// withoutMadeUpZone drops the zone that a driver has to give a value of a type without one.
func withoutMadeUpZone(t time.Time, typeName string) any {
	switch day := hivetype.DateOf(t); typeName {
	case "DATE", "TIMESTAMP", "DATETIME", "DATETIME2", "SMALLDATETIME":
		if typeName == "DATE" && t.Equal(day.In(t.Location())) { // in Oracle, a DATE has a time of day
			return day
		}
		if t.Location() == time.UTC {
			return t.Format(hivetype.TimestampLayout)
		}
	}
	return t
}
