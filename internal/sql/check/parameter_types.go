package check

import (
	"cmp"
	"slices"

	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/internal/sql/binding"
	"github.com/hiveq/hiveq/internal/sql/lex"
	"github.com/hiveq/hiveq/internal/sql/outline"
)

// ParameterTypes returns the type that each parameter's place calls for, or the kind VOID.
// b must have a value for each parameter, and which values they are does not matter.
func ParameterTypes(b binding.Binding, catalog Catalog) ([]hivetype.Type, error) {
	c := &checker{Binding: b}
	c.catalog = catalog
	if err := c.resolveQualifiers(); err != nil {
		return nil, err
	}
	p := parameterTyper{newResolver(c, true), make([]hivetype.Type, len(b.Parameters))}
	p.fromPlaces()
	err := cmp.Or(p.fromWrites(), p.fromSpecs())
	p.fromComparisons()
	return p.types, cmp.Or(err, p.err)
}

type parameterTyper struct {
	*resolver
	types []hivetype.Type
}

// give sets the type of the markers among some tokens, unless they have one. t may be nil.
func (p parameterTyper) give(tokens lex.Range, t *hivetype.Type) {
	for _, marker := range p.MarkersIn(tokens) {
		if t != nil && p.types[marker.Parameter].Kind == hivetype.KindVoid {
			p.types[marker.Parameter] = *t
		}
	}
}

// fromPlaces types the text of a {d} or a {ts}, the operand of a CAST, and a number of rows.
func (p parameterTyper) fromPlaces() {
	for _, c := range p.Constructs {
		switch c.Kind {
		case outline.DateValue, outline.TimestampValue:
			p.give(c.Operands[0], &hivetype.Type{Kind: hivetype.KindString})
		case outline.Pattern:
			p.give(c.Operands[1], &hivetype.Type{Kind: hivetype.KindString})
		}
	}
	for _, marker := range p.Markers {
		if cast := p.CastType(marker.Token); !cast.IsEmpty() {
			if t, err := hivetype.ParseType(p.TypeText(cast)); err == nil {
				p.give(lex.One(marker.Token), &t)
			}
		} else if p.Roles[marker.Token] == outline.Constant && (p.Verb == outline.Read || p.Verb == outline.Insert) {
			p.give(lex.One(marker.Token), &hivetype.Type{Kind: hivetype.KindInt})
		}
	}
}

func (p parameterTyper) fromWrites() error {
	plan, seen := writePlan{resolver: p.resolver}, map[*origin]bool{}
	var follow func(*origin, *hivetype.Type)
	follow = func(o *origin, t *hivetype.Type) {
		if o.marker == 0 || seen[o] {
			return
		}
		switch seen[o] = true; o.form {
		case bound:
			p.give(lex.One(o.marker), t)
		case either, compared, defined, used:
			for _, part := range o.parts {
				follow(part, t)
			}
		}
	}
	for _, write := range slices.Concat(p.Writes, p.Changes) {
		assignments, err := plan.assignmentsOf(write)
		if err != nil {
			return err
		}
		for _, a := range assignments {
			follow(a.origin, a.field.typ)
		}
	}
	return nil
}

func (p parameterTyper) fromSpecs() error {
	for _, spec := range p.Specs {
		_, table, err := p.tableKeys(spec.Table)
		if err != nil {
			return err
		}
		for _, value := range spec.Values {
			for i := 0; table != nil && i < len(table.PartitionKeys); i++ {
				if key := &table.PartitionKeys[i]; key.Name == p.label(value.Key) {
					p.give(value.Range, &key.Type)
				}
			}
		}
	}
	return nil
}

func (p parameterTyper) fromComparisons() {
	for i := range p.Comparisons {
		test := comparison{p.checker, &p.Comparisons[i]}
		var t *hivetype.Type
		for _, operand := range test.test.Operands {
			if t == nil && operand.Kind != outline.Marker {
				t = p.comparedType(test, operand)
			}
		}
		for _, operand := range test.test.Operands {
			if operand.Kind == outline.Marker {
				p.give(operand.Range, t)
			}
		}
	}
}

// comparedType is that of a column, a CAST or one of the functions that reports often filter on.
// A literal tells nothing: a client would cut 0.5 to fit ? > 0.
func (p parameterTyper) comparedType(test comparison, operand outline.Expr) *hivetype.Type {
	if operand.Kind == outline.Applied {
		switch call := operand.Inner; call.Function {
		case "COUNT", "LENGTH", "SIZE", "YEAR", "QUARTER", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND", "DATEDIFF":
			return &hivetype.Type{Kind: hivetype.KindBigInt}
		case "AVG":
			return &hivetype.Type{Kind: hivetype.KindDouble}
		case "TO_DATE", "DATE_ADD", "DATE_SUB":
			return &hivetype.Type{Kind: hivetype.KindDate}
		case "MIN", "MAX", "SUM":
			if len(call.Args) != 1 {
				return nil
			}
			t := test.typeOf(call.Args[0], p.resolver)
			if t != nil && call.Function == "SUM" {
				return sumType(*t)
			}
			return t
		}
	}
	return test.typeOf(operand, p.resolver)
}

// sumType holds any sum of values of type t.
func sumType(t hivetype.Type) *hivetype.Type {
	switch t.Kind {
	case hivetype.KindTinyInt, hivetype.KindSmallInt, hivetype.KindInt, hivetype.KindBigInt:
		t.Kind = hivetype.KindBigInt
	case hivetype.KindDecimal:
		t.Precision = hivetype.MaxPrecision
	default:
		t = hivetype.Type{Kind: hivetype.KindDouble}
	}
	return &t
}
