package check

import (
	"cmp"
	"errors"
	"iter"
	"slices"

	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/internal/sql/literal"
)

// slot is a column of one write, or a place inside a complex one, with all that may be stored
// there. Hive brings those values to a common type, and converts that to the column's.
type slot struct {
	target *target
	field  field
	typ    *hivetype.Type
	// outer is the slot of the complex value that this one is inside, and members are those inside this one.
	outer   *slot
	members []*slot
	// hasSingleton tells that one of the values is an array of one element.
	hasSingleton bool

	// arguments have the form bound or boundCells, and fitted holds their values in turn.
	arguments []*origin
	fitted    []literal.Value
	converted []*origin
	others    []*origin
	// hasOtherUse tells that the statement may do more with some of the values than store them.
	hasOtherUse bool
	seen        map[*origin]bool
	// loneSpellings is what the function of that name returns for a key, or nil until it is needed.
	loneSpellings map[string]bool

	// leader is a slot that shares an argument with this one, or nil. See [slot.family].
	leader *slot
	// isFixed tells, for a family, that its arguments must keep their types, and needsTypes that they must not.
	isFixed, needsTypes bool
}

func (s *slot) addOther(o *origin, w way) {
	o.isInSource = o.isInSource || w.inSource
	s.others, s.hasOtherUse = append(s.others, o), s.hasOtherUse || w.hasOtherUse
}

// family returns the one slot that stands for all that share arguments. They are sent in one way.
func (s *slot) family() *slot {
	for s.leader != nil {
		s.leader, s = cmp.Or(s.leader.leader, s.leader), s.leader
	}
	return s
}

func (s *slot) join(other *slot) {
	if a, b := s.family(), other.family(); a != b {
		a.leader = b
	}
}

// cell is one value of an argument, and its place.
type cell struct {
	literal.Value
	marker, row int
}

