package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"aerostat/shared/store"
)

// shortPatience is for tests with stalls. If a busy machine exceeds it, the store only tries again.
const shortPatience = 50 * time.Millisecond

func TestS3ReadsSurviveSeededFaults(t *testing.T) {
	for seed := range 20 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			f := newFront(t, seeded(uint64(seed), 0.4,
				fail500, fail503, cutBody, cutBody, stallBody, neverReply, loseReply, ignore("Range"), answerRange("bytes=1000-1999")))
			f.store.Scaled(shortPatience)
			data := noise(byte(seed), large)
			put(t, f.direct, key, data)
			wantRange(t, f.store, key, store.Range{Offset: int64(seed)}, data[seed:])
			wantRange(t, f.store, key, store.Range{Offset: 5000, Length: 200_000, Sequential: true}, data[5000:205_000])
		})
	}
}

func TestS3ResumesAtItsOffset(t *testing.T) {
	f := newFront(t, inTurn(cutBody, fail503, cutBody))
	data := noise(1, 2000)
	version := put(t, f.direct, key, data).Version
	wantRange(t, f.store, key, store.Range{Offset: 100, Length: 800}, data[100:900])

	var got []string
	for _, r := range f.requests() {
		got = append(got, r.Header.Get("Range")+" "+r.Header.Get("If-Match"))
	}
	pin := `"` + version + `"`
	want := []string{"bytes=100-899 ", "bytes=500-899 " + pin, "bytes=500-899 " + pin, "bytes=700-899 " + pin}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("requests (-want +got):\n%s", diff)
	}
}

func TestS3RepeatsSlowRequestsWithoutReadingTwice(t *testing.T) {
	f := newFront(t, inTurn(neverReply, stallBody))
	put(t, f.direct, key, noise(1, 2000))
	meter := store.NewMeter(f.store.Scaled(shortPatience))
	wantContent(t, meter, key, noise(1, 2000))
	if usage := meter.Usage(); usage.Reads < 3 || usage.BytesRead != 2000 {
		t.Fatalf("got %+v, want 2000 bytes in at least 3 requests", usage)
	}
}

func TestS3NeverGivesUpWhileItProgresses(t *testing.T) {
	cuts := 0
	f := newFront(t, func(*http.Request) fault {
		if cuts++; cuts > 2*store.TestTries {
			return nil
		}
		return cutBody
	})
	put(t, f.direct, key, noise(1, large))
	wantRange(t, f.store, key, store.Range{Sequential: true}, noise(1, large))
}

func TestS3GivingUpIsPassingAndNoEndOfFile(t *testing.T) {
	for name, misbehave := range map[string]fault{"500": fail500, "cut": cutBody} {
		t.Run(name, func(t *testing.T) {
			f := newFront(t, always(misbehave))
			put(t, f.direct, key, []byte("x"))
			_, err := read(t, f.store, key, store.Range{})
			wantError(t, err, store.ErrTransient)
			if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
				t.Fatalf("%v passes for the end of the data", err)
			}
			f.wantRequests(t, store.TestTries)
		})
	}
}

func TestS3NeverMixesVersions(t *testing.T) {
	old := noise(1, large)
	for name, c := range map[string]struct {
		plan        plan
		sequential  bool
		replacement []byte // nil deletes
	}{
		"parallel":         {plan: inTurn(), replacement: noise(2, large)},
		"resumed":          {plan: inTurn(cutBody), sequential: true, replacement: noise(2, large)},
		"If-Match ignored": {plan: always(ignore("If-Match")), replacement: noise(2, large)},
		"shrunk":           {plan: inTurn(), replacement: []byte("x")},
		"deleted":          {plan: inTurn()},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFront(t, c.plan)
			put(t, f.direct, key, old)
			reader := open(t, f.store, key, store.Range{Sequential: c.sequential})
			if c.replacement == nil {
				must(t, f.direct.Delete(t.Context(), key))
			} else {
				put(t, f.direct, key, c.replacement)
			}
			got, err := io.ReadAll(reader)
			wantError(t, err, store.ErrChanged)
			wantPermanent(t, err)
			if !bytes.HasPrefix(old, got) {
				t.Fatal("the reader gave bytes of the new version")
			}
		})
	}
}

func TestS3ReadsThatTakeOneRequest(t *testing.T) {
	data := noise(1, large)
	for name, c := range map[string]struct {
		plan plan
		part store.Range
		want []byte
	}{
		"small":         {inTurn(), store.Range{Offset: 1, Length: store.TestPieceSize}, data[1 : 1+store.TestPieceSize]},
		"tail":          {inTurn(), store.Range{Offset: large - 100}, data[large-100:]},
		"sequential":    {inTurn(), store.Range{Offset: 1, Sequential: true}, data[1:]},
		"Range ignored": {always(ignore("Range")), store.Range{Offset: 9, Length: 500_000}, data[9:500_009]},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFront(t, c.plan)
			put(t, f.direct, key, data)
			wantRange(t, f.store, key, c.part, c.want)
			f.wantRequests(t, 1)
		})
	}
}

func TestS3ReadAheadIsParallelAndBounded(t *testing.T) {
	arrived := make(chan struct{}, 100)
	f := newFront(t, func(r *http.Request) fault {
		if r.Header.Get("If-Match") == "" {
			return nil
		}
		arrived <- struct{}{}
		return neverReply
	})
	put(t, f.direct, key, noise(1, large))
	meter := store.NewMeter(f.store)
	reader := open(t, meter, key, store.Range{})
	for range store.TestPieces {
		<-arrived
	}
	must(t, reader.Close())
	if got := meter.Usage().Reads; got != 1+store.TestPieces {
		t.Fatalf("an idle reader sent %d requests, want %d", got, 1+store.TestPieces)
	}
}

func TestS3ReadsAheadOnlyOnceItHasWaited(t *testing.T) {
	const slack, first = 50 * time.Millisecond, store.TestPieceSize
	slowly := func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		time.Sleep(5 * slack)
		server.ServeHTTP(w, r)
	}
	data := noise(1, large)
	for slack, ahead := range map[time.Duration]bool{time.Hour: false, slack: true} {
		f := newFront(t, inTurn(nil, slowly))
		put(t, f.direct, key, data)
		meter := store.NewMeter(f.store.WithSlack(slack))
		reader, start := open(t, meter, key, store.Range{}), make([]byte, first)
		_, err := io.ReadFull(reader, start)
		must(t, err)
		if usage := meter.Usage(); (usage.Reads > 3) != ahead {
			t.Errorf("with a slack of %v: %+v", slack, usage)
		}
		rest, err := io.ReadAll(reader)
		if err != nil || !bytes.Equal(append(start, rest...), data) {
			t.Errorf("with a slack of %v, the bytes differ: %v", slack, err)
		}
	}
}
