package binding

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/hiveq/hiveq/internal/sql/lex"
)

// Binding is a template with its arguments.
type Binding struct {
	*Template
	// Arguments has an entry for each parameter, or is nil while they are not known.
	Arguments []Argument
}

// ArgumentAt returns the argument of the marker at a token. It returns nil for
// any other token, and while the arguments are not known.
func (b Binding) ArgumentAt(token int) *Argument {
	if b.Arguments == nil || b.Kind(token) != lex.Marker {
		return nil
	}
	return &b.Arguments[b.MarkersIn(lex.One(token))[0].Parameter]
}

// Names returns the parts of the name that some tokens spell, with dots between
// them, or of each name if one is a marker for a list of names. It returns none
// for a name that is not known, as one with a variable is only to the server.
func (b Binding) Names(tokens lex.Range) [][]string {
	var parts []string
	for i := tokens.From; i < tokens.To; i += 2 {
		switch b.Kind(i) {
		case lex.Word, lex.BareName, lex.QuotedName:
			if lex.HasVariable(b.Text(i)) {
				return nil
			}
			parts = append(parts, lex.Name(b.Text(i)))
			continue
		}
		arg := b.ArgumentAt(i)
		if arg == nil {
			return nil
		}
		if len(arg.Names) != 1 {
			var all [][]string
			for _, name := range arg.Names {
				all = append(all, slices.Concat(parts, name.Parts()))
			}
			return all
		}
		parts = append(parts, arg.Names[0].Parts()...)
	}
	if parts == nil {
		return nil
	}
	return [][]string{parts}
}

// Name is Names for tokens that must spell one name. It returns nil if they do not.
func (b Binding) Name(tokens lex.Range) []string {
	if names := b.Names(tokens); len(names) == 1 {
		return names[0]
	}
	return nil
}

// ArgumentError places err at a token, and says which argument it is about if
// that token is a marker.
func (t *Template) ArgumentError(token int, err error) error {
	for _, marker := range t.MarkersIn(lex.One(token)) {
		err = fmt.Errorf("argument %s: %w", t.ParameterName(marker.Parameter), err)
	}
	return ErrorAt(token, err)
}

// ParameterName is what a message calls a parameter: its :name, or its number from 1.
func (t *Template) ParameterName(parameter int) string {
	if name := t.Parameters[parameter].Name; name != "" {
		return ":" + name
	}
	return strconv.Itoa(parameter + 1)
}
