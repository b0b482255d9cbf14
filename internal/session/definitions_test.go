package session

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestADefinitionIsKeptForItsLifetime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cache definitionCache
		cache.put("t", definition{whole: true}, now())
		time.Sleep(definitionLifetime - time.Millisecond)
		_, found := cache.get("t", false)
		assert.True(t, found)
		time.Sleep(time.Millisecond)
		_, found = cache.get("t", false)
		assert.False(t, found)
	})
}

func TestADefinitionReadDuringDDLIsNotKept(t *testing.T) {
	var cache definitionCache
	asked := now()
	schemaChanges.Add(1)
	cache.put("t", definition{whole: true}, asked)
	_, found := cache.get("t", false)
	assert.False(t, found)
}

func TestCachedKeysDoNotPassForAWholeTable(t *testing.T) {
	var cache definitionCache
	cache.put("t", definition{}, now())
	_, asKeys := cache.get("t", true)
	_, asWhole := cache.get("t", false)
	assert.True(t, asKeys)
	assert.False(t, asWhole)
}

func TestTheCacheOfDefinitionsIsBounded(t *testing.T) {
	var cache definitionCache
	for i := range 3 * maxDefinitions {
		cache.put(strconv.Itoa(i), definition{}, now())
		assert.LessOrEqual(t, len(cache), maxDefinitions)
	}
}
