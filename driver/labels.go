package driver

import (
	"errors"
	"strconv"
	"strings"
)

// Labels is how the columns of a result are named.
type Labels uint8

const (
	// ServerLabels are those that Hive sends, in which an alias is in lower case.
	ServerLabels Labels = iota
	// WrittenLabels spell a column's alias as the query does. A column without one,
	// or that cannot be told for sure from another, keeps the server's label.
	WrittenLabels
)

// String returns the value of the DSN key labels.
func (l Labels) String() string {
	switch l {
	case ServerLabels:
		return "server"
	case WrittenLabels:
		return "written"
	}
	return "Labels(" + strconv.Itoa(int(l)) + ")"
}

func parseLabels(text string) (Labels, error) {
	for _, l := range []Labels{ServerLabels, WrittenLabels} {
		if strings.EqualFold(text, l.String()) {
			return l, nil
		}
	}
	return 0, errors.New("want server or written")
}
