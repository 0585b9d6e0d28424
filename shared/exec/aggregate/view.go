package aggregate

import "aerostat/shared/data/value"

// view is a call's use of a histogram. Of the calls that share one, the first feeds and stores it.
type view struct {
	storage
	counted
}

// counted lies one level deeper than a view's storage, so that a view takes only the reading of results from it.
type counted struct{ *histogram }

func (p parameters) view(pool *value.Pool) view {
	if shared := p.histograms[p.column]; shared != nil {
		return view{borrowed{}, counted{shared}}
	}
	h := newHistogram(pool, p)
	if p.histograms != nil {
		p.histograms[p.column] = h
	}
	return view{h, counted{h}}
}

func (v view) owned() *histogram {
	h, _ := v.storage.(*histogram)
	return h
}
