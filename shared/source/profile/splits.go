package profile

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"aerostat/shared/source"
	"aerostat/shared/source/formats"
	"aerostat/shared/store"
)

// Workers is how many splits are read at once. Each has its own counts, so more would cost too much memory.
func Workers() int { return min(runtime.GOMAXPROCS(0), 4) }

var (
	// errUnchained says that a split began inside a record, as it may where quotes have line breaks.
	errUnchained = errors.New("the splits do not join")
	errFatal     = errors.New("a fault ends the reading")
)

// joined is what some first splits hold.
type joined struct {
	*tallies
	// Extent has the End and Lines of the last file.
	source.Extent
}

// readSplits gives what reading the splits one after another would.
func readSplits(ctx context.Context, st store.Store, scan *source.Scan, splits [][]source.Piece) (*tallies, source.Extent, error) {
	all, turns := joined{tallies: newTallies(scan.Columns)}, make([]chan struct{}, len(splits)+1)
	for i := range turns {
		turns[i] = make(chan struct{})
	}
	close(turns[0])
	err := store.Each(ctx, len(splits), Workers(), func(ctx context.Context, i int) error {
		sink := newTallies(scan.Columns)
		extent, err := formats.Read(ctx, st, scan, splits[i], sink, 0)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-turns[i]:
		}
		if err == nil {
			err = all.add(splits[i][0], sink, &extent)
		}
		if err == nil {
			close(turns[i+1])
		}
		return err
	})
	if errors.Is(err, errFatal) {
		err = nil
	}
	return all.tallies, all.Extent, err
}

func (j *joined) add(first source.Piece, sink *tallies, next *source.Extent) error {
	switch {
	case first.From == 0:
		j.Lines = 0
	case j.End >= first.To: // no record starts in it
		return nil
	case j.End != next.Start || j.End == source.Unknown:
		return errUnchained
	}
	if len(next.Revisions) == 0 { // or else its words may not be of the columns' types
		j.merge(sink)
	}
	j.Evidence.Merge(&next.Evidence, j.Lines)
	j.Rows, j.Rejected, j.Revisions = j.Rows+next.Rows, j.Rejected+next.Rejected, append(j.Revisions, next.Revisions...)
	if next.FirstBad != nil {
		j.FirstBad = cmp.Or(j.FirstBad, next.FirstBad.Below(j.Lines))
	}
	if next.Fatal != nil {
		j.Fatal = next.Fatal.Below(j.Lines)
		return errFatal
	}
	j.End, j.Lines = next.End, j.Lines+next.Lines
	return nil
}
