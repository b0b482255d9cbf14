package bench

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"net"
	"strconv"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive"
	"github.com/beltran/gohive/hiveserver"
	"github.com/stretchr/testify/require"

	"github.com/hiveq/hiveq/driver"
	"github.com/hiveq/hiveq/hivearrow"
	"github.com/hiveq/hiveq/internal/wire/transport"
)

// The readers are clients whose request is a query, of which they read every cell. Its result has
// one INT, or the replayed columns.

// fullBatch is the most rows that Hive sends at a time.
const fullBatch = 10_000

func destinations(columns int) []any {
	if columns == 1 {
		return []any{new(int32)}
	}
	return []any{new(int64), new(int64), new(int32), new(float64), new(bool), new(string), new(string), new(string)}
}

func open(b *testing.B, cfg driver.Config) *sql.DB {
	connector, err := driver.NewConnector(cfg)
	require.NoError(b, err)
	db := sql.OpenDB(connector)
	b.Cleanup(func() { _ = db.Close() })
	require.NoError(b, db.Ping())
	return db
}

func readSQL(b *testing.B, cfg driver.Config) func(string) int {
	db := open(b, cfg)
	return func(query string) (count int) {
		rows, err := db.Query(query)
		require.NoError(b, err)
		defer rows.Close()
		labels, _ := rows.Columns()
		for dest := destinations(len(labels)); err == nil && rows.Next(); count++ {
			err = rows.Scan(dest...)
		}
		require.NoError(b, err)
		require.NoError(b, rows.Err())
		return count
	}
}

func readBatches(b *testing.B, cfg driver.Config) func(string) int {
	db := open(b, cfg)
	return func(query string) (count int) {
		sum := 0
		for batch, err := range driver.QueryBatches(b.Context(), db, query) {
			require.NoError(b, err)
			for row, c := 0, batch.Columns; row < batch.Rows; row++ {
				sum += int(c[0].Int(row)+c[1].Int(row)+c[2].Int(row)) + int(c[3].Float(row))
				sum += len(c[5].Text(row)) + len(c[6].Text(row)) + len(c[7].Text(row))
				if c[4].Bool(row) {
					sum++
				}
			}
			count += batch.Rows
		}
		require.NotZero(b, sum)
		return count
	}
}

func readArrow(b *testing.B, cfg driver.Config) func(string) int {
	db := open(b, cfg)
	return func(query string) int {
		records, err := hivearrow.Query(b.Context(), db, query)
		require.NoError(b, err)
		return readRecords(b, records)
	}
}

// readRecords does with each cell what readBatches does.
func readRecords(b *testing.B, records array.RecordReader) (count int) {
	defer records.Release()
	sum := 0
	for records.Next() {
		c, rows := records.RecordBatch().Columns(), int(records.RecordBatch().NumRows())
		c0, c1, c2, c3 := c[0].(*array.Int64), c[1].(*array.Int64), c[2].(*array.Int32), c[3].(*array.Float64)
		c4, c5, c6, c7 := c[4].(*array.Boolean), c[5].(*array.String), c[6].(*array.String), c[7].(*array.String)
		for row := range rows {
			sum += int(c0.Value(row)+c1.Value(row)) + int(c2.Value(row)) + int(c3.Value(row))
			sum += len(c5.Value(row)) + len(c6.Value(row)) + len(c7.Value(row))
			if c4.Value(row) {
				sum++
			}
		}
		count += rows
	}
	require.NoError(b, records.Err())
	require.NotZero(b, sum)
	return count
}

// readGohive keeps gohive's default if fetchSize is 0.
func readGohive(fetchSize int64) client {
	return func(b *testing.B, cfg driver.Config) func(string) int {
		host, portText, _ := net.SplitHostPort(cfg.Addr)
		port, _ := strconv.Atoi(portText)
		settings := gohive.NewConnectConfiguration()
		settings.Username, settings.Password, settings.Database = "hive", "hive", cfg.Database
		settings.FetchSize = cmp.Or(fetchSize, settings.FetchSize)
		conn, err := gohive.Connect(host, port, "NONE", settings)
		require.NoError(b, err)
		b.Cleanup(func() { _ = conn.Close() })
		return func(query string) int { return readCursor(b, conn.Cursor(), query) }
	}
}

func readCursor(b *testing.B, cursor *gohive.Cursor, query string) (count int) {
	ctx := context.Background()
	defer cursor.Close()
	cursor.Exec(ctx, query)
	require.NoError(b, cursor.Err)
	// Knowing the width spares gohive a call for the columns.
	dest := destinations(len(replayedColumns))
	if query == selectOne || query == jobQuery {
		dest = destinations(1)
	}
	for ; cursor.HasMore(ctx) && cursor.Err == nil; count++ {
		cursor.FetchOne(ctx, dest...)
	}
	require.NoError(b, cursor.Err)
	return count
}

// rawClient makes Thrift calls, and leaves the replies of fetches undecoded.
type rawClient struct {
	conn      transport.Conn
	replySize int
}

func (c *rawClient) Call(
	ctx context.Context, method string, args, result thrift.TStruct,
) (thrift.ResponseMeta, error) {
	request := thrift.NewTMemoryBuffer()
	out := thrift.NewTBinaryProtocolConf(request, nil)
	if err := new(thrift.TStandardClient).Send(ctx, out, 1, method, args); err != nil {
		return thrift.ResponseMeta{}, err
	}
	reply, err := c.conn.RoundTrip(ctx, request.Bytes())
	if c.replySize = len(reply); err != nil || result == nil {
		return thrift.ResponseMeta{}, err
	}
	in := thrift.NewTBinaryProtocolConf(&thrift.TMemoryBuffer{Buffer: bytes.NewBuffer(reply)}, nil)
	return thrift.ResponseMeta{}, new(thrift.TStandardClient).Recv(ctx, in, 1, method, result)
}

// readSocket takes the replies off the socket and does nothing with them. It can count only full batches.
func readSocket(b *testing.B, cfg driver.Config) func(string) int {
	ctx := context.Background()
	conn, err := transport.Dial(ctx, transport.Config{Addr: cfg.Addr})
	require.NoError(b, err)
	b.Cleanup(func() { _ = conn.Close() })
	raw := &rawClient{conn: conn}
	service := hiveserver.NewTCLIServiceClient(raw)
	session, err := service.OpenSession(ctx, hiveserver.NewTOpenSessionReq())
	require.NoError(b, err)
	return func(query string) (count int) {
		started, err := service.ExecuteStatement(ctx,
			&hiveserver.TExecuteStatementReq{SessionHandle: session.SessionHandle, Statement: query})
		require.NoError(b, err)
		fetch := &hiveserver.TCLIServiceFetchResultsArgs{
			Req: &hiveserver.TFetchResultsReq{OperationHandle: started.OperationHandle, MaxRows: fullBatch},
		}
		for ; ; count += fullBatch {
			_, err := raw.Call(ctx, "FetchResults", fetch, nil)
			require.NoError(b, err)
			if raw.replySize < fullBatch {
				break
			}
		}
		// An open operation can keep its rows in Hive's heap, and the other readers would pay for that.
		_, err = service.CloseOperation(ctx, &hiveserver.TCloseOperationReq{OperationHandle: started.OperationHandle})
		require.NoError(b, err)
		return count
	}
}
