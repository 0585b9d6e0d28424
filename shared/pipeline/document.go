package pipeline

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"aerostat/shared/exec/shuffle"
	"aerostat/shared/store"
)

// FormatVersion is that of all that a run keeps in the work store and in a cache. It is part of every
// cache key, so raise it with any change to those formats, or to what a scan makes of the same bytes.
const FormatVersion = 3

// A document is one line: the format version, a checksum, and JSON. A flipped digit in a receipt
// would otherwise be a wrong count.
const sealFormat = "aerostat/%d %08x "

var sealLength = len(fmt.Sprintf(sealFormat, FormatVersion, 0))

func sealOf(body []byte) []byte {
	return fmt.Appendf(nil, sealFormat, FormatVersion, crc32.ChecksumIEEE(body))
}

// EncodeDocument gives a document's line.
func EncodeDocument(document any) ([]byte, error) {
	body, err := json.Marshal(document)
	return slices.Concat(sealOf(body), body, []byte{'\n'}), err
}

func decodeDocument(line []byte, location string, into any) error {
	line = bytes.TrimSuffix(line, []byte{'\n'})
	if len(line) < sealLength || !bytes.Equal(line[:sealLength], sealOf(line[sealLength:])) {
		return &shuffle.DamageError{Object: location}
	}
	return json.Unmarshal(line[sealLength:], into)
}

// WriteDocument writes an object that is one document.
func WriteDocument(ctx context.Context, st store.Store, location string, document any) error {
	line, err := EncodeDocument(document)
	if err == nil {
		_, err = store.WriteAll(ctx, st, location, line, store.Condition{})
	}
	return err
}

// ReadDocument reads an object's last document, and holds no other in memory for longer than it takes to pass.
func ReadDocument(ctx context.Context, st store.Store, location string, into any) error {
	var last []byte
	err := readLines(ctx, st, location, Slot{}, func(line []byte) bool {
		last = line
		return true
	})
	if err != nil {
		return err
	}
	return decodeDocument(last, location, into)
}

// ReadSlot reads one of a wave's documents.
func ReadSlot(ctx context.Context, st store.Store, at Task, into any) error {
	var first []byte
	err := readLines(ctx, st, at.Cursor.Object(), at.Slot, func(line []byte) bool {
		first = line
		return false
	})
	if err != nil {
		return err
	}
	return decodeDocument(first, at.Cursor.Object(), into)
}

func readLines(ctx context.Context, st store.Store, location string, within Slot, visit func(line []byte) (more bool)) error {
	body, _, err := st.Open(ctx, location, store.Range{Offset: within.Offset, Length: within.Length, Sequential: true})
	if err != nil {
		return err
	}
	defer body.Close()
	for lines := bufio.NewReader(body); ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, store.ErrChanged) { // a second run of its writer has replaced it
			return fmt.Errorf("%s was written again while it was read: %w", location, store.ErrTransient)
		}
		if err != nil && err != io.EOF {
			return err
		}
		if len(line) == 0 || !visit(line) {
			return nil
		}
	}
}
