package aggregate

import (
	"math"

	"aerostat/shared/data/floats"
	"aerostat/shared/data/value"
)

// circularMean is the direction of the sum of unit vectors. Each vector is rounded to whole steps, so the sums are exact.
type circularMean struct {
	count
	east, north totals
	// cache spares the trigonometry for a direction that has just been seen.
	cache [1 << 10]unitVector
}

type unitVector struct {
	degrees     value.Value
	east, north int64
}

const (
	stepsPerUnit = 1 << 52
	// directionDecimals is well above the error of the rounded vectors, so that 350 and 20 give just 5.
	directionDecimals = 9
	fullCircle        = 360 * value.One
)

func newCircularMean(pool *value.Pool, call parameters) State {
	return &circularMean{count: countOf(pool, call)}
}

func (c *circularMean) Resize(groups int) {
	c.count.Resize(groups)
	c.east.resize(groups)
	c.north.resize(groups)
}

func (c *circularMean) Bytes() int { return c.count.Bytes() + c.east.bytes() + c.north.bytes() }

func (c *circularMean) Add(groups []uint32, args [][]value.Value) {
	c.count.Add(groups, args)
	east, north := c.east.of(0), c.north.of(0)
	for row, degrees := range args[0][:len(groups)] {
		if degrees == value.Missing {
			continue
		}
		v := &c.cache[value.Hash(degrees)>>54]
		if v.degrees != degrees || v.east|v.north == 0 {
			sin, cos := floats.SinCosDegrees(c.pool.Float(c.pool.Remainder(degrees, fullCircle)))
			*v = unitVector{degrees, int64(math.Round(sin * stepsPerUnit)), int64(math.Round(cos * stepsPerUnit))}
		}
		east[groups[row]].add(widen(v.east))
		north[groups[row]].add(widen(v.north))
	}
}

func (c *circularMean) Append(dst []byte, g uint32) []byte {
	return c.north.append(c.east.append(c.count.Append(dst, g), g), g)
}

func (c *circularMean) Merge(g uint32, src []byte) []byte {
	return c.north.merge(g, c.east.merge(g, c.count.Merge(g, src)))
}

func (c *circularMean) Result(g uint32) value.Value {
	east, _ := c.east.of(0)[g].big().Float64()
	north, _ := c.north.of(0)[g].big().Float64()
	const errorSteps = 4 // of each vector
	if max(math.Abs(east), math.Abs(north)) <= errorSteps*float64(c.present(g)) {
		return value.Missing // the directions cancel out
	}
	degrees := c.pool.Round(c.pool.FromFloat(floats.Atan2Degrees(east, north)), directionDecimals, value.HalfToEven)
	return c.pool.Remainder(c.pool.Add(degrees, fullCircle), fullCircle)
}
