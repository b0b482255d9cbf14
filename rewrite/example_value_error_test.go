package rewrite_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/quoting"
	"github.com/hiveq/hiveq/rewrite"
)

// stockCatalog knows one table.
type stockCatalog struct{ rewrite.Catalog }

func (stockCatalog) Table(context.Context, quoting.Identifier) (*rewrite.Table, error) {
	count := hivetype.Member{Name: "count", Type: hivetype.Type{Kind: hivetype.KindInt}}
	return &rewrite.Table{Columns: []hivetype.Member{count}, Format: quoting.FormatORC}, nil
}

func ExampleValueError() {
	statement, _ := rewrite.Parse("INSERT INTO stock VALUES ?", rewrite.Options{})
	_, err := statement.BindWith(context.Background(), stockCatalog{}, [][]any{{7}, {"42"}, {19.99}})
	if refused, ok := errors.AsType[*rewrite.ValueError](err); ok {
		fmt.Println(refused.Row, refused.Column, refused.Type)
	}
	// Output: 3 count int
}
