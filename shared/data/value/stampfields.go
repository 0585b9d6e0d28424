package value

import "aerostat/shared/data/unchecked"

// ParseStamps is ParseTime for a column of fields, up to the first that has no quick way, and returns
// how many it read. Field i is data[edges[i*stride] : edges[i*stride+1]-1], and 16 bytes can be loaded from it.
// It takes a stamp with a Z only if zoned.
func ParseStamps(out []Value, data []byte, edges []uint32, stride int, zoned bool) (row int) {
	ending := byte('\r')
	if zoned {
		ending = 'Z'
	}
	for row < len(out) {
		row += stampsByTwos(out[row:], data, edges[row*stride:], stride, ending)
		end := min(row+fieldsBetweenKernels, len(out))
		if row < end {
			row += stampsPortable(out[row:end], data, edges[row*stride:], stride, ending)
		}
		if row < end {
			break
		}
	}
	return row
}

// stampsPortable reads fields such as 2016-01-02 and 2016-01-02 15:04:05, a word at a time, up to the first other one.
// A CR, or the ending, may follow a stamp.
func stampsPortable(out []Value, text []byte, edges []uint32, stride int, ending byte) int {
	const (
		clockParts = 0x00ff0000ff0000ff
		clockSlack = (128 - 24) | (128-60)<<24 | (128-61)<<48 // which takes a part that is too great to 128
	)
	data, spans := unchecked.Of(text), unchecked.Of(edges)
	for row := range out {
		start := spans.At(row * stride)
		length, clock := spans.At(row*stride+1)-start-1, uint64(0)
		if length != dateLength {
			if length != stampLength && (length != stampLength+1 || !endsStamp(data.At(int(start+stampLength)), ending)) {
				return row
			}
			if between := data.At(int(start + dateLength)); between != ' ' && between != 'T' {
				return row
			}
			clock = unchecked.Word(data, start+dateLength+1) ^ clockZeros
		}
		date, day := unchecked.Word(data, start)^dateZeros, (unchecked.Word(data, start+2)>>48)^0x3030
		wrong := nonDigits(date) | nonDigits(day) | nonDigits(clock) | date&dateMarks | clock&clockMarks
		date, day, clock = date*10+date>>8, day*10+day>>8, (clock*10+clock>>8)&clockParts
		midnight, ok := NewDate(100*int(byte(date))+int(byte(date>>16)), int(byte(date>>40)), int(byte(day)))
		if !ok || wrong|(clock+clockSlack)&(0x80*everyByte) != 0 {
			return row
		}
		out[row], _ = withClock(midnight, int(byte(clock)), int(byte(clock>>24)), int(clock>>48))
	}
	return len(out)
}

func endsStamp(b, ending byte) bool { return b == ending || b == '\r' }

// The words of a stamp whose digits are all zero, and where those have marks.
const (
	dateZeros  = 0x2d30302d30303030 // "0000-00-"
	clockZeros = 0x30303a30303a3030 // "00:00:00"
	dateMarks  = 0xff0000ff00000000
	clockMarks = 0x0000ff0000ff0000
)
