package outline

import (
	"cmp"
	"encoding/hex"
	"errors"
	"slices"
	"strings"

	"github.com/hiveq/hiveq/internal/sql/lex"
	"github.com/hiveq/hiveq/internal/sql/standard"
)

// Construct is standard SQL that Hive lacks, with the HiveQL that takes its place. Two
// constructs do not overlap, unless one lies within a part or an operand of the other.
type Construct struct {
	lex.Range
	// Template has $1 and so on for the Parts, and $0 for what is made of the Operands.
	Template standard.Template
	Parts    []lex.Range
	Kind     ConstructKind
	Operands [2]lex.Range
	// IsSorted tells that a [RowLimit] comes right after an ORDER BY.
	IsSorted bool
	// IsSortedByPosition tells that the rows of a [RowLimit] are sorted as by ORDER BY 1.
	IsSortedByPosition bool
	// IsInExists tells that a [RowLimit] skips no rows and ends the query of an EXISTS, so that only a count of 0 matters.
	IsInExists bool
}

// ConstructKind tells what the operands of a [Construct] are.
type ConstructKind uint8

// The kinds of construct.
const (
	// Plain has no operands.
	Plain ConstructKind = iota
	// DateValue and TimestampValue have a string or a marker.
	DateValue
	TimestampValue
	// Pattern has that of a LIKE, which is any expression, and its escape, a string or a marker.
	Pattern
	// RowLimit has the number of rows to skip, and the number to keep. Each is a token, or empty.
	RowLimit
)

// Mentioned is a name in an expression that may start with that of a table.
type Mentioned struct {
	// Range is without the .* of a star.
	lex.Range
	IsStar bool
	Scope  *Scope
}

// TypeText returns Hive's name for the type of a CAST, given by its tokens.
func (s *Statement) TypeText(tokens lex.Range) string {
	if text, translated := s.Types[tokens]; translated {
		return text
	}
	return s.Span(tokens)
}

// refuse gives up on the statement. Moving to its end ends every production in progress.
func (r *reader) refuse(token int, err error) {
	if r.refusal == nil {
		r.refusal = &Error{token, err}
	}
	r.seek(r.Len())
}

// replace lists a plain construct that started at token start and has just ended.
func (r *reader) replace(start int, template standard.Template, parts ...lex.Range) {
	r.Constructs = append(r.Constructs, Construct{Range: r.since(start), Template: template, Parts: parts})
}

func (r *reader) sortConstructs() {
	slices.SortFunc(r.Constructs, func(a, b Construct) int { return cmp.Or(a.From-b.From, b.To-a.To) })
}

func (r *reader) giveType(tokens lex.Range, hiveType string) {
	if r.Types == nil {
		r.Types = map[lex.Range]string{}
	}
	r.Types[tokens] = hiveType
}

// mentioned lists a name that has dots, or is a marker, which may stand for such a name.
func (r *reader) mentioned(name lex.Range, isStar bool) {
	mayHaveTable := isStar || name.To-name.From > 1 || r.Kind(name.From) == lex.Marker
	if r.syntax.Standard && r.scope != nil && mayHaveTable {
		r.Mentioned = append(r.Mentioned, Mentioned{name, isStar, r.scope})
	}
}

// atStandardOperand reports whether an operand starts here that may hold a construct. It is
// for syntax that is not understood otherwise.
func (r *reader) atStandardOperand() bool {
	return r.syntax.Standard && (r.atEscape() || r.atHexString() || r.at("CAST", "(") ||
		r.scope != nil && r.atName() && r.peek(1) == "." && r.peek(3) == ".")
}

func (r *reader) atHexString() bool {
	return r.word == "X" && r.syntax.Standard && r.Kind(r.pos+1) == lex.String && r.Touches(r.pos)
}

// hexString reads X string. The standard allows spaces between the digits.
func (r *reader) hexString() Expr {
	start := r.pos
	r.next()
	text, _ := lex.StringValue(r.Text(r.take(Constant)), r.syntax)
	digits := strings.ReplaceAll(text, " ", "")
	if _, err := hex.DecodeString(digits); err != nil {
		r.refuse(start, errors.New("a binary string, X'...', takes pairs of hexadecimal digits"))
	}
	r.replace(start, standard.Template("unhex('"+digits+"')"))
	return Expr{Range: r.since(start), Constant: true}
}

// standardType reads a type of text or bytes in a CAST, if one comes next.
//
//	words [ "(" (number | MAX) ")" ]
func (r *reader) standardType() bool {
	if !r.syntax.Standard {
		return false
	}
	t, found := standard.FindCastType(r.at)
	if !found || (t.Name == "VARCHAR" || t.Name == "CHAR") && r.peek(1) == "(" && r.peek(2) != "MAX" {
		return false
	}
	start, length := r.pos, ""
	r.seek(r.pos + len(strings.Fields(t.Name)))
	if r.word == "(" {
		length = r.peek(1)
		if r.peek(2) != ")" || length != "MAX" && r.Kind(r.pos+1) != lex.Number {
			r.refuse(r.pos, errors.New("the length of "+t.Name+" must be a number or MAX"))
		}
		r.seek(r.pos + 3)
	}
	hiveType, err := t.Hive(length)
	if err != nil {
		r.refuse(start, err)
	}
	r.replace(start, standard.Template(hiveType))
	r.giveType(r.since(start), hiveType)
	return true
}

// like reads the following, and reports whether it is constant. A subject that is
// known is cast to STRING, as LIKE does by itself and RLIKE does not.
//
//	LIKE concatenation [ESCAPE escape | "{" ESCAPE escape "}"]
func (r *reader) like(subject Expr, negated bool) bool {
	start := r.pos
	subject = r.afterNot(subject)
	r.next()
	pattern := r.concatenation()
	isBraced := r.at("{", "ESCAPE")
	// With nothing after it, ESCAPE is an alias.
	if !r.syntax.Standard || !isBraced && (r.word != "ESCAPE" || r.endsLabel(r.pos+1)) {
		return pattern.Constant
	}
	r.accept("{")
	r.next()
	escape := r.concatenation()
	switch kind, first := r.Kind(escape.From), r.wordAt(pattern.From); {
	case pattern.IsEmpty() || pattern.Kind == Opaque || first == "ANY" || first == "ALL":
		r.refuse(start, errors.New("LIKE with ESCAPE needs one pattern, and this one is not understood"))
	case escape.Range != lex.One(escape.From) || kind != lex.String && kind != lex.Marker:
		r.refuse(escape.From, errors.New("ESCAPE is translated only with a string or a marker"))
	case isBraced && !r.accept("}"):
		r.refuse(r.pos, errors.New("{escape} lacks its closing brace"))
	}
	c := Construct{Range: r.since(start), Template: "RLIKE $0", Kind: Pattern}
	c.Operands = [2]lex.Range{pattern.Range, escape.Range}
	if negated {
		c.From, c.Template = start-1, "NOT RLIKE $0"
	}
	if !subject.IsEmpty() && subject.To == c.From && subject.Kind != Opaque {
		c.From, c.Template, c.Parts = subject.From, "CAST($1 AS STRING) "+c.Template, []lex.Range{subject.Range}
	}
	r.Constructs = append(r.Constructs, c)
	return pattern.Constant
}
