package floats

// Fraction is a product of integers over another, held to about 100 bits. Its zero value is not one: start from One.
type Fraction struct{ above, below pair }

// One is the empty product.
var One = Fraction{of(1), of(1)}

// ofInteger takes 128 bits, of which it keeps over 100.
func ofInteger(high int64, low uint64) pair {
	const half = 1 << 32
	if high == int64(low)>>63 {
		return exactSum(float64(int64(low)>>32)*half, float64(low%half))
	}
	upper := exactSum(float64(high>>32)*half*half*half, float64(uint32(high))*half*half)
	return upper.plus(exactSum(float64(low>>32)*half, float64(low%half)))
}

// Times multiplies by an integer of 128 bits that is not negative.
func (f Fraction) Times(high int64, low uint64) Fraction {
	return Fraction{f.above.times(ofInteger(high, low)), f.below}
}

// Over divides by a positive one.
func (f Fraction) Over(high int64, low uint64) Fraction {
	return Fraction{f.above, f.below.times(ofInteger(high, low))}
}

// Nearest gives the float nearest to the fraction, or to its square root. It is unsure of one that lies all but halfway between two.
func (f Fraction) Nearest(root bool) (nearest float64, sure bool) {
	if f.above.hi == 0 {
		return 0, true
	}
	x := f.above.over(f.below)
	if root {
		x = x.root()
	}
	doubt := float64(x.hi * 0x1p-90)
	return x.hi, x.hi+float64(x.lo+doubt) == x.hi && x.hi+float64(x.lo-doubt) == x.hi
}
