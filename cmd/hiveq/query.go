package main

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/hiveq/hiveq/cmd/hiveq/internal/output"
	"github.com/hiveq/hiveq/driver"
	"github.com/hiveq/hiveq/metadata"
	"github.com/hiveq/hiveq/rewrite"
)

func newQueryCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "query [SQL]",
		Short: "Run a statement or a script, and print the results",
		Long: `Run the SQL of the argument, a file or standard input, statement by statement in
one session, until one fails. Ctrl-C cancels the statement on the server.

` + parameterHelp,
		Example: `  hiveq query "SELECT * FROM shops WHERE city = :city" -p city=Oslo
  hiveq query --file report.sql --format csv > report.csv`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	server, input, format := addServerFlags(cmd, c), addScriptFlags(cmd), addOutputFlags(cmd, c)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		cfg, err := server.config()
		if err != nil {
			return err
		}
		parameters, err := parseParameters(input.parameters, cfg.Location)
		if err != nil {
			return err
		}
		source, err := input.read(ctx, c, args)
		if err != nil {
			return err
		}
		return server.connect(ctx, func(conn *sql.Conn) error {
			session, err := metadata.ReadSession(ctx, conn)
			if err != nil {
				return err
			}
			statements, err := parameters.bind(source, rewrite.Options{
				Mode: session.Mode, Version: session.Version, Dialect: session.Dialect, Names: session.Names,
				Unchecked: cfg.Unchecked, Location: cfg.Location,
			})
			if err != nil {
				return err
			}
			runner := scriptRunner{console: c, conn: conn, format: *format, location: cmp.Or(cfg.Location, time.UTC)}
			for i, statement := range statements {
				c.showProgress(fmt.Sprintf("statement %d of %d", i+1, len(statements)))
				if err := runner.run(ctx, statement); err != nil {
					return statement.Locate(err)
				}
			}
			return nil
		})
	}
	return cmd
}

// scriptRunner runs statements in one session and prints their results.
type scriptRunner struct {
	console *console
	conn    *sql.Conn
	format  output.Options
	// location is the zone in which an instant is shown.
	location *time.Location
	printed  bool
}

// run reads column batches, in which a date or a time is still Hive's text. A
// time.Time could not hold one that the location lacks.
func (r *scriptRunner) run(ctx context.Context, statement boundStatement) error {
	var writer *output.Writer
	for batch, err := range driver.QueryBatches(ctx, r.conn, statement.Text, statement.args...) {
		if writer == nil {
			if err != nil || len(batch.Columns) == 0 {
				return err
			}
			if writer, err = r.startResult(batch.Columns); err != nil {
				return err
			}
		}
		if err == nil {
			err = r.copyRows(writer, batch)
		}
		if err != nil {
			return writer.Finish(err)
		}
	}
	if writer == nil {
		return nil
	}
	return writer.Finish(nil)
}

func (r *scriptRunner) startResult(columns []driver.Vector) (*output.Writer, error) {
	if r.printed && (r.format.Format == output.Table || r.format.Format == output.CSV) {
		if err := r.console.println(""); err != nil {
			return nil, err
		}
	}
	r.printed = true
	labels := make([]string, len(columns))
	for i := range columns {
		labels[i] = columns[i].Name
	}
	return output.NewWriter(r.console, labels, r.format), nil
}

func (r *scriptRunner) copyRows(writer *output.Writer, batch *driver.Batch) (err error) {
	cells := make([]output.Cell, len(batch.Columns))
	for row := range batch.Rows {
		for i := range cells {
			if cells[i], err = resultCell(&batch.Columns[i], row, r.location); err != nil {
				return err
			}
		}
		if err := writer.Row(cells...); err != nil {
			return err
		}
		r.console.progress.rows.Add(1)
	}
	return nil
}
