package check

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hiveq/hiveq/internal/sql/lex"
	"github.com/hiveq/hiveq/internal/sql/literal"
)

// dropUnchosen spares an argument that would be refused, if it is a result of an expression without
// columns that yields something else, as NULLIF may. The server is asked for that value.
func (p *writePlan) dropUnchosen() error {
	var doubted []*origin
	for _, s := range p.slots {
		for _, o := range slices.Concat(s.arguments, s.converted) {
			if o.choice == nil || o.form == boundCells {
				continue
			}
			if v, known := p.valueOf(o); known {
				if _, err := p.fit(s, v); err != nil {
					doubted = append(doubted, o)
				}
			}
		}
	}
	unchosen, err := p.findUnchosen(doubted)
	if len(unchosen) == 0 {
		return err
	}
	for _, s := range p.slots {
		for _, o := range s.arguments {
			if unchosen[o] {
				s.others = append(s.others, o)
			}
		}
		isUnchosen := func(o *origin) bool { return unchosen[o] }
		s.arguments, s.converted = slices.DeleteFunc(s.arguments, isUnchosen), slices.DeleteFunc(s.converted, isUnchosen)
	}
	return nil
}

// findUnchosen stops after the first query that shows an argument which may be chosen.
func (p *writePlan) findUnchosen(doubted []*origin) (map[*origin]bool, error) {
	unchosen := map[*origin]bool{}
	for batch := range slices.Chunk(doubted, evaluatedAtOnce) {
		expressions := make([]lex.Range, len(batch))
		for i, o := range batch {
			expressions[i] = o.choice.tokens
		}
		results, err := p.catalog.Evaluate(expressions)
		if err != nil && !isDenied(err) {
			return nil, errorAt(expressions[0].From, fmt.Errorf("asking the server for this value: %w", err))
		}
		for i, o := range batch {
			if v, _ := p.valueOf(o); len(results) != len(batch) || mayBe(results[i], v) {
				return unchosen, nil
			}
			unchosen[o] = true
		}
	}
	return unchosen, nil
}

// mayBe reports whether an array of one element, as Hive prints it, may hold v in any type.
func mayBe(printed string, v literal.Value) bool {
	text := strings.TrimSuffix(strings.TrimPrefix(printed, "["), "]")
	unquoted, err := strconv.Unquote(text)
	switch {
	case text == "null":
		return v.Kind == literal.Null
	case v.Kind == literal.String:
		return err != nil || strings.TrimRight(unquoted, " ") == strings.TrimRight(v.Text, " ")
	case v.Kind < literal.Integer || v.Kind > literal.Double:
		return true
	}
	result, err := strconv.ParseFloat(strings.Trim(text, `"`), 32)
	given, givenErr := strconv.ParseFloat(v.Text, 32)
	differs := math.Abs(result-given) > 1e-6*math.Abs(given) // by more than a FLOAT's rounding
	return err != nil || givenErr != nil || !differs
}
