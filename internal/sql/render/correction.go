package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hiveq/hiveq/internal/sql/check"
	"github.com/hiveq/hiveq/internal/sql/lex"
	"github.com/hiveq/hiveq/internal/sql/literal"
	"github.com/hiveq/hiveq/internal/sql/outline"
)

// writeCorrected is write for tokens without casts.
func (r *renderer) writeCorrected(tokens lex.Range) error {
	all := r.amendments.Corrections
	i, _ := slices.BinarySearchFunc(all, tokens.From, func(c check.Correction, token int) int { return c.From - token })
	for ; i < len(all) && all[i].To <= tokens.To; i++ {
		if start := all[i].From; start > tokens.From {
			if err := r.writeEdited(lex.Range{From: tokens.From, To: start}); err != nil {
				return err
			}
			r.out = append(r.out, r.before(start)...)
		}
		if err := r.writeCorrection(&all[i]); err != nil {
			return err
		}
		if tokens.From = all[i].To; tokens.IsEmpty() {
			return nil
		}
		r.out = append(r.out, r.before(tokens.From)...)
	}
	return r.writeEdited(tokens)
}

// corrector writes one correction, and keeps the first error.
type corrector struct {
	*renderer
	*check.Correction
	err error
}

// writeCorrection writes a comparison in the form that [check.CorrectionForm] describes.
func (r *renderer) writeCorrection(correction *check.Correction) error {
	c := corrector{renderer: r, Correction: correction}
	and, or, not, otherwise := " AND ", " OR ", "", "TRUE"
	if c.Negated {
		and, or, not, otherwise = or, and, "NOT ", "FALSE"
	}
	c.text("(")
	switch c.Form {
	case check.ByType:
		c.byType()
	case check.AlsoAsFloat:
		c.tokens("", c.Range, nil, or+"(")
		c.tokens("", c.Range, c.Widened, and)
		c.tokens("", c.Range, c.Exact, ")")
	case check.TextAsDecimal:
		c.tokens("", c.Range, nil, and+"coalesce(")
		c.exactCopy("CAST(", " AS "+strings.ToUpper(c.As.String())+")")
		c.text(", " + otherwise + ")")
	case check.Never:
		if c.Operator == outline.Same {
			c.tokens(not+"coalesce(", c.Column, nil, " BETWEEN 1 AND 0, FALSE)")
		} else {
			c.tokens("", c.Column, nil, " "+not+"BETWEEN 1 AND 0")
		}
	}
	c.text(")")
	return c.err
}

// byType asks whether the column holds numbers by whether 0, in its type, is '00'. Hive 4
// works that out as it compiles, and is left with one plain comparison. Where IF cannot
// be used, the value tells: each exact number lies between two bounds that no string does.
// Either call also hides the filter from the metastore, which fails on a number beyond a BIGINT.
func (c *corrector) byType() {
	before, after, bounds := "IF(FALSE, ", ", 0) ", "BETWEEN '00' AND '00' AND "
	open, end := "", ""
	if c.Facts.VarcharHasNoTypeWithNumbers {
		before, after, bounds = "coalesce(", ") ", "BETWEEN '-1e99' AND '+1e99' AND "
		if c.Operator == outline.In { // two signs leave a number as it is, and make a DOUBLE of text
			open, end = "-(-", ")"
		}
	}
	c.tokens(before, c.Column, nil, after+bounds)
	c.exactCopy(open, end)
	c.tokens(" OR "+before, c.Column, nil, after+"NOT "+bounds)
	c.tokens("", c.Range, nil, "")
}

// exactCopy writes the comparison with its exact arguments, and with some text round its first operand.
func (c *corrector) exactCopy(before, after string) {
	first := c.Operands[0].Range
	c.tokens(before, first, c.Exact, after)
	c.tokens(cmp.Or(c.before(first.To), " "), lex.Range{From: first.To, To: c.To}, c.Exact, "")
}

func (c *corrector) text(text string) { c.out = append(c.out, text...) }

// tokens writes some tokens between two texts, with values in the place of their arguments.
func (c *corrector) tokens(before string, tokens lex.Range, values map[int]literal.Value, after string) {
	amended := c.amendments.Values
	c.amendments.Values = values
	c.text(before)
	c.err = cmp.Or(c.err, c.writeEdited(tokens))
	c.text(after)
	c.amendments.Values = amended
}
