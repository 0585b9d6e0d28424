package aggregate

import (
	"encoding/binary"
	"math/bits"

	"github.com/shopspring/decimal"

	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
)

// products is the exact sum of the products of two columns. Those of ordinary fixed numbers add up in two cells, as one
// wide integer. Any other may fill 128 bits, so its halves are added apart.
type products struct {
	cells     *cells
	cell      int
	low, high totals
}

// mostProductBits leaves room for more rows than any run has.
const mostProductBits = 82

func productsOf(call parameters) products {
	return products{cells: call.cells, cell: call.cells.claim(2)}
}

func (p *products) resize(groups int) {
	p.low.resize(groups)
	p.high.resize(groups)
}

func (p *products) bytes() int { return p.low.bytes() + p.high.bytes() }

func (p *products) add(pool *value.Pool, groups []uint32, xs, ys []value.Value, ofX, ofY value.Magnitude) {
	xs, ys = xs[:len(groups)], ys[:len(groups)]
	switch {
	case areShort(ofX, ofY):
		addShortProducts(p.cells.column(p.cell), p.cells.width, groups, xs, ys)
		return
	case ofX.IsFixed() && ofY.IsFixed() && 2*max(ofX.Bits(), ofY.Bits()) <= mostProductBits:
		addProducts(p.cells.column(p.cell), p.cells.width, groups, xs, ys)
		return
	}
	for row, g := range groups {
		x, y := xs[row], ys[row]
		tag := value.TagScale(x.Tag()) + value.TagScale(y.Tag()) + 1
		switch {
		case tag < value.Tags: // so neither is missing or pooled
			low, high := signedProduct(x.Coefficient(), y.Coefficient())
			p.low.of(tag)[g].add(widen(low))
			if high != 0 {
				p.high.of(tag)[g].add(widen(high))
			}
		case x != value.Missing && y != value.Missing:
			p.low.addLong(g, pool.Decimal(x).Mul(pool.Decimal(y)))
		}
	}
}

// areShort reports whether the product of any two numbers from those columns fits in a word.
func areShort(x, y value.Magnitude) bool {
	return x.IsFixed() && y.IsFixed() && max(x.Bits(), y.Bits()) < 32
}

//go:noinline
func addShortProducts(cells unchecked.View[int64], width int, groups []uint32, xs, ys []value.Value) {
	xs, ys = xs[:len(groups)], ys[:len(groups)]
	for row, g := range groups {
		addToCells(cells, int(g)*width, widen(xs[row].Term()*ys[row].Term()))
	}
}

// addShortMoments is addShortProducts for both squares and the product, which lie in that order.
//
//go:noinline
func addShortMoments(cells unchecked.View[int64], width int, groups []uint32, xs, ys []value.Value) {
	xs, ys = xs[:len(groups)], ys[:len(groups)]
	for row, g := range groups {
		x, y, at := xs[row].Term(), ys[row].Term(), int(g)*width
		addToCells(cells, at, wide{low: uint64(x * x)})
		addToCells(cells, at+2, wide{low: uint64(y * y)})
		addToCells(cells, at+4, widen(x*y))
	}
}

//go:noinline
func addProducts(cells unchecked.View[int64], width int, groups []uint32, xs, ys []value.Value) {
	xs, ys = xs[:len(groups)], ys[:len(groups)]
	for row, g := range groups {
		low, high := signedProduct(xs[row].Term(), ys[row].Term())
		addToCells(cells, int(g)*width, wide{uint64(low), high + low>>63})
	}
}

func addToCells(cells unchecked.View[int64], at int, term wide) {
	low, high := cells.Ref(at), cells.Ref(at+1)
	sum, carry := bits.Add64(uint64(*low), term.low, 0)
	upper, _ := bits.Add64(uint64(*high), uint64(term.high), carry)
	*low, *high = int64(sum), int64(upper)
}

func (p *products) inCells(g uint32) wide {
	return wide{uint64(*p.cells.at(g, p.cell)), *p.cells.at(g, p.cell+1)}
}

// signedProduct gives a × b as low + high × 2^64. High is zero if the product fits in low.
func signedProduct(a, b int64) (low, high int64) {
	upper, lower := bits.Mul64(uint64(a), uint64(b))
	low = int64(lower)
	return low, int64(upper) - a>>63&b - b>>63&a - low>>63
}

func (p *products) append(dst []byte, g uint32) []byte {
	held := p.inCells(g)
	dst = binary.AppendVarint(binary.LittleEndian.AppendUint64(dst, held.low), held.high)
	return p.high.append(p.low.append(dst, g), g)
}

func (p *products) merge(g uint32, src []byte) []byte {
	high, size := binary.Varint(src[8:])
	addToCells(p.cells.column(p.cell), int(g)*p.cells.width, wide{binary.LittleEndian.Uint64(src), high})
	return p.high.merge(g, p.low.merge(g, src[8+size:]))
}

var twoToThe64 = decimal.NewFromBigInt(wide{high: 1}.big(), 0)

func (p *products) decimal(g uint32) decimal.Decimal {
	total := decimal.NewFromBigInt(p.inCells(g).big(), int32(-2*value.TagScale(0)))
	if !p.low.isUnused() {
		total = total.Add(p.low.decimal(g))
	}
	if !p.high.isUnused() {
		total = total.Add(p.high.decimal(g).Mul(twoToThe64))
	}
	return total
}

// centred is n² times the covariance of a population, given the sums of its two columns.
func (p *products) centred(g uint32, n, sumX, sumY decimal.Decimal) decimal.Decimal {
	return n.Mul(p.decimal(g)).Sub(sumX.Mul(sumY))
}
