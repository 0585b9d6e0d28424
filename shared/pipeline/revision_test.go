package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	"aerostat/shared/pipeline"
	"aerostat/shared/pipeline/scheduler"
	"aerostat/shared/store"
)

// longFile has more plain rows than a head shows, and then some others.
func longFile(header, row string, last ...string) string {
	return header + "\n" + strings.Repeat(row+"\n", longRows) + strings.Join(last, "\n") + "\n"
}

const longRows = 60_000

var longTunings = []pipeline.Tuning{{}, {SplitSize: 100_000, Workers: 3}, {SplitSize: 33_333, Workers: 2, FanIn: 2}}

func TestLateValuesReviseTypesInOnePlanning(t *testing.T) {
	text := longFile("code,n,kind", "10,1,5", "B7,2,5") + strings.Repeat("9,1,5\n", longRows) + "9,3,west\n"
	st, j := storeWith(t, text), sqlJob(t, "select code, kind, sum(n) as total from input group by all")
	for _, tuning := range longTunings {
		got, run := answer(t, st, requestFor(j, tuning))
		wantLines(t, got, "code,kind,total", fmt.Sprint("9,5,", longRows), "9,west,3", fmt.Sprint("10,5,", longRows), "B7,5,2")
		if run.waves[pipeline.Map] != 2 || run.manifest.RowsRead != 2*longRows+2 || run.manifest.BytesScanned != int64(len(text)) {
			t.Errorf("with %+v: %d waves of mappers, and %+v", tuning, run.waves[pipeline.Map], run.manifest)
		}
	}
}

func TestATimeZoneGoesOneWayWhereverTheZStands(t *testing.T) {
	const header, local, instant = "t,n", "2024-06-01 00:00:00,1", "2024-06-01T12:00:00Z,2"
	j := sqlJob(t, "select t at time zone 'Asia/Shanghai' as beijing from input where n = 2")
	for _, text := range []string{longFile(header, local, instant), longFile(header+"\n"+instant, local)} {
		for _, tuning := range longTunings {
			got, _ := answer(t, storeWith(t, text), requestFor(j, tuning))
			wantLines(t, got, "beijing", "2024-06-01 20:00:00")
		}
	}
}

func TestALateFileAddsItsColumn(t *testing.T) {
	st := store.NewMemory(1 << 30)
	const files, odd = 100, 37
	want := []string{"id,extra"}
	for i := range files {
		text, line := fmt.Sprintf("id\n%d\n", i), fmt.Sprint(i, ",")
		if i == odd {
			text, line = fmt.Sprintf("id,extra\n%d,x\n", i), line+"x"
		}
		put(t, st, fmt.Sprintf("%s/%03d.csv", inputFolder, i), text)
		want = append(want, line)
	}
	for _, tuning := range longTunings {
		got, _ := answer(t, st, requestFor(sqlJob(t, "select * from input"), tuning))
		wantLines(t, got, want...)
	}
}

func TestARevisionIsCachedAndForgottenWithItsFile(t *testing.T) {
	st := storeWith(t, longFile("code,n", "1.0,1", "B7,2"))
	request := requestFor(sqlJob(t, "select code, sum(n) as total from input group by code"), longTunings[1])
	request.Cache = cacheFolder
	first, _ := answer(t, st, request)
	wantLines(t, first, "code,total", fmt.Sprint("1.0,", longRows), "B7,2")
	again, run := answer(t, st, request)
	wantLines(t, again, first...)
	if run.wantScanned(t, 0, "no change"); run.waves[pipeline.Map] > 0 {
		t.Errorf("%d waves of mappers, though nothing changed", run.waves[pipeline.Map])
	}

	request.Cache = ""
	mended := mustRun(t, st, request, func(d pipeline.Decision) {
		if d.Cursor.Wave == 2 { // the scan with the revised type
			put(t, st, inputFile, "code,n\n1.0,1\n1,2\n")
		}
	})
	mended.wantTables(t, mustRun(t, st, request).tables, "a file that was mended in mid-run")
}

func TestALateDateProvesTheOrderOfEarlierOnes(t *testing.T) {
	st := storeWith(t, longFile("day,label", "01/02/2024,x01/02/2024", "25/02/2024,x25/02/2024"))
	for _, query := range []string{
		"select month(day) as m, count(*) as n from input group by m",
		"select month(cast(substr(label, 2) as date)) as m, count(*) as n from input group by m",
		"select month(cast(substr(label, 2) as date)) as m, sum(n) as n from (select label, count(*) as n from input group by label) group by m",
	} {
		for _, tuning := range longTunings[:2] {
			got, _ := answer(t, st, requestFor(sqlJob(t, query), tuning))
			wantLines(t, got, "m,n", fmt.Sprint("2,", longRows+1))
		}
	}
	got, _ := answer(t, st, requestFor(sqlJob(t, "select month(day) as m from input limit 1"), longTunings[1]))
	wantLines(t, got, "m", "2")
}

func TestFailuresHaveTheirCodes(t *testing.T) {
	st := storeWith(t, "key,n\na,1\nb,x\n")
	for query, want := range map[string]pipeline.Code{
		"select * from input":                          pipeline.BadJob,
		"select nothing from 'a.csv'":                  pipeline.BadJob,
		"select sum(n) from 'a.csv'":                   pipeline.BadData,
		"select cast(max(key) as double) from 'a.csv'": pipeline.BadData,
		"select * from 'absent.csv'":                   pipeline.NoInput,
		"select * from 'mem://inside/not/root.csv'":    pipeline.BadJob,
	} {
		request := requestFor(sqlJob(t, query), pipeline.Tuning{})
		request.Inputs = nil
		for _, name := range []string{"a.csv", "absent.csv"} {
			request.Located = append(request.Located, scheduler.Located{Written: []string{name}, At: []string{inputFolder + "/" + name}})
		}
		if _, err := runLocally(t, st, request); pipeline.CodeOf(err) != want {
			t.Errorf("%s: %v has the code %q, want %q", query, err, pipeline.CodeOf(err), want)
		}
	}
}
