package aggregate_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/aggregate"
	"aerostat/shared/plan"
)

// dayRow is a group and its arguments as text, where "" is missing.
type dayRow struct {
	group uint32
	args  []string
}

const dayGroups = 3

// scatteredResults deals the rows among states with pools of their own, and merges those in a random order.
func scatteredResults(t *testing.T, rng *rand.Rand, name string, constants [2]int, rows []dayRow) (results [dayGroups]string) {
	t.Helper()
	call, err := callOf(name, constants[0], constants[1])
	if err != nil {
		t.Fatal(err)
	}
	type part struct {
		aggregate.State
		pool   *value.Pool
		groups []uint32
		args   [][]value.Value
	}
	parts := make([]part, 1+rng.IntN(5))
	for i := range parts {
		pool := value.NewPool()
		parts[i] = part{State: aggregate.New(pool, call), pool: pool, args: make([][]value.Value, len(call.Args))}
	}
	for _, row := range rows {
		p := &parts[rng.IntN(len(parts))]
		p.groups = append(p.groups, row.group)
		for i, text := range row.args {
			p.args[i] = append(p.args[i], dayValue(p.pool, call.Args[i].Type, text))
		}
	}
	for _, p := range parts {
		for range 2 { // a state that is used again must have forgotten all
			p.Resize(0)
			p.Resize(dayGroups)
			p.Add(p.groups, p.args)
		}
	}
	for last := len(parts) - 1; last > 0; last-- {
		into := parts[rng.IntN(last)]
		for g := range uint32(dayGroups) {
			if rest := into.Merge(g, append(parts[last].Append(nil, g), "next"...)); string(rest) != "next" {
				t.Fatalf("Merge left %q", rest)
			}
		}
	}
	for g := range results {
		results[g] = string(parts[0].pool.Format(nil, value.Number, parts[0].Result(uint32(g))))
	}
	return results
}

func dayValue(pool *value.Pool, t value.Type, text string) value.Value {
	v := value.Missing
	switch {
	case text == "":
	case t == value.Time:
		v, _ = value.ParseTime([]byte(text), value.OpenOrder)
	default:
		v, _ = pool.ParseNumber([]byte(text))
	}
	return v
}

var hourlyReadings = []func(*rand.Rand) string{
	func(rng *rand.Rand) string { return strconv.Itoa(rng.IntN(600)) },
	func(rng *rand.Rand) string { return fmt.Sprintf("655.%02d", 30+rng.IntN(7)) },
	func(rng *rand.Rand) string { return fmt.Sprintf("%d.%04d", rng.IntN(100)-50, rng.IntN(10000)) },
	func(rng *rand.Rand) string { return strconv.FormatInt(rng.Int64N(1<<(30+rng.IntN(10))), 10) },
	func(rng *rand.Rand) string { return strconv.FormatFloat(rng.Float64()*100, 'f', -1, 64) },
	func(rng *rand.Rand) string { return fmt.Sprintf("-%d.%d", rng.Uint64(), rng.Uint64()) },
}

func hourlyRows(rng *rand.Rand) (rows []dayRow) {
	for g := range uint32(dayGroups) {
		usual := hourlyReadings[rng.IntN(2)*rng.IntN(len(hourlyReadings))]
		gaps, oddities := rng.Float64()*rng.Float64(), rng.IntN(2)*rng.IntN(6)
		mostInHour := []int{1, 1, 1, 1, 1, 3, 3, 40}[rng.IntN(8)]
		for hour := range 24 {
			if rng.Float64() < gaps {
				continue
			}
			for range 1 + rng.IntN(mostInHour) {
				rows = append(rows, dayRow{g, []string{usual(rng), strconv.Itoa(hour)}})
			}
		}
		for range oddities {
			reading, hour := hourlyReadings[rng.IntN(2)*rng.IntN(len(hourlyReadings))](rng), strconv.Itoa(rng.IntN(24))
			choices := [][]string{
				{reading, hour}, {reading, hour}, {reading, hour + ".5"}, {reading, hour + ".99999999999999999999"},
				{"", hour}, {"", "99"}, {reading, ""}, {reading, []string{"25", "-1", "-0.5", "1e30"}[rng.IntN(4)]},
			}
			rows = append(rows, dayRow{g, choices[rng.IntN(len(choices))]})
		}
	}
	rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return rows
}

func meanOfFractions(terms []*big.Rat) *big.Rat {
	total := new(big.Rat)
	for _, term := range terms {
		total.Add(total, term)
	}
	return total.Quo(total, big.NewRat(int64(len(terms)), 1))
}

func naiveWindows(rows []dayRow, g uint32, window, needed int) (highest, count string) {
	byHour := map[int][]*big.Rat{}
	for _, row := range rows {
		if row.group != g || row.args[0] == "" || row.args[1] == "" {
			continue
		}
		hour := decimal.RequireFromString(row.args[1]).Floor()
		if hour.IsNegative() || hour.GreaterThan(decimal.NewFromInt(23)) {
			return "", ""
		}
		byHour[int(hour.IntPart())] = append(byHour[int(hour.IntPart())], decimal.RequireFromString(row.args[0]).Rat())
	}
	var best *big.Rat
	valid := 0
	for first := 0; first+window <= 24; first++ {
		var means []*big.Rat
		for hour := first; hour < first+window; hour++ {
			if byHour[hour] != nil {
				means = append(means, meanOfFractions(byHour[hour]))
			}
		}
		if len(means) < needed {
			continue
		}
		valid++
		if mean := meanOfFractions(means); best == nil || mean.Cmp(best) > 0 {
			best = mean
		}
	}
	if best != nil {
		nearest, _ := best.Float64()
		highest = strconv.FormatFloat(nearest, 'f', -1, 64)
	}
	return highest, strconv.Itoa(valid)
}

