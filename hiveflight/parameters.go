package hiveflight

import (
	"database/sql"
	"iter"
	"slices"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/hiveq/hiveq/hivearrow"
	"github.com/hiveq/hiveq/hivetype"
)

// arguments are one row of parameters, as the driver takes them.
type arguments struct {
	values []any
	// size is roughly their bytes.
	size int
}

// parameterSchema tells a client what to bind. Any other type is accepted too, but JDBC's
// driver converts each value to the one given here, and without a check: it cuts
// a long to fit a narrower integer, and writes milliseconds into a timestamp of any unit.
func (s *statement) parameterSchema() (*arrow.Schema, error) {
	members, names := make([]hivetype.Member, len(s.parameters)), s.parsed.ParameterNames()
	for i, t := range s.parameters {
		switch t.Kind {
		case hivetype.KindVoid:
			t.Kind = hivetype.KindString
		case hivetype.KindTinyInt, hivetype.KindSmallInt, hivetype.KindInt:
			t.Kind = hivetype.KindBigInt
		}
		if members[i] = (hivetype.Member{Name: strconv.Itoa(i + 1), Type: t}); names != nil {
			members[i].Name = names[i]
		}
	}
	schema, err := hivearrow.Options{}.Schema(members)
	if err != nil {
		return nil, err
	}
	fields := schema.Fields()
	for i, field := range fields {
		if t, ok := field.Type.(*arrow.TimestampType); ok {
			fields[i].Type = &arrow.TimestampType{Unit: arrow.Millisecond, TimeZone: t.TimeZone}
		}
	}
	return arrow.NewSchema(fields, nil), nil
}

// sampleArguments are values with which a query can be described before it has its own.
func (s *statement) sampleArguments(forUnknown any) []any {
	values := make([]any, len(s.parameters))
	for i, t := range s.parameters {
		switch t.Kind {
		case hivetype.KindVoid:
			values[i] = forUnknown
		case hivetype.KindTinyInt, hivetype.KindSmallInt, hivetype.KindInt, hivetype.KindBigInt:
			values[i] = 1 // LIMIT takes no NULL.
		default:
			values[i] = hivetype.As(nil, t)
		}
	}
	return named(values, s.parsed.ParameterNames())
}

func named(values []any, names []string) []any {
	for i, name := range names {
		values[i] = sql.Named(name, values[i])
	}
	return values
}

// argumentRows yields each row of records. For :name markers, fields with just those
// names go by name, and any others by position.
func (s *statement) argumentRows(records array.RecordReader) iter.Seq2[arguments, error] {
	return func(yield func(arguments, error) bool) {
		if err := s.readArguments(records, func(row arguments) bool { return yield(row, nil) }); err != nil {
			yield(arguments{}, invalid(err))
		}
	}
}

func (s *statement) readArguments(records array.RecordReader, yield func(arguments) bool) error {
	schema := records.Schema()
	if err := records.Err(); err != nil {
		return err
	}
	if err := s.checkCount(schema.NumFields()); err != nil {
		return err
	}
	if schema.NumFields() == 0 {
		for records.Next() {
			for range records.RecordBatch().NumRows() {
				if !yield(arguments{}) {
					return nil
				}
			}
		}
		return records.Err()
	}
	columns, err := hivearrow.Columns(schema)
	if err != nil {
		return err
	}
	source, names, places := hivearrow.Source(records), s.parsed.ParameterNames(), slices.Clone(s.parameters)
	if names != nil && !slices.ContainsFunc(names, func(name string) bool { return !schema.HasField(name) }) {
		for i, name := range s.parsed.ParameterNames() {
			field := schema.FieldIndices(name)[0]
			names[field], places[field] = name, s.parameters[i]
		}
	}
	for source.Next() {
		values, err := source.Values()
		if err != nil {
			return err
		}
		row := arguments{values: make([]any, len(values))}
		for i, value := range values {
			row.values[i], row.size = s.typed(value, columns[i].Type, places[i]), row.size+sizeOf(value)
		}
		if named(row.values, names); !yield(row) {
			return nil
		}
	}
	return source.Err()
}

// typed keeps the type that the client sent, where the Go value alone would be written as another.
// Integers and plain lists stay bare, as LIMIT and IN take nothing else.
func (s *statement) typed(value any, sent, place hivetype.Type) any {
	switch list, isList := value.([]any); {
	case value == nil, isList && len(list) > 0 && !needsType(sent.Members[0].Type):
		return value
	case sent.Kind == hivetype.KindTimestampLocalTZ:
		// Bare, an instant is its clock reading in the DSN's location.
		if !s.facts.HasTimestampLocalTZ || place.Kind == hivetype.KindTimestamp || place.Kind == hivetype.KindDate {
			return value
		}
	case !needsType(sent):
		return value
	}
	return hivetype.As(value, sent)
}

func needsType(t hivetype.Type) bool {
	return t.Kind == hivetype.KindFloat || t.Kind == hivetype.KindTimestamp || t.Kind == hivetype.KindTimestampLocalTZ ||
		t.Kind >= hivetype.KindArray
}

// sizeOf estimates the memory of a value from hivearrow.
func sizeOf(value any) int {
	size := 32
	switch value := value.(type) {
	case string:
		size += len(value)
	case []byte:
		size += len(value)
	case hivetype.Union:
		size += sizeOf(value.Value)
	case []any:
		for _, element := range value {
			size += sizeOf(element)
		}
	case hivetype.Map:
		for _, entry := range value {
			size += sizeOf(entry.Key) + sizeOf(entry.Value)
		}
	case hivetype.Struct:
		for _, field := range value {
			size += sizeOf(field.Value)
		}
	}
	return size
}
