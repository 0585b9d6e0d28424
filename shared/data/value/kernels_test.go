package value

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestMatchingEqualsItsPlainLoop(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	choices := []Value{Missing, Missing + 1, False, True, One}
	for range 2000 {
		column := make([]Value, r.IntN(70))
		for i := range column {
			column[i] = choices[r.IntN(len(choices))]
		}
		mark, negated := choices[r.IntN(len(choices))], Value(r.IntN(2))
		got, want := make([]int32, len(column)), make([]int32, len(column))
		got, want = got[:Matching(got, column, mark, negated)], want[:matchingFrom(0, 0, want, column, mark, negated)]
		if !slices.Equal(got, want) {
			t.Fatalf("%v, mark %d, negated %d: got %v, want %v", column, mark, negated, got, want)
		}
		if got, want := CountMissing(column), matchingFrom(0, 0, make([]int32, len(column)), column, Missing, False); got != want {
			t.Fatalf("%v: counted %d missing, want %d", column, got, want)
		}
	}
}

func TestFixedWithinStopsAtTheFirstOtherNumber(t *testing.T) {
	r := rand.New(rand.NewPCG(17, 18))
	for range 2000 {
		first, count := r.Int64N(200)-100, 1+r.Int64N(100)
		column := make([]Value, r.IntN(70))
		for i := range column {
			column[i] = []Value{Missing, Value(first+r.Int64N(count)) << tagBits}[min(r.IntN(5), 1)]
		}
		want := len(column)
		if at := r.IntN(100); at < want {
			column[at], want = []Value{Value(first-1) << tagBits, Value(first+count) << tagBits, Value(first)<<tagBits | 8, Missing - 1}[r.IntN(4)], at
		}
		got, twin := FixedWithin(column, first, uint64(count)), withinPortable(column, Value(first)<<tagBits, Value(first+count-1)<<tagBits)
		if got != want&^7 || twin != got {
			t.Fatalf("%x in %d from %d: got %d, and by the twin %d, want %d", column, count, first, got, twin, want&^7)
		}
	}
}

func TestParseStampsEqualsParseTime(t *testing.T) {
	r, read := rand.New(rand.NewPCG(7, 8)), 0
	for range 40_000 {
		stamps, data, edges := [][]byte{randomStamp(r), randomStamp(r), randomStamp(r)}, []byte{}, []uint32{0}
		for _, stamp := range stamps {
			data = append(append(data, stamp...), ',')
			edges = append(edges, uint32(len(data)))
		}
		data = append(data, "12:34:56,more,fields"...)
		got, twin := make([]Value, len(stamps)), make([]Value, len(stamps))
		got, twin = got[:ParseStamps(got, data, edges, 1, true)], twin[:stampsPortable(twin, data, edges, 1, 'Z')]
		if read += len(got); !slices.Equal(got, twin) {
			t.Fatalf("%q: got %x, and its twin %x", stamps, got, twin)
		}
		for i, v := range got {
			if want, err := ParseTime(stamps[i], OpenOrder); err != nil || v != want {
				t.Fatalf("%q: got %x, want %x (%v)", stamps[i], v, want, err)
			}
		}
	}
	if read < 30_000 {
		t.Errorf("only %d stamps had a quick way", read)
	}
}

func randomStamp(r *rand.Rand) []byte {
	stamp := fmt.Appendf(nil, "%04d-%02d-%02d%c%02d:%02d:%02d%s", r.IntN(10_000), r.IntN(14), r.IntN(33), " T"[r.IntN(2)],
		r.IntN(26), r.IntN(62), r.IntN(62), []string{"", "", "Z"}[r.IntN(3)])
	if r.IntN(4) == 0 {
		stamp = stamp[:10]
	}
	if r.IntN(4) == 0 {
		stamp[r.IntN(len(stamp))] = byte(r.IntN(256))
	}
	return stamp
}

func TestParseNumbersEqualsParseNumber(t *testing.T) {
	t.Run("best", func(t *testing.T) { checkNumbers(t, ParseNumbers) })
	t.Run("portable", func(t *testing.T) { checkNumbers(t, numbersPortable) })
}

// fieldParser reads a column of fields, and returns how many.
type fieldParser func(out []Value, data []byte, edges []uint32, stride int, leadingZero bool) int

