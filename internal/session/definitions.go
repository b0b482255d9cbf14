package session

import (
	"sync/atomic"
	"time"

	"github.com/hiveq/hiveq/rewrite"
)

const (
	// definitionLifetime is how long another program's change to a table can go unseen.
	// It is long enough to make a look-up cheap beside the writes that share it.
	definitionLifetime = 5 * time.Second
	// maxDefinitions bounds the memory of a definitionCache.
	maxDefinitions = 100
)

// schemaChanges counts the statements of this process that may have changed a table.
// It is not kept by pool or by server, since pools share tables, and servers a metastore.
var schemaChanges atomic.Uint64

// definition is what a look-up has read of a table.
type definition struct {
	table *rewrite.Table
	// whole is false if only the partition keys were read.
	whole bool
}

// moment is the start of a look-up.
type moment struct {
	time          time.Time
	schemaChanges uint64
}

func now() moment { return moment{time.Now(), schemaChanges.Load()} }

func (m moment) isRecent() bool {
	return m.schemaChanges == schemaChanges.Load() && time.Since(m.time) < definitionLifetime
}

// definitionCache holds the tables that one session has lately looked up, by their
// names as written. It is a session's own, as are its database, role and temporary tables.
type definitionCache map[string]cachedDefinition

type cachedDefinition struct {
	definition
	asked moment
}

func (c definitionCache) get(name string, keysOnly bool) (definition, bool) {
	cached, found := c[name]
	return cached.definition, found && (cached.whole || keysOnly) && cached.asked.isRecent()
}

func (c *definitionCache) put(name string, d definition, asked moment) {
	if *c == nil || len(*c) == maxDefinitions {
		*c = definitionCache{}
	}
	(*c)[name] = cachedDefinition{d, asked}
}
