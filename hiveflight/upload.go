package hiveflight

import (
	"context"
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	flatbuffers "github.com/google/flatbuffers/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

var errDamaged = status.Error(codes.InvalidArgument, "the Arrow message is damaged, or nested too deeply")

// checkedStream has a call's own context, and checks each Arrow message before arrow-go reads it.
// That library allocates by counts which it has not checked, and running out of memory would end the server.
type checkedStream struct {
	grpc.ServerStream
	ctx context.Context
}

func (s checkedStream) Context() context.Context { return s.ctx }

func (s checkedStream) RecvMsg(message any) error {
	if err := s.ServerStream.RecvMsg(message); err != nil {
		return err
	}
	if data, ok := message.(*flight.FlightData); ok && len(data.DataHeader) > 0 {
		return checkHeader(data.DataHeader)
	}
	return nil
}

// The kinds of message, and the places of members in the tables of Arrow's Message.fbs and Schema.fbs.
const (
	schemaMessage, dictionaryMessage, recordMessage = 1, 2, 3

	messageKind, messageHeader, messageMetadata = 1, 2, 4
	schemaFields, schemaMetadata                = 1, 2
	fieldName, fieldChildren, fieldMetadata     = 0, 5, 6
	pairKey, pairValue                          = 0, 1
	dictionaryRecord                            = 1
	recordCompression, recordBufferCounts       = 3, 4
)

const maxFieldDepth = 256

// headerCheck walks a message's header. Tables may share their parts, so it counts
// all that a reader would copy against a budget. It panics on a header that is damaged.
type headerCheck struct{ budget int }

func checkHeader(header []byte) (err error) {
	defer func() {
		if recover() != nil {
			err = errDamaged
		}
	}()
	c := headerCheck{budget: 4 * len(header)}
	message := flatbuffers.Table{Bytes: header, Pos: flatbuffers.GetUOffsetT(header)}
	c.metadata(message, messageMetadata)
	body := member(message, messageHeader)
	switch message.GetByteSlot(slot(messageKind), 0) {
	case schemaMessage:
		c.metadata(body, schemaMetadata)
		c.fields(body, schemaFields, 0)
	case dictionaryMessage:
		return c.record(member(body, dictionaryRecord))
	case recordMessage:
		return c.record(body)
	}
	return nil
}

func slot(place int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*place) }

func offset(t flatbuffers.Table, place int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(slot(place)))
}

func member(t flatbuffers.Table, place int) flatbuffers.Table {
	return flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(t.Pos + offset(t, place))}
}

func (c *headerCheck) spend(bytes int) {
	if c.budget -= bytes; bytes < 0 || c.budget < 0 {
		panic(errDamaged)
	}
}

// length returns that of a vector or a string, and spends size for each element.
func (c *headerCheck) length(t flatbuffers.Table, place, size int) int {
	if offset(t, place) == 0 {
		return 0
	}
	n := t.VectorLen(offset(t, place))
	c.spend(n * size)
	return n
}

func (c *headerCheck) tables(t flatbuffers.Table, place int, visit func(flatbuffers.Table)) {
	for i := range c.length(t, place, 8) {
		visit(flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(t.Vector(offset(t, place)) + flatbuffers.UOffsetT(4*i))})
	}
}

func (c *headerCheck) metadata(t flatbuffers.Table, place int) {
	c.tables(t, place, func(pair flatbuffers.Table) {
		c.length(pair, pairKey, 1)
		c.length(pair, pairValue, 1)
	})
}

func (c *headerCheck) fields(t flatbuffers.Table, place, depth int) {
	if depth > maxFieldDepth {
		panic(errDamaged)
	}
	c.tables(t, place, func(field flatbuffers.Table) {
		c.length(field, fieldName, 1)
		c.metadata(field, fieldMetadata)
		c.fields(field, fieldChildren, depth+1)
	})
}

func (c *headerCheck) record(t flatbuffers.Table) error {
	if offset(t, recordCompression) != 0 {
		return status.Error(codes.Unimplemented, "compressed Arrow batches are not accepted, as no limit holds for their size")
	}
	for i := range c.length(t, recordBufferCounts, 8) {
		count := t.GetInt64(t.Vector(offset(t, recordBufferCounts)) + flatbuffers.UOffsetT(8*i))
		c.spend(int(min(count, int64(c.budget)+1)))
	}
	return nil
}

// checkedRecords ends with an error at a record whose arrays do not add up.
type checkedRecords struct {
	array.RecordReader
	maxLength int
	err       error
}

func (sv *service) checked(records array.RecordReader) array.RecordReader {
	return &checkedRecords{RecordReader: records, maxLength: sv.options.MaxMessageSize}
}

// Schema has no fields if the client sent none, or one that cannot be read.
func (r *checkedRecords) Schema() *arrow.Schema {
	if schema := r.RecordReader.Schema(); schema != nil {
		return schema
	}
	return noColumns
}

func (r *checkedRecords) Next() bool {
	if r.err != nil || !r.RecordReader.Next() {
		return false
	}
	record := r.RecordBatch()
	for _, column := range record.Columns() {
		// Some types take no room in a message, whatever their length.
		if longest(column.Data()) > r.maxLength {
			r.err = status.Errorf(codes.ResourceExhausted, "an array has more than %d elements", r.maxLength)
			return false
		}
	}
	if err := array.ValidateRecordFull(record); err != nil {
		r.err = fmt.Errorf("%w: %w", errDamaged, err)
	}
	return r.err == nil
}

func (r *checkedRecords) Err() error { return errors.Join(r.err, r.RecordReader.Err()) }

func longest(data arrow.ArrayData) int {
	length := data.Len()
	for _, child := range data.Children() {
		length = max(length, longest(child))
	}
	if dictionary, ok := data.Dictionary().(*array.Data); ok && dictionary != nil {
		length = max(length, longest(dictionary))
	}
	return length
}
