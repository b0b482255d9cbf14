package output

import (
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
)

type kind uint8

const (
	kindNull kind = iota
	kindText
	kindBool
	kindNumber
	// kindQuotedNumber is a number that JSON lacks, or that its readers would round.
	kindQuotedNumber
)

// Cell is one value, ready to print. The zero value is NULL.
type Cell struct {
	kind kind
	text string
}

// Text returns the cell for a string.
func Text(text string) Cell { return Cell{kindText, text} }

// Optional is [Text], or NULL for the empty string.
func Optional(text string) Cell {
	if text == "" {
		return Cell{}
	}
	return Text(text)
}

// Int returns the cell for an integer.
func Int(n int64) Cell { return Cell{kindNumber, strconv.FormatInt(n, 10)} }

// Bool returns the cell for a truth value.
func Bool(b bool) Cell { return Cell{kindBool, strconv.FormatBool(b)} }

// FromDriver returns the cell for a value that the driver gave in a batch, for a
// column of the named Hive type.
func FromDriver(value any, typeName string) (Cell, error) {
	switch value := value.(type) {
	case nil:
		return Cell{}, nil
	case bool:
		return Bool(value), nil
	case int64:
		return Int(value), nil
	case float64:
		return float(value), nil
	case []byte:
		return Text(hex.EncodeToString(value)), nil
	case string:
		if typeName == "DECIMAL" {
			return Cell{kindQuotedNumber, value}, nil
		}
		return Text(value), nil
	}
	return Cell{}, fmt.Errorf("cannot print a %T from a column of type %s", value, typeName)
}

func float(f float64) Cell {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return Cell{kindQuotedNumber, "NaN"}
	case math.IsInf(f, 1):
		return Cell{kindQuotedNumber, "Infinity"}
	case math.IsInf(f, -1):
		return Text("-Infinity") // which a spreadsheet takes for a formula
	case size != 0 && (size < 1e-6 || size >= 1e21):
		return Cell{kindNumber, strconv.FormatFloat(f, 'e', -1, 64)}
	}
	return Cell{kindNumber, strconv.FormatFloat(f, 'f', -1, 64)}
}

func (c Cell) isNumber() bool { return c.kind == kindNumber || c.kind == kindQuotedNumber }

func textCells(texts []string) []Cell {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i] = Text(text)
	}
	return cells
}
