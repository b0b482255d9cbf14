package check

import (
	"slices"
	"strconv"

	"github.com/hiveq/hiveq/internal/sql/literal"
	"github.com/hiveq/hiveq/quoting"
)

// boundTable is an argument that stands for several rows: that of VALUES ?, explode(?) or inline(?).
type boundTable struct {
	marker int
	// value is a list of lists or of structs or, if the rows have no cells, of the values themselves.
	value    literal.Value
	hasCells bool
	width    int
	// isAmended tells that value is a copy, and no longer the argument's own.
	isAmended bool
}

// newBoundTable returns nil unless the argument is one or more rows of one width.
func newBoundTable(marker int, v literal.Value, hasCells bool) *boundTable {
	if v.Kind != literal.List || len(v.Items) == 0 {
		return nil
	}
	t := &boundTable{marker: marker, value: v, hasCells: hasCells}
	t.width = t.widthOf(&v.Items[0])
	for i := range v.Items {
		if width := t.widthOf(&v.Items[i]); width == 0 || width != t.width {
			return nil
		}
	}
	return t
}

func (t *boundTable) widthOf(row *literal.Value) int {
	switch {
	case !t.hasCells:
		return 1
	case row.Kind == literal.Struct:
		return len(row.Items) / 2
	}
	return len(row.Cells())
}

// columns numbers the rows from firstRow on.
func (t *boundTable) columns(firstRow int) relation {
	columns := make(relation, t.width)
	for i := range columns {
		columns[i].origin = &origin{form: boundCells, marker: t.marker, table: t, cell: i, row: firstRow}
		if first := &t.value.Items[0]; !t.hasCells {
			columns[i].name = "col"
		} else if first.Kind == literal.Struct {
			columns[i].name = quoting.Fold(first.Items[2*i].Text)
		} else {
			columns[i].name = "col" + strconv.Itoa(i+1)
		}
	}
	return columns
}

func (t *boundTable) at(row, cell int) *literal.Value {
	switch v := &t.value.Items[row]; {
	case t.hasCells && v.Kind == literal.List:
		return &v.Items[cell]
	case t.hasCells && v.Kind == literal.Struct:
		return &v.Items[2*cell+1]
	default:
		return v
	}
}

// amend replaces one column. The first call copies the rows, as another marker may have the same argument.
func (t *boundTable) amend(cell int, values []literal.Value) {
	if !t.isAmended {
		t.isAmended, t.value = true, literal.Value{Kind: literal.List, Items: slices.Clone(t.value.Items)}
		for i, row := range t.value.Items {
			if t.hasCells && row.Kind == literal.Struct {
				t.value.Items[i].Items = slices.Clone(row.Items)
			} else if t.hasCells {
				t.value.Items[i] = literal.Value{Kind: literal.List, Items: slices.Clone(row.Cells())}
			}
		}
	}
	for row, v := range values {
		*t.at(row, cell) = v
	}
}
