package parquet

import (
	"encoding/binary"
	"errors"

	"github.com/parquet-go/bitpack"

	"aerostat/shared/data/value"
)

var errRuns = errors.New("a page's levels or indexes are cut short")
var errWideRun = errors.New("a page repeats a level or an index that has too many bits")

// hybrid reads the encoding of levels and dictionary indexes: runs of one repeated value, and runs of
// bit-packed groups of eight. It reads only as far as it is asked, so a long run takes no memory.
type hybrid struct {
	// data has padding after it.
	data  []byte
	width uint

	// left is how many values the run still has.
	left     int
	packed   bool
	repeated uint32
	// group holds eight values of which some were asked for. The last spare of them were not.
	group [8]uint32
	spare int
}

func (h *hybrid) nextRun() error {
	header, n := binary.Uvarint(h.data)
	if n <= 0 || header>>32 != 0 {
		return errRuns
	}
	h.data, h.left, h.packed = h.data[n:], int(header>>1), header&1 == 1
	switch bytes := int(h.width+7) / 8; {
	case h.packed && h.width == 0:
		h.left, h.packed, h.repeated = 8*h.left, false, 0
	case h.packed: // some writers leave off the end of the last group
		h.left = min(8*h.left, 8*len(h.data)/int(h.width))
	case len(h.data) < bytes:
		return errRuns
	default:
		h.repeated = binary.LittleEndian.Uint32(h.data[:4]) & uint32(uint64(1)<<(8*bytes)-1)
		h.data = h.data[bytes:]
		if uint64(h.repeated)>>h.width != 0 {
			return errWideRun
		}
	}
	return nil
}

// skipRepeats passes over the next n values, if one run shows that all of them are v.
func (h *hybrid) skipRepeats(v uint32, n int) (bool, error) {
	if h.left == 0 {
		if err := h.nextRun(); err != nil {
			return false, err
		}
	}
	if h.packed || h.repeated != v || h.left < n {
		return false, nil
	}
	h.left -= n
	return true, nil
}

func (h *hybrid) read(out []uint32) error {
	for len(out) > 0 {
		n := min(h.left, len(out))
		switch {
		case n == 0:
			if err := h.nextRun(); err != nil {
				return err
			}
		case !h.packed:
			value.Fill(out[:n], h.repeated)
		case h.spare > 0:
			n = copy(out[:n], h.group[len(h.group)-h.spare:])
			h.spare -= n
		case n < len(h.group):
			h.unpack(h.group[:])
			n, h.spare = 0, len(h.group)
		default:
			n -= n % len(h.group)
			h.unpack(out[:n])
		}
		out, h.left = out[n:], h.left-n
	}
	return nil
}

// unpack fills out with whole groups.
func (h *hybrid) unpack(out []uint32) {
	size := len(out) / 8 * int(h.width)
	bitpack.Unpack(out, h.data[:cap(h.data)], h.width)
	h.data = h.data[min(size, len(h.data)):]
}