func TestWindowsAgreeWithNaiveOnesHoweverMerged(t *testing.T) {
	for seed := range uint64(400) {
		rng := rand.New(rand.NewPCG(seed, 1))
		hours := 1 + rng.IntN(24)
		window := [][2]int{{24, 20}, {8, 6}, {1, 1}, {hours, 1 + rng.IntN(hours)}}[seed%4]
		rows := hourlyRows(rng)
		means, counts := scatteredResults(t, rng, "max_rolling_mean", window, rows), scatteredResults(t, rng, "count_windows", window, rows)
		for g := range uint32(dayGroups) {
			if mean, count := naiveWindows(rows, g, window[0], window[1]); means[g] != mean || counts[g] != count {
				t.Fatalf("seed %d, window %v, group %d: mean %q of %q windows, want %q of %q", seed, window, g, means[g], counts[g], mean, count)
			}
		}
	}
}

func TestMonthsAgreeWithNaiveOnesHoweverMerged(t *testing.T) {
	for seed := range uint64(60) {
		rng := rand.New(rand.NewPCG(seed, 2))
		needed := [2]int{20 + rng.IntN(12), 20 + rng.IntN(10)}
		var rows []dayRow
		var days [dayGroups][13]int
		for day := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() == 2024; day = day.AddDate(0, 0, 1) {
			for g := range uint32(dayGroups) {
				rows = append(rows, dayRow{g, []string{""}})
				if rng.IntN(10) < int(g) {
					continue
				}
				days[g][day.Month()]++
				for range 1 + rng.IntN(2) {
					rows = append(rows, dayRow{g, []string{day.Add(time.Duration(rng.IntN(24)) * time.Hour).Format(time.DateTime)}})
				}
			}
		}
		for g, got := range scatteredResults(t, rng, "count_months", needed, rows) {
			want := 0
			for month, n := range days[g] {
				if month == 2 && n >= needed[1] || month != 2 && n >= needed[0] {
					want++
				}
			}
			if got != strconv.Itoa(want) {
				t.Fatalf("seed %d, group %d: %s months, want %d", seed, g, got, want)
			}
		}
	}
}

func TestImpossibleWindowsAndMonthsAreRefused(t *testing.T) {
	for name, cases := range map[string][][2]float64{
		"max_rolling_mean": {{0, 0}, {25, 1}, {8, 9}, {8, 0}, {7.5, 6}, {8, 5.5}, {1e30, 1}},
		"count_months":     {{0, 25}, {32, 25}, {27, 30}, {27.5, 25}},
	} {
		for _, c := range cases {
			if _, err := callOf(name, c[0], c[1]); err == nil {
				t.Errorf("%s takes %v", name, c)
			}
		}
	}
}

func TestWindowsThatShareTheirHoursAgreeWithNaiveOnes(t *testing.T) {
	args := []*plan.Expr{{Op: plan.OpColumn, Type: value.Number}, {Op: plan.OpColumn, Type: value.Number, Column: 1}}
	windows := [][2]int{{8, 6}, {1, 1}, {24, 2}}
	var calls []plan.Call
	for _, window := range windows {
		constants := []string{strconv.Itoa(window[0]), strconv.Itoa(window[1])}
		calls = append(calls, plan.Call{Func: "max_rolling_mean", Args: args, Constants: constants}, plan.Call{Func: "count_windows", Args: args, Constants: constants})
	}
	for seed := range uint64(30) {
		rows, pool := hourlyRows(rand.New(rand.NewPCG(seed, 9))), value.NewPool()
		groups, columns := make([]uint32, len(rows)), make([][]value.Value, 2)
		for i, row := range rows {
			groups[i] = row.group
			for arg, text := range row.args {
				columns[arg] = append(columns[arg], dayValue(pool, value.Number, text))
			}
		}
		set, merged := aggregate.NewSet(pool, calls), aggregate.NewSet(pool, calls)
		set.Resize(dayGroups)
		merged.Resize(dayGroups)
		set.Add(groups, slices.Repeat([][][]value.Value{columns}, len(calls)))
		for g := range uint32(dayGroups) {
			merged.Merge(g, set.Append(nil, g))
			for i, window := range windows {
				highest, count := naiveWindows(rows, g, window[0], window[1])
				printed := func(call int) string { return string(pool.Format(nil, value.Number, merged.Result(call, g))) }
				if printed(2*i) != highest || printed(2*i+1) != count {
					t.Fatalf("seed %d, %v: got %s and %s, want %s and %s", seed, window, printed(2*i), printed(2*i+1), highest, count)
				}
			}
		}
	}
}
