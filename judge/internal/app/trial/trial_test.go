package trial_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/app/trial"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/judgetest"
	"github.com/gavel/gavel/judge/internal/model"
)

var programs = judgetest.Files{
	"right.sh":  "read n; echo $((2 * n))",
	"wrong.sh":  "echo 5",
	"crash.sh":  "exit 3",
	"broken.sh": "if",
	"small.sh":  `read n; [ "$n" -lt 2 ] || { echo too large >&2; exit 1; }`,
	"args.sh":   "echo $1 $2",
	"lax.sh":    "exit 0",
	"never.sh":  "exit 1",
}

// problemWith gives a problem that has some keys, and one of the programs as its solution.
func problemWith(t *testing.T, solution, keys string) (*engine.Engine, *model.Problem) {
	files := maps.Clone(programs)
	files["judge.yaml"] = judgetest.Shell + fmt.Sprintf("problems: {P: {cases: [{input: '1', output: '2'}], %s}}", keys)
	p := judgetest.NewProject(t, files)
	selection := project.Selection{Problems: []string{"P"}, Files: []string{p.Path(solution)}}
	problem, err := p.Open().SelectOne(t.Context(), selection, project.Tools{})
	p.Check(err)
	return p.Engine(), problem
}

func contentOf(blob model.Blob) string {
	if blob == nil {
		return "none"
	}
	content, _ := model.Content(blob)
	return strings.TrimSpace(string(content))
}

func ignore(result.Event) {}

func TestTry(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		solution, keys string
		answer         *string
		// want has the verdict, whether anything was compared, the answer that would be saved, and the exit status.
		want, remark string
	}{
		"alone":             {"wrong.sh", "", nil, "AC false 5 0", ""},
		"a crash alone":     {"crash.sh", "", nil, "RE false none 1", ""},
		"no compiling":      {"broken.sh", "reference: right.sh", nil, "CE false none 1", ""},
		"right":             {"right.sh", "reference: right.sh", nil, "AC true 6 0", ""},
		"wrong":             {"wrong.sh", "reference: right.sh", nil, "WA true 6 1", ""},
		"a given answer":    {"wrong.sh", "reference: broken.sh", new("5"), "AC true 5 0", ""},
		"an empty answer":   {"wrong.sh", "reference: right.sh", new(""), "WA true  1", ""},
		"a bad reference":   {"wrong.sh", "reference: crash.sh", nil, "AC false 5 2", "crash.sh"},
		"an invalid input":  {"right.sh", "reference: crash.sh, validator: small.sh", nil, "AC false 6 0", "too large"},
		"an unused checker": {"wrong.sh", "checker: {testlib: never.sh}", nil, "AC false 5 0", ""},
		"a harsh checker":   {"right.sh", "reference: right.sh, checker: {testlib: never.sh}", nil, "WA true 6 2", "refuses the reference"},
		"a lax checker":     {"wrong.sh", "reference: right.sh, checker: {testlib: lax.sh}", nil, "AC true 6 2", "empty output"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e, problem := problemWith(t, c.solution, c.keys)
			var shown *model.Trial
			built := false
			input := trial.Input{Name: "input", Text: []byte("\ufeff3\n"), OnEvent: ignore}
			input.OnBuilt = func() { built = true }
			input.Show = func(t *model.Trial) { shown = t }
			if c.answer != nil {
				input.AnswerName = "answer"
				input.Answer = []byte(*c.answer)
			}
			tried, err := trial.Try(t.Context(), e, *problem, input)
			if err != nil {
				t.Fatal(err)
			}
			got := fmt.Sprintf("%s %v %s %d", tried.Result.Verdict, tried.Compared, contentOf(tried.Case.Answer), tried.Status())
			remarks := tried.Invalid + tried.Fault
			if got != c.want || !strings.Contains(remarks, c.remark) || (remarks == "") != (c.remark == "") {
				t.Errorf("got %s and %q, want %s and %q", got, remarks, c.want, c.remark)
			}
			if shown != tried || built == (tried.Result.Verdict == result.CE) {
				t.Errorf("it showed %+v, and built is %v", shown, built)
			}
		})
	}
}

func TestAProblemsOwnProgramMustBuild(t *testing.T) {
	t.Parallel()
	for _, role := range []string{"reference", "generator", "validator"} {
		e, problem := problemWith(t, "right.sh", role+": broken.sh")
		_, err := trial.Build(t.Context(), e, problem, 1)
		judgetest.ExpectError(t, err, "the "+role+" broken.sh cannot be built")
	}
}

func TestAGeneratorGetsItsSeedAndSize(t *testing.T) {
	t.Parallel()
	for generator, want := range map[string]string{"args.sh": "7 20\n", "crash.sh": ""} {
		e, problem := problemWith(t, "right.sh", "generator: "+generator)
		r, err := trial.Build(t.Context(), e, problem, 1)
		if err != nil {
			t.Fatal(err)
		}
		input, err := r.Generate(t.Context(), 7, 20)
		r.Close()
		if _, isFault := errors.AsType[*trial.Fault](err); string(input) != want || isFault != (want == "") {
			t.Errorf("%s: got %q, %v; want %q", generator, input, err, want)
		}
	}
}

func TestPlayKeepsTheMovesAndChecksNothing(t *testing.T) {
	t.Parallel()
	e, problem := problemWith(t, "right.sh", "reference: wrong.sh, checker: {testlib: never.sh}")
	var output strings.Builder
	game := trial.Game{Moves: strings.NewReader("4\n"), Output: &output, Log: io.Discard, OnEvent: ignore}
	game.OnStart = func() {}
	game.Show = func(*model.Trial) {}
	played, err := trial.Play(t.Context(), e, *problem, game)
	if err != nil {
		t.Fatal(err)
	}
	if played.Result.Verdict != result.AC || played.Compared || contentOf(played.Case.Input) != "4" || output.String() != "8\n" {
		t.Errorf("got %+v, and the output %q", played, &output)
	}
	problem.Files = result.Files{Input: "in.txt"}
	_, err = trial.Play(t.Context(), e, *problem, game)
	judgetest.ExpectError(t, err, "cannot be played")
}
