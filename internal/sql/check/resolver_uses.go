package check

import "github.com/hiveq/hiveq/internal/sql/outline"

// A statement has no other use for a column of a subquery if each mention of its name leads into a table.

// markStored notes that a write takes the values of o, so that the mentions of
// columns on the way there are no reason to leave an argument's type alone.
func (r *resolver) markStored(o *origin) {
	if o.isStored || o.form == untold {
		return
	}
	if o.isStored = true; o.form == used {
		r.mentions[o.name]--
	}
	for _, part := range o.parts {
		r.markStored(part)
	}
}

// markCompared notes that a common table is also read by a query that leads into no
// table, such as that of an IN. It is called when all the writes have been resolved.
func (r *resolver) markCompared() {
	for _, tables := range r.commonTables {
		if tables[0].readers > 0 {
			for _, c := range tables[0].columns {
				c.origin.form = compared
			}
		}
	}
}

// hasOtherUse reports whether the statement may do more with the values of o than store them.
func (r *resolver) hasOtherUse(o *origin) bool {
	if o.form != defined {
		return o.form == compared
	}
	if !r.hasCountedNames {
		r.hasCountedNames = true
		for token, role := range r.Roles {
			if role == outline.Field || role == outline.Expression {
				for _, name := range r.labelsAt([]int{token}) {
					r.mentions[name]++
				}
			}
		}
	}
	return r.mentions[o.name] > 0 || len(r.Opaque) > 0
}
