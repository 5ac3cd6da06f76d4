package cli_test

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

// logger echoes a number, and logs that it ran. A name must be defined before it.
const logger = `
#include <stdio.h>
#include <unistd.h>
int main(void) {
    int n; scanf("%d", &n); usleep(10000); printf("%d\n", n);
    FILE *log = fopen("$DIR/log/runs", "a"); fprintf(log, NAME "%d\n", n);
}`

func echoCases(count int) string {
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, `{"name": "%d", "input": "%[1]d", "output": "%[1]d"}`+"\n", i)
	}
	return lines.String()
}

func TestRankTakesTurnsAndResumesAfterAKill(t *testing.T) {
	t.Parallel()
	f := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml":  "sandbox: {write: [log]}\nproblems: {Echo: {cases: cases.jsonl, solutions: '*.c'}}",
		"cases.jsonl": echoCases(20), "log/runs": "",
		"a.c": `#define NAME "a"` + logger, "b.c": `#define NAME "b"` + logger,
	}, "gcc").Trust()
	var want []string
	for run := range 2 * 20 {
		want = append(want, fmt.Sprint("a", run%20), fmt.Sprint("b", run%20))
	}
	runs := func() []string { return strings.Fields(f.Read("log/runs")) }
	command := []string{"gavel", "rank", "--repeat", "2", "--jobs", "1", "--json", "board.json"}

	first := f.Start(command...)
	first.Until("its 30th run", func() bool { return len(runs()) >= 30 })
	first.End(syscall.SIGKILL)
	if printed := f.Start(command...).Exits(0); !strings.Contains(printed, "resumed a run") {
		t.Errorf("it does not say that it resumed:\n%s", printed)
	}
	// The run in flight may have been logged, but not journalled.
	if got := runs(); len(got) > len(want)+1 || !slices.Equal(slices.Compact(got), want) {
		t.Errorf("got the runs %v, want %v", runs(), want)
	}
	for _, c := range f.Report("board.json").Results[1].Cases {
		if c.Verdict != judge.AC || len(c.Runs) != 2 {
			t.Errorf("got %+v, want two runs that passed", c)
		}
	}

	f.WriteFile("log/runs", "")
	f.Start(command...).Exits(0)
	if !slices.Equal(runs(), want) {
		t.Errorf("after a complete run, got the runs %v, want all of them", runs())
	}
}
