// Package label gives the columns of a result the spelling of their aliases, which
// Hive returns in lower case. A column that it is not sure of keeps the server's label.
package label

import (
	"slices"
	"strings"

	"github.com/hiveq/hiveq/internal/sql/binding"
	"github.com/hiveq/hiveq/quoting"
)

// Note holds a statement's template, and adds no exported name to a type that embeds it.
type Note struct{ template *binding.Template }

// NewNote returns the Note from which [Written] reads template.
func NewNote(template *binding.Template) Note { return Note{template} }

func (n Note) labelled() *binding.Template { return n.template }

// Written returns the labels for the result of a statement that embeds a [Note], given
// the arguments that it ran with and the labels that the server sent.
func Written(statement interface{ labelled() *binding.Template }, args []any, server []string) []string {
	template := statement.labelled()
	if template == nil || template.Result == nil {
		return server
	}
	columns := newFinder(template.BindNames(args)).query(template.Result)
	labels := slices.Clone(server)
	if len(columns) == len(server) && !slices.ContainsFunc(columns, column.isGap) {
		for i, c := range columns {
			if c.alias != "" {
				prefix, _ := c.match(server[i])
				labels[i] = prefix + c.alias
			}
		}
		return labels
	}

	// Positions hold up to the first gap, and from the last one on.
	first, end := slices.IndexFunc(columns, column.isGap), len(columns)
	for end > 0 && !columns[end-1].isGap() {
		end--
	}
	after := len(columns) - end
	if first < 0 || first+after > len(server) {
		return server
	}
	for i, c := range columns[:first] {
		c.respell(&labels[i])
	}
	for i, c := range columns[end:] {
		c.respell(&labels[len(labels)-after+i])
	}
	respellByName(columns[first:end], labels[first:len(labels)-after])
	return labels
}

// match reports whether the server's label can be that of c. It returns the table's
// prefix, which a label has under hive.resultset.use.unique.column.names.
func (c column) match(label string) (prefix string, ok bool) {
	for _, text := range []string{label, withoutNumber(label)} {
		if quoting.Fold(text) == c.name {
			return "", true
		}
		if table, name, found := strings.Cut(text, "."); found && quoting.Fold(name) == c.name {
			return table + ".", true
		}
	}
	return "", false
}

// respell puts c's alias in the place of a label that bears out its position.
func (c column) respell(label *string) {
	if prefix, ok := c.match(*label); ok && c.alias != "" {
		*label = prefix + c.alias
	}
}

// respellByName is for columns whose positions are not known. It finds one only if
// no other label could be its own, with the number that Hive adds to a repeated name.
func respellByName(columns []column, labels []string) {
	places, uses := map[string][]int{}, map[string]int{}
	for i, label := range labels {
		name := quoting.Fold(label)
		_, unprefixed, _ := strings.Cut(name, ".")
		for _, key := range slices.Compact([]string{name, withoutNumber(name), unprefixed, withoutNumber(unprefixed)}) {
			places[key] = append(places[key], i)
		}
	}
	for _, c := range columns {
		uses[c.name]++
	}
	for _, c := range columns {
		if at := places[c.name]; len(at) == 1 && uses[c.name] == 1 {
			c.respell(&labels[at[0]])
		}
	}
}

// withoutNumber takes the _1 off a label such as id_1.
func withoutNumber(label string) string {
	stem := strings.TrimRight(label, "0123456789")
	if name, found := strings.CutSuffix(stem, "_"); found && stem != label {
		return name
	}
	return label
}