func checkNumbers(t *testing.T, parse fieldParser) {
	r, pool, read := rand.New(rand.NewPCG(11, 12)), NewPool(), 0
	padded := regexp.MustCompile(`^-?0\d`)
	digits := func(most int) (text []byte) {
		for range r.IntN(most + 1) {
			text = append(text, "0000123456789999"[r.IntN(16)])
		}
		return text
	}
	for range 200_000 {
		number := append([]byte("-"[:r.IntN(2)]), digits(r.IntN(11))...)
		if r.IntN(4) > 0 {
			number = append(append(append(number, '.'), "000000"[:r.IntN(7)*r.IntN(2)]...), digits(20)...)
		}
		if len(number) > 0 && r.IntN(8) == 0 {
			number[r.IntN(len(number))] = "-+.,e/:\xb0"[r.IntN(8)]
		}
		quote := `"`[:r.IntN(2)]
		field := quote + string(number) + quote + "\r"[:r.IntN(2)]
		const before = `9999999999,-999999999,"999999999",`
		data, got := []byte(before+field+"\n"+before), make([]Value, 1)
		leadingZero := r.IntN(4) > 0
		if parse(got, data, []uint32{uint32(len(before)), uint32(len(before) + len(field) + 1)}, 2, leadingZero) == 0 {
			continue
		}
		read++
		if want, ok := pool.ParseNumber(number); !ok || got[0] != want || !leadingZero && padded.Match(number) {
			t.Fatalf("%q: got %x, want %x (%t)", field, got[0], want, ok)
		}
	}
	if read < 50_000 {
		t.Errorf("only %d numbers had a quick way", read)
	}
}

func TestParseFixedTakesJustTheAllowedSpellings(t *testing.T) {
	r, pool, read := rand.New(rand.NewPCG(15, 16)), NewPool(), 0
	spelling := regexp.MustCompile(`^-?(\d{1,8})(\.\d{1,6})?$`)
	for range 10_000 {
		allowed := Spellings{Point: r.IntN(4) > 0, LeadingZero: r.IntN(2) > 0}
		data, edges, want, stopped := []byte{}, []uint32{}, []Value{}, false
		for range 1 + r.IntN(40) {
			number := randomFixed(r, allowed.Point)
			parts := spelling.FindSubmatch(number)
			stopped = stopped || len(number) > 0 &&
				(parts == nil || !allowed.Point && parts[2] != nil || !allowed.LeadingZero && len(parts[1]) > 1 && parts[1][0] == '0')
			if v, _ := pool.ParseNumber(number); !stopped {
				want = append(want, v)
			}
			if len(number) > 0 && r.IntN(30) == 0 {
				number = fmt.Appendf(nil, []string{`"%s"`, "%s\r", "\"%s\"\r"}[r.IntN(3)], number)
			}
			edges = append(edges, uint32(len(data)), uint32(len(data)+len(number)+1))
			data = append(append(data, number...), ",.7-"[r.IntN(4)]) // fixed-width fields have no separator
		}
		got := make([]Value, len(edges)/2)
		got = got[:ParseFixed(got, slices.Grow(data, 32), edges, 2, allowed)]
		if read += len(got); !slices.Equal(got, want) {
			t.Fatalf("%q with %+v: got %x, want %x", data, allowed, got, want)
		}
	}
	if read < 50_000 {
		t.Errorf("only %d numbers were read", read)
	}
}

// randomFixed is mostly a number that ParseFixed takes, and else a near miss.
func randomFixed(r *rand.Rand, point bool) []byte {
	number := fmt.Appendf(nil, "%s%d", "-"[:r.IntN(2)], r.Int64N(powersOfTen[1+r.IntN(8)]))
	if r.IntN(2) == 0 && (point || r.IntN(20) == 0) {
		number = append(number, fmt.Sprintf(".%06d", r.IntN(1e6))[:2+r.IntN(6)]...)
	}
	switch at, odd := r.IntN(len(number)), "0000-+.,e/:\xb0"[r.IntN(12)]; r.IntN(50) {
	case 0:
		number[at] = odd
	case 1, 2:
		number = slices.Insert(number, at, odd)
	case 3:
		number = number[:at]
	}
	return number
}

