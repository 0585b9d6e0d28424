package aggregate

import (
	"math"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/columnar"
)

const (
	// A first pass samples about sampleSize entries. Later ones keep up to mostKept, or mostKeptBytes of text.
	sampleSize    = 1 << 15
	mostKept      = 1 << 18
	mostKeptBytes = 16 << 20
)

// bracket is what one pass over a spool found between two bounds. A missing bound is open.
type bracket struct {
	ordering
	low, high value.Value
	// The ranks of the values that equal low start at atLow, those between the bounds at inside,
	// those that equal high at atHigh, and the greater ones at above.
	atLow, inside, atHigh, above uint64
	// kept has every stride-th entry between the bounds.
	kept, scratch   []bar
	stride, skipped uint64
}

func (s *spool) pairAt(into *value.Pool, rank uint64) (v, next value.Value) {
	return s.atRank(into, rank), s.atRank(into, min(rank+1, s.total-1))
}

// atRank narrows a bracket around a rank, by samples, until it keeps all that it holds. That mostly takes two passes.
func (s *spool) atRank(into *value.Pool, rank uint64) value.Value {
	for b := s.near; s.err == nil; s.near = b {
		switch {
		case b == nil:
			b = s.sample()
		case rank < b.atLow:
			b = s.pass(b.ordering, value.Missing, b.low, s.bars/sampleSize+1)
		case rank >= b.above:
			b = s.pass(b.ordering, b.high, value.Missing, s.bars/sampleSize+1)
		case rank < b.inside:
			return into.Import(b.pool, s.typ, b.low)
		case rank >= b.atHigh:
			return into.Import(b.pool, s.typ, b.high)
		case b.stride == 1:
			v, _ := b.pairAt(b.kept, rank-b.inside, &b.scratch)
			return into.Import(b.pool, s.typ, v)
		default:
			low, high := b.narrowed(rank)
			b = s.pass(b.ordering, low, high, 1)
		}
	}
	return 0 // the set's error says that this is no result
}

// narrowed gives two values of the sample between which the rank very likely lies.
func (b *bracket) narrowed(rank uint64) (low, high value.Value) {
	sampled := totalOf(b.kept)
	share, margin := float64(rank-b.inside)/float64(b.atHigh-b.inside), 1.5/math.Sqrt(float64(len(b.kept)))
	at := func(share float64) value.Value {
		v, _ := b.pairAt(b.kept, min(uint64(max(share, 0)*float64(sampled)), sampled-1), &b.scratch)
		return v
	}
	return at(share - min(margin, 0.25)), at(share + min(margin, 0.25))
}

// sample is the pass with no bounds, which decodes only what it keeps.
func (s *spool) sample() *bracket {
	b := &bracket{ordering: ordering{value.NewPool(), s.typ}, low: value.Missing, high: value.Missing, atHigh: s.total, above: s.total, stride: 1}
	stride := s.bars/sampleSize + 1
	var bars []bar
	var pool *value.Pool
	var next uint64
	s.note(s.eachPart(func(part []byte) error {
		pool = columnar.SmallPool(pool)
		bars, next = s.codec.appendSample(bars[:0], pool, part, next, stride)
		for _, entry := range bars {
			b.offer(entry, pool)
		}
		return nil
	}))
	b.stride *= stride
	return b
}

func (s *spool) pass(o ordering, low, high value.Value, stride uint64) *bracket {
	b := &bracket{ordering: ordering{value.NewPool(), s.typ}, stride: stride}
	b.low, b.high = b.pool.Import(o.pool, s.typ, low), b.pool.Import(o.pool, s.typ, high)
	var bars []bar
	var atLow, inside, atHigh uint64
	reading := ordering{o.pool, s.typ}
	s.note(s.eachPart(func(part []byte) error {
		if reading.pool == o.pool || reading.pool.Bytes() > 1<<20 { // every pooled value that is read passes through it
			reading.pool = value.NewPool()
			low, high = reading.pool.Import(b.pool, s.typ, b.low), reading.pool.Import(b.pool, s.typ, b.high)
		}
		bars = s.codec.appendBars(bars[:0], reading.pool, part)
		below, within := reading.between(bars, low, high)
		b.atLow += below
		for _, entry := range within {
			switch entry.value {
			case low:
				atLow += entry.count
			case high:
				atHigh += entry.count
			default:
				inside += entry.count
				b.offer(entry, reading.pool)
			}
		}
		return nil
	}))
	b.inside = b.atLow + atLow
	b.atHigh = b.inside + inside
	b.above = b.atHigh + atHigh
	return b
}

// between counts the values under low, and moves the bars from low to high to the front.
func (o ordering) between(bars []bar, low, high value.Value) (below uint64, within []bar) {
	found := 0
	for _, b := range bars {
		under, over := value.FromBool(b.value < low), value.FromBool(b.value > high)
		if !o.byWords(b.value | low | high) {
			toLow, toHigh := value.RoughOrder(b.value, low), value.RoughOrder(b.value, high)
			under, over = value.FromBool(toLow < 0), value.FromBool(toHigh > 0)
			if toLow*toHigh == 0 || o.typ != value.Number {
				under = value.FromBool(low != value.Missing && o.less(b.value, low))
				over = value.FromBool(high != value.Missing && o.less(high, b.value))
			}
		}
		bars[found] = b
		below, found = below+b.count&-uint64(under), found+int(1^(under|over))
	}
	return below, bars[:found]
}

// offer keeps an entry if its turn has come. When too many are kept, it drops every other one.
func (b *bracket) offer(entry bar, from *value.Pool) {
	if b.skipped > 0 {
		b.skipped--
		return
	}
	b.kept, b.skipped = append(b.kept, bar{b.pool.Import(from, b.typ, entry.value), entry.count}), b.stride-1
	if len(b.kept) < mostKept && (len(b.kept) < 4 || b.pool.Bytes() < mostKeptBytes) {
		return
	}
	pool := value.NewPool()
	for i := range len(b.kept) / 2 {
		b.kept[i] = bar{pool.Import(b.pool, b.typ, b.kept[2*i].value), b.kept[2*i].count}
	}
	b.low, b.high = pool.Import(b.pool, b.typ, b.low), pool.Import(b.pool, b.typ, b.high)
	b.kept, b.stride, b.pool = b.kept[:len(b.kept)/2], 2*b.stride, pool
}
