package expr

import (
	"aerostat/shared/data/value"
	"aerostat/shared/plan"
)

// likeLiterals gives a text that equals one of some literals that literal's word, even if it was not interned.
// So a search for a few among millions of texts need not look the others up.
func likeLiterals(texts *Expr, literals []*plan.Expr) *Expr {
	return &Expr{Type: text, Column: -1, bind: func(f *Frame) Eval {
		eval, pool := texts.bind(f), f.Pool
		var lengths uint64 // has a bit for each literal's, modulo 64
		for _, literal := range literals {
			valueOf(pool, literal)
			lengths |= 1 << (len(literal.Literal) % 64)
		}
		var out []value.Value
		var known []uint32 // by entry: the one that stands for it, plus 1, or 0 if it has not been met
		return func() []value.Value {
			words := eval()
			if pool.AllInterned() {
				return words
			}
			out, known = append(out[:0], words...), value.Resized(known, pool.Len())
			for row, v := range out {
				if v == value.Missing {
					continue
				}
				if known[v] == 0 {
					known[v] = uint32(v) + 1
					if s := pool.Text(v); lengths>>(len(s)%64)&1 != 0 {
						if interned, found := pool.Find(s); found {
							known[v] = uint32(interned) + 1
						}
					}
				}
				out[row] = value.Value(known[v] - 1)
			}
			return out
		}
	}}
}
