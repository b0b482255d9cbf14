package check

import (
	"slices"

	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/internal/sql/lex"
	"github.com/hiveq/hiveq/internal/sql/literal"
	"github.com/hiveq/hiveq/internal/sql/outline"
	"github.com/hiveq/hiveq/quoting"
)

// origin tells where the values of one column of a query come from. Unlike a [flow],
// it is exact: it follows an argument only while nothing is computed from it.
type origin struct {
	form originForm
	// marker is the token of some marker whose value gets here. It is 0 if none does.
	marker int
	parts  []*origin
	// tokens are the expression, if a CAST may be put round it.
	tokens lex.Range
	// typ is nil if it is not known.
	typ *hivetype.Type
	// name is that of the column or of the function.
	name string
	// row counts from 1, and is 0 outside a VALUES clause of several rows.
	row int
	// table and cell pick a column of an argument that is several rows.
	table *boundTable
	cell  int
	// isConstant tells that the server can be asked for the value of the expression.
	isConstant bool
	// choice is the largest such expression that an argument is one result of, or nil.
	choice *origin
	// isLabel tells that the expression also gives its column a name, which a CAST would take away.
	// That matters only if it isInSource.
	isLabel, isInSource bool
	// isStored tells that a write takes its values.
	isStored bool
}

type originForm uint8

const (
	// computed is anything that no argument reaches unchanged.
	computed originForm = iota
	// bound is one argument, and boundCells one column of its rows.
	bound
	boundCells
	// converted is a CAST of an argument.
	converted
	// either is one of its parts, which Hive brings to a common type.
	either
	// compared is either for parts that are also compared with something.
	compared
	// built is a call that makes a complex value of its parts.
	built
	// defined is its part as a named column of a subquery, and used one mention of such a column.
	defined
	used
	// untold may be any of its parts, or a marker in syntax that is not understood.
	untold
)

// originOf makes an origin of others.
func originOf(form originForm, name string, parts ...*origin) *origin {
	o := &origin{form: form, name: name, parts: parts}
	for _, part := range parts {
		if o.marker == 0 {
			o.marker = part.marker
		}
	}
	if len(parts) == 1 && form != built && form != untold {
		o.typ = parts[0].typ
	}
	return o
}

// valueAt returns the value of the marker at a token, or nil for a name and for any other token.
func (c *checker) valueAt(token int) *literal.Value {
	if arg := c.ArgumentAt(token); arg != nil && !arg.IsName() {
		return &arg.Value
	}
	return nil
}

// firstValueIn returns the token of the first marker for a value among some tokens, or 0.
func (c *checker) firstValueIn(tokens lex.Range) int {
	for _, marker := range c.MarkersIn(tokens) {
		if !c.Arguments[marker.Parameter].IsName() {
			return marker.Token
		}
	}
	return 0
}

// expression returns the origin of an expression that is one column of the given row.
func (r *resolver) expression(e outline.Expr, scope *outline.Scope, row int) (o *origin) {
	switch {
	case e.Kind == outline.Marker && r.valueAt(e.From) != nil:
		o = &origin{form: bound, marker: e.From, row: row}
	case e.Kind == outline.Opaque, e.Kind == outline.Star:
		return r.opaque(e.Range, scope)
	case e.Kind == outline.Marker, e.Kind == outline.Reference:
		o = r.reference(e.Range, scope)
	case e.Kind == outline.Subquery:
		o = originOf(either, "", r.query(e.Inner.Query, 1).resized(1)[0].origin)
	case e.Inner != nil:
		o = r.call(e, scope, row)
		o.isConstant = e.Constant && (o.form == either || o.form == compared)
	default:
		o = &origin{typ: r.literalType(e.Range)}
	}
	o.tokens = e.Range
	return o
}

// opaque is the origin of what may yield any of its markers, and any column in scope.
func (r *resolver) opaque(tokens lex.Range, scope *outline.Scope) *origin {
	return originOf(untold, "", &origin{form: untold, marker: r.firstValueIn(tokens)}, r.anyIn(scope))
}

func (r *resolver) call(e outline.Expr, scope *outline.Scope, row int) *origin {
	form, function, args := either, e.Inner.Function, e.Inner.Args
	switch {
	case function == outline.Choice, function == "COALESCE", function == "NVL":
	case function == "IF" && len(args) == 3:
		args = args[1:]
	case function == "NULLIF" && len(args) == 2:
		form, args = compared, args[:1]
	case function == "ARRAY", function == "MAP", function == "STRUCT", function == "NAMED_STRUCT":
		form = built
	case function == outline.Element:
		return r.element(e.Inner, scope, row)
	case !e.Inner.Type.IsEmpty():
		return r.cast(e.Inner, row)
	default:
		return &origin{}
	}
	if slices.ContainsFunc(args, r.isListOfNames) && form == built {
		return r.opaque(e.Range, scope)
	}
	parts := r.expressions(args, scope, row)
	for i := range parts {
		if r.isSkippedNull(e.Inner, i) {
			parts[i] = &origin{typ: &hivetype.Type{}} // as the word NULL is
		}
	}
	return originOf(form, function, parts...)
}

