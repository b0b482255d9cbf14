package bench

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hiveq/hiveq/hivetype"
)

const orderColumns = "(id BIGINT, customer INT, amount DECIMAL(10,2), weight DOUBLE, paid BOOLEAN," +
	" placed TIMESTAMP, email STRING, note STRING)"

var (
	mailHosts = []string{"example.com", "example.org", "example.net", "post.example", "works.example"}
	noteWords = strings.Fields(`please leave at the front back side door gate desk with neighbour reception call ring
		before after noon evening monday friday weekend gift wrap fragile urgent second floor flat customer's
		invoice copy replace missing damaged item box no signature needed café thanks, again`)
)

// orders is a bulk.Source that makes up each row as it is asked for, the same ones in every process.
// The writer compresses what it sends, so all columns but the first are random.
type orders struct {
	random     *rand.Rand
	made, rows int
}

func newOrders(rows int) *orders { return &orders{random: rand.New(rand.NewPCG(1, 2)), rows: rows} }

func (o *orders) Err() error { return nil }

func (o *orders) Next() bool {
	o.made++
	return o.made <= o.rows
}

// Values is called once for each row.
func (o *orders) Values() ([]any, error) {
	r := o.random
	amount, err := hivetype.ParseDecimal(fmt.Sprintf("%d.%02d", r.IntN(2000), r.IntN(100)))
	placed := time.Date(2024, 1, 1, 0, 0, r.IntN(365*24*60*60), 0, time.UTC)
	user := column(5+r.IntN(8), func(int) byte { return byte('a' + r.IntN(26)) })
	email := string(user) + "@" + mailHosts[r.IntN(len(mailHosts))]
	var note any
	if r.IntN(10) > 0 {
		note = strings.Join(column(1+r.IntN(6), func(int) string { return noteWords[r.IntN(len(noteWords))] }), " ")
	}
	weight := float64(r.IntN(50_000)) / 1000
	return []any{int64(o.made), r.Int32N(1_000_000), amount, weight, r.IntN(5) > 0, placed, email, note}, err
}

// ordersAsText returns the cells of the first orders, with tabs between them and nothing for NULL.
func ordersAsText(t testing.TB, rows int) string {
	var cells []string
	for source := newOrders(rows); source.Next(); {
		row, err := source.Values()
		require.NoError(t, err)
		for _, value := range row {
			switch value := value.(type) {
			case nil:
				cells = append(cells, "")
			case time.Time:
				cells = append(cells, value.Format(time.DateTime))
			default:
				cells = append(cells, fmt.Sprint(value))
			}
		}
	}
	return strings.Join(cells, "\t")
}

// docs/speed.md gives these sizes, as the rate of a load depends on them.
func TestOrdersAreNoEasierToCompressThanRealRows(t *testing.T) {
	const rows = 5000
	text := ordersAsText(t, rows)
	assert.True(t, text == ordersAsText(t, rows), "the rows are the same each time")
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	fmt.Fprint(packer, text)
	require.NoError(t, packer.Close())
	assert.InDelta(t, 93, len(text)/rows, 2)
	assert.InDelta(t, 35, packed.Len()/rows, 2)
}
