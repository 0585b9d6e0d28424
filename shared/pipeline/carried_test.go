package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	"aerostat/shared/pipeline"
)

// Texts that seldom repeat are read and printed in a quicker way, unless something compares them.
func TestCarriedTextsReadAndPrintAsOthersDo(t *testing.T) {
	t.Parallel()
	const rows = 40_000
	odd := [][2]string{{"NULL", ""}, {"", ""}, {"NA", "NA"}, {`"a,b"`, `"a,b"`}, {"e\u0301", "é"}, {"-x", "'-x"}, {"=1", "'=1"}, {"a b", "a b"}}
	input, want := []string{"id,note"}, []string{"id,note"}
	for id := range rows {
		note := [2]string{fmt.Sprint("n", id%(rows-1)), fmt.Sprint("n", id%(rows-1))}
		if id%3001 == 3000 {
			note = odd[id/3001%len(odd)]
		}
		input, want = append(input, fmt.Sprint(id, ",", note[0])), append(want, fmt.Sprint(id, ",", note[1]))
	}
	st := storeWith(t, strings.Join(input, "\n"))
	run := func(query string) []string {
		got, _ := answer(t, st, requestFor(sqlJob(t, query), pipeline.Tuning{}))
		return got
	}
	wantLines(t, run("select id, note from input"), want...)
	wantLines(t, run("select id, note from input where note = 'n0'"), "id,note", "0,n0", "39999,n0")
	wantLines(t, run("select note, count(*) as n from input group by note having min(id) = 0"), "note,n", "n0,2")
	for query, want := range map[string]string{
		"count(*) from input where note in ('n0', 'n39000', 'a b', 'none')":    "4",
		"count(*) from input where note != 'n0'":                               "39994",
		"count(note) from input":                                               "39996",
		"count(*) from input where upper(note) = 'N0' or note like 'n3999_'":   "11",
		"count(*) from input where lower(upper(note)) = note":                  "39994",
		"count(distinct substr(note, 1, 2)) from input where note like 'n%'":   "10",
		"count(*) from input where id::text || 'x' = substr(note, 2) || 'x'":   "39986",
		"max(n) from (select count(*) as n from input group by note || 'x') t": "4",
	} {
		if got := run("select " + query); got[1] != want {
			t.Errorf("%s: got %s, want %s", query, got[1], want)
		}
	}
}
