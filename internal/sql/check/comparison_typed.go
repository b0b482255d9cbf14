package check

import (
	"slices"
	"strconv"

	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/internal/sql/literal"
	"github.com/hiveq/hiveq/internal/sql/outline"
)

// suit makes the comparison exact for a column of type t. It reports false, and
// changes nothing, if an argument stands in the way, as text that is no number does.
func (c comparison) suit(t *hivetype.Type) bool {
	if g := gridOf(t); g != nil {
		return !c.isKeyBeyondBigInt(t) && c.suitGrid(g, t)
	}
	switch {
	case t.Kind == hivetype.KindFloat:
		return c.send(forFloatColumn)
	case isText(t.Kind):
		c.correctNumbersAgainstText()
	case t.Kind == hivetype.KindTimestampLocalTZ:
		return c.send(func(v literal.Value, _ int) (literal.Value, bool) {
			if v.Kind != literal.Timestamp {
				return v, true
			}
			instant, err := c.Writer().Fit(v, t)
			return instant, err == nil
		})
	}
	return true
}

// isKeyBeyondBigInt reports whether t is the very type of a partition key that can hold more
// than a BIGINT. The metastore fails on a filter with such a number.
func (c comparison) isKeyBeyondBigInt(t *hivetype.Type) bool {
	if t.Precision-t.Scale < len("9223372036854775807") {
		return false
	}
	for _, found := range c.tables {
		if found.table != nil && slices.ContainsFunc(found.table.fields(), func(f field) bool { return f.isKey() && f.typ == t }) {
			return true
		}
	}
	return false
}

// suitGrid sends each argument as a value of an exact type that gives the same
// answers. Hive then has nothing to convert, in a job, in a file's index or in the metastore.
func (c comparison) suitGrid(g *grid, t *hivetype.Type) bool {
	if c.hasValue(func(v *literal.Value) bool { return v.Kind != literal.Null && !holdsNumber(v) }) {
		return false
	}
	inRelation := func(v literal.Value, relation outline.Operator) (literal.Value, bool) {
		v, ok := g.nearest(v, relation)
		return c.withScale(v, t.Scale), ok
	}
	exactly := func(v literal.Value, _ int) (literal.Value, bool) { return inRelation(v, outline.Equal) }
	switch operator := c.test.Operator; {
	case operator == outline.Between && c.isReversed(): // it is a bound on both sides, and cannot be moved
		return c.send(exactly)
	case operator == outline.When: // Hive 4 would cast any other number to the column's type
		return c.send(orElse(exactly, literal.Value{}))
	case operator == outline.In:
		return c.suitList(exactly)
	}
	nearest := func(v literal.Value, position int) (literal.Value, bool) { return inRelation(v, c.relation(position)) }
	return c.send(nearest) || c.correct(Correction{Form: Never})
}

// withScale gives a DECIMAL a type of that scale, if the server could otherwise round the column.
func (c comparison) withScale(v literal.Value, scale int) literal.Value {
	if v.Kind != literal.Decimal || !c.Facts.RoundsColumnsToConstants {
		return v
	}
	whole, fraction := v.Digits()
	t := hivetype.Type{Kind: hivetype.KindDecimal, Precision: whole + scale, Scale: scale}
	if typed, err := literal.Of(hivetype.As(v.Text, t)); err == nil && fraction < scale {
		return typed
	}
	return v
}

// suitList sends an element that fits the column in the place of each that does not.
func (c comparison) suitList(exactly conversion) bool {
	var filler literal.Value
	fills := func(v *literal.Value) (fits bool) {
		if v.Kind == literal.Null { // one more NULL changes no answer either
			filler = *v
			return true
		}
		filler, fits = exactly(*v, 0)
		return fits
	}
	if c.hasValue(fills) {
		return c.send(orElse(exactly, filler))
	}
	isWritten := func(operand outline.Expr) bool { return c.valueOf(operand) == nil }
	return !slices.ContainsFunc(c.test.Operands[1:], isWritten) && c.correct(Correction{Form: Never})
}

// orElse returns a conversion that gives filler where convert fails.
func orElse(convert conversion, filler literal.Value) conversion {
	return func(v literal.Value, position int) (literal.Value, bool) {
		if converted, ok := convert(v, position); ok {
			return converted, true
		}
		return filler, true
	}
}

// correctNumbersAgainstText is for a column of text, which Hive compares with a number as
// a DOUBLE. The text must then also pass as a DECIMAL, with as many digits of fraction as fit.
func (c comparison) correctNumbersAgainstText() {
	if c.test.Operator == outline.When || c.isReversed() || !c.hasValue(isLongNumber) {
		return
	}
	whole, fraction := 0, 0
	exact := c.converted(func(v literal.Value, _ int) (literal.Value, bool) {
		v, ok := asDecimal(v)
		before, after := v.Digits()
		whole, fraction = max(whole, before), max(fraction, after)
		return v, ok
	})
	// One digit more holds the neighbours of 99...9.
	scale := max(hivetype.MaxPrecision-whole-1, fraction)
	if exact != nil && whole+fraction <= hivetype.MaxPrecision {
		as := &hivetype.Type{Kind: hivetype.KindDecimal, Precision: hivetype.MaxPrecision, Scale: scale}
		c.correct(Correction{Form: TextAsDecimal, Exact: exact, As: as})
	}
}

func isLongNumber(v *literal.Value) bool {
	return literal.Integer <= v.Kind && v.Kind <= literal.Decimal && isLong(v)
}

// forFloatColumn returns the DOUBLE that a FLOAT column has for v once Hive has widened it.
func forFloatColumn(v literal.Value, _ int) (literal.Value, bool) {
	if widened, ok := floatNamedBy(&v); ok {
		return widened, true
	}
	bits := 32 // Hive compares the other kinds as FLOATs
	if v.Kind == literal.Double || v.Kind == literal.String {
		bits = 64
	}
	f, err := strconv.ParseFloat(v.Text, bits)
	return doubleOf(f), err == nil && holdsNumber(&v)
}
