package rewrite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/internal/effect"
	"github.com/hiveq/hiveq/internal/sql/check"
)

// ParameterTypes returns, for each argument, the type that its place calls for: that of the
// column which it is stored in or compared with, of its CAST, or INT for a number of rows.
// Where the statement and catalog do not tell, the kind is VOID. catalog may be nil.
//
// It is for protocols whose clients want to know before they bind. Bind takes other types too.
func (s *Statement) ParameterTypes(ctx context.Context, catalog Catalog) ([]hivetype.Type, error) {
	if s.NumInput() == 0 {
		return nil, nil
	}
	args := slices.Repeat([]any{""}, s.NumInput())
	for i, name := range s.ParameterNames() {
		args[i] = sql.Named(name, "")
	}
	bound, err := s.plan.Bind(args)
	if err != nil {
		return nil, placed(s.text, err)
	}
	var asked check.Catalog
	if catalog != nil {
		asked = questions{ctx, catalog, s.plan, bound}
	}
	types, err := check.ParameterTypes(bound, asked)
	return types, placed(s.text, err)
}

// CheckRead returns an [*Error] unless the statement is known only to read: a query, an EXPLAIN
// of one, SHOW, DESCRIBE, USE, a catalog call, or a SET that shows a value.
//
// It also refuses variables, scripts, syntax that hiveq does not know, and Hive's functions that
// run Java or SQL. It cannot see into a view, or a function that was installed on the server.
func (s *Statement) CheckRead() error {
	// Hive expands one in a comment too, and its value may hold a line break.
	if at := strings.Index(s.text.Source, "${"); at >= 0 {
		return errorAt(s.text.Source, at, errors.New("a variable could stand for any text"))
	}
	if s.plan != nil {
		return placed(s.text, s.plan.CheckRead())
	}
	if effect.Of(s).Kind != effect.None {
		return errorAt(s.text.Source, s.text.Begin(), fmt.Errorf("this %s is not a query", s.Command().Verb))
	}
	return nil
}
