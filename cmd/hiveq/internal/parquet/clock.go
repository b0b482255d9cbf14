package parquet

import (
	"encoding/binary"
	"fmt"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"

	"github.com/hiveq/hiveq/hivetype"
)

// clock is how a file's writer counted days and times, as far as the footer tells.
type clock struct {
	// zone is the one from which Hive moved its clock readings to UTC. It is empty for UTC itself.
	zone string
	// julianDates and julianInt96s tell that an early day may have been counted in the Julian calendar.
	julianDates, julianInt96s bool
}

// gregorianStart is the first day on which the calendars of Java's old and new classes agree.
var gregorianStart = time.Date(1582, time.October, 15, 0, 0, 0, 0, time.UTC)

func clockOf(f *footer) clock {
	keys := f.keys
	var c clock
	if zone := keys["writer.time.zone"]; !isUTC(zone) {
		c.zone = zone
	}
	// Of the writers in Java, only Hive 4 and Spark from 3.1 on say which calendar they used.
	if !strings.HasPrefix(f.plain.GetCreatedBy(), "parquet-mr") {
		return c
	}
	spark, isSpark := keys["org.apache.spark.version"]
	_, legacyDates := keys["org.apache.spark.legacyDateTime"]
	_, legacyInt96s := keys["org.apache.spark.legacyINT96"]
	_, isIceberg := keys["iceberg.schema"]
	switch {
	case isSpark:
		c.julianDates = legacyDates || strings.HasPrefix(spark, "2.")
		c.julianInt96s = legacyInt96s || c.julianDates || strings.HasPrefix(spark, "3.0.")
	case !isIceberg:
		c.julianDates = keys["writer.date.proleptic"] != "true"
		c.julianInt96s = c.julianDates
	}
	return c
}

func isUTC(zone string) bool {
	zone = strings.TrimPrefix(zone, "Etc/")
	return zone == "UTC" || zone == "GMT" || zone == "Z"
}

// location knows the zones that Java does, which include offsets such as GMT+08:00.
func (c clock) location() (*time.Location, error) {
	if c.zone == "" {
		return time.UTC, nil
	}
	t, err := hivetype.ParseInstant("2020-01-15 12:00:00 " + c.zone)
	return t.Location(), err
}

func calendarError(t time.Time) error {
	return fmt.Errorf("%s is before %s, and the file's writer may have meant the Julian calendar, which is days apart; "+
		"write the column as a string", t.Format(time.DateOnly), gregorianStart.Format(time.DateOnly))
}

// checkingCalendar leaves dates and timestamps as they are, and refuses those whose day is in doubt.
func (c clock) checkingCalendar(field arrow.Field) conversion {
	if !c.julianDates {
		return conversion{to: field}
	}
	return conversion{to: field, apply: func(a arrow.Array) (arrow.Array, error) {
		for i := range a.Len() {
			var t time.Time
			switch a := a.(type) {
			case *array.Date32:
				t = a.Value(i).ToTime()
			case *array.Timestamp:
				t = a.Value(i).ToTime(a.DataType().(*arrow.TimestampType).Unit)
			}
			if a.IsValid(i) && t.Before(gregorianStart) {
				return nil, calendarError(t)
			}
		}
		return a, nil
	}}
}

// int96s converts twelve-byte timestamps to TIMESTAMPs in the form hivearrow.Text, which holds them all.
func (c clock) int96s(field arrow.Field) conversion {
	field = withHiveType(field, hivetype.KindTimestamp.String())
	location, unknownZone := c.location()
	return retyped(field, arrow.BinaryTypes.String, func(a arrow.Array) (arrow.Array, error) {
		if unknownZone != nil {
			return nil, fmt.Errorf("the zone that its timestamps were written in: %w", unknownZone)
		}
		builder := array.NewStringBuilder(memory.DefaultAllocator)
		return eachValid(a, builder, func(i int) error {
			text, err := c.reading(parquet.Int96(a.(*array.FixedSizeBinary).Value(i)), location)
			builder.Append(text)
			return err
		})
	})
}

// reading returns the clock reading that an INT96 was made from.
func (c clock) reading(stored parquet.Int96, location *time.Location) (string, error) {
	if binary.LittleEndian.Uint64(stored[:8]) >= uint64(24*time.Hour) {
		return "", damaged(fmt.Errorf("the INT96 %x has no time of day", stored[:]))
	}
	t := stored.ToTime()
	if c.julianInt96s && t.Before(gregorianStart) {
		return "", calendarError(t)
	}
	text := t.In(location).Format(hivetype.TimestampLayout)
	if c.zone == "" || t.Year() >= 1970 {
		return text, nil
	}
	// Java's old classes know no change of clocks before 1900, and editions of the zone database differ until 1970.
	if _, err := hivetype.ParseInstant(text + " " + c.zone); err != nil || t.Year() <= 1900 {
		return "", fmt.Errorf("the offset of %s from UTC at %s is in doubt; write the column as a string", c.zone, text)
	}
	return text, nil
}
