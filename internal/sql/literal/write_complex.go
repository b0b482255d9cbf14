package literal

import (
	"errors"
	"reflect"
	"strings"

	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/internal/sql/lex"
)

var constructors = [...]string{"array(", "map(", "named_struct("}

// appendComplex appends a value whose types have been checked at every depth.
func (w Writer) appendComplex(dst []byte, v Value) (_ []byte, err error) {
	if v.Kind == Null {
		if t, known := v.hiveType(); known {
			return w.appendNull(dst, t), nil // a bare one would make its place VOID, which no table has
		}
	}
	if v.Kind < List {
		return w.Append(dst, v)
	}
	if len(v.Items) == 0 {
		return w.appendEmpty(dst, v)
	}
	if v.Kind == Map && w.repeatsAKey(v) {
		return nil, errRepeatedKey
	}
	if err := v.checkFieldNames(); err != nil {
		return nil, err
	}
	dst = append(dst, constructors[v.Kind-List]...)
	for i, item := range v.typedItems() {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		if dst, err = w.appendComplex(dst, item); err != nil {
			return nil, err
		}
	}
	return append(dst, ')'), nil
}

var errRepeatedKey = errors.New("two keys of the map are the same value in Hive")

// repeatsAKey finds keys such as 1e6 and 1000000, or two instants with one clock reading.
func (w Writer) repeatsAKey(m Value) bool {
	seen := make(map[string]bool, len(m.Items)/2)
	for i := 0; i < len(m.Items); i += 2 {
		text, err := w.Text(m.Items[i])
		if number, err := hivetype.ParseDecimal(text); err == nil && m.Items[i].Kind.isNumber() {
			text = number.String()
		}
		if seen[text] && err == nil { // writing the key will report that error
			return true
		}
		seen[text] = true
	}
	return false
}

// appendNull appends a NULL of type t. For a complex type it uses if(), which
// works on every supported version.
func (w Writer) appendNull(dst []byte, t hivetype.Type) []byte {
	if t.Kind < hivetype.KindArray {
		return w.appendSample(dst, t)
	}
	return append(w.appendSample(append(dst, "if(FALSE, "...), t), ", NULL)"...)
}

// appendSample appends some value of type t.
func (w Writer) appendSample(dst []byte, t hivetype.Type) []byte {
	if t.Kind < hivetype.KindArray {
		return append(dst, "CAST(NULL AS "+strings.ToUpper(t.String())+")"...)
	}
	dst = append(dst, constructors[t.Kind-hivetype.KindArray]...)
	for i, member := range t.Members {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		if t.Kind == hivetype.KindStruct {
			dst = append(lex.AppendString(dst, member.Name, w.Escaping), ", "...)
		}
		dst = w.appendSample(dst, member.Type)
	}
	return append(dst, ')')
}

// appendEmpty appends an ARRAY or a MAP with nothing in it. To Hive, array() and
// map() hold strings.
func (w Writer) appendEmpty(dst []byte, v Value) ([]byte, error) {
	t, known := v.hiveType()
	ofStrings := true
	for _, member := range t.Members {
		ofStrings = ofStrings && member.Type.Kind == hivetype.KindString
	}
	switch {
	case !known && v.source.Elem().Kind() != reflect.Interface:
		return nil, errors.New("the value is empty, and its Go type does not tell its Hive type; give that with hivetype.As")
	case ofStrings:
		return append(dst, constructors[v.Kind-List]+")"...), nil
	case v.Kind == Map:
		return nil, errors.New("HiveQL has no empty MAP but of strings; pass nil for NULL")
	case w.NoArraySlice: // a NULL map has no values, and GenericUDFMapValues returns those
		dst = w.appendSample(append(dst, "map_values(if(FALSE, map(0, "...), t.Members[0].Type)
		return append(dst, "), NULL))"...), nil
	}
	return append(w.appendSample(append(dst, "array_slice("...), t), ", 0, 0)"...), nil
}
