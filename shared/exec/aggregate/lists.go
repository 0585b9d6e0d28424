package aggregate

import (
	"sync"

	"aerostat/shared/data/value"
)

// lists has a list of values for each group. A list is a chain of chunks that double, so no value is ever moved.
type lists struct {
	byGroup []list
	pages   []*page
	used    uint32 // words of the pages
}

// list is a group's last chunk, which is filled from start up to next, and has room up to end.
// The word before a chunk has the start and end of the chunk before it.
type list struct{ start, next, end uint32 }

const (
	pageWords                   = 1 << 15
	smallestChunk, largestChunk = 4, 1 << 11 // in words, with the link
)

type page [pageWords]value.Value

// sparePages passes memory from one run to the next, since a fresh page costs more than filling it does.
var sparePages = sync.Pool{New: func() any { return new(page) }}

func (l *lists) resize(groups int) {
	l.byGroup = value.Resized(l.byGroup, groups)
	if groups == 0 {
		for _, p := range l.pages {
			sparePages.Put(p)
		}
		l.pages, l.used = nil, 0
	}
}

func (l *lists) bytes() int { return 8*int(l.used) + 12*len(l.byGroup) }

// add leaves out missing values.
func (l *lists) add(groups []uint32, column []value.Value) {
	for row := l.addRun(groups, column, 0); row < len(groups); row = l.addRun(groups, column, row) {
		l.extend(&l.byGroup[groups[row]])
	}
}

// addRun adds from a row on, up to the first whose list is full, and returns that row.
//
//go:noinline
func (l *lists) addRun(groups []uint32, column []value.Value, row int) int {
	byGroup, pages := l.byGroup, l.pages
	for column = column[:len(groups)]; uint(row) < uint(len(groups)); row++ {
		to, v := &byGroup[groups[row]], column[row]
		at := to.next
		if at == to.end {
			break
		}
		pages[at/pageWords][at%pageWords], to.next = v, at+uint32(value.FromBool(v != value.Missing))
	}
	return row
}

func (l *lists) extend(full *list) {
	size := min(max(2*(full.end-full.start+1), smallestChunk), largestChunk)
	if room := uint32(len(l.pages)) * pageWords; l.used+size > room {
		fresh, _ := sparePages.Get().(*page)
		l.pages, l.used = append(l.pages, fresh), room
	}
	l.pages[l.used/pageWords][l.used%pageWords] = value.Value(full.start)<<32 | value.Value(full.end)
	*full = list{l.used + 1, l.used + 1, l.used + size}
	l.used += size
}

// cut gives the last chunk of a list that has one, and the rest of the list.
func (l *lists) cut(from list) (chunk []value.Value, rest list) {
	linked := l.pages[from.start/pageWords][from.start%pageWords-1:]
	return linked[1:][:from.next-from.start], list{uint32(linked[0] >> 32), uint32(linked[0]), uint32(linked[0])}
}
