package parquet

import (
	"bytes"
	"encoding/base64"
	"errors"
	"iter"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/hiveq/hiveq/hivearrow"
)

// arrowSchema is what a file's Arrow schema says and its Parquet schema does not.
type arrowSchema struct {
	// hiveTypes has the Hive type of each top-level field, or "".
	hiveTypes []string
	// durations has the type of each leaf that is a duration, and nil for the others.
	durations []*arrow.DurationType
}

// The places of members in the tables of Arrow's Message.fbs and Schema.fbs, and the number of one type.
const (
	messageHeader = 2
	schemaFields  = 1

	fieldTypeNumber, fieldType, fieldChildren, fieldMetadata = 2, 3, 5, 6

	pairKey, pairValue = 0, 1
	durationUnit       = 0
	durationTypeNumber = 18
)

// maxDepth is above the nesting of any type that Hive can have.
const maxDepth = 256

// readArrowSchema reads the value of schemaKey, which may be empty. It may panic on a damaged one.
// The library's reader is not used, as it allocates by counts that it has not checked, and so ends the program.
func readArrowSchema(text string) (arrowSchema, error) {
	var s arrowSchema
	message, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	if text == "" || err != nil {
		return s, err
	}
	message = bytes.TrimPrefix(message, []byte{0xff, 0xff, 0xff, 0xff})[4:] // an optional mark, and the length
	root := table{flatbuffers.Table{Bytes: message, Pos: flatbuffers.GetUOffsetT(message)}, new(len(message))}
	for field := range root.member(messageHeader).list(schemaFields) {
		hiveType := ""
		for pair := range field.list(fieldMetadata) {
			if string(pair.text(pairKey)) == hivearrow.TypeKey {
				hiveType = string(pair.text(pairValue))
			}
		}
		s.hiveTypes = append(s.hiveTypes, hiveType)
		s.addLeaves(field, 0)
	}
	return s, nil
}

func (s *arrowSchema) addLeaves(field table, depth int) {
	if depth > maxDepth {
		panic(errEndlessSchema)
	}
	before := len(s.durations)
	for child := range field.list(fieldChildren) {
		s.addLeaves(child, depth+1)
	}
	if len(s.durations) > before {
		return
	}
	var duration *arrow.DurationType
	if field.GetByteSlot(slot(fieldTypeNumber), 0) == durationTypeNumber {
		units := []arrow.TimeUnit{arrow.Second, arrow.Millisecond, arrow.Microsecond, arrow.Nanosecond}
		described := field.member(fieldType)
		duration = &arrow.DurationType{Unit: units[described.GetInt16Slot(slot(durationUnit), 1)]}
	}
	s.durations = append(s.durations, duration)
}

var errEndlessSchema = errors.New("its Arrow schema is nested too deep, or refers to itself")

// table is a table of a FlatBuffer. visitsLeft bounds the work on one whose tables refer to each other.
type table struct {
	flatbuffers.Table
	visitsLeft *int
}

func slot(place int) flatbuffers.VOffsetT {
	return flatbuffers.VOffsetT((flatbuffers.VtableMetadataFields + place) * flatbuffers.SizeVOffsetT)
}

func (t table) offset(place int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(slot(place)))
}

func (t table) text(place int) []byte {
	if t.offset(place) == 0 {
		return nil
	}
	return t.ByteVector(t.Pos + t.offset(place))
}

func (t table) member(place int) table { return t.follow(t.Pos + t.offset(place)) }

func (t table) follow(reference flatbuffers.UOffsetT) table {
	if *t.visitsLeft--; *t.visitsLeft < 0 {
		panic(errEndlessSchema)
	}
	t.Pos = t.Indirect(reference)
	return t
}

func (t table) list(place int) iter.Seq[table] {
	return func(yield func(table) bool) {
		offset := t.offset(place)
		for i := 0; offset != 0 && i < t.VectorLen(offset); i++ {
			if !yield(t.follow(t.Vector(offset) + flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT))) {
				return
			}
		}
	}
}
