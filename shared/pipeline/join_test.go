package pipeline_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"aerostat/shared/exec/shuffle"
	"aerostat/shared/pipeline"
	"aerostat/shared/pipeline/local"
	"aerostat/shared/pipeline/scheduler"
	"aerostat/shared/sink/export"
	"aerostat/shared/store"
	"aerostat/shared/store/storetest"
)

const sitesFile = "mem://sites/sites.csv"

// joinAndWindow numbers each site's readings, and keeps those of a site that the lookup table lacks.
const joinAndWindow = `select id, name, sum(pm) over (partition by site order by id) as so_far
	from input left join sites using (site) order by id`

// readings are the two tables of joinAndWindow, and its answer.
func readings(random *rand.Rand, rows int, prefix string) (input, sites string, want []string) {
	const known = 4
	input, sites, want = "id,site,pm\n", "site,name\n", []string{"id,name,so_far"}
	for site := range known {
		sites += fmt.Sprintf("s%d,%s%d\n", site, prefix, site)
	}
	totals := map[int]int{}
	for id := range rows {
		site, pm, name := random.IntN(known+1), random.IntN(90), ""
		if site < known {
			name = fmt.Sprint(prefix, site)
		}
		totals[site] += pm
		input += fmt.Sprintf("%d,s%d,%d\n", id, site, pm)
		want = append(want, fmt.Sprintf("%d,%s,%d", id, name, totals[site]))
	}
	return input, sites, want
}

func joinRequest(t *testing.T, tuning pipeline.Tuning) scheduler.Request {
	t.Helper()
	request := requestFor(sqlJob(t, joinAndWindow), tuning)
	request.Tables = map[string][]string{"sites": {sitesFile}}
	return request
}

func TestAChangedLookupTableIsNeverServedStale(t *testing.T) {
	t.Parallel()
	for _, shuffled := range []bool{false, true} {
		request := joinRequest(t, pipeline.Tuning{SplitSize: 200, Workers: 2, ShuffleJoins: shuffled})
		request.Cache = cacheFolder
		input, _, _ := readings(seeded(1), 60, "")
		st := storeWith(t, input)
		for _, prefix := range []string{"old", "new", "old"} { // the table's size stays the same
			_, sites, want := readings(seeded(1), 60, prefix)
			put(t, st, sitesFile, sites)
			got, p := answer(t, st, request)
			wantLines(t, got, want...)
			if shuffled && prefix == "new" {
				p.wantScanned(t, len(sites), "a change to the lookup table alone")
			}
			got, p = answer(t, st, request)
			wantLines(t, got, want...)
			p.wantScanned(t, 0, "no change")
		}
	}
}

func TestAJoinAndAWindowInChaos(t *testing.T) {
	t.Parallel()
	const runs = 200
	finished := 0
	for seed := range runs {
		random, damaged := seeded(seed), false
		input, sites, want := readings(random, 25, "site ")
		st := store.NewRouter(store.NewMemory(1 << 30))
		put(t, st, inputFile, input)
		put(t, st, sitesFile, sites)
		request := joinRequest(t, anyTuning(random, 60+random.IntN(150)))
		request.Tuning.ShuffleJoins, request.Cache = seed%2 == 0, pick(random, "", cacheFolder)
		at, err := scheduler.Begin(t.Context(), st, workFolder, request)
		if err != nil {
			t.Fatal(err)
		}
		u := &unruly{store: storetest.Faulty(st, uint64(seed), pick(random, 0, 0.01, 0.03)), random: random, afterWave: func() {
			if random.IntN(25) == 0 {
				damage(t, st, pick(random, workFolder, cacheFolder), random)
				damaged = true
			}
		}}
		u.scheduler = pick(random, scheduler.InProcess(request), new(scheduler.Scheduler))
		switch err := u.run(t.Context(), at); {
		case err == nil:
			p := readPublished(t, st, outputFolder)
			wantLines(t, strings.Split(strings.Trim(p.tables[p.manifest.Stages[0].Name+".csv"], "\ufeff\n"), "\n"), want...)
			finished++
		case damaged && pipeline.CodeOf(err) == pipeline.Damaged, strings.Contains(err.Error(), "lasted through every retry"):
		default:
			t.Fatalf("seed %d failed for no fault that it was given: %v", seed, err)
		}
	}
	if t.Logf("%d of %d finished", finished, runs); finished < runs*7/10 || finished == runs {
		t.Errorf("%d of %d runs finished, want most but not all", finished, runs)
	}
}

func TestRowsThatHaveBeenReadAreDeletedBeforeTheRunEnds(t *testing.T) {
	t.Parallel()
	input, sites, want := readings(seeded(1), 300, "site ")
	st := storeWith(t, input)
	put(t, st, sitesFile, sites)
	request := joinRequest(t, pipeline.Tuning{SplitSize: 1000, Workers: 2, ShuffleJoins: true})
	request.Output = ""
	result, err := local.Driver{Store: st, Work: workFolder}.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	var printed strings.Builder
	if err := export.CSV(t.Context(), st, result.Tables[0], &printed); err != nil {
		t.Fatal(err)
	}
	wantLines(t, strings.Split(strings.TrimSpace(printed.String()), "\n"), want...)
	for name := range contents(t, st, workFolder) {
		inResult := slices.ContainsFunc(result.Tables[0].Segments, func(s shuffle.Segment) bool { return strings.HasSuffix(s.Object, name) })
		if strings.Contains(name, "output") && !inResult {
			t.Errorf("%s is left", name)
		}
	}
}
