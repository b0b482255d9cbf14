package storage

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/internal/sql/literal"
)

// binaryColumns is LazyBinaryColumnarSerDe, the usual one of RCFile. It takes a column
// of no bytes for NULL. An empty STRING gets a mark, and an empty BINARY an error.
type binaryColumns struct{}

func (binaryColumns) checkRows() error { return nil }

func (binaryColumns) checkCell(c cell) error {
	if c.t.Kind == hivetype.KindVarchar && c.Kind == literal.String && c.Text == "" {
		return damage("in an RCFile, an empty VARCHAR reads back as NULL", "make the column a STRING, or "+useORC)
	}
	return nil
}

// checkIceberg goes by Iceberg's specification, which holds for each of its file formats.
func (j *Judge) checkIceberg(v typed) error { return j.checkPrecision(v, "Iceberg", time.Microsecond) }

// unknown is any other SerDe, or a storage handler. Only its input format may be known.
type unknown struct {
	*Judge
	lines lines
}

func (f unknown) checkRows() error {
	if f.table.Writer.NoRounding {
		return fmt.Errorf("hiveq does not know which values %s gives back, which strict_writes demands; "+
			"write to this table without that key", cmp.Or(f.table.SerDe, f.table.Properties["storage_handler"], "the table's storage"))
	}
	return nil
}

func (f unknown) checkCell(c cell) error {
	if strings.Contains(strings.ToLower(f.table.SerDe), "json") {
		return nil // JSON has escapes for line breaks
	}
	return c.eachScalar(func(v typed) error {
		if v.Kind != literal.String {
			return nil
		}
		return f.lines.check(v.Text, false)
	})
}
