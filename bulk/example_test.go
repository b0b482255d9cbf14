package bulk_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/hiveq/hiveq/bulk"
	"github.com/hiveq/hiveq/partition"
	"github.com/hiveq/hiveq/quoting"
	"github.com/hiveq/hiveq/rewrite"
)

func ExampleCopyFrom() {
	db, err := sql.Open("hiveq", os.Getenv("HIVEQ_DSN"))
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	rows := [][]any{{"nut", 42}, {"bolt", "7"}, {"washer", 19.99}}
	count, err := bulk.CopyFrom(context.Background(), db, quoting.Ident("stock"), []string{"item", "count"}, bulk.Rows(rows),
		bulk.Options{
			Partition: partition.Spec{{Key: "day", Value: "2024-01-31"}},
			Overwrite: true,
			Reject:    func(refused *rewrite.ValueError) error { log.Print(refused); return nil },
		})
	fmt.Println(count, err)
}

func ExampleRows() {
	source := bulk.Rows([][]any{{"nut", 42}, {"bolt", nil}})
	for source.Next() {
		fmt.Println(source.Values())
	}
	// Output:
	// [nut 42] <nil>
	// [bolt <nil>] <nil>
}

func ExampleStructs() {
	type item struct {
		Name  string
		Price float64 `hive:"net price"`
	}
	source := bulk.Structs(slices.Values([]item{{"nut", 0.25}}))
	columns, err := source.Columns()
	fmt.Printf("%q %v\n", columns, err)
	// Output: ["name" "net price"] <nil>
}

func ExampleSQLRows() {
	ctx := context.Background()
	hive, err := sql.Open("hiveq", os.Getenv("HIVEQ_DSN"))
	if err != nil {
		log.Fatal(err)
	}
	defer hive.Close()

	// The query may as well run on another database.
	rows, err := hive.QueryContext(ctx, "SELECT id, total FROM orders")
	if err != nil {
		fmt.Println(err)
		return
	}
	defer rows.Close()
	count, err := bulk.CopyFrom(ctx, hive, quoting.Ident("archive", "orders"), nil, bulk.SQLRows(rows), bulk.Options{})
	fmt.Println(count, err, rows.Err())
}
