package aggregate

import "aerostat/shared/data/value"

// view is a call's use of a histogram. Of the calls that share one, the first feeds and stores it.
type view struct {
	*histogram
	owner bool
}

func (p parameters) view(pool *value.Pool) view {
	if shared := p.histograms[p.column]; shared != nil {
		return view{shared, false}
	}
	h := newHistogram(pool, p)
	if p.histograms != nil {
		p.histograms[p.column] = h
	}
	return view{h, true}
}

func (v view) owned() *histogram {
	if v.owner {
		return v.histogram
	}
	return nil
}

func (v view) Resize(groups int) {
	if v.owner {
		v.histogram.Resize(groups)
	}
}

func (v view) Add(groups []uint32, args [][]value.Value) {
	if v.owner {
		v.histogram.Add(groups, args)
	}
}

func (v view) Append(dst []byte, g uint32) []byte {
	if v.owner {
		return v.histogram.Append(dst, g)
	}
	return dst
}

func (v view) Merge(g uint32, src []byte) []byte {
	if v.owner {
		return v.histogram.Merge(g, src)
	}
	return src
}

func (v view) Bytes() int {
	if v.owner {
		return v.histogram.Bytes()
	}
	return 0
}
