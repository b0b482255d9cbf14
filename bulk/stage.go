package bulk

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/hiveq/hiveq/driver"
	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/internal/engine"
	"github.com/hiveq/hiveq/internal/staging"
	"github.com/hiveq/hiveq/quoting"
)

// stage is a temporary table to which whole files are uploaded.
//
// Hive compiles each cell of a VALUES clause, which is slow, and has no statement that takes a file.
// But HiveBinaryOutputFormat writes a row's bytes with nothing round them. So while the stage is
// open it has one column, of text in ISO-8859-1, and an INSERT of one row makes a file of any
// bytes. Afterwards it gets its real columns and SerDe, and Hive reads those files as rows.
type stage struct {
	session pinned
	name    quoting.Identifier
	columns []hivetype.Member
	// refusesQuiet tells that the server does not let a statement have quietTez.
	refusesQuiet bool
}

const (
	bytesSerDe  = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"
	bytesFormat = "org.apache.hadoop.hive.ql.io.HiveBinaryOutputFormat"
)

// newStage names a stage in the database of the table, where the user is most likely to have rights.
func newStage(session pinned, table quoting.Identifier, columns []hivetype.Member) *stage {
	parts := table.Parts()
	parts = append(parts[:len(parts)-1:len(parts)-1], "hiveq_load_"+strings.ToLower(rand.Text()))
	return &stage{session: session, name: quoting.Ident(parts...), columns: columns}
}

// create makes the stage with its real columns, so that statements about it can be compiled. It has the SerDe for
// text, as Hive replaces no columns under the other. Some servers would make it an ACID table unless told not to.
func (s *stage) create(ctx context.Context) error {
	err := s.run(ctx, newStatement("CREATE TEMPORARY TABLE ? ", s.name).addColumns(s.columns).
		add(" ROW FORMAT SERDE '"+bytesSerDe+"' WITH SERDEPROPERTIES ('serialization.encoding' = 'ISO-8859-1',").
		add(" 'hive.serialization.extend.additional.nesting.levels' = 'true')").
		add(" STORED AS INPUTFORMAT '"+staging.InputFormat+"' OUTPUTFORMAT '"+bytesFormat+"'").
		add(" TBLPROPERTIES ('transactional' = 'false')"))
	if errors.Is(err, driver.ErrPermission) {
		return fmt.Errorf("%w; an unstaged load needs no temporary table", err)
	}
	return err
}

// quietTez keeps Tez from writing the whole of an upload to its history.
// The whitelist that comes with authorization lacks the setting.
var quietTez = map[string]string{"tez.history.logging.log.level": "NONE"}

// open makes the stage ready for uploads. Its statement is short, so it is the one to try quietTez.
func (s *stage) open(ctx context.Context) error {
	file := []hivetype.Member{{Name: "file", Type: hivetype.Type{Kind: hivetype.KindString}}}
	err := s.replaceColumns(driver.WithSettings(ctx, quietTez), file)
	if failure, ok := errors.AsType[*driver.Error](err); ok && strings.Contains(failure.Message, engine.RefusedSettingsMessage) {
		s.refusesQuiet = true
		return s.replaceColumns(ctx, file)
	}
	return err
}

func (s *stage) replaceColumns(ctx context.Context, columns []hivetype.Member) error {
	return s.run(ctx, newStatement("ALTER TABLE ? REPLACE COLUMNS ", s.name).addColumns(columns))
}

// uploading returns the statement that stores a file. Base64 needs no quoting, and as an
// argument it would be checked as if it were the text of a column.
func (s *stage) uploading(file []byte) *statement {
	// With rand(), Hive cannot decode the file while it compiles, and then copy the text from step to step.
	const ending = "'), if(rand() < 2, 'ISO-8859-1', ''))"
	upload := newStatement("INSERT INTO TABLE ? SELECT decode(unbase64('", s.name)
	upload.text.Grow(base64.StdEncoding.EncodedLen(len(file)) + len(ending))
	encoder := base64.NewEncoder(base64.StdEncoding, &upload.text)
	_, _ = encoder.Write(file) // a strings.Builder does not fail
	_ = encoder.Close()
	return upload.add(ending)
}

// uploadSettings spare the server work on a file that it takes for one huge string.
var uploadSettings = map[string]string{
	"hive.cbo.enable":                   "false",
	"hive.stats.autogather":             "false",
	"hive.stats.column.autogather":      "false",
	"hive.vectorized.execution.enabled": "false",
}

func (s *stage) upload(ctx context.Context, upload *statement) error {
	if !s.refusesQuiet {
		ctx = driver.WithSettings(ctx, quietTez)
	}
	return s.run(driver.WithSettings(ctx, uploadSettings), upload)
}

// forReading returns the context of a statement that reads the stage. Hive's statistics know nothing
// of the rows in the files, and its vectorized reader fails on their format if it is to read no column.
func forReading(ctx context.Context) context.Context {
	return driver.WithSettings(ctx, map[string]string{
		"hive.compute.query.using.stats":    "false",
		"hive.vectorized.execution.enabled": "false",
	})
}

// verify gives the stage its columns back, and has the server count the rows in its files.
func (s *stage) verify(ctx context.Context, sent int64) error {
	if err := s.replaceColumns(ctx, s.columns); err != nil {
		return err
	}
	if err := s.run(ctx, newStatement("ALTER TABLE ? SET SERDE '"+staging.SerDe+"'", s.name)); err != nil || sent == 0 {
		return err
	}
	counted, err := s.count(forReading(ctx))
	if err == nil && counted != sent {
		err = fmt.Errorf("%d rows were sent, but the server counts %d; an unstaged load takes another way", sent, counted)
	}
	return stagingError(err)
}

func (s *stage) count(ctx context.Context) (count int64, err error) {
	query := newStatement("SELECT count(*) FROM ?", s.name)
	for batch, err := range driver.QueryBatches(ctx, s.session, query.String(), query.args...) {
		if err != nil {
			return 0, err
		}
		if batch.Rows > 0 {
			return batch.Columns[0].Int(0), nil
		}
	}
	return 0, io.ErrUnexpectedEOF
}

// dropTimeout bounds the wait for a server that may still be busy with a cancelled job.
const dropTimeout = 10 * time.Second

// drop removes the stage, or else sees to it that the session ends, which removes it too.
func (s *stage) drop(ctx context.Context) {
	if ctx.Err() != nil && s.session.own != nil {
		s.session.discard()
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), dropTimeout)
	defer cancel()
	if s.session.exec(ctx, newStatement("DROP TABLE IF EXISTS ? PURGE", s.name)) != nil {
		s.session.discard()
	}
}

func (s *stage) run(ctx context.Context, st *statement) error {
	return stagingError(s.session.exec(ctx, st))
}

// unpublishedError is the failure of a statement that only concerns the stage. Whatever
// became of that statement, the outcome of the load is known: nothing was written.
type unpublishedError struct{ cause error }

func stagingError(err error) error {
	if err == nil {
		return nil
	}
	return unpublishedError{err}
}

func (e unpublishedError) Error() string {
	return "hiveq: the load left its table unchanged, as its temporary table failed: " + e.cause.Error()
}

// Is and As stand in for Unwrap, which could not leave out [driver.ErrOutcomeUnknown].
func (e unpublishedError) Is(target error) bool {
	return !errors.Is(target, driver.ErrOutcomeUnknown) && errors.Is(e.cause, target)
}

func (e unpublishedError) As(target any) bool { return errors.As(e.cause, target) }
