package hiveflight

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	schemas "github.com/apache/arrow-go/v18/arrow/flight/flightsql/schema_ref"

	"github.com/hiveq/hiveq/metadata"
)

// noAction is the rule of every foreign key, as Hive enforces none.
const noAction uint8 = 3

// tableName takes a table with no schema for one of the current database.
func tableName(table flightsql.TableRef) metadata.TableName {
	return metadata.TableName{Schema: *cmp.Or(table.DBSchema, new("")), Name: table.Table}
}

// unlessMissing gives a table that does not exist no keys, as JDBC does.
func unlessMissing(err error) error {
	if errors.Is(err, metadata.ErrNoTable) {
		return nil
	}
	return err
}

func (sv *service) GetFlightInfoPrimaryKeys(
	ctx context.Context, table flightsql.TableRef, d *flight.FlightDescriptor,
) (*flight.FlightInfo, error) {
	list := func(ctx context.Context, q metadata.Queryer) ([]row, error) {
		keys, err := metadata.PrimaryKeys(ctx, q, tableName(table))
		slices.SortFunc(keys, func(a, b metadata.KeyColumn) int { return a.Position - b.Position })
		return rowsOf(keys, unlessMissing(err), func(k metadata.KeyColumn) row {
			return row{nil, k.Table.Schema, k.Table.Name, k.Column, k.Position, orNull(k.Constraint)}
		})
	}
	return offerRows(ctx, d, schemas.PrimaryKeys, table.Catalog, list)
}

func (sv *service) GetFlightInfoImportedKeys(
	ctx context.Context, table flightsql.TableRef, d *flight.FlightDescriptor,
) (*flight.FlightInfo, error) {
	list := func(ctx context.Context, q metadata.Queryer) ([]row, error) {
		return referenceRows(metadata.ImportedKeys(ctx, q, tableName(table)))
	}
	return offerRows(ctx, d, schemas.ImportedKeys, table.Catalog, list)
}

func (sv *service) GetFlightInfoExportedKeys(
	ctx context.Context, table flightsql.TableRef, d *flight.FlightDescriptor,
) (*flight.FlightInfo, error) {
	list := func(ctx context.Context, q metadata.Queryer) ([]row, error) {
		return referenceRows(metadata.ExportedKeys(ctx, q, tableName(table)))
	}
	return offerRows(ctx, d, schemas.ExportedKeys, table.Catalog, list)
}

func (sv *service) GetFlightInfoCrossReference(
	ctx context.Context, tables flightsql.CrossTableRef, d *flight.FlightDescriptor,
) (*flight.FlightInfo, error) {
	list := func(ctx context.Context, q metadata.Queryer) ([]row, error) {
		return referenceRows(metadata.CrossReference(ctx, q, tableName(tables.PKRef), tableName(tables.FKRef)))
	}
	catalogs := *cmp.Or(tables.PKRef.Catalog, new("")) + *cmp.Or(tables.FKRef.Catalog, new(""))
	return offerRows(ctx, d, schemas.CrossReference, &catalogs, list)
}

func referenceRows(references []metadata.Reference, err error) ([]row, error) {
	return rowsOf(references, unlessMissing(err), func(r metadata.Reference) row {
		return row{
			nil, r.Parent.Schema, r.Parent.Name, r.ParentColumn, nil, r.Child.Schema, r.Child.Name, r.ChildColumn,
			r.Position, orNull(r.Constraint), orNull(r.ParentConstraint), noAction, noAction,
		}
	})
}
