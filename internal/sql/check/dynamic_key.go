package check

import (
	"errors"
	"fmt"

	"github.com/hiveq/hiveq/hivetype"
	"github.com/hiveq/hiveq/internal/sql/literal"
	"github.com/hiveq/hiveq/partition"
)

var stringType = hivetype.Type{Kind: hivetype.KindString}

// sentType is the type that a slot's arguments are given. Where Hive names a partition by the
// text of a dynamic value as it comes, that is STRING, and the text is the canonical one.
func (c *checker) sentType(s *slot) *hivetype.Type {
	if s.field.isKey() && !c.Facts.ConvertsDynamicKeys && s.typ.Kind != hivetype.KindTimestampLocalTZ {
		return &stringType
	}
	return s.typ
}

// fitKey is [writePlan.fit] for a dynamic partition key.
func (c *checker) fitKey(s *slot, given literal.Value) (literal.Value, error) {
	key, v := partition.Key{Name: s.field.name, Type: *s.typ}, given
	if v.Kind == literal.String {
		if v.Text == "" || v.Text == partition.Default {
			return v, c.aboutValue(v, errDefaultPartition)
		}
		// The static form takes some spellings that a column does not.
		if canonical, err := key.Canonical(v.Text, c.Options.Version); err == nil {
			v.Text = canonical
		}
	}
	fitted, err := c.Writer().Fit(v, s.typ)
	if err != nil || fitted.Kind == literal.Null || fitted.Kind == literal.Instant {
		return fitted, err
	}
	text, err := c.Writer().Text(fitted)
	if err != nil {
		return v, err
	}
	if text == "" && s.typ.Kind == hivetype.KindChar && v.Text != "" {
		text = " "
	}
	switch {
	case fitted.Kind == literal.Binary:
		return v, c.aboutValue(v, errors.New("a BINARY partition value reads back as the text of its hex digits"))
	case text == "" || text == partition.Default:
		return v, c.aboutValue(v, errDefaultPartition)
	case fitted.Kind == literal.Boolean && text == "false" && c.Facts.ReadsStoredBooleansAsTrue:
		return v, c.aboutValue(v, errors.New("this Hive reads every BOOLEAN partition value back as true"))
	case c.Facts.ConvertsDynamicKeys:
		return fitted, nil
	}
	if text, err = key.Canonical(text, c.Options.Version); err != nil {
		return v, err
	}
	return c.respelt(s, given, text)
}

var errDefaultPartition = errors.New("the row would go to the default partition, with those whose key is NULL; bind nil for that")

// respelt returns the canonical text of a value. As with a static value, that is refused if
// the table has only the partition that Hive would have made of the value as it was given.
func (c *checker) respelt(s *slot, given literal.Value, canonical string) (literal.Value, error) {
	spelling, err := c.spellingOf(given)
	if err != nil || spelling == canonical {
		return literal.Value{Kind: literal.String, Text: canonical}, err
	}
	if s.loneSpellings == nil {
		layout := partition.Layout{Keys: s.target.table.PartitionKeys, Version: c.Options.Version}
		stored, err := c.storedPartitions(s.target.name, layout)
		if isDenied(err) && given.Kind == literal.String {
			return given, nil
		} else if err != nil && !isDenied(err) {
			return given, err
		}
		s.loneSpellings = loneSpellings(stored.all, s.target.positions[s.field.name]-len(s.target.table.Columns))
	}
	if s.loneSpellings[spelling] {
		return given, c.aboutValue(given, fmt.Errorf(
			"the table stores this value as %q, and the canonical spelling would be its twin; %s", spelling, renameAdvice))
	}
	return literal.Value{Kind: literal.String, Text: canonical}, nil
}

// loneSpellings returns the values of one key that are not canonical, in partitions that have no twin yet.
func loneSpellings(stored []partition.Partition, key int) map[string]bool {
	spellings := map[string]bool{}
	for _, p := range stored {
		if text := p.Stored[key].Value; !p.HasTwin && text != p.Canonical[key].Value {
			spellings[text] = true
		}
	}
	return spellings
}

// spellingOf returns the text that Hive names a partition by, if it does not convert the value.
func (c *checker) spellingOf(v literal.Value) (string, error) {
	if v.Kind == literal.Boolean {
		return v.Text, nil
	}
	text, err := c.Writer().Fit(v, &stringType)
	return text.Text, err
}
