package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/alp"
	"github.com/parquet-go/parquet-go/encoding/bytestreamsplit"
	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/encoding/plain"
	"github.com/parquet-go/parquet-go/format"

	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
	"aerostat/shared/source/scan"
)

// cells is the values of a page or a dictionary, without its nulls, in one layout whatever their encoding was.
type cells struct {
	// data has padding after it, if it has texts.
	data  []byte
	count int
	// width is the size of each. If it is 0, each has two edges, as a scan.Column's fields do.
	width int
	edges []uint32

	// The rest is room for decoding.
	bytes   []byte
	int64s  []int64
	offsets []uint32
}

func (c *cells) at(i int) []byte {
	if c.width > 0 {
		return c.data[i*c.width:][:c.width]
	}
	return c.data[c.edges[2*i] : c.edges[2*i+1]-1]
}

// fields shows some consecutive byte arrays where they lie.
func (c *cells) fields(first, count int) scan.Column {
	return scan.Column{Data: c.data[:cap(c.data)], Edges: c.edges[2*first:][:2*count], Stride: 2, Rows: count}
}

var errTooMany = errors.New("a page has more values than it claims")

// decode takes a page that has at most so many values.
func (c *cells) decode(f *field, how format.Encoding, src []byte, most int) (err error) {
	c.width, c.count, c.edges = f.width, 0, c.edges[:0]
	switch {
	case len(src) == 0:
		return nil
	case f.physical == format.Boolean && (how == format.Plain || how == format.RLE):
		err = c.decodeBooleans(how, src, most)
	case how == format.Plain && c.width == 0:
		c.findByteArrays(src, most)
	case how == format.Plain:
		c.data = src
	default:
		err = c.decodeByLibrary(f, how, src, most)
	}
	c.count = len(c.edges) / 2
	if c.width > 0 {
		c.count = len(c.data) / c.width
	}
	return err
}

// findByteArrays goes through values that each follow their length.
func (c *cells) findByteArrays(src []byte, most int) {
	const lengthBytes = 4
	edges, data := value.Sized(c.edges, 2*min(most, len(src)/lengthBytes)), unchecked.Of(src)
	found, at := 0, 0
	for found+1 < len(edges) && at+lengthBytes <= len(src) {
		length := uint32(unchecked.Word(data, uint32(at)))
		step := lengthBytes + int(length)
		if at+step > len(src) {
			break
		}
		// While lengths repeat, as those of codes do, no load waits for the one before.
		for ; found+1 < len(edges) && at+step <= len(src) && uint32(unchecked.Word(data, uint32(at))) == length; found, at = found+2, at+step {
			edges[found], edges[found+1] = uint32(at+lengthBytes), uint32(at+step+1)
		}
	}
	c.data, c.edges = src, edges[:found]
}

// decodeBooleans gives each a byte.
func (c *cells) decodeBooleans(how format.Encoding, src []byte, most int) (err error) {
	runs := hybrid{data: src, width: 1, packed: true, left: 8 * len(src)}
	if how == format.RLE {
		runs = hybrid{width: 1}
		runs.data, _, err = cutPrefixed(src)
		if err != nil {
			return err
		}
	}
	var bits [512]uint32
	for c.bytes = c.bytes[:0]; len(c.bytes) < most && (runs.left > 0 || len(runs.data) > 0) && err == nil; {
		if runs.left == 0 {
			err = runs.nextRun()
			continue
		}
		some := bits[:min(len(bits), runs.left, most-len(c.bytes))]
		err = runs.read(some)
		for _, bit := range some {
			c.bytes = append(c.bytes, byte(bit))
		}
	}
	c.data = c.bytes
	return err
}

// cutPrefixed parts a run of bytes that follows its length from what comes after it.
func cutPrefixed(src []byte) (run, rest []byte, err error) {
	if len(src) < 4 || int(binary.LittleEndian.Uint32(src)) > len(src)-4 {
		return nil, nil, errRuns
	}
	end := 4 + int(binary.LittleEndian.Uint32(src))
	return src[4:end], src[end:], nil
}

var encodings = map[format.Encoding]encoding.Encoding{
	format.DeltaBinaryPacked:    &delta.BinaryPackedEncoding{},
	format.DeltaLengthByteArray: &delta.LengthByteArrayEncoding{},
	format.DeltaByteArray:       &delta.ByteArrayEncoding{},
	format.ByteStreamSplit:      &bytestreamsplit.Encoding{},
	format.ALP:                  &alp.Encoding{},
}

func (c *cells) decodeByLibrary(f *field, how format.Encoding, src []byte, most int) (err error) {
	from, to := encodings[how], &plain.Encoding{}
	switch {
	case from == nil:
		return fmt.Errorf("a page has the unknown encoding %d", how)
	case how != format.ByteStreamSplit && how != format.ALP && deltaCount(src) > uint64(most):
		return errTooMany
	case how == format.DeltaByteArray && from.EstimateDecodeByteArraySize(src) > largestPage:
		return errPageSize
	}
	switch f.physical {
	case format.Int32:
		if how == format.DeltaBinaryPacked {
			return c.decodeDeltas32(from, src)
		}
		_, c.bytes, err = recode(from.DecodeInt32, to.EncodeInt32, src, nil, c.bytes)
	case format.Int64:
		c.int64s, c.bytes, err = recode(from.DecodeInt64, to.EncodeInt64, src, c.int64s, c.bytes)
	case format.Float:
		_, c.bytes, err = recode(from.DecodeFloat, to.EncodeFloat, src, nil, c.bytes)
	case format.Double:
		_, c.bytes, err = recode(from.DecodeDouble, to.EncodeDouble, src, nil, c.bytes)
	case format.ByteArray:
		c.bytes, c.offsets, err = from.DecodeByteArray(c.bytes[:0], src, c.offsets[:0])
		for i := 1; i < len(c.offsets); i++ {
			c.edges = append(c.edges, c.offsets[i-1], c.offsets[i]+1)
		}
	default:
		c.bytes, err = from.DecodeFixedLenByteArray(c.bytes[:0], src, c.width)
	}
	c.bytes = slices.Grow(c.bytes, padding)
	c.data = c.bytes
	return err
}

// decodeDeltas32 goes by way of 64 bits. DuckDB writes differences of 33 bits, which the library's 32-bit decoder misreads.
func (c *cells) decodeDeltas32(deltas encoding.Encoding, src []byte) (err error) {
	c.int64s, err = deltas.DecodeInt64(c.int64s[:0], src)
	c.bytes = value.Sized(c.bytes, 4*len(c.int64s))
	for i, n := range c.int64s {
		binary.LittleEndian.PutUint32(c.bytes[4*i:], uint32(n))
	}
	c.data = c.bytes
	return err
}

// recode turns numbers into their plain encoding. It returns both, in the memory that it is given.
func recode[T any](decode func([]T, []byte) ([]T, error), encode func([]byte, []T) ([]byte, error), src []byte, numbers []T, dst []byte) ([]T, []byte, error) {
	numbers, err := decode(numbers[:0], src)
	if err == nil {
		dst, err = encode(dst[:0], numbers)
	}
	return numbers, dst, err
}

// deltaCount is the number of values that a delta encoding claims, after the size and number of its blocks.
func deltaCount(src []byte) (count uint64) {
	for range 3 {
		var n int
		count, n = binary.Uvarint(src)
		src = src[max(n, 0):]
	}
	return count
}
