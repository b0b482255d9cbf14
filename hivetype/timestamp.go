package hivetype

import (
	"fmt"
	"regexp"
	"time"
)

// TimestampLayout is the text form of a TIMESTAMP, for [time.Time.Format].
const TimestampLayout = "2006-01-02 15:04:05.999999999"

// ParseTimestamp reads a TIMESTAMP, which has no zone, as a wall clock in loc.
// The form is 2024-01-31 12:00:00, with up to nine digits of fraction.
//
// A reading that the clocks of loc skip is an error. One that they show twice is
// the instant that [time.Date] picks.
func ParseTimestamp(text string, loc *time.Location) (time.Time, error) {
	const whole = len(time.DateTime)
	if len(text) < whole || len(text) > len(TimestampLayout) || text[10] != ' ' || text[13] != ':' || text[16] != ':' {
		return time.Time{}, formError(text, timestampForm)
	}
	d, ok := parseDate(text[:10])
	hour, minute, second, nanos := digits(text[11:13]), digits(text[14:16]), digits(text[17:whole]), 0
	if fraction := text[whole:]; fraction != "" {
		ok = ok && fraction[0] == '.' && len(fraction) > 1
		nanos = digits(fraction[1:])
		for range len(TimestampLayout) - len(text) {
			nanos *= 10
		}
	}
	if !ok || uint(hour) > 23 || uint(minute) > 59 || uint(second) > 59 || nanos < 0 {
		return time.Time{}, formError(text, timestampForm)
	}
	t := time.Date(d.Year, d.Month, d.Day, hour, minute, second, nanos, loc)
	if loc != time.UTC && clockSeconds(t) != time.Date(d.Year, d.Month, d.Day, hour, minute, second, 0, time.UTC).Unix() {
		return time.Time{}, skippedError(text, loc)
	}
	return t, nil
}

const timestampForm = "a timestamp of the form YYYY-MM-DD HH:MM:SS[.fraction]"

// clockSeconds is what the clocks show at t, as seconds since they showed 1970.
func clockSeconds(t time.Time) int64 {
	_, offset := t.Zone()
	return t.Unix() + int64(offset)
}

func skippedError(text string, loc *time.Location) error {
	return fmt.Errorf("%s does not exist in %s, whose clocks skip it; read it with the location UTC, or as text", text, loc)
}

// farYear matches Hive's spellings of a year outside 0 to 9999. Hive 2 has a NUL
// for all but the last three digits of a DATE's year.
var farYear = regexp.MustCompile(`^([-+]\d{4,}|\d{5,}|\x00\d{3})-\d\d-\d\d`)

// formError says why text was not read.
func formError(text, form string) error {
	if farYear.MatchString(text) {
		return fmt.Errorf("%.40q is not %s: its year is outside 0 to 9999", text, form)
	}
	return fmt.Errorf("%.40q is not %s", text, form)
}
