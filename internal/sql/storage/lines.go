package storage

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// lines is the way of a row's text into a file and back: its encoding, and for
// TextInputFormat its line. Other input formats keep any bytes.
type lines struct {
	*Judge
	// charset is nil for UTF-8.
	charset *charset
	// end is what the writer puts after each row.
	end string
}

// newLines takes whether the SerDe heeds serialization.encoding.
func newLines(j *Judge, encodes bool) lines {
	l := lines{Judge: j, end: string([]byte{j.delimiter('\n', "line.delim")})}
	if name, given := j.table.Properties["serialization.encoding"]; given && encodes {
		l.charset = charsetNamed(name)
	}
	return l
}

// delimiter reads the first of some properties that is set, as LazyUtils.getByte
// does: a number, or else the low byte of the first character.
func (j *Judge) delimiter(standard byte, properties ...string) byte {
	for _, name := range properties {
		value, given := j.table.Properties[name]
		if n, err := strconv.ParseInt(value, 10, 8); err == nil {
			return byte(n)
		}
		if value != "" {
			return byte(firstChar(value))
		}
		if given {
			break
		}
	}
	return standard
}

// firstChar is Java's charAt(0).
func firstChar(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	if high, _ := utf16.EncodeRune(r); high != utf8.RuneError {
		return high
	}
	return r
}

const recordDelimiter = "textinputformat.record.delimiter"

// readerEnd returns what ends a row for the reader, or "" for any line break. The
// session is asked only if the table writes an unusual end, as the two must agree.
func (l lines) readerEnd() string {
	if l.end == "\n" || l.end == "\r" {
		return l.table.Properties[recordDelimiter]
	}
	return l.propertyOrSetting(recordDelimiter)
}

// checkRowsWith takes the text between two columns.
func (l lines) checkRowsWith(between string) error {
	if err := l.check(between, false); err != nil && len(l.table.Columns) > 1 {
		return fmt.Errorf("the separator %q of the columns does not survive: %w", between, err)
	}
	if !l.isTextInput() {
		return nil
	}
	if reader := l.readerEnd(); reader != l.end && (reader != "" || l.end != "\n" && l.end != "\r") {
		return fmt.Errorf("the table ends a row with %q when it writes and with %q when it reads, so rows "+
			"would run together; give line.delim and %s the same character", l.end, cmp.Or(reader, "\n"), recordDelimiter)
	}
	return nil
}

// check says why the text of a cell would not come back from the file.
func (l lines) check(text string, startsRow bool) error {
	if l.charset != nil {
		var err error
		if text, err = l.charset.encode(text, l.table.Writer.NoRounding); err != nil {
			return err
		}
	}
	if !l.isTextInput() {
		return nil
	}
	switch end := l.readerEnd(); {
	case end == "" && strings.ContainsAny(text, "\r\n"):
		return l.inText("a line break in a value makes two rows", useORC)
	case end != "" && strings.Contains(text, end):
		return l.inText(fmt.Sprintf("%q in a value makes two rows", end), useORC)
	case startsRow && strings.HasPrefix(text, "\uFEFF"):
		return l.inText("U+FEFF at the start of a file is dropped as a byte order mark", "remove it, or "+useORC)
	}
	return nil
}
