package value

// OfAll takes the part from each time, as a number. A clock's year, month and day are missing.
func (p Part) OfAll(out, times []Value) {
	times = times[:len(out)]
	for row := takeBitsByFours(out, times, uint64(p.shift), 1<<p.bits-1, One); row < len(out); row++ {
		switch t := times[row]; {
		case IsPlain(t):
			out[row] = Value(p.field(t)) * One
		case t == Missing || p.isOfDate() && IsClock(t):
			out[row] = Missing
		default:
			out[row] = Value(p.Of(t)) * One
		}
	}
}

// CutAll is Cut for each time.
func (p Part) CutAll(out, times []Value) {
	times, kept := times[:len(out)], ^uint64(0)<<p.shift
	for row := takeBitsByFours(out, times, 0, kept, 1); row < len(out); row++ {
		switch t := times[row]; {
		case IsPlain(t):
			out[row] = t & Value(kept)
		case t == Missing:
			out[row] = Missing
		default:
			out[row] = p.Cut(t)
		}
	}
}

// AllMicros is Micros for each time that is not missing. It is quickest where most share their day with the last.
func AllMicros(out, times []Value) {
	day, midnight := Missing, int64(0)
	for i, t := range times[:len(out)] {
		switch {
		case IsPlain(t):
			if t&^clockMask != day {
				day, midnight = t&^clockMask, Micros(t&^clockMask)
			}
			out[i] = Value(midnight + clockMicros(t))
		case t == Missing:
			out[i] = t
		default:
			out[i] = Value(Micros(t))
		}
	}
}
