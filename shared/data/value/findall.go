package value

import (
	"bytes"

	"github.com/zeebo/xxh3"

	"aerostat/shared/data/unchecked"
)

// NotFound is FindAll's result for a text that the pool lacks.
const NotFound Value = -1

// finder is room for FindAll.
type finder struct {
	short []shortProbe
	long  []longProbe
	// touched takes the loads that only bring memory into the cache, so that the compiler keeps them.
	touched uint32
}

// The assembly kernel knows this layout.
type shortProbe struct {
	key         shortKey
	bucket, row uint32
}

type longProbe struct {
	hash, row uint32
	// The text that was found lies from start to end.
	start, end uint32
}

// probesAhead is how far past its last probe the kernel looks for buckets to prefetch.
const probesAhead = 48

// FindAll is Find for a column of fields, as ParseStamps takes them. Its waits for memory overlap. It may miss
// a long text whose hash another shares, so the caller interns what is NotFound.
func (p *Pool) FindAll(out []Value, data []byte, edges []uint32, stride int) {
	if len(out) == 0 {
		return
	}
	_ = edges[(len(out)-1)*stride+1]
	f := &p.finder
	f.short = Sized(f.short, len(out)+probesAhead)
	short := shortProbes(f.short[:len(out)], unchecked.Of(data), unchecked.Of(edges), stride, p.index.shift())
	for left := short; left > 0; {
		left = probeBuckets(out, p.index.buckets, f.short[:left])
	}
	if short < len(out) {
		p.findLong(out, data, edges, stride)
	}
}

//go:noinline
func shortProbes(probes []shortProbe, data unchecked.View[byte], edges unchecked.View[uint32], stride int, shift uint) (n int) {
	list := unchecked.Of(probes)
	for row, edge := 0, 0; row < len(probes); row, edge = row+1, edge+stride {
		start := edges.At(edge)
		length := edges.At(edge+1) - start - 1
		mask := &shortMasks[length&shortText]
		key := shortKey{unchecked.Word(data, start) & mask.low, unchecked.Word(data, start+8)&mask.high | uint64(length+1)<<56}
		probe := list.Ref(n)
		probe.key, probe.bucket, probe.row = key, uint32(key.hash()>>(shift&63)), uint32(row)
		n += int(FromBool(length <= shortText))
	}
	return n
}

// probePortable looks in each probe's bucket. It moves those that must go on to the next to the front, and counts them.
func probePortable(out []Value, buckets []bucket, probes []shortProbe) (left int) {
	table, rows, list, mask := unchecked.Of(buckets), unchecked.Of(out), unchecked.Of(probes), uint32(len(buckets)-1)
	var ahead [probesAhead]uint32
	for i := range probes {
		if i%probesAhead == 0 {
			next := probes[i:min(i+probesAhead, len(probes))]
			for j := range next {
				ahead[j] = next[j].bucket
			}
			unchecked.Prefetch(buckets, 1, ahead[:len(next)])
		}
		probe := probes[i]
		entry := table.Ref(int(probe.bucket)).entryOf(probe.key)
		*rows.Ref(int(probe.row)) = Value(entry) - 1
		probe.bucket = (probe.bucket + 1) & mask
		*list.Ref(left) = probe
		left += int(FromBool(entry == overflowed))
	}
	return left
}

// findLong waits for memory three times, so each of those steps is a loop of its own with no branch.
func (p *Pool) findLong(out []Value, data []byte, edges []uint32, stride int) {
	probes, mask, touched := p.finder.long[:0], uint32(len(p.slots)-1), uint32(0)
	text := func(row int) []byte { return data[edges[row*stride] : edges[row*stride+1]-1] }
	for row := range out {
		if text := text(row); len(text) > shortText {
			probes = append(probes, longProbe{hash: uint32(xxh3.Hash(text)), row: uint32(row)})
			out[row] = NotFound
		}
	}
	p.finder.long = probes
	if p.longTexts == 0 {
		return
	}
	for i := range probes {
		touched += p.slots[probes[i].hash&mask].entry
	}
	for _, probe := range probes {
		slot := probe.hash & mask
		for p.slots[slot].hash != probe.hash && p.slots[slot].entry != 0 {
			slot = (slot + 1) & mask
		}
		out[probe.row] = Value(p.slots[slot].entry) - 1
	}
	for i := range probes {
		entry := out[probes[i].row]
		probes[i].start, probes[i].end = p.ends[max(entry, 0)], p.ends[entry+1]
	}
	for i := range probes {
		touched += uint32(p.data[max(probes[i].end, 1)-1])
	}
	for _, probe := range probes {
		if !bytes.Equal(p.data[probe.start:probe.end], text(int(probe.row))) {
			out[probe.row] = NotFound
		}
	}
	p.finder.touched = touched
}
