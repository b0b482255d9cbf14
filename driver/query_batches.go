package driver

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
)

var errNoBatches = errors.New("hiveq: QueryBatches needs a connection of this driver, " +
	"and any wrapper must pass the context on and return the rows unread")

// QueryBatches runs a query on a [sql.DB] or a [sql.Conn] and yields its result
// in column batches, which spares the cost of database/sql for each row. A result
// with no rows is one empty batch, which names the columns. An error ends the
// sequence.
//
// It works through wrappers such as otelsql, which see one row for each batch.
// They may change the query's text, and run queries of their own.
func QueryBatches(ctx context.Context, db interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}, query string, args ...any) iter.Seq2[*Batch, error] {
	return func(yield func(*Batch, error) bool) {
		pending := new(batchQuery)
		rows, err := db.QueryContext(context.WithValue(ctx, batchQueryKey{}, pending), query, args...)
		if err != nil {
			yield(nil, err)
			return
		}
		defer func() { _ = rows.Close() }()
		labels, err := rows.Columns()
		if err == nil && !pending.choose(labels) {
			err = cmp.Or(ctx.Err(), rows.Err(), errNoBatches)
		}
		if err != nil {
			yield(nil, err)
			return
		}
		for rows.Next() {
			batch := new(Batch) // It stays empty for a statement that has no columns.
			if err := rows.Scan(slices.Repeat([]any{&batch}, len(labels))...); err != nil || batch == nil {
				yield(nil, cmp.Or(rows.Err(), errors.Join(errNoBatches, err)))
				return
			}
			if !yield(batch, nil) {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(nil, err)
		}
	}
}

type batchQueryKey struct{}

// batchQuery finds the driver's rows behind the sql.Rows of one QueryBatches.
// A wrapper may run other queries under the same context, and may change the
// text, so every result starts as ordinary rows. QueryBatches chooses its own
// once it holds it.
type batchQuery struct {
	mu      sync.Mutex
	offered []*batchRows
	chosen  bool
}

// offer returns rows that choose can turn into batches.
func (q *batchQuery) offer(opened *rows) driver.Rows {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.chosen {
		return opened
	}
	// The spare element gives even an empty list of labels an address of its own.
	r := &batchRows{typedRows: opened, cursor: &opened.cursor, labels: slices.Grow(opened.Columns(), 1)}
	q.offered = append(q.offered, r)
	return r
}

// choose turns to batches the one result that is still unread. If a wrapper has
// left others unread, it goes by labels, which is the very slice that the right
// one's Columns returned. It reports false if the result may be ours and was not
// found. Rows from elsewhere, such as a mock's, are left to speak for themselves.
func (q *batchQuery) choose(labels []string) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	foreign := len(q.offered) == 0
	unread := slices.DeleteFunc(q.offered, func(r *batchRows) bool { return r.state.Load() != stateUnread })
	if len(unread) > 1 {
		unread = slices.DeleteFunc(unread, func(r *batchRows) bool { return !sameArray(r.labels, labels) })
	}
	q.offered, q.chosen = nil, true
	return foreign || len(unread) == 1 && unread[0].state.CompareAndSwap(stateUnread, stateBatches)
}

func sameArray(a, b []string) bool { return cap(a) > 0 && cap(b) > 0 && &a[:1][0] == &b[:1][0] }

// The states of batchRows, which only ever leaves the first.
const (
	stateUnread  int32 = iota
	stateRows          // read or closed without being chosen
	stateBatches       // chosen
)

// batchRows is ordinary rows unless it is chosen before it is read. It then passes
// each batch through database/sql as a row with the *Batch in every cell, so that
// the pool, cancelling and tracing wrappers work as for any query.
type batchRows struct {
	typedRows
	cursor *cursor
	labels []string
	state  atomic.Int32
	// yielded tells that there has been a batch, so no empty one is due.
	yielded bool
}

func (r *batchRows) Columns() []string { return r.labels }

func (r *batchRows) Close() error {
	r.state.CompareAndSwap(stateUnread, stateRows)
	return r.typedRows.Close()
}

func (r *batchRows) Next(dest []driver.Value) error {
	r.state.CompareAndSwap(stateUnread, stateRows)
	if r.state.Load() == stateRows {
		return r.typedRows.Next(dest)
	}
	c := r.cursor
	if err := c.fetch(); err != nil && (r.yielded || !errors.Is(err, io.EOF)) {
		return err
	}
	r.yielded = true
	batch := &Batch{Columns: make([]Vector, len(c.columns))}
	for i, column := range c.columns {
		batch.Columns[i] = Vector{Name: column.Name, Type: c.typeName(i)}
		if c.vectors != nil {
			batch.Rows, batch.Columns[i].cells = c.rows, c.vectors[i]
		}
	}
	for i := range dest {
		dest[i] = batch
	}
	return nil
}
