package check

import (
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/hiveq/hiveq/internal/sql/binding"
	"github.com/hiveq/hiveq/internal/sql/lex"
	"github.com/hiveq/hiveq/internal/sql/literal"
	"github.com/hiveq/hiveq/internal/sql/outline"
	"github.com/hiveq/hiveq/internal/sql/storage"
	"github.com/hiveq/hiveq/partition"
)

// checkPassingValues refuses an argument that can reach files which would alter it, by a way
// that [checker.checkWrites] does not follow: through a function or unknown syntax, or into
// a new table, a directory or a table whose columns are not known.
func (c *checker) checkPassingValues() error {
	writes := c.Writes
	if d := c.Definition; d != nil && d.Query != nil && d.Object != outline.ViewObject {
		writes = []outline.Write{{Rows: d.Query, Storage: d}}
	}
	if c.catalog == nil || len(writes) == 0 || !slices.ContainsFunc(c.Markers, c.isUnjudged) {
		return nil
	}
	g := guard{tracer: newTracer(c), cleared: map[*Table]bool{}}
	for _, write := range writes {
		if err := g.checkWrite(write); err != nil {
			return err
		}
	}
	return nil
}

// judgement tells that the value of a marker has been judged for a table. That is nil
// if the marker stands in the write itself, and so leads nowhere else.
type judgement struct {
	marker int
	table  *target
}

func (c *checker) markJudged(marker int, table *target, inSource bool) {
	if c.judged == nil {
		c.judged = map[judgement]bool{}
	}
	if !inSource {
		table = nil
	}
	c.judged[judgement{marker, table}] = true
}

func (c *checker) isUnjudged(marker binding.Marker) bool {
	return !c.Arguments[marker.Parameter].IsName() && !c.judged[judgement{marker: marker.Token}]
}

// guard is the state of checkPassingValues.
type guard struct {
	*tracer
	// cleared holds the tables that can take every argument of the statement.
	cleared map[*Table]bool
}

// destination is where the rows of one write are stored.
type destination struct {
	judge *storage.Judge
	// fields has one for each column of the rows, or is nil if that is not known.
	fields []field
	// target is nil unless the table and its columns are known.
	target *target
}

func (g *guard) checkWrite(write outline.Write) error {
	flows, traced := g.trace(write.Rows, allColumns)
	if !traced {
		_, table, err := g.table(write.Table)
		if err != nil || g.cleared[table] && table != nil {
			return err
		}
		g.cleared[table], flows = true, g.everyFlow()
	}
	if flows = slices.DeleteFunc(flows, g.isHarmless); len(flows) == 0 {
		return nil
	}
	to, err := g.destinationOf(write)
	if to == nil {
		return err
	}
	if i := slices.IndexFunc(flows, func(f flow) bool { return !f.isPart }); i >= 0 && write.Storage != nil {
		if err := to.judge.CheckRows(); err != nil {
			return errorAt(flows[i].Token, err)
		}
	}
	suspects, byColumn := g.suspectsByColumn(write, to)
	if !byColumn {
		suspects = g.suspects(to, storage.AnyColumn, flows)
	}
	guilty, err := g.firstDamaged(to, suspects)
	if guilty == nil {
		return err
	}
	return g.ArgumentError(guilty.Token, guilty.damage)
}

// isHarmless tells a name, what has been judged, and what has no text to pass on to a function's result.
func (g *guard) isHarmless(f flow) bool {
	return !g.isUnjudged(f.Marker) || f.isPart && !hasText(&g.Arguments[f.Parameter].Value)
}

func hasText(v *literal.Value) bool {
	for i := range v.Items {
		if hasText(&v.Items[i]) {
			return true
		}
	}
	return v.Kind == literal.String || v.Kind == literal.Binary
}

// destinationOf returns nil if the storage is not known.
func (g *guard) destinationOf(write outline.Write) (*destination, error) {
	if write.Storage != nil {
		return g.newDestination(write), nil
	}
	name, table, err := g.table(write.Table)
	if table == nil {
		return nil, err
	}
	t, err := g.targetOf(write)
	if t == nil {
		return &destination{judge: g.judgeOf(name, table)}, err
	}
	fields, _ := g.fieldsOf(write, t) // the server refuses a column that the table lacks
	return &destination{t.judge, fields, t}, nil
}

// suspect is a flow whose argument a column cannot hold as it is.
type suspect struct {
	flow
	column int
	// damage is nil if the argument does harm only where the constant call gives it back whole.
	damage error
}

