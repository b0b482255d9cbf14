package rewrite

import (
	"context"

	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/internal/sql/binding"
	"github.com/hiveq/hiveq/internal/sql/check"
	"github.com/hiveq/hiveq/internal/sql/lex"
	"github.com/hiveq/hiveq/internal/sql/render"
	"github.com/hiveq/hiveq/partition"
	"github.com/hiveq/hiveq/quoting"
)

// Catalog answers the questions that [Statement.BindWith] has about the session
// in which the statement will run. A name of one part is in its current database.
//
// An error that matches ErrPermission of package driver does not fail the binding:
// the check that asked is skipped, as it is with no Catalog.
type Catalog interface {
	// Table describes a table, or returns nil if there is none of that name.
	Table(ctx context.Context, name quoting.Identifier) (*Table, error)
	// PartitionNames lists a table's partitions as SHOW PARTITIONS does.
	PartitionNames(ctx context.Context, name quoting.Identifier) ([]string, error)
	// Setting returns the value that a Hive setting has for the statement.
	Setting(ctx context.Context, name string) (string, error)
}

// Table is what binding needs to know of a table.
//
// An Iceberg table is known by its Properties: storage_handler or table_type, and
// default-partition-spec and current-schema for how it is partitioned. Its
// PartitionKeys may list any of its columns, and serve only to give their types.
type Table struct {
	// Columns are in order, without the partition keys, unless the table is Iceberg's.
	// They are nil if they are not known. A type that is not known has the kind VOID.
	Columns       []hivetype.Member
	PartitionKeys []partition.Key
	Format        quoting.Format
	// SerDe and InputFormat are names of Java classes.
	SerDe, InputFormat string
	// Properties are the table's and its SerDe's.
	Properties map[string]string
}

// evaluator is a Catalog that can also run a query, as the driver's can.
type evaluator interface {
	// Evaluate returns the first row of a query as text, or nil if the server refuses it.
	Evaluate(ctx context.Context, query string, settings map[string]string) ([]string, error)
}

// tableFinder is a Catalog that picks its way to a table by what the statement
// needs and does, as the driver's does.
type tableFinder interface {
	// TableFor reports whether it has read the whole table, or only its keys. The
	// arguments are from a [check.Need]; insert is [questions.draft] for an INSERT, or nil.
	TableFor(
		ctx context.Context, name quoting.Identifier, keysOnly bool, newKeys []string,
		insert func() (string, map[string]string, error),
	) (table *Table, whole bool, err error)
}

// questions puts those of the checks on one bound statement to a Catalog.
type questions struct {
	ctx     context.Context
	catalog Catalog
	plan    *render.Plan
	bound   binding.Binding
}

func (q questions) Table(name quoting.Identifier, need check.Need) (_ *check.Table, whole bool, err error) {
	finder, ok := q.catalog.(tableFinder)
	if !ok {
		table, err := q.catalog.Table(q.ctx, name)
		return (*check.Table)(table), true, err
	}
	insert := q.draft
	if !need.Inserts {
		insert = nil
	}
	table, whole, err := finder.TableFor(q.ctx, name, need.KeysOnly, need.NewKeys, insert)
	return (*check.Table)(table), whole, err
}

// draft writes the statement without the checks that need a Catalog.
func (q questions) draft() (hiveQL string, settings map[string]string, err error) {
	amendments, err := check.Draft(q.bound)
	if err != nil {
		return "", nil, err
	}
	result, err := q.plan.Render(q.bound, amendments)
	return result.SQL, result.Settings, err
}

func (q questions) PartitionNames(name quoting.Identifier) ([]string, error) {
	return q.catalog.PartitionNames(q.ctx, name)
}

func (q questions) Setting(name string) (string, error) { return q.catalog.Setting(q.ctx, name) }

func (q questions) Evaluate(expressions []lex.Range) ([]string, error) {
	server, ok := q.catalog.(evaluator)
	if !ok {
		return nil, nil
	}
	query, err := q.plan.Evaluation(q.bound, expressions)
	if err != nil {
		return nil, err
	}
	return server.Evaluate(q.ctx, query.SQL, query.Settings)
}
