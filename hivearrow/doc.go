// Package hivearrow reads a query's result as Apache Arrow records, and loads records into Hive.
package hivearrow

import (
	_ "github.com/apache/arrow-go/v18/arrow/array"
	_ "github.com/apache/arrow-go/v18/parquet/pqarrow"
)
