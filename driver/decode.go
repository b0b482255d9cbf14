package driver

import (
	"database/sql/driver"
	"reflect"
	"time"

	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/internal/wire/hs2"
)

// form is how a column's cells become Go values. It is chosen once for a batch.
type form uint8

const (
	formBool form = iota
	formInt
	formFloat
	formBytes
	formText
	formDate
	formTimestamp
	formInstant
)

const instantType = "TIMESTAMP WITH LOCAL TIME ZONE"

// formOf goes by what is on the wire first, so that a type which the driver has
// never heard of still scans.
func formOf(column hs2.Column, kind hs2.Kind) form {
	switch {
	case kind == hs2.KindBool:
		return formBool
	case kind == hs2.KindInt:
		return formInt
	case kind == hs2.KindFloat:
		return formFloat
	case kind == hs2.KindBytes:
		return formBytes
	case column.TypeName == "DATE":
		return formDate
	case column.TypeName == "TIMESTAMP":
		return formTimestamp
	case column.TypeName == instantType:
		return formInstant
	}
	return formText
}

// value returns the Go value of a cell that is not NULL.
func (f form) value(v *hs2.Vector, row int, loc *time.Location) (driver.Value, error) {
	switch f {
	case formBool:
		return v.Bool(row), nil
	case formInt:
		return v.Int(row), nil
	case formFloat:
		return v.Float(row), nil
	case formBytes:
		return v.Bytes(row), nil
	case formText:
		return v.String(row), nil
	}
	return f.parseTime(v.String(row), loc)
}

func (f form) parseTime(text string, loc *time.Location) (time.Time, error) {
	switch f {
	case formDate:
		date, err := hivetype.ParseDate(text)
		if err != nil {
			return time.Time{}, err
		}
		return date.Start(loc)
	case formInstant:
		t, err := hivetype.ParseInstant(text)
		return t.In(loc), err
	}
	return hivetype.ParseTimestamp(text, loc)
}

// scanType is the type of the values that a column's cells become.
func scanType(column hs2.Column) reflect.Type {
	switch column.TypeName {
	case "BOOLEAN":
		return reflect.TypeFor[bool]()
	case "TINYINT", "SMALLINT", "INT", "BIGINT":
		return reflect.TypeFor[int64]()
	case "FLOAT", "DOUBLE":
		return reflect.TypeFor[float64]()
	case "BINARY":
		return reflect.TypeFor[[]byte]()
	case "DATE", "TIMESTAMP", instantType:
		return reflect.TypeFor[time.Time]()
	case "VOID", "":
		return reflect.TypeFor[any]()
	}
	return reflect.TypeFor[string]()
}
