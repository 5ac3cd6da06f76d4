package report

import (
	"encoding/csv"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"
)

func TestCSVHasNoFormulas(t *testing.T) {
	formula := regexp.MustCompile(`(^|;)[\s"]*[-=+@]`)
	eachHostileReport(func(hostile string, report *result.Report) {
		records, err := csv.NewReader(strings.NewReader(rendered(t, WriteCSV, report))).ReadAll()
		if err != nil || len(records) != 1+len(report.Results) {
			t.Fatalf("with %q: %d records for %d results, %v", hostile, len(records), len(report.Results), err)
		}
		for _, cell := range slices.Concat(records...) {
			if _, notNumber := strconv.ParseFloat(cell, 64); notNumber != nil && formula.MatchString(cell) {
				t.Fatalf("with %q, %q is a formula", hostile, cell)
			}
		}
	})
}

func TestCSVKeepsNegativeNumbers(t *testing.T) {
	report := rankedSample()
	report.Ranking.Boards[2].Rows[0].Solution = "-2+3.py"
	got := rendered(t, WriteCSV, report)
	want := "\nTour,1,true,'-2+3.py,python,AC,2,2,-20.5,"
	if !strings.Contains(got, want) {
		t.Errorf("want %q in:\n%s", want, got)
	}
}
