package check

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/internal/sql/literal"
	"github.com/hiveq/hiveq/internal/sql/outline"
)

// doubleDigits is how many digits two numbers can have and still be told apart as DOUBLEs.
const doubleDigits = 15

// isNumeral reports whether a string is a number. Most are turned down at their first byte.
func isNumeral(text string) bool {
	return text != "" && text[0] >= '+' && text[0] <= '9' && literal.IsNumber(text)
}

// isLong reports whether a number or a numeral has more digits than a DOUBLE keeps. Zeros
// at the end count: in the text of a DECIMAL they show how close its neighbours can be.
func isLong(v *literal.Value) bool {
	if len(v.Text) <= doubleDigits {
		return false
	}
	digits, _, _ := strings.Cut(strings.ToLower(v.Text), "e")
	digits = strings.TrimLeft(digits, "+-0.")
	return len(digits)-strings.Count(digits, ".") > doubleDigits
}

// holdsNumber reports whether v is a numeral, or a number other than NaN.
func holdsNumber(v *literal.Value) bool {
	if v.Kind == literal.String {
		return isNumeral(v.Text)
	}
	return literal.Integer <= v.Kind && v.Kind <= literal.Double && v.Text != "NaN"
}

// asDecimal returns a number or a numeral as a DECIMAL, if one holds it. A float counts as its shortest text.
func asDecimal(v literal.Value) (literal.Value, bool) {
	exact, err := hivetype.ParseDecimal(v.Text)
	return literal.Value{Kind: literal.Decimal, Text: exact.String()}, err == nil && holdsNumber(&v)
}

func doubleOf(f float64) literal.Value {
	v, _ := literal.Of(f)
	return v
}

// floatNamedBy returns the FLOAT whose text a number is, if as a DOUBLE it is another
// number. That is so for float32(0.2), and for the 0.2 that is read from a FLOAT column.
func floatNamedBy(v *literal.Value) (widened literal.Value, ok bool) {
	if !holdsNumber(v) || !literal.IsNumber(v.Text) {
		return widened, false
	}
	narrow, err := strconv.ParseFloat(v.Text, 32)
	wide, _ := strconv.ParseFloat(v.Text, 64)
	if err != nil || narrow == wide || !literal.NamesFloat(v.Text, narrow, 32) {
		return widened, false
	}
	return doubleOf(narrow), true
}

// grid is the values of an integer type or of a DECIMAL, as multiples of its least step.
type grid struct {
	isInteger bool
	// perUnit is how many steps make 1, and scale how many digits of fraction that takes.
	perUnit         *big.Int
	scale           int
	least, greatest *big.Int
}

var integerBits = map[hivetype.Kind]uint{
	hivetype.KindTinyInt: 8, hivetype.KindSmallInt: 16, hivetype.KindInt: 32, hivetype.KindBigInt: 64,
}

// gridOf returns nil for a type that is no exact number.
func gridOf(t *hivetype.Type) *grid {
	powerOfTen := func(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }
	if t.Kind == hivetype.KindDecimal {
		greatest := new(big.Int).Sub(powerOfTen(t.Precision), big.NewInt(1))
		return &grid{perUnit: powerOfTen(t.Scale), scale: t.Scale, least: new(big.Int).Neg(greatest), greatest: greatest}
	}
	bits, isInteger := integerBits[t.Kind]
	if !isInteger {
		return nil
	}
	least := new(big.Int).Lsh(big.NewInt(-1), bits-1)
	return &grid{isInteger: true, perUnit: big.NewInt(1), least: least, greatest: new(big.Int).Not(least)}
}

// stepsIn returns how many steps the number v is, rounded down, and whether it had to be
// rounded. An infinity counts as a number beyond every type.
func (g *grid) stepsIn(v literal.Value) (steps *big.Int, rounded bool) {
	text := v.Text
	if v.Kind == literal.Float || v.Kind == literal.Double {
		f, _ := strconv.ParseFloat(text, map[literal.Kind]int{literal.Float: 32, literal.Double: 64}[v.Kind])
		// The shortest text of 2^62 is another integer, which is what a DECIMAL stores for it.
		if math.IsInf(f, 0) || g.isInteger && f == math.Trunc(f) {
			text = strconv.FormatFloat(max(min(f, 1e39), -1e39), 'f', 0, 64)
		}
	}
	number, _ := new(big.Rat).SetString(text)
	steps, rest := new(big.Int).DivMod(new(big.Int).Mul(number.Num(), g.perUnit), number.Denom(), new(big.Int))
	return steps, rest.Sign() != 0
}

// nearest returns the value of the type that its other values relate to as they do to the
// number v: against an INT, >= 1.5 is >= 2. It reports false if none is in that relation to v.
func (g *grid) nearest(v literal.Value, relation outline.Operator) (literal.Value, bool) {
	steps, rounded := g.stepsIn(v)
	switch {
	case relation == outline.AtLeast && steps.Cmp(g.least) < 0:
		steps = g.least
	case relation == outline.AtLeast && rounded:
		steps.Add(steps, big.NewInt(1))
	case relation == outline.AtMost && steps.Cmp(g.greatest) > 0:
		steps = g.greatest
	case relation != outline.AtMost && rounded:
		return v, false
	}
	if steps.Cmp(g.least) < 0 || steps.Cmp(g.greatest) > 0 {
		return v, false
	}
	if g.isInteger {
		return literal.Value{Kind: literal.Integer, Text: steps.String()}, true
	}
	return asDecimal(literal.Value{Kind: literal.Decimal, Text: new(big.Rat).SetFrac(steps, g.perUnit).FloatString(g.scale)})
}
