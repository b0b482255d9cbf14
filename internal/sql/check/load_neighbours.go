package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/hiveq/hiveq/internal/sql/literal"
	"github.com/hiveq/hiveq/internal/sql/storage"
)

// neighbourhood is up to [storage.Neighbours] rows of a load that follow each other in one partition.
type neighbourhood struct {
	count   int
	columns map[int][]numbered
}

// numbered is a value, and the number of its row.
type numbered struct {
	literal.Value
	row int
}

func (r *RowChecker) mindsNeighbours(column int) bool {
	f := r.slots[column].field
	return !f.isKey() && r.target.judge.MindsNeighbours(f.index)
}

// Accept notes that a row from Fit is written, and is [writePlan.checkNeighbours] for a load. Its
// error may be about an earlier row. Like that rule, it takes each partition for one file.
func (r *RowChecker) Accept(fitted []literal.Value, row int) error {
	if r.neighbours == nil {
		return nil
	}
	var partition strings.Builder
	for i := range r.Columns {
		if r.Columns[i].IsKey {
			partition.WriteString(fitted[i].Text + "\x00")
		}
	}
	n := r.neighbours[partition.String()]
	if n == nil {
		n = r.newNeighbourhood()
		r.neighbours[partition.String()] = n
	}
	for column, values := range n.columns {
		if v := fitted[column]; !addsNothing(v, values) {
			n.columns[column] = append(values, numbered{v, row})
		}
	}
	if n.count++; n.count < storage.Neighbours {
		return nil
	}
	delete(r.neighbours, partition.String())
	return r.checkNeighbourhood(n)
}

func (r *RowChecker) newNeighbourhood() *neighbourhood {
	n := &neighbourhood{columns: map[int][]numbered{}}
	for _, column := range r.order {
		if r.mindsNeighbours(column) {
			n.columns[column] = nil
		}
	}
	return n
}

// addsNothing keeps memory small where a load has many partitions. Of a column of floats, it
// only matters whether there is a zero of each sign, and anything else.
func addsNothing(v literal.Value, before []numbered) bool {
	isZero := func(v literal.Value) bool { return v.Text == "0" || v.Text == "-0" }
	return v.Kind < literal.List && slices.ContainsFunc(before[:min(len(before), 3)], func(b numbered) bool {
		return b.Kind < literal.List && (b.Text == v.Text || !isZero(b.Value) && !isZero(v))
	})
}

// Finish is Accept for the end of the rows.
func (r *RowChecker) Finish() error {
	for _, partition := range slices.Sorted(maps.Keys(r.neighbours)) {
		if err := r.checkNeighbourhood(r.neighbours[partition]); err != nil {
			return err
		}
	}
	return nil
}

func (r *RowChecker) checkNeighbourhood(n *neighbourhood) error {
	for _, column := range slices.Sorted(maps.Keys(n.columns)) {
		values := make([]literal.Value, len(n.columns[column]))
		for i, v := range n.columns[column] {
			values[i] = v.Value
		}
		if i, err := r.target.judge.CheckColumn(r.slots[column].field.index, values); err != nil {
			return r.Refusal(column, n.columns[column][i].row, r.checker.aboutValue(values[i], err))
		}
	}
	return nil
}
