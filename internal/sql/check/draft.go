package check

import (
	"slices"

	"github.com/hiveq/hiveq/internal/sql/binding"
	"github.com/hiveq/hiveq/internal/sql/literal"
)

// Draft is [Statement] without a catalog, for an INSERT that is written only so that its plan shows its
// table. The plan must not fail for want of the columns' types, so it does without what it can.
func Draft(b binding.Binding) (Amendments, error) {
	c := checker{Binding: b, isDraft: true}
	r := newResolver(&c, false)
	for _, write := range c.Writes {
		for _, o := range slices.Concat(r.branches(write.Rows)...).origins() {
			c.simplify(o)
		}
	}
	return c.applyRules()
}

// simplify amends the arguments that are a column of a write by themselves.
func (c *checker) simplify(o *origin) {
	switch {
	case o.form == either && o.tokens.IsEmpty():
		for _, part := range o.parts {
			c.simplify(part)
		}
	case o.form == bound:
		c.sendAs(o.marker, c.standIn(*c.valueAt(o.marker)))
	case o.form == boundCells && o.cell == 0 && o.table.hasCells && c.InsertedValues() != nil:
		row := literal.Value{Kind: literal.List}
		for cell := range o.table.width {
			row.Items = append(row.Items, c.standIn(*o.table.at(0, cell)))
		}
		c.sendAs(o.marker, literal.Value{Kind: literal.List, Items: []literal.Value{row}})
	}
}

// standIn returns NULL where every column takes that.
func (c *checker) standIn(v literal.Value) literal.Value {
	if !c.Facts.StoresBareNullAsComplex {
		return v
	}
	return literal.Value{}
}
