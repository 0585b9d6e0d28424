package sorting

import (
	"math/bits"
	"slices"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/columnar"
	"aerostat/shared/exec/operator"
)

// rowSorter orders the rows that it holds. Each key's values become small codes. As many bits of those
// as fit go in one word above the row's index, and the rows that then tie are sorted by the bits that follow.
type rowSorter struct {
	held columnar.Buffer
	// spare is the column that the next one is moved to.
	spare []value.Value
	part  value.Batch

	keys           []key
	coders         []*coder // made when first needed, since later keys often decide nothing
	words, scratch []uint64
	indexBits      int
	rows           []int32
	counts         []uint32
}

// sortBytes is what sorting takes for each row: two words, an index and a spare cell.
const sortBytes = 28

// sort puts the rows in order, and keeps the first limit, or all for plan.NoLimit. Rows that tie keep their order.
func (s *rowSorter) sort(keys []key, limit int64) {
	rows := s.held.Rows
	// The sort is stable, so it can leave out the last keys if the rows come in their order.
	needed := 0
	for !isInOrder(&s.held.Batch, keys[needed:]) {
		needed++
	}
	kept := int(min(uint64(rows), uint64(limit)))
	if needed > 0 {
		s.words, s.scratch, s.indexBits = value.Sized(s.words, rows), value.Sized(s.scratch, rows), bits.Len(uint(rows))
		for row := range s.words {
			s.words[row] = uint64(row)
		}
		s.keys, s.coders = keys[:needed], make([]*coder, needed)
		s.sortFrom(s.words, 0, 0)
		s.coders = nil
		s.permute(s.words[:kept])
	}
	s.held.Rows = kept
}

// permute moves one whole column at a time, which the processor's cache has room for where it has none for all.
func (s *rowSorter) permute(sorted []uint64) {
	s.rows = value.Sized(s.rows, len(sorted))
	mask := s.indexMask()
	for i, word := range sorted {
		s.rows[i] = int32(word & mask)
	}
	for i, column := range s.held.Columns {
		if cap(s.spare) < len(sorted) {
			s.spare = make([]value.Value, cap(column))
		}
		columnar.Pick(s.spare, column, s.rows)
		s.held.Columns[i], s.spare = s.spare[:len(sorted)], column
	}
}

// capacity is the bytes that it has room for.
func (s *rowSorter) capacity() int {
	words := cap(s.words) + cap(s.scratch) + cap(s.spare)
	for _, column := range s.held.Columns[:cap(s.held.Columns)] {
		words += cap(column)
	}
	return 8 * words
}

func (s *rowSorter) indexMask() uint64 { return 1<<s.indexBits - 1 }

// visit gives the rows from one on, a batch at a time.
func (s *rowSorter) visit(from int, visit func(*value.Batch) error) error {
	for ; from < s.held.Rows; from += operator.BatchRows {
		if err := visit(columnar.Slice(&s.part, &s.held.Batch, from, min(from+operator.BatchRows, s.held.Rows))); err != nil {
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
		if taken > 0 && s.placeDistinct(words, used) {
			return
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

// placeDistinct sorts in one step if codes of so many bits lie close together and none repeats, as with rows' places.
func (s *rowSorter) placeDistinct(words []uint64, width int) bool {
	if spare := width - bits.Len(uint(len(words)-1)); spare < 0 || spare > 2 {
		return false
	}
	s.counts = value.Resized(s.counts[:0], 1<<width)
	indexes, indexBits := s.counts, s.indexBits&63
	for _, word := range words {
		index := &indexes[word>>indexBits]
		if *index != 0 {
			return false
		}
		*index = uint32(word&(1<<indexBits-1)) + 1
	}
	for count, code := 0, 0; count < len(words); code++ {
		words[count] = uint64(indexes[code] - 1)
		count += int(value.FromBool(indexes[code] != 0))
	}
	return true
}

// sortWords orders words whose indexes rise from each to the next.
func (s *rowSorter) sortWords(words []uint64) {
	const fewWords, widest = 64, 11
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
