package cell

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"aerostat/shared/data/lazy"
	"aerostat/shared/data/value"
)

// Extremes is the evidence for no-data codes: a column's few lowest and highest distinct numbers,
// each list starting from its end of the range.
type Extremes struct {
	Low  []Extreme `json:"low,omitempty"`
	High []Extreme `json:"high,omitempty"`
}

// Extreme is a number, and the first place that has it.
type Extreme struct {
	Value    float64 `json:"value"`
	Repeated bool    `json:"repeated,omitempty"`
	Place
}

// extremesKept lets a few codes lie side by side, as -999.9 and -999 may, without hiding each other.
const extremesKept = 4

// The ends of the range, as the sign that makes a number further out the greater.
const lowEnd, highEnd = -1.0, 1.0

var tagUnits = func() (units [value.Tags]float64) {
	for tag := range units {
		units[tag] = math.Pow10(value.TagScale(tag))
	}
	return units
}()

func (r *Reader) float(v value.Value) float64 {
	if tag := v.Tag(); tag < value.Tags {
		return float64(v.Coefficient()) / tagUnits[tag]
	}
	return max(min(r.pool.Decimal(v).InexactFloat64(), math.MaxFloat64), -math.MaxFloat64)
}

// Observe notes a number, which need not have come from text. Unless it asks to see the number
// again, the caller may leave out its repeats.
func (r *Reader) Observe(v value.Value) (again bool) {
	if r.extremes == nil || v == value.Missing || slices.Contains(r.keptNumbers, v) {
		return false
	}
	e, x := r.extremes, Extreme{Value: r.float(v), Place: r.At}
	low, high := add(&e.Low, lowEnd, x), add(&e.High, highEnd, x)
	return low || high
}

// IsNews reports whether a number, in a later place than all so far, could change the evidence.
func (r *Reader) IsNews(v value.Value) bool {
	if r.extremes == nil || v == value.Missing {
		return false
	}
	e, x := r.extremes, r.float(v)
	if len(e.Low) == extremesKept && e.Low[extremesKept-1].Value < x && x < e.High[extremesKept-1].Value {
		return false
	}
	return isNews(e.Low, lowEnd, x) || isNews(e.High, highEnd, x)
}

func isNews(list []Extreme, end, x float64) bool {
	for _, held := range list {
		if end*held.Value <= end*x {
			return held.Value != x || !held.Repeated
		}
	}
	return len(list) < extremesKept
}

// ObserveAll is Observe for numbers in consecutive lines from At on, if At has a line.
func (r *Reader) ObserveAll(numbers []value.Value) {
	if r.extremes == nil || len(numbers) == 0 {
		return
	}
	first := r.At.Line
	observe := func(i int) (again bool) {
		if first > 0 {
			r.At.Line = first + int64(i)
		}
		return r.Observe(numbers[i])
	}
	// In a rising or falling column each number would be a new extreme, unless the last few are seen first.
	head := numbers[:max(len(numbers)-extremesKept, 0)]
	for i := len(head); i < len(numbers); i++ {
		observe(i)
	}
	// An extreme such as a dry day's 0 can be most of a column, and says nothing new after its second time.
	const slotBits = 6
	var repeats [1 << slotBits]value.Value
	value.Fill(repeats[:], value.Missing)
	if r.inner == nil {
		r.inner = new(interval)
	}
	inner := r.inner
	inner.follow(r.extremes)
	for i := inner.skip(head, 0); i < len(head); i = inner.skip(head, i+1) {
		slot := &repeats[value.Hash(head[i])>>(64-slotBits)]
		if *slot == head[i] {
			continue
		}
		if !observe(i) {
			*slot = head[i]
		}
		inner.follow(r.extremes)
	}
	r.At.Line = first
}

// interval is the numbers that cannot change the extremes, less a few at its very ends.
type interval struct {
	low, high float64
	// byTag has the coefficients that lie inside, for each tag that has been met.
	byTag [value.Tags + 1]coefficients
}

type coefficients struct {
	first int64
	count uint64
}

func (c coefficients) has(v value.Value) bool { return uint64(v.Coefficient()-c.first) < c.count }

// follow moves the interval to between the extremes.
func (in *interval) follow(e *Extremes) {
	if len(e.Low) == extremesKept && (in.low != e.Low[extremesKept-1].Value || in.high != e.High[extremesKept-1].Value) {
		*in = interval{low: e.Low[extremesKept-1].Value, high: e.High[extremesKept-1].Value}
	}
}

// under gives the coefficients that lie inside under a tag.
func (in *interval) under(tag int) coefficients {
	if tag == value.Missing.Tag() {
		return coefficients{value.Missing.Coefficient(), 1}
	}
	const widest, margin = 1 << 60, 1e-14 // more than any coefficient, and than the floats' relative error
	low, high := max(in.low*tagUnits[tag], -widest), min(in.high*tagUnits[tag], widest)
	first, last := math.Floor(low+margin*math.Abs(low)), math.Ceil(high-margin*math.Abs(high))
	if first >= last {
		return coefficients{}
	}
	return coefficients{int64(first) + 1, uint64(int64(last) - int64(first) - 1)}
}

