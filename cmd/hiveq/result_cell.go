package main

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hiveq/hiveq/cmd/hiveq/internal/output"
	"github.com/hiveq/hiveq/driver"
	"github.com/hiveq/hiveq/hivetype"
)

// resultColumn turns the values of a result's column into cells.
type resultColumn struct {
	// location is the zone in which an instant is shown.
	location *time.Location
	// nested asks for a complex value as JSON, and needs exact.
	nested bool
	// exact refuses a value that Hive's text does not settle. It needs the column's type in full.
	exact bool

	hiveType hivetype.Type
	// doubtful tells that Hive's text may not settle a value of this type.
	doubtful bool
}

// setType takes the name of the column's type, as a batch has it.
func (c *resultColumn) setType(name string) (err error) {
	// A short name such as ARRAY or VARCHAR does not parse, and its values are printed as they come.
	if c.hiveType, err = hivetype.ParseType(name); err != nil && c.exact {
		return err
	}
	c.doubtful = c.exact && holdsKind(c.hiveType, hivetype.KindBinary, hivetype.KindTimestampLocalTZ)
	return nil
}

func holdsKind(t hivetype.Type, kinds ...hivetype.Kind) bool {
	return slices.Contains(kinds, t.Kind) ||
		slices.ContainsFunc(t.Members, func(m hivetype.Member) bool { return holdsKind(m.Type, kinds...) })
}

func (c *resultColumn) cell(v *driver.Vector, row int) (output.Cell, error) {
	switch kind := v.Kind(); {
	case v.IsNull(row):
		return output.Cell{}, nil
	case kind == driver.VectorBool:
		return output.Bool(v.Bool(row)), nil
	case kind == driver.VectorInt:
		return output.Int(v.Int(row)), nil
	case kind == driver.VectorFloat:
		return output.Float(v.Float(row)), nil
	case kind == driver.VectorBytes:
		return output.Binary(v.Bytes(row)), nil
	}
	return c.textCell(v.Text(row))
}

// textCell returns the cell for a value that Hive sends as text.
func (c *resultColumn) textCell(text string) (output.Cell, error) {
	if asJSON := c.nested && c.hiveType.Kind >= hivetype.KindArray; asJSON || c.doubtful {
		// UTC has every reading that a TIMESTAMP can hold.
		value, err := c.hiveType.Decode(text, time.UTC)
		if err != nil {
			return output.Cell{}, err
		}
		if asJSON {
			return nestedCell(value, c.hiveType, c.location)
		}
	}
	switch c.hiveType.Kind {
	case hivetype.KindDecimal:
		return output.Decimal(text), nil
	case hivetype.KindDate:
		if strings.HasPrefix(text, "\x00") { // Printed, this would pass for one of the years 0 to 999.
			return output.Cell{}, errors.New("a DATE is past the year 9999, and Hive 2 sends only a part of it; " +
				"cast it to TIMESTAMP")
		}
	case hivetype.KindTimestamp:
		text = strings.TrimSuffix(text, ".0") // which only Hive 2 adds
	case hivetype.KindTimestampLocalTZ:
		if instant, err := hivetype.ParseInstant(text); err == nil {
			if reading, ok := readingOf(instant, c.location); ok {
				text = reading
			}
		}
	default:
	}
	return output.Text(text), nil
}

// readingOf returns what the clocks of location show at an instant, and false if
// that reading would be taken for another instant.
func readingOf(instant time.Time, location *time.Location) (string, bool) {
	reading := instant.In(location).Format(hivetype.TimestampLayout)
	again, err := hivetype.ParseTimestamp(reading, location)
	return reading, err == nil && again.Equal(instant)
}
