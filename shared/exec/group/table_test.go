package group_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"aerostat/shared/data/order"
	"aerostat/shared/data/value"
	"aerostat/shared/data/value/valuetest"
	"aerostat/shared/exec/group"
	"aerostat/shared/exec/shuffle"
)

// Few parts with few values use the grids. Many with many use hashing, and have ranks that do not fit one word.
func TestGroupsComeOutOnceEachInOrder(t *testing.T) {
	for seed := range uint64(60) {
		r, pool := rand.New(rand.NewPCG(seed, 1)), value.NewPool()
		types, spread := make([]value.Type, r.IntN(12)>>r.IntN(3)), []int{2, 40, 3000}[seed%3]
		for part := range types {
			types[part] = []value.Type{value.Text, value.Number, value.Text, value.Number, value.Any}[r.IntN(5)]
		}
		table, groupOf := group.NewTable(types), map[string]uint32{}
		for range 8 {
			columns, keys := randomBatch(r, pool, types, spread)
			for row, g := range table.Assign(columns, len(keys)) {
				if first, seen := groupOf[keys[row]]; seen && first != g {
					t.Fatalf("seed %d: one key is in groups %d and %d", seed, first, g)
				}
				groupOf[keys[row]] = g
			}
		}
		if table.Len() != len(groupOf) {
			t.Fatalf("seed %d: %d groups for %d keys", seed, table.Len(), len(groupOf))
		}
		check := checkOrder
		if len(types) == 1 {
			check = checkSortedGroups
		}
		if err := check(table, pool, 1+r.IntN(100)>>r.IntN(8), groupOf); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

// The pairs start too sparse for a grid, and then fill one. Some batches have one value in a part, or in both.
func TestPairsKeepTheirGroupsInAndOutOfTheGrid(t *testing.T) {
	const lefts, rights = 1100, 1024
	r, table := rand.New(rand.NewPCG(9, 9)), group.NewTable([]value.Type{value.Number, value.Number})
	want, count := make([]uint32, 4*lefts*rights), uint32(0)
	for batch := range 400 {
		columns, spreads := [][]value.Value{nil, nil}, []int{lefts << (batch / 380 * 2), rights}
		for part, spread := range spreads {
			only := r.IntN(spread)
			for constant := r.IntN(5) == 0; len(columns[part]) < 2000; {
				if !constant {
					only = r.IntN(spread)
				}
				columns[part] = append(columns[part], value.Value(only))
			}
		}
		for row, g := range table.Assign(columns, 2000) {
			known := &want[columns[0][row]*rights+columns[1][row]]
			if *known == 0 {
				count++
				*known = count
			}
			if g != *known-1 {
				t.Fatalf("batch %d: a row is in group %d, want %d", batch, g, *known-1)
			}
		}
	}
}

func checkSortedGroups(table *group.Table, pool *value.Pool, partitions int, groupOf map[string]uint32) error {
	keys, byPartition := table.SortedGroups(pool, partitions)
	for partition, groups := range byPartition {
		keys.Load([][]uint32{groups}, len(groups))
		var last []byte
		for row, g := range groups {
			key := keys.Append(nil, row)
			if want, known := groupOf[string(key)]; !known || want != g || partition != shuffle.PartitionOf(key, partitions) || bytes.Compare(last, key) >= 0 {
				return fmt.Errorf("group %d of partition %d has the key %q, after %q", g, partition, key, last)
			}
			last = key
		}
	}
	if count := len(slices.Concat(byPartition...)); count != len(groupOf) {
		return fmt.Errorf("%d groups of %d", count, len(groupOf))
	}
	return nil
}

func checkOrder(table *group.Table, pool *value.Pool, partitions int, groupOf map[string]uint32) error {
	keys, ranks := table.Keys(pool, partitions), table.PartsOfGroups()
	items, buckets := make([]order.Item, table.Len()), make([]uint8, table.Len())
	keys.Rank(ranks, buckets)
	keys.Load(ranks, table.Len())
	keys.Sort(ranks, items, make([]order.Item, len(items)))
	var lastKey []byte
	lastBuckets := make([]uint8, partitions)
	for i, item := range items {
		key, bucket := keys.Append(nil, int(item.Index)), buckets[item.Index]
		partition := keys.PartitionOf(int(bucket))
		if g, known := groupOf[string(key)]; !known || g != item.Index || partition != shuffle.PartitionOf(key, partitions) {
			return fmt.Errorf("group %d has the wrong key or partition: %q", item.Index, key)
		}
		if i > 0 && bytes.Compare(lastKey, key) >= 0 || bucket < lastBuckets[partition] {
			return fmt.Errorf("%q, in bucket %d, comes after %q", key, bucket, lastKey)
		}
		lastKey, lastBuckets[partition] = key, bucket
	}
	return nil
}

func randomBatch(r *rand.Rand, pool *value.Pool, types []value.Type, spread int) (columns [][]value.Value, keys []string) {
	columns = make([][]value.Value, len(types))
	for range 1 + r.IntN(500) {
		var key []byte
		for part, typ := range types {
			v, n := value.Missing, r.IntN(spread+1)
			if typ != value.Any {
				if n > 0 && typ == value.Text {
					v = pool.Intern([]byte(strings.Repeat("s", n%20) + strconv.Itoa(n)))
				} else if n%8 == 1 && spread%4 == 0 && part%2 == 0 { // at the edges of what a word holds
					v, _ = pool.ParseNumber([]byte(valuetest.Kinds["edge"](r)))
				} else if n > 0 {
					v = pool.Scaled(int64(n-spread/2), 1)
				}
			}
			columns[part] = append(columns[part], v)
			key = pool.AppendKey(key, typ, v)
		}
		keys = append(keys, string(key))
	}
	return columns, keys
}

// With a full grid for each part, SELECT DISTINCT * of a wide table would spill after every batch.
func TestManyPartsTakeMemoryByTheirRows(t *testing.T) {
	const parts, rows = 100, 500
	r, pool, columns := rand.New(rand.NewPCG(1, 1)), value.NewPool(), make([][]value.Value, parts)
	for i := range columns {
		for range rows {
			columns[i] = append(columns[i], pool.FromInt(r.Int64N(30000)))
		}
	}
	table := group.NewTable(slices.Repeat([]value.Type{value.Number}, parts))
	table.Assign(columns, rows)
	if table.Len() != rows || table.Bytes() > 12<<20 {
		t.Errorf("%d groups take %d bytes", table.Len(), table.Bytes())
	}
}
