// Package export writes one table as CSV, JSON or Parquet.
package export

import (
	"context"
	"io"
	"runtime"

	"golang.org/x/sync/errgroup"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/columnar"
	"aerostat/shared/exec/table"
	"aerostat/shared/sink"
	"aerostat/shared/sink/parquet"
	"aerostat/shared/store"
)

// Writer writes a table whose rows are in a store.
type Writer func(ctx context.Context, st store.Store, t sink.Table, w io.Writer) error

// ByExtension has the writer for each kind of file.
var ByExtension = map[string]Writer{".csv": CSVFile, ".json": JSON, ".parquet": parquet.Write}

func writeTo(w io.Writer) func([]byte) error {
	return func(data []byte) error {
		_, err := w.Write(data)
		return err
	}
}

// renderedRows is few enough for their cells to stay in the processor's nearest cache.
const renderedRows = 128

// renderer appends batches as text. Each goroutine has its own.
type renderer func(dst []byte, batch *value.Batch) []byte

// render turns the rows into bytes on all cores, and hands those on in order.
func render(ctx context.Context, st store.Store, t sink.Table, newRenderer func() renderer, write func([]byte) error) error {
	type piece struct {
		renderer
		pool    *value.Pool
		chunk   table.Chunk
		decoder table.Decoder
		part    value.Batch
		bytes   []byte
		done    chan struct{}
	}
	depth := 2 * min(runtime.GOMAXPROCS(0), 8)
	idle, ordered := make(chan *piece, depth), make(chan *piece, depth)
	for range depth {
		idle <- &piece{renderer: newRenderer(), pool: value.NewScratchPool(), done: make(chan struct{}, 1)}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(ordered)
		return t.Chunks(ctx, st, func(chunk table.Chunk) error {
			select {
			case p := <-idle:
				p.chunk = chunk
				ordered <- p
				go func() {
					p.pool.Clear()
					p.bytes = p.bytes[:0]
					_ = p.decoder.Visit(p.pool, chunk, func(batch *value.Batch) error { // only a visitor can fail
						for from := 0; from < batch.Rows; from += renderedRows {
							p.bytes = p.renderer(p.bytes, columnar.Slice(&p.part, batch, from, min(from+renderedRows, batch.Rows)))
						}
						return nil
					})
					p.done <- struct{}{}
				}()
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
	})
	group.Go(func() error {
		for p := range ordered {
			<-p.done
			p.chunk.Release()
			if err := write(p.bytes); err != nil {
				return err
			}
			idle <- p
		}
		return nil
	})
	return group.Wait()
}
