package floats_test

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"testing"

	"aerostat/shared/data/floats"
)

type function struct {
	name         string
	ours, theirs func(float64) float64
}

var functions = []function{
	{"exp", floats.Exp, math.Exp}, {"log", floats.Log, math.Log}, {"log2", floats.Log2, math.Log2}, {"log10", floats.Log10, math.Log10},
	{"cbrt", floats.Cbrt, math.Cbrt}, {"sin", floats.Sin, math.Sin}, {"cos", floats.Cos, math.Cos}, {"tan", floats.Tan, math.Tan},
	{"asin", floats.Asin, math.Asin}, {"acos", floats.Acos, math.Acos}, {"atan", floats.Atan, math.Atan},
	{"sinh", floats.Sinh, math.Sinh}, {"cosh", floats.Cosh, math.Cosh}, {"tanh", floats.Tanh, math.Tanh},
	{"asinh", floats.Asinh, math.Asinh}, {"acosh", floats.Acosh, math.Acosh}, {"atanh", floats.Atanh, math.Atanh},
	{"x^1.7", func(x float64) float64 { return floats.Pow(x, 1.7) }, func(x float64) float64 { return math.Pow(x, 1.7) }},
	{"x^-3", func(x float64) float64 { return floats.Pow(x, -3) }, func(x float64) float64 { return math.Pow(x, -3) }},
	{"atan2", func(x float64) float64 { return floats.Atan2(x, -0.3) }, func(x float64) float64 { return math.Atan2(x, -0.3) }},
}

// arguments have either sign, and sizes from 2^-40 to 2^9.
func arguments() []float64 {
	r := rand.New(rand.NewPCG(1, 2))
	all := make([]float64, 20_000)
	for i := range all {
		all[i] = math.Float64frombits(r.Uint64()&(1<<63|(1<<52-1)) | (1023+8-r.Uint64N(1+r.Uint64N(48)))<<52)
	}
	return all
}

func TestResultsAreCloseToThoseOfPackageMath(t *testing.T) {
	for _, f := range functions {
		for _, x := range arguments() {
			got, want := f.ours(x), f.theirs(x)
			if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-12*math.Abs(want) {
				t.Fatalf("%s(%v) is %v, want about %v", f.name, x, got, want)
			}
		}
	}
}

func TestRoundAnswersAreExact(t *testing.T) {
	sin30, _ := floats.SinCosDegrees(30)
	_, cos90 := floats.SinCosDegrees(-270)
	for i, c := range [][2]float64{
		{floats.Log10(1e15), 15}, {floats.Log10(0.001), -3}, {floats.Log2(1024), 10}, {floats.Log(1), 0}, {floats.Exp(0), 1},
		{floats.Exp(1), math.E}, {floats.Exp(-1e300), 0}, {floats.Cbrt(-27), -3}, {floats.Pow(10, 22), 1e22}, {floats.Pow(-2, 7), -128},
		{floats.Pow(81, 0.25), 3}, {floats.Pow(1, 1e308), 1}, {floats.Acos(-1), math.Pi}, {floats.Acosh(1), 0}, {floats.Tanh(1e9), 1},
		{floats.Sin(math.Pi), 1.2246467991473532e-16}, {sin30, 0.5}, {cos90, 0}, {floats.Atan2Degrees(-1, -1), -135}, {floats.Atan2(0, 0), 0},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d is %v, want %v", i, c[0], c[1])
		}
	}
}

func TestBitsAreTheSameOnEveryProcessor(t *testing.T) {
	digest := fnv.New64a()
	add := func(results ...float64) {
		for _, y := range results {
			if !math.IsNaN(y) {
				_, _ = digest.Write(binary.LittleEndian.AppendUint64(nil, math.Float64bits(y)))
			}
		}
	}
	for _, x := range arguments() {
		for _, f := range functions {
			add(f.ours(x))
		}
		add(floats.SinCosDegrees(x))
		add(floats.Atan2Degrees(x, 1))
	}
	if got, want := fmt.Sprintf("%016x", digest.Sum64()), "b1f9ef643da580b3"; got != want {
		t.Errorf("the digest of all results is %s, want %s", got, want)
	}
}

func TestOnArm64(t *testing.T) {
	qemu, err := exec.LookPath("qemu-aarch64")
	if err != nil || runtime.GOARCH == "arm64" {
		t.Skip("needs qemu-aarch64 on another processor")
	}
	cmd := exec.CommandContext(t.Context(), "go", "test", "-exec", qemu, "-run", "TestBits|TestRound", ".")
	cmd.Env = append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func BenchmarkFunctions(b *testing.B) {
	xs := arguments()
	for _, f := range functions {
		b.Run(f.name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				f.ours(math.Abs(xs[i&0x3fff]))
			}
		})
	}
}

func TestAFractionIsSureOnlyOfTheNearestFloat(t *testing.T) {
	r, unsure := rand.New(rand.NewPCG(1, 9)), 0
	for range 20_000 {
		f, exact := floats.One, new(big.Float).SetPrec(1000).SetInt64(1)
		for i := range 2 + r.IntN(3) {
			high, low := r.Int64()>>r.IntN(128), r.Uint64()>>r.IntN(64)|1
			factor := new(big.Float).SetPrec(1000).SetInt64(high)
			factor.Add(factor.SetMantExp(factor, 64), new(big.Float).SetUint64(low))
			if i%2 == 0 {
				f, exact = f.Times(high, low), exact.Mul(exact, factor)
			} else {
				f, exact = f.Over(high, low), exact.Quo(exact, factor)
			}
		}
		root := r.IntN(2) == 0
		if root {
			exact.Sqrt(exact)
		}
		want, _ := exact.Float64()
		if got, sure := f.Nearest(root); !sure {
			unsure++
		} else if got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
	if _, sure := floats.One.Times(0, 1<<53+1).Nearest(false); sure || unsure > 100 {
		t.Errorf("sure of a tie: %t; unsure of %d", sure, unsure)
	}
}