// skip returns the first index from i on whose number may be outside.
func (in *interval) skip(numbers []value.Value, i int) int {
	if fixed := in.byTag[0]; fixed.count > 0 {
		i += value.FixedWithin(numbers[i:], fixed.first, fixed.count)
	}
	for {
		for uint(i) < uint(len(numbers)) && in.byTag[numbers[i].Tag()].has(numbers[i]) {
			i++
		}
		if i >= len(numbers) {
			return i
		}
		known := &in.byTag[numbers[i].Tag()]
		if known.count == 0 && in.low < in.high {
			*known = in.under(numbers[i].Tag())
		}
		if !known.has(numbers[i]) {
			return i
		}
	}
}

// add reports whether x is in the list now, and not yet known to repeat.
func add(list *[]Extreme, end float64, x Extreme) bool {
	l, i := *list, 0
	for i < len(l) && end*l[i].Value > end*x.Value {
		i++
	}
	switch {
	case i == extremesKept:
		return false
	case i < len(l) && l[i].Value == x.Value:
		l[i].Repeated = true
		if x.before(l[i].Place) {
			l[i].Place = x.Place
		}
		return false
	case len(l) < extremesKept:
		l = append(l, x)
		*list = l
	}
	copy(l[i+1:], l[i:])
	l[i] = x
	return !x.Repeated
}

// Merge takes in the evidence of other cells.
func (e *Extremes) Merge(other *Extremes) {
	for _, x := range other.Low {
		add(&e.Low, lowEnd, x)
	}
	for _, x := range other.High {
		add(&e.High, highEnd, x)
	}
}

// Union takes in another reading of the same cells, so a number that both have is no repeat for that.
func (e *Extremes) Union(other *Extremes) {
	union(&e.Low, lowEnd, other.Low)
	union(&e.High, highEnd, other.High)
}

func union(list *[]Extreme, end float64, others []Extreme) {
	for _, x := range others {
		known := slices.ContainsFunc(*list, func(held Extreme) bool { return held.Value == x.Value })
		if !known || x.Repeated {
			add(list, end, x)
		}
	}
}

// EachPlace lets the caller correct the numbers' places.
func (e *Extremes) EachPlace(visit func(*Place)) {
	for i := range e.Low {
		visit(&e.Low[i].Place)
	}
	for i := range e.High {
		visit(&e.High[i].Place)
	}
}

// Text is the number as messages write it.
func (x Extreme) Text() string { return strconv.FormatFloat(x.Value, 'f', -1, 64) }

// isNines holds for -99, and for three or more nines with no other digit.
func (x Extreme) isNines() bool {
	return x.Value == -99 || strings.Trim(x.Text(), "-.9") == "" && strings.Count(x.Text(), "9") >= 3
}

func (x Extreme) looksLikeCode() bool {
	return x.isNines() || x.Repeated && x.Value < -99 && x.Value == math.Trunc(x.Value)
}

// Verify refuses an extreme that looks like a no-data code, and stands far from the other numbers.
func (e *Extremes) Verify(rules Rules) *Ambiguity {
	if len(e.Low) == 1 {
		if only := e.Low[0]; only.isNines() && (only.Value < 0 || only.Repeated) {
			return suspectedCode(rules, only, "the column has no other number")
		}
		return nil
	}
	// How near to zero the other numbers must stay, as a part of the code. Real numbers are seldom very negative.
	const lowPart, highPart = 0.5, 0.4
	for i := 0; i+1 < len(e.Low); i++ { // -999 and its like are not hidden by a stray number below them
		code, next := e.Low[i], e.Low[i+1]
		inRun := !slices.ContainsFunc(e.Low[:i+1], func(x Extreme) bool { return !x.looksLikeCode() })
		if (inRun || code.isNines() && code.Value <= -999) && code.Value < 0 && next.Value > lowPart*code.Value {
			outermost := e.Low[slices.IndexFunc(e.Low, Extreme.looksLikeCode)]
			return suspectedCode(rules, outermost, "the other numbers start at "+next.Text())
		}
	}
	for i := 0; i+1 < len(e.High) && e.High[i].isNines() && !e.arePrices(); i++ {
		if code, next := e.High[i], e.High[i+1]; code.Value > 0 && next.Value < highPart*code.Value {
			return suspectedCode(rules, e.High[0], "the other numbers end at "+next.Text())
		}
	}
	return nil
}

// arePrices holds if the numbers at both ends all have .99, so that 99.99 is like the rest.
func (e *Extremes) arePrices() bool {
	return !slices.ContainsFunc(slices.Concat(e.Low, e.High), func(x Extreme) bool { return !strings.HasSuffix(x.Text(), ".99") })
}

var needsNoQuotes = lazy.Regexp(`^[\pL\pN_][-\pL\pN_.=]*$`)

func suspectedCode(rules Rules, code Extreme, others string) *Ambiguity {
	argument := "=" + code.Text()
	if rules.Name != "" {
		if argument = rules.Name + argument; !needsNoQuotes().MatchString(argument) {
			argument = "'" + strings.ReplaceAll(argument, "'", `'\''`) + "'"
		}
		argument = " " + argument
	}
	return &Ambiguity{Example{code.Text(), code.Place}, "looks like a code for a missing value: " + others,
		fmt.Sprintf("if it is, say --missing%s; if it is a real number, say --keep%[1]s", argument)}
}
