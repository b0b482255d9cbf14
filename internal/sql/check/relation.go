package check

import (
	"slices"
	"strconv"
)

// relation is the columns of a query or of a source, in order.
type relation []column

// column is one column of a relation or, if it is a gap, any number of them.
type column struct {
	// name is in lower case, and "" if it is not known.
	name   string
	origin *origin
	isGap  bool
}

// gapOf stands for columns of which nothing is known, but that they may have any of some origins.
func gapOf(origins ...*origin) relation {
	return relation{{origin: originOf(untold, "", origins...), isGap: true}}
}

// numberedColumns makes a column of each list of origins, and names them col0 or col1 onwards.
func numberedColumns(parts [][]*origin, first int) (columns relation) {
	for i, origins := range parts {
		columns = append(columns, column{name: "col" + strconv.Itoa(first+i), origin: originOf(either, "", origins...)})
	}
	return columns
}

func (columns relation) origins() []*origin {
	origins := make([]*origin, len(columns))
	for i, c := range columns {
		origins[i] = c.origin
	}
	return origins
}

func (columns relation) withoutNames() relation {
	for i := range columns {
		columns[i].name = ""
	}
	return columns
}

// firstGap returns the position of the first gap, or -1.
func (columns relation) firstGap() int {
	return slices.IndexFunc(columns, func(c column) bool { return c.isGap })
}

// resized returns the relation as width columns without gaps. Those after the last gap are
// counted from the right. Whatever lies between two gaps, or in a relation of another width, is untold.
func (columns relation) resized(width int) relation {
	from := columns.firstGap()
	if from < 0 && len(columns) == width {
		return columns
	}
	to := len(columns)
	for to > 0 && !columns[to-1].isGap {
		to--
	}
	if from < 0 || from+len(columns)-to >= width {
		from, to = 0, len(columns)
	}
	unknown := relation{{origin: originOf(untold, "", columns[from:to].origins()...)}}
	return slices.Concat(columns[:from], slices.Repeat(unknown, width-from-len(columns)+to), columns[to:])
}

// sources is the columns that the expressions of one scope can name.
type sources struct {
	// all is what * yields.
	all relation
	// byAlias is what alias.* yields.
	byAlias map[string]relation
	// byName holds each column under its source's alias, and under "".
	byName map[[2]string][]*origin
	// unnamed holds, in the same way, the gaps and the columns whose names are not known.
	unnamed map[string][]*origin
	// hasUnknownAlias tells that any qualifier may mean one of the sources.
	hasUnknownAlias bool
	// found keeps the answers of find.
	found map[[2]string]*origin
}

func (s *sources) add(alias string, columns relation) {
	s.all, s.byAlias[alias] = append(s.all, columns...), append(s.byAlias[alias], columns...)
	for _, c := range columns {
		for _, qualifier := range slices.Compact([]string{"", alias}) {
			if key := [2]string{qualifier, c.name}; c.name == "" {
				s.unnamed[qualifier] = append(s.unnamed[qualifier], c.origin)
			} else {
				s.byName[key] = append(s.byName[key], c.origin)
			}
		}
	}
	s.found = map[[2]string]*origin{}
}

// find returns the origin of a column, or nil if the scope has none such. The alias may be "".
func (s *sources) find(alias, name string) *origin {
	key := [2]string{alias, name}
	if s.byName[key] == nil {
		key[1] = ""
	}
	if found, known := s.found[key]; known {
		return found
	}
	var found *origin
	switch {
	case key[1] != "":
		found = originOf(either, "", s.byName[key]...)
	case s.unnamed[alias] != nil:
		found = originOf(untold, "", s.unnamed[alias]...)
	case alias != "" && s.hasUnknownAlias:
		found = s.any()
	}
	if s.found != nil {
		s.found[key] = found
	}
	return found
}

// any returns an origin that may be any of the columns.
func (s *sources) any() *origin {
	key := [2]string{"", "*"}
	if s.found[key] == nil && s.found != nil {
		s.found[key] = originOf(untold, "", s.all.origins()...)
	}
	if found := s.found[key]; found != nil {
		return found
	}
	return &origin{form: untold}
}
