package parquet

import (
	"context"
	"fmt"
	"io"
	"runtime"

	"github.com/parquet-go/parquet-go/format"
	"golang.org/x/sync/errgroup"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/table"
	"aerostat/shared/sink"
	"aerostat/shared/store"
)

// Write writes a whole file.
func Write(ctx context.Context, st store.Store, t sink.Table, w io.Writer) error {
	s, err := NewSchema(ctx, st, t)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(w, Magic); err != nil {
		return err
	}
	index, err := s.WriteGroups(ctx, st, t.Table, w)
	if err != nil {
		return err
	}
	return s.WriteFooter(w, t.Len(), func(yield func(Index, error) bool) { yield(index, nil) })
}

// Index describes some consecutive row groups. Its offsets count from the start of the first.
type Index struct {
	Groups []format.RowGroup `thrift:"1,required"`
	Size   int64             `thrift:"2,required"`
}

// rowGroup is the work on one. Its buffers serve the next.
type rowGroup struct {
	chunks  []table.Chunk
	rows    int
	columns []column
	pool    *value.Pool
	decoder table.Decoder
	chunkWriter
	meta format.RowGroup
	done chan struct{}
}

// mostAtOnce bounds the row groups in memory, each of which takes about 100 MB.
const mostAtOnce = 4

// WriteGroups writes rows that start where a row group does. It encodes several groups at once.
func (s *Schema) WriteGroups(ctx context.Context, st store.Store, rows table.Table, w io.Writer) (index Index, err error) {
	depth := min(runtime.GOMAXPROCS(0)+1, mostAtOnce)
	idle, ordered := make(chan *rowGroup, depth), make(chan *rowGroup, depth)
	for range depth {
		idle <- s.newRowGroup()
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(ordered)
		return s.cut(ctx, st, rows, idle, func(g *rowGroup) {
			ordered <- g
			go g.encode()
		})
	})
	group.Go(func() error {
		for g := range ordered {
			<-g.done
			if g.err != nil {
				return fmt.Errorf("stage %s, %w", s.name, g.err)
			}
			if _, err := w.Write(g.out); err != nil {
				return err
			}
			index.Groups = append(index.Groups, shifted(g.meta, index.Size))
			index.Size += int64(len(g.out))
			idle <- g
		}
		return nil
	})
	err = group.Wait()
	return index, err
}

func (s *Schema) newRowGroup() *rowGroup {
	g := &rowGroup{done: make(chan struct{}, 1), pool: value.NewScratchPool()}
	for i := range s.fields {
		g.columns = append(g.columns, column{field: &s.fields[i]})
	}
	return g
}

// cut deals the chunks out to row groups, and starts each when it is full.
func (s *Schema) cut(ctx context.Context, st store.Store, rows table.Table, idle <-chan *rowGroup, start func(*rowGroup)) error {
	full := int(sink.RowsPerGroup(len(s.fields)))
	var g *rowGroup
	err := rows.Chunks(ctx, st, func(chunk table.Chunk) error {
		for from := 0; from < chunk.Len(); {
			if g == nil {
				select {
				case g = <-idle:
					g.chunks, g.rows = nil, 0
				case <-ctx.Done():
					return ctx.Err()
				}
			}
			count := min(chunk.Len()-from, full-g.rows)
			g.chunks, g.rows = append(g.chunks, chunk.Slice(from, from+count)), g.rows+count
			from += count
			if g.rows == full {
				start(g)
				g = nil
			}
		}
		return nil
	})
	if err == nil && g != nil {
		start(g)
	}
	return err
}

func (g *rowGroup) encode() {
	defer func() { g.done <- struct{}{} }()
	for i := range g.columns {
		g.columns[i].reset(g.rows)
	}
	for _, chunk := range g.chunks {
		g.pool.Clear()
		if g.err = g.decoder.Visit(g.pool, chunk, g.addRows); g.err != nil {
			return
		}
	}
	g.chunks, g.out, g.meta = nil, g.out[:0], format.RowGroup{NumRows: int64(g.rows)}
	for i := range g.columns {
		chunk := g.add(&g.columns[i])
		g.meta.Columns, g.meta.TotalByteSize = append(g.meta.Columns, chunk), g.meta.TotalByteSize+chunk.MetaData.TotalUncompressedSize
	}
	g.meta.TotalCompressedSize = int64(len(g.out))
}

func (g *rowGroup) addRows(batch *value.Batch) error {
	for i := range g.columns {
		if err := g.columns[i].add(batch.Pool, batch.Columns[i][:batch.Rows]); err != nil {
			return err
		}
	}
	return nil
}
