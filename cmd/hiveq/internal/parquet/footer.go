package parquet

import (
	"context"
	"encoding/base64"
	"errors"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	"github.com/apache/arrow-go/v18/parquet/schema"
)

// plainFooter returns a copy of a footer under which the library reads every value as it is stored.
//
// It has no Arrow schema, with which the library refuses durations. And each INT96 is
// twelve plain bytes, as the library reads no timestamp outside the years 1677 to 2262.
func plainFooter(original *metadata.FileMetaData) (*metadata.FileMetaData, error) {
	var rows int64
	for _, group := range original.RowGroups {
		rows += group.NumRows
	}
	if rows != original.NumRows {
		return nil, errors.New("its row groups do not add up to its number of rows")
	}
	footer, err := reread(original)
	if err != nil {
		return nil, err
	}
	footer.FileMetaData.KeyValueMetadata = nil
	const int96, fixedLenByteArray = 3, 7 // The format's numbers, whose Go type the library does not export.
	for _, element := range footer.FileMetaData.Schema {
		if element.Type != nil && *element.Type == int96 {
			*element.Type, element.TypeLength = fixedLenByteArray, new(int32(parquet.Int96SizeBytes))
		}
	}
	for _, group := range footer.RowGroups {
		for _, chunk := range group.Columns {
			if chunk.MetaData != nil && chunk.MetaData.Type == int96 {
				chunk.MetaData.Type = fixedLenByteArray
			}
		}
	}
	footer, err = reread(footer)
	if err == nil {
		footer.SetSourceFileSize(original.GetSourceFileSize())
	}
	return footer, err
}

func reread(footer *metadata.FileMetaData) (*metadata.FileMetaData, error) {
	encoded, err := footer.Serialize(context.Background())
	if err != nil {
		return nil, err
	}
	return metadata.NewFileMetaData(encoded, nil)
}

// restoring plans the way from the fields that the library reads under plainFooter to what the file means.
func restoring(plain []pqarrow.SchemaField, footer *metadata.FileMetaData) ([]conversion, error) {
	written, err := writtenFields(footer)
	if err != nil {
		return nil, err
	}
	writtenLeaves := leafTypes(written)
	if len(written) != len(plain) || len(writtenLeaves) != footer.Schema.NumColumns() {
		written, writtenLeaves = nil, make([]arrow.DataType, footer.Schema.NumColumns())
	}
	clock, next := clockOf(footer), 0
	rule := func(field arrow.Field) conversion {
		next++
		return restoringLeaf(field, footer.Schema.Column(next-1), writtenLeaves[next-1], clock)
	}
	conversions := make([]conversion, len(plain))
	for i := range plain {
		field := *plain[i].Field
		if written != nil {
			field.Metadata = written[i].Metadata
		}
		conversions[i] = plan(field, rule)
	}
	return conversions, nil
}

// restoringLeaf plans one column. written is its type in the file's Arrow schema, or nil.
func restoringLeaf(field arrow.Field, column *schema.Column, written arrow.DataType, clock clock) conversion {
	switch column.LogicalType().(type) {
	case schema.JSONLogicalType, schema.EnumLogicalType:
		return retyped(field, arrow.BinaryTypes.String, nil)
	}
	switch _, isDuration := written.(*arrow.DurationType); {
	case column.PhysicalType() == parquet.Types.Int96:
		return clock.int96s(field)
	case field.Type.ID() == arrow.DATE32 || field.Type.ID() == arrow.TIMESTAMP:
		return clock.checkingCalendar(field)
	case isDuration && field.Type.ID() == arrow.INT64:
		return retyped(field, written, nil)
	}
	return conversion{to: field}
}

// writtenFields returns the fields of the Arrow schema that the file was written from, if it has one.
func writtenFields(footer *metadata.FileMetaData) ([]arrow.Field, error) {
	text := footer.KeyValueMetadata().FindValue(schemaKey)
	if text == nil {
		return nil, nil
	}
	encoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(*text, "="))
	if err != nil {
		return nil, err
	}
	written, err := flight.DeserializeSchema(encoded, allocator)
	if err != nil {
		return nil, err
	}
	return written.Fields(), nil
}

// leafTypes lists the types that Parquet has a column for, in its order.
func leafTypes(fields []arrow.Field) []arrow.DataType {
	var leaves []arrow.DataType
	for _, field := range fields {
		t := field.Type
		if extension, ok := t.(arrow.ExtensionType); ok {
			t = extension.StorageType()
		}
		if nested, ok := t.(arrow.NestedType); ok {
			leaves = append(leaves, leafTypes(nested.Fields())...)
		} else {
			leaves = append(leaves, t)
		}
	}
	return leaves
}
