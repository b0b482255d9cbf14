package bench

import (
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive/hiveserver"
	"github.com/stretchr/testify/require"

	"github.com/hiveq/hiveq/internal/dev/fakehs2"
)

var replayedColumns = []fakehs2.Column{
	{Name: "a", Type: "BIGINT"}, {Name: "b", Type: "BIGINT"}, {Name: "c", Type: "INT"},
	{Name: "d", Type: "DOUBLE"}, {Name: "e", Type: "BOOLEAN"},
	{Name: "f", Type: "STRING"}, {Name: "g", Type: "STRING"}, {Name: "h", Type: "STRING"},
}

// serveReplay answers "SELECT n" with n rows, from batches that are encoded once.
// It serves one reader, until its input ends.
func serveReplay(b *testing.B) {
	remaining := -1 // until a statement asks, and after its empty last batch
	server := fakehs2.Start(b, fakehs2.Config{Handler: func(s fakehs2.Statement) fakehs2.Result {
		remaining, _ = strconv.Atoi(strings.TrimPrefix(s.SQL, "SELECT ")) // 0 if it is being described
		return fakehs2.Result{Columns: replayedColumns}
	}})
	encoded := map[int][]byte{}
	server.Always(fakehs2.FetchResults, fakehs2.Fault{Garble: func(reply []byte) []byte {
		if remaining < 0 {
			return reply
		}
		asked := server.FetchSizes()
		rows := min(asked[len(asked)-1], remaining)
		remaining -= max(rows, 1)
		if encoded[rows] == nil {
			encoded[rows] = encodeBatch(b, rows)
		}
		const header = 4 + 4 + len("FetchResults") + 4 // ends with the call's number
		copy(encoded[rows], reply[:header])
		return encoded[rows]
	}})
	fmt.Println(answerPrefix + server.Addr())
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func encodeBatch(b *testing.B, rows int) []byte {
	nulls := []byte{0}
	bigs := column(rows, func(i int) int64 { return 1e12 + int64(i) })
	ints := column(rows, func(i int) int32 { return 1000 + int32(i) })
	doubles := column(rows, func(i int) float64 { return 0.5 + float64(i) })
	bools := column(rows, func(i int) bool { return i%2 == 0 })
	text := func(width int) *hiveserver.TColumn {
		texts := column(rows, func(i int) string { return fmt.Sprintf("%037d", i)[37-width:] })
		return &hiveserver.TColumn{StringVal: &hiveserver.TStringColumn{Nulls: nulls, Values: texts}}
	}
	result := hiveserver.TCLIServiceFetchResultsResult{Success: &hiveserver.TFetchResultsResp{
		Status: &hiveserver.TStatus{}, HasMoreRows: new(false),
		Results: &hiveserver.TRowSet{Columns: []*hiveserver.TColumn{
			{I64Val: &hiveserver.TI64Column{Nulls: nulls, Values: bigs}},
			{I64Val: &hiveserver.TI64Column{Nulls: nulls, Values: bigs}},
			{I32Val: &hiveserver.TI32Column{Nulls: nulls, Values: ints}},
			{DoubleVal: &hiveserver.TDoubleColumn{Nulls: nulls, Values: doubles}},
			{BoolVal: &hiveserver.TBoolColumn{Nulls: nulls, Values: bools}},
			text(12), text(37), text(2),
		}},
	}}
	buffer := thrift.NewTMemoryBuffer()
	out := thrift.NewTBinaryProtocolConf(buffer, nil)
	require.NoError(b, out.WriteMessageBegin(context.Background(), "FetchResults", thrift.REPLY, 0))
	require.NoError(b, result.Write(context.Background(), out))
	return buffer.Bytes()
}