func (r *resolver) expressions(list []outline.Expr, scope *outline.Scope, row int) []*origin {
	origins := make([]*origin, len(list))
	for i, e := range list {
		origins[i] = r.expression(e, scope, row)
	}
	return origins
}

func (r *resolver) cast(call *outline.Inner, row int) *origin {
	t, err := hivetype.ParseType(r.TypeText(call.Type))
	if err != nil {
		return &origin{}
	}
	if arg := call.Args[0]; len(call.Args) == 1 && arg.Kind == outline.Marker && r.valueAt(arg.From) != nil {
		return &origin{form: converted, marker: arg.From, row: row, typ: &t}
	}
	return &origin{typ: &t}
}

// reference returns the origin of a column, which may have its source's name before it.
func (r *resolver) reference(tokens lex.Range, scope *outline.Scope) *origin {
	parts := r.Name(tokens)
	switch {
	case parts == nil || r.isRegex(tokens.To-1):
		if r.valueAt(tokens.From) != nil { // a field of a bound STRUCT
			return &origin{}
		}
		return r.opaque(tokens, scope)
	case len(parts) == 1 && r.Kind(tokens.From) == lex.Word && quoting.Fold(parts[0]) == "default":
		return &origin{typ: &hivetype.Type{}} // it takes the column's own type, as NULL does
	}
	return r.named(parts, scope)
}

// named is reference for the parts of a name, of which those after the column's are fields.
func (r *resolver) named(parts []string, scope *outline.Scope) *origin {
	for length := min(len(parts), 2); length > 0; length-- {
		if o := r.columnNamed(parts[:length], scope); o != nil {
			for _, name := range parts[length:] {
				o = r.members(o, fieldNamed(name))
			}
			return o
		}
	}
	return &origin{}
}

// columnNamed returns the origin of the column that one or two parts name, or nil.
func (r *resolver) columnNamed(parts []string, scope *outline.Scope) *origin {
	alias, name := "", quoting.Fold(parts[len(parts)-1])
	if len(parts) == 2 {
		alias = quoting.Fold(parts[0])
	}
	for ; scope != nil; scope = scope.Outer {
		if found := r.sourcesOf(scope).find(alias, name); found != nil {
			return originOf(used, name, found)
		}
	}
	return nil
}

// rowFunction returns the columns that a call of explode or the like yields.
func (r *resolver) rowFunction(e outline.Expr, scope *outline.Scope) relation {
	function, args := e.Inner.Function, r.expressions(e.Inner.Args, scope, 0)
	var columns relation
	switch {
	case function == "STACK" && len(args) > 1:
		columns = r.stack(e.Inner.Args[0], args[1:])
	case (function == "EXPLODE" || function == "POSEXPLODE") && len(args) == 1:
		if columns = r.elements(args[0], false); columns != nil && function == "POSEXPLODE" {
			columns = slices.Insert(columns, 0, column{name: "pos", origin: &origin{}})
		}
	case function == "INLINE" && len(args) == 1:
		columns = r.elements(args[0], true)
	case function != "REPLICATE_ROWS":
		args = nil // the results are computed from them
	}
	if columns == nil {
		return gapOf(args...)
	}
	return columns
}

// stack deals values out into as many rows as count says, or returns nil if that is not known.
func (r *resolver) stack(count outline.Expr, values []*origin) relation {
	height, ok := r.integerAt(count.Range)
	if !ok || height < 1 {
		return nil
	}
	width := (len(values)-1)/height + 1
	parts := make([][]*origin, width)
	for i, value := range values {
		parts[i%width] = append(parts[i%width], value)
	}
	return numberedColumns(parts, 0)
}

// elements returns the elements of an array as one column, or their fields as
// several. It returns nil unless the array comes from an argument or is a call of array.
func (r *resolver) elements(array *origin, asFields bool) relation {
	switch {
	case array.form == bound && r.valueAt(array.marker).Kind == literal.List:
		if table := newBoundTable(array.marker, *r.valueAt(array.marker), asFields); table != nil {
			return table.columns(1)
		}
	case array.form != built && !asFields:
		return r.exploded(array)
	case array.form != built || array.name != "ARRAY":
	case !asFields:
		return relation{{name: "col", origin: originOf(either, "", array.parts...)}}
	default:
		var parts [][]*origin
		for _, element := range array.parts {
			fields := element.fields()
			if parts == nil {
				parts = make([][]*origin, len(fields))
			}
			if len(fields) == 0 || len(fields) != len(parts) {
				return nil
			}
			for i, field := range fields {
				parts[i] = append(parts[i], field)
			}
		}
		columns := numberedColumns(parts, 1)
		if len(columns) > 0 && array.parts[0].name != "STRUCT" {
			return columns.withoutNames()
		}
		return columns
	}
	return nil
}

// fields returns the values of a call that makes a STRUCT, or nil.
func (o *origin) fields() (fields []*origin) {
	switch {
	case o.form == built && o.name == "STRUCT":
		return o.parts
	case o.form == built && o.name == "NAMED_STRUCT":
		for i := 1; i < len(o.parts); i += 2 {
			fields = append(fields, o.parts[i])
		}
	}
	return fields
}
