package bulk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hiveq/hiveq/driver"
	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/internal/staging"
	"github.com/hiveq/hiveq/quoting"
)

// fileSize is the compressed size at which a file is sent. Each costs a job, so a smaller one slows the load.
// The server holds a statement in memory many times over, so a larger one burdens it for little gain.
const fileSize = 3 << 20

// stageAndPublish is a load of all the rows or none.
func (l *load) stageAndPublish(ctx context.Context) (int64, error) {
	writing, err := l.forWriting(forReading(ctx))
	if err != nil {
		return 0, err
	}
	stage := newStage(l.session, l.table, l.stagedColumns())
	defer stage.drop(ctx)
	if err := stage.create(ctx); err != nil {
		return 0, err
	}
	// What the server has against the last statement, such as a missing right, is found before any row is sent.
	publishing := l.publishing(stage.name)
	if err := l.withoutPlace(l.session.exec(writing, publishing.explained())); err != nil {
		return 0, err
	}
	sent, err := l.send(ctx, stage)
	if err != nil {
		return 0, err
	}
	l.report(Verifying, sent)
	if err := stage.verify(ctx, sent); err != nil {
		return 0, err
	}
	if err := l.checkUnchanged(ctx); err != nil || sent == 0 && !l.Overwrite && l.Create == nil {
		return 0, err
	}
	if sent == 0 && l.Overwrite {
		publishing = l.emptying(publishing)
	}
	l.report(Publishing, sent)
	switch err := l.write(writing, publishing); {
	case errors.Is(err, driver.ErrOutcomeUnknown):
		return 0, fmt.Errorf("hiveq: the %d rows of the load may or may not be in %s; look before you load them again: %w",
			sent, l.table, err)
	case err != nil && (sent > 0 || !lacksPartition(err)):
		return 0, err
	}
	return sent, nil
}

// lacksPartition reports whether a TRUNCATE found no partition to empty (ErrorMsg.INVALID_PARTITION).
func lacksPartition(err error) bool {
	failure, ok := errors.AsType[*driver.Error](err)
	return ok && failure.Code == 10006
}

func (l *load) stagedColumns() []hivetype.Member {
	columns := make([]hivetype.Member, len(l.written))
	for i := range columns {
		columns[i] = hivetype.Member{Name: stagedName(i), Type: l.encoder.ColumnType(l.column(i).Type)}
	}
	return columns
}

// stagedName looks like a name that Hive made up. Were it any other, CREATE TABLE AS
// would prefer it to an alias that starts with _c.
func stagedName(column int) string { return fmt.Sprintf("_c%d", column) }

// publishing returns the statement that moves the rows from a stage into the table.
func (l *load) publishing(stage quoting.Identifier) *statement {
	s := l.inserting()
	if l.Create != nil {
		s = newStatement("CREATE TABLE ? STORED AS ORC AS", l.table)
	}
	return s.add(" SELECT ").addList(len(l.written), func(i int) {
		column := l.column(i)
		if l.encoder.ColumnType(column.Type).Kind == column.Type.Kind {
			s.add("?", quoting.Ident(stagedName(i)))
		} else {
			s.add("CAST(? AS ", quoting.Ident(stagedName(i))).addType(column.Type).add(")")
		}
		if l.Create != nil {
			s.add(" AS ?", quoting.Ident(column.Name))
		}
	}).add(" FROM ?", stage)
}

// emptying returns the statement that overwrites with no rows, given the one for some rows.
func (l *load) emptying(publishing *statement) *statement {
	isACID := strings.EqualFold(l.definition.Properties["transactional"], "true")
	if !isACID || !l.encoder.Facts.EmptyOverwriteKeepsACIDRows || l.dynamicKeys() != nil {
		// Without the limit, Hive 2 and 3 find no file to read, run no task, and leave the old rows in place.
		return publishing.add(" LIMIT 0")
	}
	s := newStatement("TRUNCATE TABLE ?", l.table)
	l.addPartition(s, nil)
	return s
}

// send fills the stage, and returns the number of rows. While the server stores one file, the next is made.
func (l *load) send(ctx context.Context, stage *stage) (int64, error) {
	if err := stage.open(ctx); err != nil {
		return 0, err
	}
	// A file may pass its size by a block, and grows by a third as Base64.
	size := min(fileSize, l.maxStatementSize/4)
	u := uploader{load: l, stage: stage, file: staging.NewFile(size / 8)}
	uploading, cancel := context.WithCancel(ctx)
	defer func() {
		cancel()
		_ = u.wait() // the load has failed already if an upload is still under way
	}()
	err := l.readRows(ctx, func(r row) error {
		u.file.Add(r.encoded)
		if u.added++; u.file.Size() < size {
			return nil
		}
		return u.start(uploading)
	})
	if err == nil {
		err = u.start(uploading)
	}
	if err != nil {
		return 0, err
	}
	return u.added, cmp.Or(u.wait(), ctx.Err())
}

// uploader sends one file at a time, in the background.
type uploader struct {
	load  *load
	stage *stage
	file  *staging.File
	// added counts all rows so far, and started those in the files that have been sent off.
	added, started int64
	// done gets the outcome of the upload that is under way. It is nil if there is none.
	done chan error
}

func (u *uploader) start(ctx context.Context) error {
	if err := u.wait(); err != nil || u.added == u.started {
		return err
	}
	upload, done := u.stage.uploading(u.file.Finish()), make(chan error, 1)
	u.started, u.done = u.added, done
	go func() { done <- u.stage.upload(ctx, upload) }()
	return nil
}

func (u *uploader) wait() error {
	if u.done == nil {
		return nil
	}
	err := <-u.done
	if u.done = nil; err == nil {
		u.load.report(Sending, u.started)
	}
	return err
}
