package sorting

import (
	"math/bits"
	"slices"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/columnar"
	"aerostat/shared/exec/operator"
	"aerostat/shared/plan"
)

// rowSorter orders the rows that it holds. Each key's values become small codes. As many bits of those
// as fit go in one word above the row's index, and the rows that then tie are sorted by the bits that follow.
type rowSorter struct {
	held, picked columnar.Buffer
	part         value.Batch

	keys           []key
	coders         []*coder // made when first needed, since later keys often decide nothing
	words, scratch []uint64
	indexBits      int
	rows           []int32
	counts         []uint32
}

// sort lists the first limit rows in order, or all for plan.NoLimit. Rows that tie keep their order.
func (s *rowSorter) sort(keys []key, limit int64) []uint64 {
	rows := s.held.Rows
	s.words, s.scratch, s.indexBits = value.Sized(s.words, rows), value.Sized(s.scratch, rows), bits.Len(uint(rows))
	for row := range s.words {
		s.words[row] = uint64(row)
	}
	// The sort is stable, so it can leave out the last keys if the rows come in their order.
	needed := 0
	for !isInOrder(&s.held.Batch, keys[needed:]) {
		needed++
	}
	s.keys, s.coders = keys[:needed], make([]*coder, needed)
	s.sortFrom(s.words, 0, 0)
	s.coders = nil
	if limit == plan.NoLimit {
		return s.words
	}
	return s.words[:min(int64(rows), limit)]
}

func (s *rowSorter) indexMask() uint64 { return 1<<s.indexBits - 1 }

// pick copies some of the rows that sort has listed.
func (s *rowSorter) pick(sorted []uint64) *value.Batch {
	s.rows = value.Sized(s.rows, len(sorted))
	mask := s.indexMask()
	for i, word := range sorted {
		s.rows[i] = int32(word & mask)
	}
	s.picked.Reset()
	s.picked.Gather(&s.held.Batch, s.rows)
	return &s.picked.Batch
}

func (s *rowSorter) visit(sorted []uint64, visit func(*value.Batch) error) error {
	for some := range slices.Chunk(sorted, operator.BatchRows) {
		var batch *value.Batch
		if len(s.keys) == 0 { // the rows came in order
			batch = columnar.Slice(&s.part, &s.held.Batch, int(some[0]), int(some[0])+len(some))
		} else {
			batch = s.pick(some)
		}
		if err := visit(batch); err != nil {
			return err
		}
	}
	return nil
}

func isInOrder(batch *value.Batch, keys []key) bool {
	if len(keys) == 0 || batch.Rows == 0 {
		return true
	}
	first, column := &keys[0], batch.Columns[keys[0].column][:batch.Rows]
	for row := 1; row < len(column); row++ {
		if a, b := column[row-1], column[row]; a != b && first.wordsCompare(a, b) {
			if (a > b) != first.descending {
				return false
			}
		} else if compareRows(keys, batch, row-1, batch, row) > 0 {
			return false
		}
	}
	return true
}

// compareRows takes rows of one pool.
func compareRows(keys []key, left *value.Batch, leftRow int, right *value.Batch, rightRow int) int {
	for i := range keys {
		k := &keys[i]
		if a, b := left.Columns[k.column][leftRow], right.Columns[k.column][rightRow]; a != b {
			if order := k.compare(left.Pool, a, b); order != 0 {
				return order
			}
		}
	}
	return 0
}

// sortFrom orders rows that tie in the keys before one, and in so many of the highest bits of its codes.
func (s *rowSorter) sortFrom(words []uint64, next, done int) {
	const fewRows = 4
	mask := s.indexMask()
	switch {
	case next == len(s.keys):
		return
	case len(words) <= fewRows && s.keys[next].typ != value.Text:
		slices.SortStableFunc(words, func(a, b uint64) int {
			return compareRows(s.keys[next:], &s.held.Batch, int(a&mask), &s.held.Batch, int(b&mask))
		})
		return
	}
	// Once a word has far more values than there are rows, more keys in it would only add passes.
	used, room := 0, 64-s.indexBits
	for enough := bits.Len(uint(len(words))) + 6; next < len(s.keys) && used < min(enough, room); {
		if s.coders[next] == nil {
			s.coders[next] = newCoder(&s.held.Batch, &s.keys[next])
		}
		c := s.coders[next]
		taken := min(c.width-done, room-used)
		c.shiftIn(words, s.indexBits, used, c.width-done-taken, taken)
		used, done = used+taken, done+taken
		if done == c.width {
			next, done = next+1, 0
		}
	}
	s.sortWords(words)
	for start := 0; next < len(s.keys) && start < len(words); {
		end := start + 1
		for end < len(words) && words[end]^words[start] <= mask {
			end++
		}
		if end-start > 1 {
			s.sortFrom(words[start:end], next, done)
		}
		start = end
	}
}

// sortWords orders words whose indexes rise from each to the next.
func (s *rowSorter) sortWords(words []uint64) {
	const fewWords, widest, widestAlone = 64, 11, 16
	if len(words) < fewWords {
		slices.Sort(words)
		return
	}
	var differing uint64
	for _, word := range words {
		differing |= word ^ words[0]
	}
	differing &^= s.indexMask()
	width, most := bits.OnesCount64(differing), min(widest, bits.Len(uint(len(words)))-1)
	if width <= min(widestAlone, bits.Len(uint(len(words)))+1) {
		most = max(width, 1)
	}
	passes := max((width+most-1)/most, 1)
	digit := (width + passes - 1) / passes
	s.counts = value.Sized(s.counts, 1<<digit)
	from, to := words, s.scratch[:len(words)]
	for differing != 0 { // bits that all words share take no pass
		shift := bits.TrailingZeros64(differing)
		distribute(to, from, s.counts, uint(shift))
		from, to, differing = to, from, differing&^((1<<digit-1)<<shift)
	}
	if &from[0] != &words[0] {
		copy(words, from)
	}
}

// distribute orders words stably by one digit, which has a value for each of starts.
func distribute(to, from []uint64, starts []uint32, shift uint) {
	mask := uint64(len(starts) - 1)
	clear(starts)
	for _, word := range from {
		starts[word>>(shift&63)&mask]++
	}
	var next uint32
	for digit, count := range starts {
		starts[digit], next = next, next+count
	}
	for _, word := range from {
		start := &starts[word>>(shift&63)&mask]
		to[*start] = word
		*start++
	}
}
