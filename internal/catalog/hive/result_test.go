package hive_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hiveq/hiveq/internal/catalog/hive"
	"github.com/hiveq/hiveq/internal/wire/hs2"
	"github.com/hiveq/hiveq/quoting"
)

func TestWithoutRows(t *testing.T) {
	for query, want := range map[string]string{
		"SELECT 1 -- LIMIT 5":                 "SELECT 1 -- LIMIT 5\nLIMIT 0",
		"SELECT 1 limit ${n}":                 "SELECT 1 \nLIMIT 0",
		"SELECT 1 LIMIT 2, 3":                 "SELECT 1 \nLIMIT 0",
		"SELECT 1 LIMIT 2 OFFSET 3":           "SELECT 1 \nLIMIT 0",
		"SELECT limit, 3":                     "SELECT limit, 3\nLIMIT 0",
		"(SELECT 1 LIMIT 2)":                  "(SELECT 1 LIMIT 2)\nLIMIT 0",
		"SHOW PARTITIONS t LIMIT 2":           "SHOW PARTITIONS t LIMIT 2",
		"SET hive.support.quoted.identifiers": "SET hive.support.quoted.identifiers",
	} {
		got, err := hive.WithoutRows(query, quoting.ModeColumn)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestFillMembers(t *testing.T) {
	filled := func(written ...string) string {
		types, err := hive.ResultTypes([]hs2.Column{{TypeName: "STRUCT"}, {TypeName: "VOID"}})
		require.NoError(t, err)
		plan := []string{"  columns.types struct<of a script:int>:string"}
		for _, text := range written {
			plan = append(plan, "  File Output Operator (FS_3)", "    columns.types "+text)
		}
		if !hive.FillMembers(types, plan) {
			return "no answer"
		}
		return fmt.Sprint(types)
	}
	assert.Equal(t, "[struct<a b:timestamp with local time zone> void]",
		filled("array<int>:string", "struct<a b:timestamp with local time zone('+01:00')>:string", "int"))
	assert.Equal(t, "no answer", filled())
	assert.Equal(t, "no answer", filled("struct<a:int>:string", "struct<a:bigint>:string"))
	assert.Equal(t, "no answer", filled("struct<gr??e:int>:string"))

	_, err := hive.ResultTypes([]hs2.Column{{Name: "n", TypeName: "HUGEINT"}})
	assert.ErrorContains(t, err, `column "n"`)
}
