package storage

import (
	"strings"

	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/internal/sql/literal"
)

// AnyColumn stands for the index of a column that is not known.
const AnyColumn = -1

// Passage is what is known of the way by which a value gets into a column.
type Passage struct {
	// Depth is how many complex values are put round it or, if negative, are taken apart.
	Depth int
	// IsPart tells that a function makes something else of it, which may hold its text.
	IsPart bool
}

// CheckPassing is CheckValue for a value that has not been fitted, as it is not known to go
// straight into the column. Its strings and bytes are tried in every place that the column has for text.
func (j *Judge) CheckPassing(column int, v literal.Value, way Passage) error {
	t := j.typeOf(column)
	if way.Depth == 0 && !way.IsPart {
		if fitted, err := j.table.Writer.Fit(v, t); err == nil {
			return j.CheckValue(column, fitted)
		}
	}
	if value := (typed{&v, unknownType}); value.isComplex() {
		way.Depth++
		for i := range value.size() {
			if err := j.CheckPassing(column, *value.member(i).Value, way); err != nil {
				return err
			}
		}
		return nil
	}
	if t.Kind == hivetype.KindVoid {
		t = likelyType(v, way.Depth)
	}
	if v.Kind != literal.String && v.Kind != literal.Binary {
		if way.IsPart || t != unknownType {
			return nil
		}
		return j.CheckValue(column, v)
	}
	if way.IsPart {
		v.Text = plainText + v.Text + plainText
	}
	err := j.CheckValue(column, sample(t, v.Text))
	if err != nil && j.CheckValue(column, sample(t, plainText)) != nil {
		return nil // the fault is the sample's, and not the text's
	}
	return err
}

// plainText is no separator, and means nothing, in any likely table.
const plainText = "z"

// likelyType is for a column of no known type. A level may be a map, which has two separators.
func likelyType(v literal.Value, depth int) *hivetype.Type {
	t := hivetype.Type{Kind: hivetype.KindString}
	switch v.Kind {
	case literal.String:
	case literal.Binary:
		t.Kind = hivetype.KindBinary
	default:
		return unknownType
	}
	const usualLevels = 7
	for range min(2*depth, usualLevels) {
		t = hivetype.Type{Kind: hivetype.KindArray, Members: []hivetype.Member{{Type: t}}}
	}
	return &t
}

// sample returns a value of type t that has text wherever it can, and otherwise NULL.
func sample(t *hivetype.Type, text string) literal.Value {
	var v literal.Value
	if t.Kind == hivetype.KindArray && len(t.Members) != 1 || t.Kind == hivetype.KindMap && len(t.Members) != 2 {
		return v // a program's own catalog has given a malformed type
	}
	switch t.Kind {
	case hivetype.KindString, hivetype.KindVarchar, hivetype.KindChar:
		return literal.Value{Kind: literal.String, Text: strings.ToValidUTF8(text, "\uFFFD")}
	case hivetype.KindBinary:
		return literal.Value{Kind: literal.Binary, Text: text}
	case hivetype.KindArray: // of two elements, as one alone has troubles of its own
		element := &t.Members[0].Type
		v.Kind, v.Items = literal.List, []literal.Value{sample(element, text), {}}
	case hivetype.KindMap:
		v.Kind, v.Items = literal.Map, []literal.Value{sample(&t.Members[0].Type, text), sample(&t.Members[1].Type, text)}
		if v.Items[0].Kind == literal.Null {
			v.Items[0] = literal.Value{Kind: literal.Integer, Text: "0"}
		}
	case hivetype.KindStruct:
		v.Kind = literal.Struct
		for i, field := range t.Members {
			v.Items = append(v.Items, literal.Value{Kind: literal.String, Text: field.Name}, sample(&t.Members[i].Type, text))
		}
	}
	return v
}
