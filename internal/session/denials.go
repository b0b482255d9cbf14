package session

import (
	"context"
	"errors"
	"sync"

	"github.com/hiveq/hiveq/internal/engine"
)

// maxDenials bounds the memory of a denialLog.
const maxDenials = 1000

// lookup is a question for the server: its kind, and the table or setting that it is about.
type lookup struct{ kind, name string }

// denialLog holds the look-ups whose denial has been logged. It is safe for concurrent use.
type denialLog struct {
	mu     sync.Mutex
	logged map[lookup]bool
}

// add reports whether a denial is news. A full log starts again, so that none goes unreported.
func (d *denialLog) add(what lookup) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.logged[what] {
		return false
	}
	if d.logged == nil || len(d.logged) == maxDenials {
		d.logged = map[lookup]bool{}
	}
	d.logged[what] = true
	return true
}

// denied reports whether err is the server's denial of a look-up, and logs the first of each.
func (s *Session) denied(ctx context.Context, what lookup, err error) bool {
	if !errors.Is(err, engine.ErrPermission) {
		return false
	}
	s.logSkipped(ctx, what, "the server denied its look-up", err)
	return true
}

// logSkipped logs that a check goes without a look-up, unless the pool has said so before.
func (s *Session) logSkipped(ctx context.Context, what lookup, reason string, err error) {
	if !s.denials.add(what) {
		return
	}
	details := []any{"lookup", what.kind}
	if what.name != "" { // or else the server may have quoted a bound value
		details = append(details, "name", what.name, "error", err)
	}
	s.cfg.Logger.WarnContext(ctx, "hiveq: a check was skipped, as "+reason, details...)
}
