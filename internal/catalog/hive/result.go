package hive

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/internal/sql/lex"
	"github.com/hiveq/hiveq/internal/wire/hs2"
	"github.com/hiveq/hiveq/quoting"
)

// WithoutRows returns a statement that has the columns of hiveQL and runs no job:
// a query gets LIMIT 0, for which Hive compiles no task (TaskCompiler). hiveQL must be
// bound, and known to change nothing.
func WithoutRows(hiveQL string, mode quoting.Mode) (string, error) {
	tokens, err := lex.All(hiveQL, lex.Syntax{DoubleQuotedNames: mode == quoting.ModeStandard})
	switch {
	case err != nil:
		return "", err
	case tokens.Is(0, "EXPLAIN", "ANALYZE"):
		return "", errors.New("EXPLAIN ANALYZE runs its statement")
	case !tokens.IsAny(0, "SELECT", "WITH", "FROM", "VALUES") && !tokens.IsSymbol(0, '('):
		return hiveQL, nil
	}
	isCount := func(i int) bool { return tokens.Kind(i) == lex.Number || tokens.Kind(i) == lex.Variable }
	switch last := tokens.Len() - 1; {
	case last > 1 && tokens.Is(last-1, "LIMIT") && isCount(last):
		hiveQL = hiveQL[:tokens.Offset(last-1)]
	case last > 3 && tokens.Is(last-3, "LIMIT") && isCount(last-2) && isCount(last) &&
		(tokens.IsSymbol(last-1, ',') || tokens.Is(last-1, "OFFSET")):
		hiveQL = hiveQL[:tokens.Offset(last-3)]
	}
	return hiveQL + "\nLIMIT 0", nil // A comment may end the text.
}

// ResultTypes returns the types of a result's columns as its metadata gives them,
// which is without the members of a complex one.
func ResultTypes(columns []hs2.Column) ([]hivetype.Type, error) {
	types := make([]hivetype.Type, len(columns))
	for i, c := range columns {
		kind := hivetype.KindVoid
		for kind <= hivetype.KindUnion && !strings.EqualFold(kind.String(), c.TypeName) {
			kind++
		}
		if kind > hivetype.KindUnion {
			return nil, fmt.Errorf("column %q has a type that hiveq does not know", c.Name)
		}
		types[i] = hivetype.Type{Kind: kind, Precision: c.Precision, Scale: c.Scale, Length: c.Length}
	}
	return types, nil
}

// IsComplex reports whether a type has members.
func IsComplex(t hivetype.Type) bool { return t.Kind >= hivetype.KindArray }

// FillMembers completes the complex ones among a result's types, from the lines of
// its query's EXPLAIN LOGICAL EXTENDED. It reports false unless the plan gives one answer.
//
// A plan shows string constants unescaped, so one could pose as the lines that are
// looked for. It would then differ from the true ones, and there is no answer.
func FillMembers(types []hivetype.Type, plan []string) bool {
	var found []hivetype.Type
	for _, written := range outputTypes(plan) {
		filled := withMembers(types, written)
		if filled == nil {
			continue
		}
		if found != nil && fmt.Sprint(found) != fmt.Sprint(filled) {
			return false
		}
		found = filled
	}
	copy(types, found)
	return found != nil
}

// outputTypes returns the types that each operator which writes rows gives its SerDe.
func outputTypes(plan []string) []string {
	var all []string
	inOutput := false
	for _, line := range plan {
		line = strings.TrimLeft(line, " ")
		inOutput = inOutput || strings.HasPrefix(line, "File Output Operator")
		if types, ok := strings.CutPrefix(line, "columns.types "); ok && inOutput {
			all, inOutput = append(all, types), false
		}
	}
	return all
}

// withMembers returns types with the complex ones as they are written, or nil if those are another result's.
func withMembers(types []hivetype.Type, written string) []hivetype.Type {
	planned, err := plannedTypes(written)
	if err != nil || len(planned) != len(types) {
		return nil
	}
	filled := slices.Clone(types)
	for i, text := range planned {
		t, _ := hivetype.ParseType(text)
		// The others may differ: a bare NULL is written as a STRING.
		if IsComplex(t) || IsComplex(types[i]) {
			// A question mark is what a server that does not run in UTF-8 shows for part of a name.
			if t.Kind != types[i].Kind || strings.Contains(text, "?") {
				return nil
			}
			filled[i] = t
		}
	}
	return filled
}
