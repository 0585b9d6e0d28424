package shuffle

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"aerostat/shared/store"
	"aerostat/shared/store/storetest"
)

const object = "mem://object"

type record struct{ key, value string }

func inOrder(records []record) []record {
	return slices.SortedFunc(slices.Values(records), func(a, b record) int { return strings.Compare(a.key, b.key) })
}

// someRecords have distinct keys, and lengths on either side of a one-byte length and of a block.
func someRecords(random *rand.Rand, count int) []record {
	records := make([]record, count)
	for i := range records {
		lengths := []int{0, 1, 127, 128, 300}
		if random.IntN(200) == 0 {
			lengths = []int{blockBytes + 1}
		}
		padding := func() string { return strings.Repeat("\xff", lengths[random.IntN(len(lengths))]) }
		records[i] = record{fmt.Sprint(random.Uint64()) + padding(), padding()}
	}
	return records
}

// write makes one object, with a segment for each run.
func write(t *testing.T, st store.Store, runs ...[]record) (segments []Segment) {
	t.Helper()
	w := NewWriter(t.Context(), st, object)
	defer w.Discard()
	for _, run := range runs {
		for _, r := range inOrder(run) {
			w.Add([]byte(r.key), []byte(r.value))
		}
		segments = w.End(segments, PartitionID{})
	}
	if err := w.Commit(); err != nil {
		t.Fatal(err)
	}
	return segments
}

func collect(into *[]record) Visit {
	return func(key, value []byte) error {
		*into = append(*into, record{string(key), string(value)})
		return nil
	}
}

func TestTheFormatIsFixed(t *testing.T) {
	st := store.NewMemory(1 << 20)
	segments := write(t, st, []record{{"a", "12"}, {"bc", ""}})
	data, _, err := store.ReadAll(t.Context(), st, object)
	const want = "0b000000" + "ec4175ef" + "000102613132" + "0002006263"
	if got := fmt.Sprintf("%x", data); err != nil || got != want || segments[0].Length != 19 || segments[0].Records != 2 {
		t.Errorf("got %s as %+v, %v; want %s", got, segments, err, want)
	}
	if got := PartitionOf([]byte("Beijing"), 1000); got != 201 {
		t.Errorf("the partition is %d, so saved map outputs no longer fit", got)
	}
}

func TestMergeGivesEachShareInOrder(t *testing.T) {
	for seed := range 12 {
		random, st := rand.New(rand.NewPCG(uint64(seed), 0)), store.NewMemory(1<<30)
		runs := make([][]record, seed)
		for i := range runs {
			runs[i] = someRecords(random, random.IntN(3)*random.IntN(500))
		}
		segments, partitions := write(t, st, runs...), 1+seed%4
		for partition := range partitions {
			var got []record
			err := Merge(t.Context(), st, segments, PartitionID{partition, partitions}, collect(&got))
			want := slices.DeleteFunc(slices.Concat(runs...), func(r record) bool { return PartitionOf([]byte(r.key), partitions) != partition })
			if err != nil || !slices.Equal(got, inOrder(want)) {
				t.Fatalf("seed %d, partition %d: %d records of %d, %v", seed, partition, len(got), len(want), err)
			}
		}
	}
}

func TestACoarseShareCoversItsFinerOnes(t *testing.T) {
	for i := range 1000 {
		key := fmt.Append(nil, i)
		for coarse := range 3 {
			if got := (PartitionID{coarse, 3}).Covers(PartitionID{PartitionOf(key, 12), 12}); got != (PartitionOf(key, 3) == coarse) {
				t.Fatalf("key %s: share %d of 3 covers it: %t", key, coarse, got)
			}
		}
	}
}

func TestNoDamagedRecordIsHandedOut(t *testing.T) {
	st, records := store.NewMemory(1<<30), []record{{"a", strings.Repeat("x", blockBytes)}, {"b", strings.Repeat("y", blockBytes)}, {"c", "z"}}
	segments := write(t, st, records)
	sound, _, err := store.ReadAll(t.Context(), st, object)
	if err != nil {
		t.Fatal(err)
	}
	check := func(harm string) {
		var got []record
		err := Merge(t.Context(), st, segments, PartitionID{}, collect(&got))
		if damage := (*DamageError)(nil); !errors.As(err, &damage) || damage.Object != object || !slices.Equal(got, records[:len(got)]) {
			t.Fatalf("%s: %d records, %v", harm, len(got), err)
		}
	}
	checkWith := func(harm string, data ...[]byte) {
		if _, err := store.WriteAll(t.Context(), st, object, slices.Concat(data...), store.Condition{}); err != nil {
			t.Fatal(err)
		}
		check(harm)
	}
	block := blockHeader + 5 + blockBytes
	for i := range sound {
		if within := i % block; within < 20 || within > block-3 {
			checkWith(fmt.Sprint("flipped at ", i), sound[:i], []byte{sound[i] ^ 1}, sound[i+1:])
			checkWith(fmt.Sprint("cut at ", i), sound[:i])
		}
	}
	checkWith("blocks swapped", sound[block:2*block], sound[:block], sound[2*block:])
	write(t, st, []record{records[0], records[1], {"c", "?"}})
	check("another writer's")
	if err := st.Delete(t.Context(), object); err != nil {
		t.Fatal(err)
	}
	check("gone")
}

func TestAPassingFaultIsNoDamage(t *testing.T) {
	st := store.NewMemory(1 << 30)
	segments := write(t, st, someRecords(rand.New(rand.NewPCG(1, 0)), 1000))
	for seed := range uint64(20) {
		err := Merge(t.Context(), storetest.Faulty(st, seed, 1), segments, PartitionID{}, collect(new([]record)))
		if !errors.Is(err, store.ErrTransient) {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestNoRecordsMakeNoObject(t *testing.T) {
	st := store.NewMemory(1 << 20)
	segments := write(t, st, nil, nil)
	if _, err := st.Stat(t.Context(), object); len(segments) > 0 || !errors.Is(err, store.ErrNotFound) {
		t.Errorf("got %v, %v", segments, err)
	}
}

func TestSorterSortsWithinAnyBudget(t *testing.T) {
	records := someRecords(rand.New(rand.NewPCG(1, 0)), 600)
	for _, budget := range []int{1, 20_000, 1 << 30} {
		sorter := NewSorter(budget)
		var got []record
		var err error
		for _, r := range records {
			err = errors.Join(err, sorter.Add(t.Context(), []byte(r.key), []byte(r.value)))
		}
		err = errors.Join(err, sorter.Sorted(t.Context(), collect(&got)))
		if sorter.Close(); err != nil || !slices.Equal(got, inOrder(records)) {
			t.Errorf("with %d bytes: %d records, %v", budget, len(got), err)
		}
	}
}
