package page

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/rank"
	terminal "github.com/gavel/gavel/judge/internal/output/report"
	"github.com/gavel/gavel/judge/internal/text"
)

// The forms in this file are read by report/data.js, and by nothing else.

// A packedReport is a report without its results, and always with a ranking.
type packedReport struct {
	result.Report
	FromRank       bool   `json:"from_rank"`
	Status         int    `json:"status"`
	StandingsOrder string `json:"standings_order"`
	GateSummary    string `json:"gate_summary,omitempty"`
	HasWinner      []bool `json:"has_winner"` // for each board
}

type packedResult struct {
	*result.Result
	FailsRun    bool                `json:"fails_run"`
	Known       bool                `json:"known"` // a failure that the baseline has too
	Regressions []result.ChangeKind `json:"regressions,omitempty"`
	JudgeError  bool                `json:"broken"` // the judge failed
	Again       string              `json:"again"`  // the command that judges it alone
	Cases       [][]any             `json:"cases"`
}

// A packedExtra holds the fields that most cases lack. Here and in a packedDetail, a text is given by its number in
// the textTable.
type packedExtra struct {
	Message    int            `json:"m,omitempty"`
	Mark       result.Mark    `json:"k,omitzero"`
	PassesWith result.Checker `json:"p,omitzero"`
	Score      []float64      `json:"s,omitempty"` // see scoreTable.pack
	CPUMS      float64        `json:"c,omitempty"` // only beside Runs: otherwise it is the case's time
	Runs       [][]any        `json:"r,omitempty"`
	Detail     *packedDetail  `json:"d,omitempty"`
}

type packedDetail struct {
	Input [][2]int `json:"i,omitempty"` // name and value
	Diff  [][3]int `json:"d,omitempty"` // side, line number and text
	Texts [6]int   `json:"t"`           // expected, got, transcript, output, stderr and the crash
}

// A textTable numbers texts, so that an input on which every solution fails is
// written once. It points into the report, and copies none of them.
type textTable struct {
	numbers map[string]int
	texts   []string
}

func (t *textTable) number(s string) int {
	n, known := t.numbers[s]
	if !known {
		n = len(t.texts)
		t.numbers[s] = n
		t.texts = append(t.texts, s)
	}
	return n
}

// writeData writes blocks of JSON. The encoder escapes every "<", so no text
// can end a block.
func writeData(out *bufio.Writer, report *result.Report) error {
	head := packedReport{Report: *report, FromRank: report.Ranking != nil, Status: model.Status(report), StandingsOrder: model.StandingsOrder}
	head.Results = nil
	if !head.FromRank {
		head.Ranking = rank.Of(report)
	}
	for _, board := range head.Ranking.Boards {
		head.HasWinner = append(head.HasWinner, rank.HasWinner(board))
	}
	if report.Gate != nil {
		judged := slices.DeleteFunc(slices.Clone(report.Results), func(r result.Result) bool { return r.Verdict == result.SKIP })
		head.GateSummary = terminal.GateSummary(report, text.Count(len(judged), "solution")).Text
	}
	head.Problems = make([]result.ProblemInfo, len(report.Problems))
	positions := map[string]map[string]int{}
	for i, p := range report.Problems {
		positions[p.Name] = map[string]int{}
		cases := make([]result.CaseInfo, len(p.Cases))
		for position, c := range p.Cases {
			c.Hash, c.InputHash = "", ""
			cases[position] = c
			positions[p.Name][c.Name] = position
		}
		p.Cases = cases
		head.Problems[i] = p
	}
	if err := writeBlock(out, "report", 1, func(int) any { return head }); err != nil {
		return err
	}

	regressions := model.Regressions(report.Gate)
	scores := newScoreTable(report)
	table := &textTable{numbers: map[string]int{"": 0}, texts: []string{""}}
	err := writeBlock(out, "results", len(report.Results), func(i int) any {
		r := &report.Results[i]
		packed := packedResult{
			Result: r, FailsRun: model.FailsRun(report, r), Known: model.KnownFailure(report, r),
			JudgeError: model.HasJudgeError(r), Again: commandFor(report, r), Cases: make([][]any, 0, len(r.Cases)),
		}
		for _, change := range regressions {
			if change.Problem == r.Problem && change.Solution == r.Solution && !slices.Contains(packed.Regressions, change.Kind) {
				packed.Regressions = append(packed.Regressions, change.Kind)
			}
		}
		for _, c := range r.Cases {
			if position, listed := positions[r.Problem][c.Name]; listed {
				packed.Cases = append(packed.Cases, table.packCase(position, c, model.CrashOf(r, &c), scores.pack(r, c)))
			}
		}
		return packed
	})
	if err != nil {
		return err
	}
	return writeBlock(out, "texts", len(table.texts), func(i int) any { return text.Valid(table.texts[i]) })
}

// commandFor names a solution as the run did. Files that were named alone may have had their problems made up.
func commandFor(report *result.Report, r *result.Result) string {
	file, _ := rank.SplitRun(r.Solution)
	if report.Selection.Files && len(report.Selection.Problems) == 0 {
		return text.ShellWords([]string{"gavel", "run", file})
	}
	return text.ShellWords([]string{"gavel", "run", r.Problem, file})
}

// writeBlock writes an array, and holds one item of it at a time.
func writeBlock(out *bufio.Writer, name string, count int, item func(int) any) error {
	fmt.Fprintf(out, `<script type="application/json" id="data-%s">[`, name)
	encoder := json.NewEncoder(out)
	for i := range count {
		if i > 0 {
			out.WriteByte(',')
		}
		if err := encoder.Encode(item(i)); err != nil {
			return err
		}
	}
	_, err := out.WriteString("]</script>\n")
	return err
}

func (t *textTable) packCase(position int, c result.CaseResult, crash *result.Crash, score []float64) []any {
	flags := bits(c.Cached, c.MemoryIsBound, c.NearMiss, c.Borderline, c.Unstable)
	packed := []any{position, c.Verdict, toMicrosecond(model.TypicalTime(c)), toMicrosecond(c.WallMS), c.MemoryKiB, flags}
	if c.Message == "" && c.Mark.Unit == "" && len(c.Runs) == 0 && c.Detail == nil && score == nil {
		return packed
	}
	extra := packedExtra{Message: t.number(c.Message), Mark: c.Mark, Score: score, PassesWith: c.PassesWith}
	for _, run := range c.Runs {
		extra.CPUMS = toMicrosecond(c.CPUMS)
		extra.Runs = append(extra.Runs, []any{
			run.Verdict, toMicrosecond(run.CPUMS), toMicrosecond(run.WallMS), run.MemoryKiB, bits(run.Superseded),
		})
	}
	if d := c.Detail; d != nil {
		extra.Detail = &packedDetail{Texts: [6]int{
			t.number(d.Expected), t.number(d.Got), t.number(d.Transcript), t.number(d.Output), t.number(d.Stderr), t.number(model.TraceCrash(crash)),
		}}
		for _, field := range d.Input {
			extra.Detail.Input = append(extra.Detail.Input, [2]int{t.number(field.Name), t.number(field.Value)})
		}
		for _, line := range d.Diff {
			extra.Detail.Diff = append(extra.Detail.Diff, [3]int{t.number(line.Side), line.Line, t.number(line.Text)})
		}
	}
	return append(packed, extra)
}

func toMicrosecond(ms float64) float64 { return math.Round(ms*1000) / 1000 }

func bits(flags ...bool) (packed int) {
	for i, set := range flags {
		if set {
			packed |= 1 << i
		}
	}
	return packed
}
