package window

import (
	"aerostat/shared/data/value"
	"aerostat/shared/plan"
)

// extents has a range of rows for each row of the current batch.
type extents struct{ starts, ends []int }

func (e *extents) resize(rows int) {
	e.starts, e.ends = value.Sized(e.starts, rows), value.Sized(e.ends, rows)
}

// positions says where the current batch's rows lie: in which partitions, among which peers, and with which frames.
type positions struct {
	view
	order []plan.SortKey
	// The batch has the rows from one up to the other.
	from, to          int
	partitions, peers extents
	frames            []*frame

	keys       []runs // of the order, once some function needs peers
	needsPeers bool
	firstKeys  []value.Value // by row of the batch
	// The partition and the peers of the last row.
	start, end, ended  int
	peerStart, peerEnd int
}

func (p *positions) wantPeers() {
	if p.needsPeers {
		return
	}
	p.needsPeers = true
	for _, key := range p.order {
		c := p.newCursor(key.Expr)
		if key.Expr.Type == value.Time {
			c.convert = toInstants
		}
		p.keys = append(p.keys, runs{words: c})
	}
}

func toInstants(out, times []value.Value) {
	for i, t := range times {
		out[i] = value.Instant(t)
	}
}

// advance moves to the batch that follows the last.
func (p *positions) advance(to int) {
	p.from, p.to = p.to, to
	if p.from == p.block.first {
		p.ended = 0
	}
	p.partitions.resize(to - p.from)
	for i := range p.partitions.starts {
		if p.from+i == p.end {
			p.start, p.end = p.end, p.block.ends[p.ended]
			p.ended++
		}
		p.partitions.starts[i], p.partitions.ends[i] = p.start, p.end
	}
	if p.needsPeers {
		p.findPeers()
	}
	for _, f := range p.frames {
		f.advance(to - p.from)
	}
}

func (p *positions) findPeers() {
	p.peers.resize(p.to - p.from)
	starts, ends, peerStart, peerEnd := p.peers.starts, p.peers.ends, p.peerStart, p.peerEnd
	var firsts []value.Value
	if len(p.keys) > 0 {
		p.firstKeys = value.Sized(p.firstKeys, len(starts))
		firsts = p.firstKeys
		p.keys[0].words.read(firsts, p.from)
	}
	for i, end := range p.partitions.ends {
		switch row := p.from + i; {
		case row != peerEnd:
		case i+1 < len(firsts) && firsts[i] != firsts[i+1]: // most rows have no peer
			peerStart, peerEnd = row, row+1
		default:
			for k := range p.keys {
				end = p.keys[k].runEnd(row, end)
			}
			peerStart, peerEnd = row, end
		}
		starts[i], ends[i] = peerStart, peerEnd
	}
	p.peerStart, p.peerEnd = peerStart, peerEnd
}

// runs finds where a key's value changes. It remembers the last run, within which later keys may change many times.
type runs struct {
	words *cursor
	end   int
}

func (r *runs) runEnd(row, limit int) int {
	if row >= r.end {
		word := r.words.at(row)
		for r.end = row + 1; r.end < limit && r.words.at(r.end) == word; {
			r.end++
		}
	}
	return r.end
}
