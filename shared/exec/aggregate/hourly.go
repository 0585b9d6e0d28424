package aggregate

import (
	"encoding/binary"
	"math"
	"math/bits"

	"aerostat/shared/data/value"
)

// hourly keeps each hour's total apart, since any part of the input may hold another reading of it.
// That is nearly as much as the input itself, so the usual day has a short form.
type hourly struct {
	pool  *value.Pool
	days  []shortDay
	longs []longDay
}

// shortDay has one small reading an hour at most. A day that outgrows it moves to a longDay.
type shortDay struct {
	seen       hourSet
	long       uint32              // from 1, or 0 while the day is short
	hundredths [2 * hourSlots]byte // little-endian, as they are encoded
}

type longDay [hourSlots]hourTotal

type hourTotal struct {
	total    value.Value
	readings uint64
}

const (
	hundredth     = value.One / 100
	shortDayBytes = 8 + 2*hourSlots
	longDayBytes  = 16 * hourSlots
)

// Multiplying by these, and turning the product's bits, divides a multiple of One or hundredth by it. Any other word gives a huge number.
const (
	inverseOfOne, zerosOfOne             = 0x790fb65668c26139, 12
	inverseOfHundredth, zerosOfHundredth = 0xd288ce703afb7e91, 10
)

func wholeHour(v value.Value) uint64 { return bits.RotateLeft64(uint64(v)*inverseOfOne, -zerosOfOne) }

// take adds a reading, and reports whether the day could stay short.
func (d *shortDay) take(hour uint64, reading value.Value) bool {
	hundredths := bits.RotateLeft64(uint64(reading)*inverseOfHundredth, -zerosOfHundredth)
	if hour >= hourSlots || hundredths > math.MaxUint16 || d.long|uint32(d.seen)&(1<<hour) != 0 {
		return false
	}
	d.seen |= 1 << hour
	d.hundredths[2*hour], d.hundredths[2*hour+1] = byte(hundredths), byte(hundredths>>8)
	return true
}

func (d *shortDay) at(hour int) value.Value {
	return value.Value(binary.LittleEndian.Uint16(d.hundredths[2*hour:])) * hundredth
}

func (d *shortDay) lengthen(long *longDay) {
	for hour := range hourSlots {
		long[hour] = hourTotal{d.at(hour), uint64(d.seen >> hour & 1)}
	}
}

func (h *hourly) Resize(groups int) {
	h.days = value.Resized(h.days, groups)
	if groups == 0 {
		h.longs = h.longs[:0]
	}
}

func (h *hourly) Bytes() int { return shortDayBytes*len(h.days) + longDayBytes*len(h.longs) }

func (h *hourly) Add(groups []uint32, args [][]value.Value) {
	readings, hours := args[0][:len(groups)], args[1][:len(groups)]
	for row := addShort(h.days, groups, readings, hours, 0); row < len(groups); row = addShort(h.days, groups, readings, hours, row+1) {
		if hours[row] == value.Missing {
			continue
		}
		hour := hourOf(h.pool, hours[row])
		if !h.days[groups[row]].take(uint64(hour), readings[row]) {
			h.addLong(groups[row], hour, hourTotal{readings[row], 1})
		}
	}
}

// addShort adds from a row on, up to the first that a short day cannot take, and returns that row.
func addShort(days []shortDay, groups []uint32, readings, hours []value.Value, row int) int {
	readings, hours = readings[:len(groups)], hours[:len(groups)]
	for ; uint(row) < uint(len(groups)); row++ {
		if readings[row] != value.Missing && !days[groups[row]].take(wholeHour(hours[row]), readings[row]) {
			break
		}
	}
	return row
}

func (h *hourly) addLong(g uint32, hour int, more hourTotal) {
	day := &h.days[g]
	if hour == strayHour {
		day.seen |= 1 << hour
		return
	}
	if day.long == 0 {
		h.longs = value.Resized(h.longs, len(h.longs)+1)
		day.long = uint32(len(h.longs))
		day.lengthen(&h.longs[day.long-1])
	}
	day.seen |= 1 << hour
	held := &h.longs[day.long-1][hour]
	if held.readings > 0 {
		more = hourTotal{h.pool.Add(held.total, more.total), held.readings + more.readings}
	}
	*held = more
}

// An encoded day is its set of hours, with this flag if it is long, and then its form's fields.
const longForm hourSet = 1 << 31

func (h *hourly) Append(dst []byte, g uint32) []byte {
	day := &h.days[g]
	if day.long == 0 {
		return append(binary.LittleEndian.AppendUint32(dst, uint32(day.seen)), day.hundredths[:]...)
	}
	dst = binary.LittleEndian.AppendUint32(dst, uint32(day.seen|longForm))
	for hour, held := range &h.longs[day.long-1] {
		if day.seen.has(hour) {
			dst = h.pool.Append(binary.AppendUvarint(dst, held.readings), value.Number, held.total)
		}
	}
	return dst
}

func (h *hourly) Merge(g uint32, src []byte) []byte {
	seen, src := hourSet(binary.LittleEndian.Uint32(src)), src[4:]
	if seen&longForm == 0 {
		h.mergeShort(g, &shortDay{seen: seen, hundredths: [2 * hourSlots]byte(src)})
		return src[2*hourSlots:]
	}
	for hour := range hourSlots {
		if seen.has(hour) {
			readings, size := binary.Uvarint(src)
			var total value.Value
			total, src = h.pool.Read(value.Number, src[size:])
			h.addLong(g, hour, hourTotal{total, readings})
		}
	}
	if seen.has(strayHour) {
		h.addLong(g, strayHour, hourTotal{})
	}
	return src
}

func (h *hourly) mergeShort(g uint32, other *shortDay) {
	const stray = 1 << strayHour
	switch day := &h.days[g]; {
	case day.seen == 0:
		*day = *other
	case day.long == 0 && day.seen&other.seen&^stray == 0:
		for i, b := range &other.hundredths {
			day.hundredths[i] |= b
		}
		day.seen |= other.seen
	default:
		for hour := range hourSlots {
			if other.seen.has(hour) {
				h.addLong(g, hour, hourTotal{other.at(hour), 1})
			}
		}
		day.seen |= other.seen & stray
	}
}
