package bulk

import (
	"database/sql"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hiveq/hiveq/hivetype"
)

// SQLRows returns a source of a query's rows, from any database. The caller closes them.
// They hold a connection, so a pool that also serves the load needs a second.
//
// A DATE keeps its day, and a TIMESTAMP or a DATETIME its clock reading, whatever the locations
// of the two connections. A TIME is text, such as 12:30:00.5. Any other time is an instant.
func SQLRows(rows *sql.Rows) NamedSource { return &sqlSource{rows: rows} }

type sqlSource struct {
	rows *sql.Rows
	// typeNames are in upper case, without a length or a precision.
	typeNames       []string
	values, targets []any
}

func (s *sqlSource) Columns() ([]string, error) { return s.rows.Columns() }

func (s *sqlSource) Next() bool { return s.rows.Next() }

func (s *sqlSource) Err() error { return s.rows.Err() }

func (s *sqlSource) Values() ([]any, error) {
	if s.values == nil {
		types, err := s.rows.ColumnTypes()
		if err != nil {
			return nil, err
		}
		s.values = make([]any, len(types))
		for i, t := range types {
			s.typeNames, s.targets = append(s.typeNames, bareName(t.DatabaseTypeName())), append(s.targets, &s.values[i])
		}
	}
	if err := s.rows.Scan(s.targets...); err != nil {
		return nil, err
	}
	for i, value := range s.values {
		switch value := value.(type) {
		case []byte:
			// Some drivers return numbers and text as bytes. A BINARY column gets the same bytes from a string.
			// The bytes of a BIT are no text: as such, 49 would be the number 1.
			if value != nil && s.typeNames[i] != "BIT" && utf8.Valid(value) {
				s.values[i] = string(value)
			}
		case time.Time:
			s.values[i] = withoutMadeUpZone(value, s.typeNames[i])
		}
	}
	return s.values, nil
}

func bareName(typeName string) string {
	before, rest, _ := strings.Cut(typeName, "(")
	_, after, _ := strings.Cut(rest, ")")
	return strings.ToUpper(before + after)
}

// withoutMadeUpZone drops the zone that a driver has to give a value of a type without one.
func withoutMadeUpZone(t time.Time, typeName string) any {
	// A driver makes up UTC, or a zone that it was told by name. A bare offset was stored with the value, as SQLite allows.
	if _, offset := t.Zone(); offset != 0 && t.Location().String() == "" && typeName != "DATE" {
		return t
	}
	switch typeName {
	case "DATE":
		if day := hivetype.DateOf(t); t.Equal(day.In(t.Location())) { // in Oracle, a DATE has a time of day
			return day
		}
		return t.Format(hivetype.TimestampLayout)
	case "TIMESTAMP", "TIMESTAMP WITHOUT TIME ZONE", "TIMESTAMP_NTZ", "DATETIME", "DATETIME2", "SMALLDATETIME":
		return t.Format(hivetype.TimestampLayout)
	case "TIME":
		return t.Format("15:04:05.999999999")
	}
	return t
}