// valuesIn yields the values of the slot's arguments.
func (c *checker) valuesIn(s *slot) iter.Seq[cell] {
	return func(yield func(cell) bool) {
		for _, o := range s.arguments {
			for v := range c.valuesOf(o) {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// valuesOf yields the values of an origin of the form bound or boundCells.
func (c *checker) valuesOf(o *origin) iter.Seq[cell] {
	return func(yield func(cell) bool) {
		if o.form == bound {
			yield(cell{*c.valueAt(o.marker), o.marker, o.row})
			return
		}
		for i := range o.table.value.Items {
			row := o.row
			if row > 0 {
				row += i
			}
			if !yield(cell{*o.table.at(i, o.cell), o.marker, row}) {
				return
			}
		}
	}
}

// settle judges every value, and decides for each family of slots whether its arguments get the column's type.
func (p *writePlan) settle() error {
	var first *refusal
	for _, s := range p.slots {
		if r := p.fitAll(s); r != nil && (first == nil || cmp.Or(r.marker-first.marker, r.row-first.row) < 0) {
			first = r
		}
	}
	if first != nil {
		return p.refuse(first)
	}
	for _, s := range p.slots {
		if r := p.checkNeighbours(s); r != nil {
			return p.refuse(r)
		}
		family := s.family()
		family.isFixed = family.isFixed || !p.mayRetype(s) || !isSameType(p.sentType(s), p.sentType(family))
	}
	for _, s := range p.slots {
		family := s.family()
		if !family.isFixed && (s.outer != nil || len(p.misfits(s)) == 0) {
			family.needsTypes = true
		} else if r := p.firstAltered(s); r != nil && family.isFixed {
			p.lacksColumns = true
			return p.refuse(r)
		} else if r != nil {
			family.needsTypes = true
		}
	}
	return nil
}

// mayRetype reports whether giving the slot's arguments its type changes nothing but what is stored.
func (p *writePlan) mayRetype(s *slot) bool {
	if s.typ.Kind >= hivetype.KindArray {
		return true // Hive converts no complex value, so that with another type the statement would fail
	}
	cannotCast := func(o *origin) bool { return o.tokens.IsEmpty() || o.isLabel && o.isInSource || o.form == untold }
	return !s.hasOtherUse && !slices.ContainsFunc(p.misfits(s), cannotCast)
}

// misfits returns the slot's other expressions whose types may not go with an argument of the column's type.
func (p *writePlan) misfits(s *slot) (misfits []*origin) {
	t := p.sentType(s)
	for _, o := range s.others {
		if t.Kind < hivetype.KindArray && (o.typ == nil || !goesWith(o.typ, t, s.outer != nil)) {
			misfits = append(misfits, o)
		}
	}
	return misfits
}

// fitAll fills in s.fitted, or returns the first value that is refused.
func (p *writePlan) fitAll(s *slot) *refusal {
	count := len(s.arguments)
	for _, o := range s.arguments {
		if o.form == boundCells {
			count += len(o.table.value.Items) - 1
		}
	}
	s.fitted = make([]literal.Value, 0, count)
	for c := range p.valuesIn(s) {
		fitted, err := p.fit(s, c.Value)
		if err != nil {
			return &refusal{s, c.marker, c.row, err}
		}
		s.fitted = append(s.fitted, fitted)
	}
	for _, o := range s.converted {
		if v, known := p.valueOf(o); known {
			if _, err := p.fit(s, v); err != nil {
				return &refusal{s, o.marker, o.row, err}
			}
		}
	}
	return nil
}

// valueOf returns the value of one argument, or of a CAST of it. What a CAST does with a
// value that its type does not hold is the program's business, and is not known.
func (c *checker) valueOf(o *origin) (v literal.Value, known bool) {
	if v = *c.valueAt(o.marker); o.form != converted {
		return v, true
	}
	writer := c.Writer()
	writer.NoRounding = false
	v, err := writer.Fit(v, o.typ)
	return v, err == nil
}

// fit returns what to send for a value, or says why the table would not give it back.
func (c *checker) fit(s *slot, v literal.Value) (literal.Value, error) {
	if s.field.isKey() {
		return c.fitKey(s, v)
	}
	fitted, err := c.Writer().Fit(v, s.typ)
	if err != nil {
		return fitted, err
	}
	whole := fitted
	if s.outer != nil {
		if whole, err = c.Writer().Fit(s.enclose(v), s.field.typ); err != nil {
			return fitted, err
		}
		fitted = s.extract(whole) // which is written with its type, as Hive converts no complex value
	}
	if err := s.target.judge.CheckValue(s.field.index, whole); err != nil {
		return fitted, c.aboutValue(fitted, err)
	}
	return fitted, nil
}

// enclose returns a value for the whole column that has v in the slot's place, and nothing else that a table could mind.
func (s *slot) enclose(v literal.Value) literal.Value {
	if s.outer == nil {
		return v
	}
	t := s.outer.typ
	whole := literal.Value{Kind: literal.List + literal.Kind(t.Kind-hivetype.KindArray)}
	for i := range t.Members {
		if t.Kind == hivetype.KindStruct {
			whole.Items = append(whole.Items, literal.Value{Kind: literal.String, Text: t.Members[i].Name})
		}
		if s.outer.members[i] == s {
			whole.Items = append(whole.Items, v)
		} else {
			whole.Items = append(whole.Items, plainValue(&t.Members[i].Type))
		}
	}
	if t.Kind == hivetype.KindArray && !s.outer.hasSingleton {
		whole.Items = append(whole.Items, plainValue(s.typ))
	}
	return s.outer.enclose(whole)
}

// extract undoes enclose.
func (s *slot) extract(whole literal.Value) literal.Value {
	if s.outer == nil {
		return whole
	}
	i := slices.Index(s.outer.members, s)
	if s.outer.typ.Kind == hivetype.KindStruct {
		i = 2*i + 1
	}
	return s.outer.extract(whole).Items[i]
}

// plainValue returns a value that a scalar type holds in any table, or else NULL.
func plainValue(t *hivetype.Type) literal.Value {
	switch {
	case isText(t.Kind):
		return literal.Value{Kind: literal.String, Text: "a"}
	case isNumber(t.Kind):
		return literal.Value{Kind: literal.Integer, Text: "0"}
	case t.Kind == hivetype.KindBoolean:
		return literal.Value{Kind: literal.Boolean, Text: "true"}
	case t.Kind == hivetype.KindBinary:
		return literal.Value{Kind: literal.Binary, Text: "a"}
	case isWallClock(t.Kind), t.Kind == hivetype.KindTimestampLocalTZ:
		return literal.Value{Kind: literal.Date, Text: "2000-01-01"}
	}
	return literal.Value{}
}

// firstAltered returns the first value that might not be stored as it was fitted, if the arguments kept their types.
func (p *writePlan) firstAltered(s *slot) *refusal {
	var common literal.Common
	var kind literal.Kind
	isMixed := len(p.misfits(s)) > 0
	for c := range p.valuesIn(s) {
		if err := common.Add(c.Value); err != nil {
			return &refusal{s, c.marker, c.row, p.aboutValue(c.Value, err)}
		}
		kind = cmp.Or(kind, c.Kind)
		isMixed = isMixed || c.Kind != literal.Null && c.Kind != kind && !isNumber(p.sentType(s).Kind)
	}
	i := 0
	for c := range p.valuesIn(s) {
		if !p.convertsAlike(c.Value, s.fitted[i], s) {
			return &refusal{s, c.marker, c.row, p.aboutValue(c.Value, errKeepsType)}
		}
		if isMixed && !survivesCommonType(c.Value, p.sentType(s)) {
			return &refusal{s, c.marker, c.row, p.aboutValue(c.Value, errCommonType)}
		}
		i++
	}
	return nil
}

var (
	errKeepsType = errors.New("the statement has another use for it, so it keeps its type, from which Hive " +
		"might not convert it exactly; bind it with the column's type, as hivetype.As does")
	errCommonType = errors.New("it shares a column with values of another type, or of one that is not known, " +
		"and Hive might alter it to bring them to one type; CAST those to the column's type")
)

// amend has the fitted values sent, with a CAST round what would not go with them.
func (p *writePlan) amend() error {
	if p.Values == nil {
		p.Values = make(map[int]literal.Value, len(p.Markers))
	}
	for _, s := range p.slots {
		if family := s.family(); family.isFixed || !family.needsTypes || s.arguments == nil {
			continue
		}
		if err := p.checkRespelt(s); err != nil {
			return err
		}
		fitted := s.fitted
		for _, o := range s.arguments {
			if o.form == bound {
				p.sendAs(o.marker, fitted[0])
				fitted = fitted[1:]
				continue
			}
			height := len(o.table.value.Items)
			if !o.table.isExcerpt {
				o.table.amend(o.cell, fitted[:height])
				p.sendAs(o.marker, o.table.value)
			}
			fitted = fitted[height:]
		}
		for _, o := range p.misfits(s) {
			p.Casts = append(p.Casts, Cast{o.tokens, p.sentType(s)})
		}
	}
	slices.SortFunc(p.Casts, func(a, b Cast) int { return a.From - b.From })
	p.Casts = slices.CompactFunc(p.Casts, func(a, b Cast) bool { return a.Range == b.Range })
	return nil
}