// suspectsByColumn traces each column by itself, and reports whether it could.
func (g *guard) suspectsByColumn(write outline.Write, to *destination) (suspects []suspect, ok bool) {
	if to.fields == nil || len(write.Rows.Branches) == 0 || !g.step(len(to.fields)) {
		return nil, false
	}
	for position, column := range to.fields {
		if column.isKey() && write.Storage == nil { // checkWrites has seen to it
			continue
		}
		flows, traced := g.trace(write.Rows, position)
		if !traced {
			return nil, false
		}
		if flows = slices.DeleteFunc(flows, g.isHarmless); column.isKey() {
			suspects = append(suspects, g.defaultKeys(flows)...)
		} else {
			suspects = append(suspects, g.suspects(to, column.index, flows)...)
		}
	}
	slices.SortStableFunc(suspects, func(a, b suspect) int { return a.Token - b.Token })
	return suspects, true
}

// defaultKeys is suspects for a partition key of a new table, whose value names a directory and is in no file.
func (g *guard) defaultKeys(flows []flow) (suspects []suspect) {
	for _, f := range flows {
		v := g.Arguments[f.Parameter].Value
		isUnchanged := !f.isPart && f.constant.IsEmpty()
		if isUnchanged && v.Kind == literal.String && (v.Text == "" || v.Text == partition.Default) {
			suspects = append(suspects, suspect{flow: f, damage: g.aboutValue(v, errDefaultPartition)})
		}
	}
	return suspects
}

func (g *guard) suspects(to *destination, column int, flows []flow) (suspects []suspect) {
	for _, f := range flows {
		if !f.isPart && g.judged[judgement{f.Token, to.target}] {
			continue
		}
		v, way := g.Arguments[f.Parameter].Value, storage.Passage{Depth: f.depth, IsPart: f.isPart}
		if f.isOnlyElement {
			v, way.Depth = literal.Value{Kind: literal.List, Items: []literal.Value{v}}, way.Depth-1
		}
		s := suspect{f, column, to.judge.CheckPassing(column, v, way)}
		way.IsPart = f.constant.isPart
		if s.damage != nil || !f.constant.IsEmpty() && to.judge.CheckPassing(column, v, way) != nil {
			suspects = append(suspects, s)
		}
	}
	return suspects
}

// evaluatedAtOnce is how many expressions one query asks the server for.
const evaluatedAtOnce = 500

// firstDamaged returns the first suspect that cannot be cleared, or nil. A function
// may take out what is harmful, so the server is asked for the value of a
// constant expression, which is then judged in the argument's place.
func (g *guard) firstDamaged(to *destination, suspects []suspect) (*suspect, error) {
	if i := slices.IndexFunc(suspects, func(s suspect) bool { return s.constant.IsEmpty() }); i >= 0 {
		return &suspects[i], nil
	}
	suspects = slices.CompactFunc(suspects, func(a, b suspect) bool {
		return a.constant == b.constant && a.column == b.column && (a.damage == nil) == (b.damage == nil)
	})
	for batch := range slices.Chunk(suspects, evaluatedAtOnce) {
		expressions := make([]lex.Range, len(batch))
		for i, s := range batch {
			expressions[i] = s.constant.Range
		}
		values, err := g.catalog.Evaluate(expressions)
		if isDenied(err) {
			continue
		}
		if err != nil {
			return nil, errorAt(expressions[0].From, fmt.Errorf("asking the server for this value: %w", err))
		}
		for i, s := range batch {
			if len(values) == len(batch) {
				s.damage = s.damageTo(values[i], to.judge)
			}
			if s.damage != nil {
				return &s, nil
			}
		}
	}
	return nil, nil
}

// damageTo judges the strings in the printed value of the suspect's constant call.
func (s suspect) damageTo(printed string, judge *storage.Judge) error {
	// The server has put the value in an array, which is one level more.
	for text, depth := range printedStrings(printed, s.constant.depth-1) {
		way := storage.Passage{Depth: depth, IsPart: s.constant.isPart}
		if err := judge.CheckPassing(s.column, literal.Value{Kind: literal.String, Text: text}, way); err != nil {
			return err
		}
	}
	return nil
}

// printedStrings yields each string in a complex value as Hive prints it, which is JSON but for
// map keys and BINARY values. With it comes its depth, given that of the value itself.
func printedStrings(text string, depth int) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for i := 0; i < len(text); i++ {
			switch text[i] {
			case '[', '{':
				depth++
			case ']', '}':
				depth--
			case '"':
				quoted, err := strconv.QuotedPrefix(text[i:])
				if err != nil {
					yield(text[i:], max(depth, 1))
					return
				}
				if value, _ := strconv.Unquote(quoted); !yield(value, depth) {
					return
				}
				i += len(quoted) - 1
			}
		}
	}
}
