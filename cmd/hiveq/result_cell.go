package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/hiveq/hiveq/cmd/hiveq/internal/output"
	"github.com/hiveq/hiveq/driver"
	"github.com/hiveq/hiveq/hivetype"
)

// resultCell returns one cell of a result, ready to print.
func resultCell(v *driver.Vector, row int, location *time.Location) (output.Cell, error) {
	var value any
	switch kind := v.Kind(); {
	case v.IsNull(row):
	case kind == driver.VectorBool:
		value = v.Bool(row)
	case kind == driver.VectorInt:
		value = v.Int(row)
	case kind == driver.VectorFloat:
		value = v.Float(row)
	case kind == driver.VectorBytes:
		value = v.Bytes(row)
	case v.Type == "DATE" && strings.HasPrefix(v.Text(row), "\x00"):
		// Printed, this would pass for one of the years 0 to 999.
		return output.Cell{}, fmt.Errorf("column %q has a DATE past the year 9999, of which Hive 2 sends only a part; "+
			"cast it to TIMESTAMP", v.Name)
	case v.Type == "TIMESTAMP":
		value = strings.TrimSuffix(v.Text(row), ".0") // which only Hive 2 adds
	case v.Type == "TIMESTAMP WITH LOCAL TIME ZONE":
		value = instantText(v.Text(row), location)
	default:
		value = v.Text(row)
	}
	return output.FromDriver(value, v.Type)
}

// instantText returns what the clocks of location show at an instant. If that
// reading would be taken for another instant, it returns Hive's text, which has a zone.
func instantText(text string, location *time.Location) string {
	instant, err := hivetype.ParseInstant(text)
	if err != nil {
		return text
	}
	reading := instant.In(location).Format(hivetype.TimestampLayout)
	if again, err := hivetype.ParseTimestamp(reading, location); err != nil || !again.Equal(instant) {
		return text
	}
	return reading
}
