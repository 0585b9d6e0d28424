package aggregate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"

	"github.com/zeebo/xxh3"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/store"
)

// spillSpace is room for values that are too many to list: memory up to a budget, and then temporary files.
type spillSpace struct {
	ctx     context.Context
	store   *store.Memory
	objects int
	err     error // the first, since a State's methods return none
}

func (s *spillSpace) note(err error) { s.err = cmp.Or(s.err, err) }

// overflow has a histogram's large groups. Its methods take nil, for a histogram that lists everything.
type overflow struct {
	*spillSpace
	groups map[uint32]*spool
}

func (o *overflow) of(g uint32) *spool {
	if o == nil || len(o.groups) == 0 {
		return nil
	}
	return o.groups[g]
}

func (o *overflow) open(g uint32, codec *partCodec) *spool {
	o.groups[g] = o.newSpool(codec)
	return o.groups[g]
}

func (o *overflow) reset() {
	if o == nil {
		return
	}
	for _, large := range o.groups {
		large.discard()
	}
	clear(o.groups)
}

// spool is a list of encoded values that is written once, and then read in passes.
type spool struct {
	*spillSpace
	typ      value.Type
	codec    *partCodec
	location string
	writer   *shuffle.Writer // nil once it has been read
	segments []shuffle.Segment
	// bars counts the entries, and total the values that they stand for.
	bars, total uint64
	// near is what the last search for a rank narrowed the values to.
	near *bracket
}

func (s *spillSpace) newSpool(codec *partCodec) *spool {
	s.objects++
	location := fmt.Sprintf("mem://values-%d", s.objects)
	return &spool{spillSpace: s, typ: codec.types[0], codec: codec, location: location, writer: shuffle.NewWriter(s.ctx, s.store, location)}
}

func (s *spool) add(part []byte) {
	total, bars, _ := sizeOfPart(part)
	s.writer.Add(nil, part)
	s.bars, s.total = s.bars+bars, s.total+total
}

func (s *spool) count() uint64 { return s.total }

func (s *spool) eachPart(visit func(part []byte) error) error {
	if s.writer != nil {
		s.segments = s.writer.End(nil, shuffle.PartitionID{})
		s.note(s.writer.Commit())
		s.writer = nil
	}
	if s.err != nil {
		return s.err
	}
	return shuffle.Scan(s.ctx, s.store, s.segments, func(_, part []byte) error { return visit(part) })
}

func (s *spool) discard() {
	if s.writer != nil {
		s.writer.Discard()
	}
	s.note(s.store.Delete(s.ctx, s.location))
}

const (
	// mostCounted and mostCountedBytes keep the values that are counted together near the processor's cache.
	mostCounted      = 1 << 17
	mostCountedBytes = 16 << 20
	mostBuckets      = 1 << 6
)

var errManyValues = errors.New("too many distinct values for one table")

// eachDistinct counts the values together if they are few enough, and otherwise divides them by hash and counts each bucket.
func (s *spool) eachDistinct(visit func(*value.Pool, []bar)) {
	s.countBuckets(&counter{}, make([]bar, 0, 2*mostCounted+partBars), 0, visit)
}

func (s *spool) countBuckets(c *counter, room []bar, depth uint64, visit func(*value.Pool, []bar)) {
	pool, bars := value.NewPool(), room
	err := s.eachPart(func(part []byte) error {
		bars = s.codec.appendBars(bars, pool, part)
		if len(bars) < 2*mostCounted && pool.Bytes() < mostCountedBytes {
			return nil
		}
		bars = c.combine(bars)
		if len(bars) > mostCounted || len(bars) > 1 && pool.Bytes() >= mostCountedBytes {
			return errManyValues
		}
		return nil
	})
	if !errors.Is(err, errManyValues) {
		s.note(err)
		visit(pool, c.combine(bars))
		return
	}
	for _, bucket := range s.divide(depth) {
		bucket.countBuckets(c, room, depth+1, visit)
		bucket.discard()
	}
}

// divide deals the bars to spools by a hash of their values, which differs with the seed.
func (s *spool) divide(seed uint64) []*spool {
	const pendingBars, pendingBytes = 1 << 9, 1 << 20
	count := min(max(8*s.bars/mostCounted, 16), mostBuckets)
	buckets, pending := make([]*spool, count), make([][]bar, count)
	for i := range buckets {
		buckets[i] = s.newSpool(s.codec)
	}
	var bars []bar
	var encoded []byte
	pool := value.NewPool()
	flush := func(fewest int) {
		for i, some := range pending {
			if len(some) >= fewest {
				encoded, pending[i] = s.codec.append(encoded[:0], pool, some), some[:0]
				buckets[i].add(encoded)
			}
		}
	}
	s.note(s.eachPart(func(part []byte) error {
		bars = s.codec.appendBars(bars[:0], pool, part)
		for _, b := range bars {
			word := uint64(b.value)
			if s.typ == value.Text || b.value.Tag() == value.Tags {
				encoded = pool.Append(encoded[:0], s.typ, b.value)
				word = xxh3.HashSeed(encoded, seed)
			}
			high, low := bits.Mul64(word+seed*0x2545f4914f6cdd1d, 0xd6e8feb86659fd93)
			i, _ := bits.Mul64((high^low)*0xff51afd7ed558ccd, count)
			pending[i] = append(pending[i], b)
		}
		if pool.Bytes() < pendingBytes {
			flush(pendingBars)
			return nil
		}
		flush(1)
		pool = value.NewPool()
		return nil
	}))
	flush(1)
	return buckets
}
