package storage

import (
	"cmp"
	"time"
)

// checkAvro leaves to the server what the schema has no place for, such as a NULL
// or a symbol of an enum: the writer validates each row.
func (j *Judge) checkAvro(v typed) error {
	reading, ok := j.clock(v)
	if !ok {
		return nil
	}
	return cmp.Or(
		j.checkHybridDay(reading, "Avro", "hive.avro.proleptic.gregorian", j.setting),
		j.checkPrecision(v, "Avro", time.Millisecond),
		j.checkJavaZone(v, reading),
	)
}
