package check

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hiveq/hiveq/internal/sql/literal"
	"github.com/hiveq/hiveq/internal/sql/outline"
)

// picker returns those members of a complex value that an expression may yield.
type picker func(whole *literal.Value) []literal.Value

// members returns the origin of what is picked out of the arguments that whole may be.
// Those keep their types, since the statement uses them as the complex values that they are.
func (r *resolver) members(whole *origin, pick picker) *origin {
	found := map[*origin]*origin{} // a column of a subquery can be reached by many ways
	var follow func(o *origin) *origin
	follow = func(o *origin) *origin {
		switch {
		case found[o] != nil:
		case o.marker == 0, o.form == untold, o.form == built, o.form == converted:
			return &origin{}
		case !r.step(1):
			return &origin{form: untold, marker: o.marker}
		case o.form == bound, o.form == boundCells:
			found[o] = r.excerpt(o, pick)
		default:
			parts := make([]*origin, len(o.parts))
			for i, part := range o.parts {
				parts[i] = follow(part)
			}
			if found[o] = originOf(either, "", parts...); o.form == defined {
				found[o].form = defined
			}
		}
		return found[o]
	}
	return follow(whole)
}

// excerpt is members for an origin of the form bound or boundCells.
func (r *resolver) excerpt(whole *origin, pick picker) *origin {
	picked := literal.Value{Kind: literal.List}
	firstRow := whole.row
	for c := range r.valuesOf(whole) {
		found := pick(&c.Value)
		if picked.Items = append(picked.Items, found...); len(found) != 1 {
			firstRow = 0 // the members are not those of one row each
		}
	}
	table := newBoundTable(whole.marker, picked, false)
	if table == nil {
		return &origin{}
	}
	table.isExcerpt = true
	return originOf(compared, "", table.columns(firstRow)[0].origin)
}

// element returns the origin of an expression that ends in subscripts or fields.
func (r *resolver) element(e *outline.Inner, scope *outline.Scope, row int) *origin {
	o := r.expression(e.Args[0], scope, row)
	for _, step := range e.Steps {
		if step.IsField {
			o = r.members(o, fieldNamed(r.label(step.From)))
		} else if key, known := r.constantAt(step.Range); known {
			o = r.members(o, elementAt(key))
		} else {
			o = r.members(o, everyElement)
		}
	}
	return o
}

// fieldNamed picks a field of a STRUCT.
func fieldNamed(name string) picker {
	return func(v *literal.Value) []literal.Value {
		for i := 0; v.Kind == literal.Struct && i < len(v.Items); i += 2 {
			if strings.EqualFold(v.Items[i].Text, name) {
				return v.Items[i+1 : i+2]
			}
		}
		return nil
	}
}

// elementAt picks what a constant subscript does. Hive may convert the key
// of a MAP, so that one which no key is spelt like may still mean any.
func elementAt(key string) picker {
	return func(v *literal.Value) []literal.Value {
		if i, err := strconv.Atoi(key); err == nil && v.Kind == literal.List {
			if i < 0 || i >= len(v.Items) {
				return nil
			}
			return v.Items[i : i+1]
		}
		if i := slices.IndexFunc(everyKey(v), func(k literal.Value) bool { return k.Text == key }); i >= 0 {
			return v.Items[2*i+1 : 2*i+2]
		}
		return everyElement(v)
	}
}

// everyElement picks the elements of an ARRAY, or the values of a MAP.
func everyElement(v *literal.Value) []literal.Value {
	if v.Kind == literal.List {
		return v.Items
	}
	return halfOfMap(v, 1)
}

func everyKey(v *literal.Value) []literal.Value { return halfOfMap(v, 0) }

func halfOfMap(v *literal.Value, first int) (items []literal.Value) {
	for i := first; v.Kind == literal.Map && i < len(v.Items); i += 2 {
		items = append(items, v.Items[i])
	}
	return items
}

// exploded is [resolver.elements] for an argument that is a MAP, or that comes by way of a column or a choice.
func (r *resolver) exploded(whole *origin) relation {
	elements, keys := r.members(whole, everyElement), r.members(whole, everyKey)
	if elements.marker == 0 || r.steps <= 0 {
		return nil
	}
	if keys.marker != 0 {
		return relation{{name: "key", origin: keys}, {name: "value", origin: elements}}
	}
	return relation{{name: "col", origin: elements}}
}
