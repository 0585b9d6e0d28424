package delimited

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"aerostat/shared/source/header"
	"aerostat/shared/source/scan"
)

// rowKind is what a record below the header is.
type rowKind uint8

const (
	dataRow rowKind = iota
	repeatedRow
	otherHeader
	totalsRow
	suspectRow
)

var (
	// totalLabels mark the row that spreadsheets add below a table. Taken as data, it would double every sum.
	totalLabels = header.NameSet(strings.Split("total,totals,grand total,subtotal,totale,totaal,gesamt,summe,合计,总计,小计,合計,總計,総計,합계", ","))
	// summaryWords are also ordinary values, so they mark only a file's last row.
	summaryWords = header.NameSet(strings.Split("sum,mean,average,avg,overall,insgesamt,somme,suma,итого,всего,平均,总和,共计,計,계", ","))
)

// rowKindOf classifies a record. One that has already failed as data needs fewer names to be taken for a header.
func (l *Dialect) rowKindOf(fields [][]byte, failed bool) rowKind {
	all, h := l.texts(fields), &l.repeated
	texts := header.WithoutTrailingBlanks(all)
	switch {
	case len(texts) == 0 || slices.ContainsFunc(h.others, func(line []string) bool { return slices.EqualFunc(line, all, header.SameName) }):
		return repeatedRow
	case slices.EqualFunc(h.header, texts, header.SameName):
		// In one column of words, the column's name is a word like any other.
		if len(texts) > 1 || failed || bytes.HasPrefix(fields[0], []byte(scan.BOM)) || slices.ContainsFunc(l.firstRow, header.IsFigure) {
			return repeatedRow
		}
		return dataRow
	case len(texts) == 1:
	case h.names.FillMostOf(texts):
		return otherHeader
	case !slices.ContainsFunc(texts, header.IsFigure) && slices.ContainsFunc(texts, h.names.Has) &&
		(failed || !slices.ContainsFunc(texts, header.IsNoWord) && slices.ContainsFunc(l.firstRow, header.IsFigure)):
		return otherHeader
	case isTotalLabel(onlyWord(texts)):
		return totalsRow
	}
	if _, suspect := l.figures.Suspect(all); suspect {
		return suspectRow
	}
	return dataRow
}

// onlyWord is the label of a row that otherwise has only figures and blanks.
func onlyWord(texts []string) (label string) {
	for _, text := range texts {
		if header.IsNoWord(text) {
			continue
		}
		if label != "" {
			return ""
		}
		label = text
	}
	return label
}

func isTotalLabel(text string) bool { return totalLabels.Has(strings.TrimRight(text, ":： ")) }

// isSummary reports whether a file's last row sums up the others: its label has a word for that, and is no other row's.
func (l *Dialect) isSummary(fields [][]byte) bool {
	texts := l.texts(fields)
	i := slices.IndexFunc(texts, func(text string) bool {
		words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
		return slices.ContainsFunc(words, totalLabels.Has) || len(words) == 1 && summaryWords.Has(words[0])
	})
	if i < 0 || onlyWord(texts) != texts[i] || !slices.ContainsFunc(texts, header.IsFigure) {
		return false
	}
	others := bytes.Count(l.head[l.dataStart:], scan.Clean(fields[i]))
	return others == 0 || others == 1 && l.whole && !slices.Equal(texts, l.firstRow)
}

// precedesHeader reports whether a header is among the next records, no further off than the first is from its titles.
func (l *Dialect) precedesHeader(following []byte) bool {
	left := l.repeated.titles
	for record := range scan.Sample(following, true, l.Delimiter) {
		if record.Blank() {
			continue
		}
		if l.repeated.names.FillMostOf(l.texts(record.Fields())) {
			return true
		}
		if left--; left == 0 {
			break
		}
	}
	return false
}
