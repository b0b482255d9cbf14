package check

import (
	"github.com/hiveq/hiveq/internal/sql/binding"
	"github.com/hiveq/hiveq/internal/sql/literal"
	"github.com/hiveq/hiveq/internal/sql/outline"
)

// Draft is [Statement] without a catalog, for an INSERT that is written only so that its plan shows its
// table. An argument that is rows gives only its first, as their types may differ until that table is known.
func Draft(b binding.Binding) (Amendments, error) {
	c := checker{Binding: b, isDraft: true}
	for _, marker := range c.Markers {
		if v := c.Arguments[marker.Parameter].Value; c.Roles[marker.Token] == outline.Rows && v.Kind == literal.List {
			v.Items = v.Items[:min(1, len(v.Items))]
			c.sendAs(marker.Token, v)
		}
	}
	return c.applyRules()
}
