package archive

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"

	"aerostat/shared/source/fetch"
)

const (
	// maxDictionary is what zstd --long uses, and twice what xz -9 does.
	maxDictionary = 128 << 20
	inputBytes    = 128 << 10
)

func needsTooMuchMemory(err error) bool {
	return errors.Is(err, xz.ErrMemlimit) || errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded)
}

// unpackGzip takes each stream in turn, because tape and disk tools leave zeros after one.
func unpackGzip(r io.Reader) (io.ReadCloser, error) {
	input := bufio.NewReaderSize(r, inputBytes)
	stream, err := gzip.NewReader(input)
	if err != nil {
		return nil, err
	}
	return io.NopCloser(fetch.ReaderFunc(func(p []byte) (int, error) {
		stream.Multistream(false)
		n, err := stream.Read(p)
		if errors.Is(err, io.EOF) {
			if err = skipZeros(input); err == nil {
				err = unexpectedEOF(stream.Reset(input))
			}
		}
		return n, err
	})), nil
}

// skipZeros returns io.EOF if nothing else follows.
func skipZeros(r *bufio.Reader) error {
	for {
		if next, err := r.Peek(1); err != nil || next[0] != 0 {
			return err
		}
		buffered, _ := r.Peek(r.Buffered()) // neither call can fail
		_, _ = r.Discard(len(buffered) - len(bytes.TrimLeft(buffered, "\x00")))
	}
}

func unexpectedEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

func unpackBzip2(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }

func unpackXZ(r io.Reader) (io.ReadCloser, error) {
	content, err := xz.NewReader(r, maxDictionary)
	return io.NopCloser(content), err
}

func unpackZstd(r io.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxDictionary))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}
