package main

import (
	"context"
	"errors"

	"github.com/hiveq/hiveq/cmd/hiveq/internal/ingest"
)

func (l *loader) readParquet(context.Context, ingest.Target, *ingest.Survey) error {
	return errors.New("Parquet cannot be loaded yet")
}
