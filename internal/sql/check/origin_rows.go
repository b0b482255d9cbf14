package check

import (
	"slices"
	"strconv"

	"github.com/hiveq/hiveq/internal/sql/literal"
	"github.com/hiveq/hiveq/internal/sql/outline"
	"github.com/hiveq/hiveq/quoting"
)

// values returns the columns of a VALUES clause.
func (r *resolver) values(values *outline.Values, scope *outline.Scope) relation {
	var parts [][]*origin
	var labels []int
	number := min(len(values.Rows)-1, 1) // a single written row has none
	for i, row := range values.Rows {
		var cells []*origin
		if i == 0 {
			row.Cells, labels = withoutAliases(row.Cells, values.Aliased)
		}
		if row.Cells != nil {
			cells = r.cells(row.Cells, scope, number)
			number++
		} else if v := r.valueAt(row.From); v != nil {
			if table := newBoundTable(row.From, *v, true); table != nil {
				cells = table.columns(max(number, 1)).origins()
				number += len(v.Items)
			}
		}
		if i == 0 {
			parts = make([][]*origin, len(cells))
		}
		if len(cells) == 0 || len(cells) != len(parts) {
			return gapOf() // the rule for VALUES refuses that, or else the server does
		}
		for i, cell := range cells {
			parts[i] = append(parts[i], cell)
		}
	}
	if parts == nil {
		return gapOf()
	}
	columns := numberedColumns(parts, 1)
	for i, label := range labels {
		if label >= 0 {
			columns[i].name = r.label(label)
		}
	}
	return columns
}

// withoutAliases returns the expressions of a first row, and the token of each one's alias or -1.
func withoutAliases(cells []outline.Expr, aliased []outline.Item) (_ []outline.Expr, labels []int) {
	if aliased == nil {
		return cells, nil
	}
	cells, labels = slices.Clone(cells), slices.Repeat([]int{-1}, len(cells))
	for i, cell := range cells {
		if len(aliased) > 0 && aliased[0].From == cell.From {
			cells[i], labels[i], aliased = aliased[0].Expr, aliased[0].Labels[0], aliased[1:]
		}
	}
	return cells, labels
}

// cells returns the origins of one written row, in which a marker may be a list of names.
func (r *resolver) cells(cells []outline.Expr, scope *outline.Scope, row int) []*origin {
	origins := make([]*origin, 0, len(cells))
	for _, cell := range cells {
		if !r.isListOfNames(cell) {
			origins = append(origins, r.expression(cell, scope, row))
			continue
		}
		for _, parts := range r.Names(cell.Range) {
			origins = append(origins, r.named(parts, scope))
		}
	}
	return origins
}

// boundTable is an argument that stands for several rows: that of VALUES ?, explode(?) or inline(?).
type boundTable struct {
	marker int
	// value is a list of lists or of structs or, if the rows have no cells, of the values themselves.
	value    literal.Value
	hasCells bool
	width    int
	// isAmended tells that value is a copy, and no longer the argument's own.
	isAmended bool
	// isExcerpt tells that value holds members picked out of the argument, which are judged but not amended.
	isExcerpt bool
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

// columns numbers the rows from firstRow on, unless that is 0.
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
