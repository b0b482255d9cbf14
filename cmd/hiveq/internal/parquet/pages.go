package parquet

import (
	"bufio"
	"context"
	"errors"
	"hash/crc32"
	"io"

	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/thrift/lib/go/thrift"
)

// pageHeader is the part of a page's header that the library does not use, or does not show.
type pageHeader struct {
	size, storedSize int32
	checksum         *int32
	// entries is the number of values in a dictionary, and 0 for any other page.
	entries int32
}

// The numbers of fields in the format's PageHeader, and in its DictionaryPageHeader.
const (
	pageSize, pageStoredSize, pageChecksum, pageDictionary = 2, 3, 4, 7

	dictionaryEntries = 1
)

var errChecksum = errors.New("a page does not match its checksum")

// inspectPages verifies the checksums of a column's pages in one row group, which the library ignores. A writer
// gives one to every page or to none. It returns the mean size of a value in the column's dictionary, or 0.
func inspectPages(ctx context.Context, source io.ReaderAt, chunk *metadata.ColumnChunkMetaData) (entrySize int64, _ error) {
	start := chunk.DataPageOffset()
	if at := chunk.DictionaryPageOffset(); at > 0 && at < start {
		start = at
	}
	pages := bufio.NewReader(io.NewSectionReader(source, start, chunk.TotalCompressedSize()))
	protocol := thrift.NewTCompactProtocolConf(&thrift.StreamTransport{Reader: pages}, nil)
	for ctx.Err() == nil {
		if _, err := pages.Peek(1); errors.Is(err, io.EOF) {
			break
		}
		header, err := readPageHeader(ctx, protocol)
		if err != nil {
			return 0, err
		}
		if header.entries > 0 {
			entrySize = int64(header.size / header.entries)
		}
		if header.checksum == nil {
			break
		}
		sum := crc32.NewIEEE()
		if _, err := io.CopyN(sum, pages, int64(header.storedSize)); err != nil {
			return 0, err
		}
		if sum.Sum32() != uint32(*header.checksum) {
			return 0, errChecksum
		}
	}
	return entrySize, ctx.Err()
}

func readPageHeader(ctx context.Context, protocol thrift.TProtocol) (h pageHeader, err error) {
	err = readFields(ctx, protocol, func(id int16, kind thrift.TType) (err error) {
		switch {
		case id == pageSize && kind == thrift.I32:
			h.size, err = protocol.ReadI32(ctx)
		case id == pageStoredSize && kind == thrift.I32:
			h.storedSize, err = protocol.ReadI32(ctx)
		case id == pageChecksum && kind == thrift.I32:
			h.checksum = new(int32)
			*h.checksum, err = protocol.ReadI32(ctx)
		case id == pageDictionary && kind == thrift.STRUCT:
			err = readFields(ctx, protocol, func(id int16, kind thrift.TType) (err error) {
				if id != dictionaryEntries || kind != thrift.I32 {
					return protocol.Skip(ctx, kind)
				}
				h.entries, err = protocol.ReadI32(ctx)
				return err
			})
		default:
			err = protocol.Skip(ctx, kind)
		}
		return err
	})
	return h, err
}

// readFields reads a struct of the compact protocol. read consumes the value of each field.
func readFields(ctx context.Context, protocol thrift.TProtocol, read func(id int16, kind thrift.TType) error) error {
	if _, err := protocol.ReadStructBegin(ctx); err != nil {
		return err
	}
	for {
		_, kind, id, err := protocol.ReadFieldBegin(ctx)
		if err != nil {
			return err
		}
		if kind == thrift.STOP {
			return protocol.ReadStructEnd(ctx)
		}
		if err := read(id, kind); err != nil {
			return err
		}
	}
}
