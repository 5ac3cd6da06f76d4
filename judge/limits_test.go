//go:build linux

package judge_test

import (
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

// These tests hold for the portable back end too.

func TestLimitsGiveEveryVerdict(t *testing.T) {
	try(t, "limits: {time: 300ms, memory: 64MB, output: 4MB}", judge.Options{},
		passes("nothing"),
		trial{"nothing", "something", judge.WA, `expected "something", got "ok"`},
		fails("spin 30000", judge.TLE, "CPU time"),
		fails("sleep 30000", judge.TLE, "idle"),
		fails("touch 300", judge.MLE, "64 MB"),
		passes("touch 40"),
		fails("flood 1", judge.OLE, "4 MB"),
		fails("fill 8", judge.OLE, "files"),
		fails("null 0", judge.RE, "SIGSEGV"),
	)
}

func TestLimitsOnStreams(t *testing.T) {
	try(t, "", judge.Options{},
		passes("pad 1"), passes("pad 2"),
		fails("flood 1", judge.OLE, "64 MB"), fails("flood 2", judge.OLE, "64 MB"),
		trial{"  bytes\r\n\x00z", "32 32 98 121 116 101 115 13 10 0 122", judge.AC, ""},
	)
}

func TestLimitsAreNotGuessedFromExitStatus(t *testing.T) {
	try(t, "", judge.Options{},
		fails("exit 137", judge.RE, "exit code 137"),
		fails("exit 10", judge.RE, "exit code 10"),
		fails("assert 0", judge.RE, "SIGABRT"),
	)
}

func TestLimitsOnStack(t *testing.T) {
	results := try(t, "", judge.Options{}, passes("descend 1000000"))
	between(t, "KiB for a million frames", results[0].MemoryKiB, 90<<10, 130<<10)
}

func TestLimitsOnSource(t *testing.T) {
	judgetest.Needs(t, "gcc")
	const program = "#include <stdio.h>\nint main(void) { puts(\"ok\"); }\n"
	report := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "limits: {source: 100B}\n" + oneCase("fits.c, long.c"),
		"fits.c":     program + strings.Repeat(" ", 100-len(program)),
		"long.c":     program + strings.Repeat(" ", 101-len(program)),
	}).Run(judge.Options{})
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "fits.c"), judge.AC)
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "long.c"), judge.CE, "101 bytes", "100 B")
}

func TestLimitsScaleWithTimeFactor(t *testing.T) {
	t.Parallel()
	report := probeProject(t, "", passes("spin 2400")).Run(judge.Options{TimeFactor: 1.5})
	judgetest.ExpectVerdict(t, &report.Results[0], judge.AC)
	if report.TimeFactor != 1.5 || report.Results[0].Limits.TimeMS != 3000 {
		t.Errorf("the report has factor %v and %v ms, want 1.5 and 3000", report.TimeFactor, report.Results[0].Limits.TimeMS)
	}
}
