package parquet

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/thrift/lib/go/thrift"
)

// footer is a file's metadata, changed so that the library reads every value as it is stored.
type footer struct {
	// plain has no keys and values, as the library refuses durations if it finds the Arrow schema there.
	// Each INT96 is twelve plain bytes, as it reads no such timestamp outside the years 1677 to 2262.
	plain *metadata.FileMetaData
	keys  map[string]string
	// wasInt96 has an element for each column.
	wasInt96 []bool
}

func readFooter(ctx context.Context, source ReaderAtSeeker) (*footer, error) {
	size, err := source.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	encoded, err := footerBytes(source, size)
	if err != nil {
		return nil, err
	}
	var stored metadata.FileMetaData
	protocol := thrift.NewTCompactProtocolConf(&thrift.TMemoryBuffer{Buffer: bytes.NewBuffer(encoded)}, nil)
	if err := allocate(&stored.FileMetaData).Read(ctx, protocol); err != nil {
		return nil, err
	}
	if err := checkCounts(&stored); err != nil {
		return nil, err
	}
	f := &footer{keys: map[string]string{}, wasInt96: retypeInt96s(&stored)}
	for _, pair := range stored.KeyValueMetadata() {
		f.keys[pair.Key] = pair.GetValue()
	}
	stored.FileMetaData.KeyValueMetadata = nil
	if encoded, err = stored.Serialize(ctx); err != nil {
		return nil, err
	}
	if f.plain, err = metadata.NewFileMetaData(encoded, nil); err != nil {
		return nil, err
	}
	f.plain.SetSourceFileSize(size)
	return f, nil
}

// allocate sets a pointer whose type the library does not export.
func allocate[T any](pointer **T) *T {
	*pointer = new(T)
	return *pointer
}

// footerBytes reads the footer of a file of that size. The file ends with the footer's length and a mark.
func footerBytes(source io.ReaderAt, size int64) ([]byte, error) {
	var tail [8]byte
	end := size - int64(len(tail))
	if end < 0 {
		return nil, errors.New("it is too short")
	}
	if _, err := io.ReadFull(io.NewSectionReader(source, end, int64(len(tail))), tail[:]); err != nil {
		return nil, err
	}
	length := int64(binary.LittleEndian.Uint32(tail[:4]))
	switch mark := string(tail[4:]); {
	case mark == "PARE":
		return nil, errors.New("it is encrypted")
	case mark != "PAR1" || length > min(end, maxBuffer):
		return nil, errors.New("it does not end with a footer")
	}
	encoded := make([]byte, length)
	_, err := io.ReadFull(io.NewSectionReader(source, end-length, length), encoded)
	return encoded, err
}

// checkCounts refuses the counts that the library trusts: it allocates by one, and would lose rows by another.
func checkCounts(stored *metadata.FileMetaData) error {
	elements := stored.FileMetaData.Schema
	members := 0
	for _, element := range elements {
		members += max(int(element.GetNumChildren()), 0)
	}
	if members != len(elements)-1 {
		return errors.New("its schema does not add up")
	}
	var rows int64
	for _, group := range stored.RowGroups {
		rows += group.NumRows
	}
	if rows != stored.NumRows {
		return errors.New("its row groups do not add up to its number of rows")
	}
	return nil
}

// retypeInt96s makes each INT96 a byte array of its size, and tells for each column whether it was one.
func retypeInt96s(stored *metadata.FileMetaData) (wasInt96 []bool) {
	const int96, fixedLenByteArray = 3, 7 // The format's numbers, whose Go type the library does not export.
	for _, element := range stored.FileMetaData.Schema[1:] {
		if element.GetNumChildren() != 0 {
			continue
		}
		wasInt96 = append(wasInt96, element.GetType() == int96)
		if element.GetType() == int96 {
			*element.Type, element.TypeLength = fixedLenByteArray, new(int32(parquet.Int96SizeBytes))
		}
	}
	for _, group := range stored.RowGroups {
		for _, chunk := range group.Columns {
			if chunk.MetaData != nil && chunk.MetaData.Type == int96 {
				chunk.MetaData.Type = fixedLenByteArray
			}
		}
	}
	return wasInt96
}
