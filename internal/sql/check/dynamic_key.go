package check

import (
	"errors"

	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/internal/sql/literal"
	"github.com/hiveq/hiveq/partition"
)

// sentType is the type that a slot's arguments are given.
func (c *checker) sentType(s *slot) *hivetype.Type { return s.typ }

// fitKey is [writePlan.fit] for a dynamic partition key.
func (c *checker) fitKey(key field, v literal.Value) (literal.Value, error) {
	if v.Kind == literal.String && (v.Text == "" || v.Text == partition.Default) {
		return v, c.aboutValue(v, errors.New("as a partition value, this reads back as NULL"))
	}
	return c.Writer().Fit(v, key.typ)
}