// The Go twins finish what a kernel leaves, so the other tests would pass a kernel that took nothing.
func TestEachKernelTakesUsualFields(t *testing.T) {
	if _, n := countBySixteens(make([]Value, 16), 0); n == 0 {
		t.Skip("this build or processor has no kernels")
	}
	column := func(fields ...string) (data []byte, edges []uint32) {
		edges = []uint32{0}
		for _, field := range fields {
			data = append(append(data, field...), ',')
			edges = append(edges, uint32(len(data)))
		}
		return slices.Grow(data, 32), edges
	}
	out := make([]Value, 4)
	data, edges := column("2024-01-31 23:59:59", "1999-12-01T00:00:00Z", "2024-02-28", "2024-11-30 12:00:00\r")
	if zoned, local := stampsByTwos(out, data, edges, 1, 'Z'), stampsByTwos(out, data, edges, 1, '\r'); zoned != 4 || local != 0 {
		t.Errorf("the kernel took %d stamps, and %d with no Z allowed", zoned, local)
	}
	data, edges = column("0", "-12.5", "12345678.123456", "-0.000001")
	if done := fixedByFours(out, data, edges, 1, Spellings{Point: true}); done != 4 {
		t.Errorf("the kernel took %d numbers", done)
	}
}

func TestFromFloatsEqualsFromFloat(t *testing.T) {
	r, pool := rand.New(rand.NewPCG(19, 20)), NewPool()
	for range 2000 {
		var raw []byte
		want := make([]Value, r.IntN(20))
		for i := range want {
			f := float64(r.Int64N(powersOfTen[r.IntN(18)])*int64(1-2*r.IntN(2))) / float64(powersOfTen[r.IntN(8)])
			raw, want[i] = binary.LittleEndian.AppendUint64(raw, math.Float64bits(f)), pool.FromFloat(f)
		}
		got, twin := make([]Value, len(want)), make([]Value, len(want))
		pool.FromFloats(got, raw)
		if n := millionthsPortable(twin, raw); !slices.Equal(got, want) || !slices.Equal(twin[:n], want[:n]) || n < len(want) && want[n].Tag() == 0 && max(want[n], -want[n]) < 1e9*One {
			t.Fatalf("got %x, and by the twin %x, want %x", got, twin[:n], want)
		}
	}
}

func TestKernelsUnderEmulation(t *testing.T) {
	qemu, err := exec.LookPath("qemu-aarch64")
	if err != nil || runtime.GOARCH == "arm64" {
		t.Skip("needs qemu-aarch64 on another processor")
	}
	cmd := exec.CommandContext(t.Context(), "go", "test", "-exec", qemu, "-v", "-run", "TestMatching|TestParseStamps|TestParseFixed|TestMagnitude|TestAPoolFinds|TestEachKernel", ".")
	cmd.Env = append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "--- PASS: TestEachKernelTakesUsualFields") {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestPartsOfColumnsEqualThoseOfEachTime(t *testing.T) {
	r := rand.New(rand.NewPCG(13, 14))
	for range 100 {
		times := make([]Value, r.IntN(100))
		for i := range times {
			times[i], _ = FromMicros(r.Int64N(1 << 52))
			switch r.IntN(60) {
			case 0:
				times[i], _ = AtOffset(times[i], quarterMinutes*(r.IntN(100)-48))
			case 1:
				times[i], _ = ParseTime([]byte([]string{"2022123124", "13:05"}[r.IntN(2)]), OpenOrder)
			case 2, 3, 4, 5, 6, 7:
				times[i] = Missing
			}
		}
		for _, part := range []Part{Year, Month, Day, Hour, Minute, Second, Microsecond} {
			checkPartOfColumn(t, part, times)
		}
	}
}

func checkPartOfColumn(t *testing.T, part Part, times []Value) {
	numbers, cut := make([]Value, len(times)), make([]Value, len(times))
	part.OfAll(numbers, times)
	part.CutAll(cut, times)
	for i, v := range times {
		wantNumber, wantCut := Value(part.Of(v))*One, part.Cut(v)
		if v == Missing || IsClock(v) && part.isOfDate() {
			wantNumber, wantCut = Missing, Missing
		}
		if numbers[i] != wantNumber || cut[i] != wantCut {
			t.Fatalf("%v of %x: got %x and %x, want %x and %x", part, v, numbers[i], cut[i], wantNumber, wantCut)
		}
	}
}
