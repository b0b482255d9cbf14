package check

import (
	"slices"

	"github.com/hiveq/hiveq/internal/sql/binding"
	"github.com/hiveq/hiveq/internal/sql/lex"
	"github.com/hiveq/hiveq/internal/sql/literal"
	"github.com/hiveq/hiveq/internal/sql/outline"
)

// flow is a marker whose value can end up in the rows of a query.
type flow struct {
	binding.Marker
	// depth is how many complex values are put round it on the way.
	depth int
	// constant is the largest constant call that it passes through, if any.
	constant constantCall
	// isPart tells that it passes through a function which makes another value of it.
	isPart bool
	// isOnlyElement tells that it is the one argument of array().
	isOnlyElement bool
}

type constantCall struct {
	lex.Range
	depth  int
	isPart bool
}

// maxDepth bounds the depths that are told apart, so that tracing ends.
const maxDepth = 4

// tracer follows the columns of a query back to the markers that they are made
// of. Where it cannot tell which column is meant, it follows every candidate.
type tracer struct {
	*checker
	// nameMarkers are the tokens of the markers that stand for names.
	nameMarkers []int
	// commonTables holds the queries of WITH by their name, or under "" if that is not known.
	commonTables map[string][]outline.CommonTable
	columns      map[*outline.Query]*columnIndex

	// steps is how much work is left for all traces. A statement that joins hundreds
	// of subqueries could otherwise take time that grows with its square.
	steps int

	// The state of one trace.
	flows []flow
	// parts holds the requests that were made while isPart was set, and wholes the others.
	wholes, parts requests
	// isPart is that of the flows into the expression that is being followed.
	isPart bool
}

// request asks for the columns of a query that have one name or position, or for all.
type request struct {
	query    *outline.Query
	name     string
	position int
	depth    int
}

// requests is a queue that takes each request once.
type requests struct {
	pending []request
	seen    map[request]bool
}

// allColumns and byName are the positions of requests that have none.
const (
	allColumns = -1
	byName     = -2
)

func newTracer(c *checker) *tracer {
	t := &tracer{checker: c, steps: 100_000 + 8*c.Len()}
	t.commonTables, t.columns = map[string][]outline.CommonTable{}, map[*outline.Query]*columnIndex{}
	for _, marker := range c.Markers {
		if c.Arguments[marker.Parameter].IsName() {
			t.nameMarkers = append(t.nameMarkers, marker.Token)
		}
	}
	for _, table := range c.CommonTables {
		name := t.label(table.Alias)
		t.commonTables[name] = append(t.commonTables[name], table)
	}
	return t
}

// step takes n steps, and reports whether any are left.
func (t *tracer) step(n int) bool {
	t.steps -= n
	return t.steps > 0
}

// trace returns the flows into one of a query's columns, or allColumns, in the order of their markers.
// A marker in syntax that is not understood is taken to be one. It gives up if
// the query itself is not understood, or when the steps have run out.
func (t *tracer) trace(query *outline.Query, position int) (flows []flow, ok bool) {
	if len(query.Branches) == 0 || !t.step(len(t.Opaque)) {
		return nil, false
	}
	t.flows, t.isPart = nil, false
	t.wholes, t.parts = requests{seen: map[request]bool{}}, requests{seen: map[request]bool{}}
	for _, span := range t.Opaque {
		t.allMarkers(span, 0)
	}
	t.ask(request{query: query, position: position})
	t.answerAll(&t.wholes)
	t.isPart = true
	t.answerAll(&t.parts)
	slices.SortStableFunc(t.flows, func(a, b flow) int { return a.Token - b.Token })
	return t.flows, t.steps > 0
}

func (t *tracer) answerAll(queue *requests) {
	for len(queue.pending) > 0 && t.step(1) {
		next := queue.pending[0]
		queue.pending = queue.pending[1:]
		t.answer(next)
	}
}

// everyFlow takes each marker for a flow, for want of a trace.
func (t *tracer) everyFlow() []flow {
	flows := make([]flow, len(t.Markers))
	for i, marker := range t.Markers {
		if flows[i].Marker = marker; t.Roles[marker.Token] == outline.Rows {
			flows[i].depth = rowsDepth
		}
	}
	return flows
}

// rowsDepth is that of an argument for rows, whose rows and cells are not stored as such.
const rowsDepth = -2

func (t *tracer) ask(r request) {
	queue := &t.wholes
	if t.isPart {
		queue = &t.parts
	}
	if r.depth = min(max(r.depth, -maxDepth), maxDepth); t.step(1) && !queue.seen[r] {
		queue.seen[r] = true
		queue.pending = append(queue.pending, r)
	}
}

func (t *tracer) allMarkers(tokens lex.Range, depth int) {
	markers := t.MarkersIn(tokens)
	if !t.step(len(markers)) {
		return
	}
	for _, marker := range markers {
		t.flows = append(t.flows, flow{Marker: marker, depth: depth, isPart: t.isPart})
	}
}

// follow finds the flows into an expression, whose value is inside depth complex ones.
func (t *tracer) follow(e outline.Expr, scope *outline.Scope, depth int, constant constantCall) {
	if !t.step(1) {
		return
	}
	switch e.Kind {
	case outline.Marker:
		if marker := t.MarkersIn(e.Range)[0]; !t.Arguments[marker.Parameter].IsName() {
			t.flows = append(t.flows, flow{Marker: marker, depth: depth, constant: constant, isPart: t.isPart})
			return
		}
		t.followReference(e.Range, scope, depth)
	case outline.Reference:
		t.allMarkers(e.Range, depth) // a bound STRUCT, with a field after it
		t.followReference(e.Range, scope, depth)
	case outline.Star:
		t.followStar(e, scope, "", depth)
	case outline.Subquery:
		t.ask(request{query: e.Inner.Query, position: allColumns, depth: depth})
	case outline.Opaque:
		t.allMarkers(e.Range, depth)
		t.followStar(e, scope, "", depth)
	case outline.Applied:
		insideConstant := !constant.IsEmpty()
		if !insideConstant && t.isConstant(e) && !makesRows(e.Inner.Function) {
			constant = constantCall{e.Range, depth, t.isPart}
		}
		wasPart, found := t.isPart, len(t.flows)
		t.isPart = wasPart || !slices.Contains(selectors, e.Inner.Function)
		for i, arg := range e.Inner.Args {
			if passesOn(e.Inner.Function, i, insideConstant) && !t.isSkippedNull(e.Inner, i) {
				t.follow(arg, scope, depth+nesting(e.Inner.Function), constant)
			}
		}
		t.isPart = wasPart
		if args := e.Inner.Args; e.Inner.Function == "ARRAY" && len(args) == 1 && len(t.flows) > found {
			t.flows[found].isOnlyElement = args[0].Kind == outline.Marker
		}
	}
}

// isSkippedNull tells a bound NULL for which COALESCE takes its next argument.
func (c *checker) isSkippedNull(call *outline.Inner, argument int) bool {
	if call.Function != "COALESCE" && call.Function != "NVL" || call.Args[argument].Kind != outline.Marker {
		return false
	}
	v := c.valueAt(call.Args[argument].From)
	return v != nil && v.Kind == literal.Null
}

// isConstant reports whether e stays constant with its arguments, none of which may name a column.
func (t *tracer) isConstant(e outline.Expr) bool {
	i, _ := slices.BinarySearch(t.nameMarkers, e.From)
	return e.Constant && (i == len(t.nameMarkers) || t.nameMarkers[i] >= e.To)
}
