package columnar

import (
	"encoding/binary"
	"math"
	"slices"

	"aerostat/shared/data/value"
)

// vectorBytes is what a kernel loads or stores for four codes, however narrow they are.
const vectorBytes = 16

func widthOf(r *Range) int {
	switch {
	case r.Last == 0 && !r.HasMissing:
		return 0
	case r.Last < math.MaxUint8:
		return 1
	case r.Last < math.MaxUint16:
		return 2
	case r.Last < math.MaxUint32:
		return 4
	}
	return 8
}

// appendWords packs a column that has that range.
func appendWords(dst []byte, r *Range, column []value.Value) []byte {
	width := widthOf(r)
	if width == 0 {
		return appendSteps(dst, width, r.Min, 0)
	}
	dst = appendSteps(dst, width, r.Min, r.step())
	at, end := len(dst), len(dst)+width*len(column)
	out := slices.Grow(dst, end-at+vectorBytes)[:end+vectorBytes]
	if width == 8 {
		for row, v := range column {
			binary.LittleEndian.PutUint64(out[at+8*row:], uint64(v))
		}
	} else {
		done := packByFours(out[at:], column, r, width)
		pack(out[at+done*width:], column[done:], *r, width)
	}
	return out[:end]
}

// appendSteps writes what comes before the codes.
func appendSteps(dst []byte, width int, least value.Value, step uint64) []byte {
	dst = append(dst, byte(width))
	if width == 8 {
		return dst
	}
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(dst, uint64(least)), step)
}

// pack stores each code as four bytes, whose high ones the next overwrites.
func pack(out []byte, column []value.Value, r Range, width int) {
	for row, v := range column {
		code := r.Code(v) + 1
		if v == value.Missing {
			code = 0
		}
		binary.LittleEndian.PutUint32(out[row*width:], uint32(code))
	}
}

// packedWords is what appendWords wrote.
type packedWords struct {
	width       int
	least, step value.Value
	codes       []byte
}

func (p *packedWords) cut(src []byte, count int) (rest []byte) {
	p.width, src = int(src[0]), src[1:]
	if p.width < 8 {
		p.least, p.step, src = value.Value(binary.LittleEndian.Uint64(src)), value.Value(binary.LittleEndian.Uint64(src[8:])), src[16:]
	}
	p.codes = src // with all that follows, which lets a kernel go on to the last code
	return src[p.width*count:]
}

func (p *packedWords) at(index int) value.Value {
	var word [1]value.Value
	p.unpack(word[:], index)
	return word[0]
}

// read fills out with the words from an index on.
func (p *packedWords) read(out []value.Value, from int) {
	done := unpackByFours(out, p, from)
	p.unpack(out[done:], from+done)
}

func (p *packedWords) unpack(out []value.Value, from int) {
	codes, least, step := p.codes[from*p.width:], p.least, p.step
	word := func(code value.Value) value.Value {
		v := least + (code-1)*step
		if code == 0 {
			v = value.Missing
		}
		return v
	}
	switch p.width {
	case 0:
		for row := range out {
			out[row] = least + value.Value(from+row)*step
		}
	case 1:
		for row, code := range codes[:len(out)] {
			out[row] = word(value.Value(code))
		}
	case 2:
		for row := range out {
			out[row] = word(value.Value(binary.LittleEndian.Uint16(codes[2*row : 2*row+2])))
		}
	case 4:
		for row := range out {
			out[row] = word(value.Value(binary.LittleEndian.Uint32(codes[4*row : 4*row+4])))
		}
	default:
		for row := range out {
			out[row] = value.Value(binary.LittleEndian.Uint64(codes[8*row : 8*row+8]))
		}
	}
}
