package manifest

import (
	"fmt"
	"strings"
	"testing"
)

// Each line with a comment must give one fault there, which holds the comment.
const faulty = `version: 1
limit: {}                                         # unknown key "limit" in the manifest; did you mean "limits"?
missing_toolchain: ignore                         # use one of: error, skip
limits:
  time: 2                                         # time: "2" is not a time; write a number and its unit
  memory: 256                                     # memory: "256" is not a size; write a number and its unit
  output: [1MB]                                   # output is a list; give it a single value
  processes: 0                                    # use 1 to 128
languages:
  zig: {extensions: zig}                          # has no ` + "`run`" + ` command; add one
  c: {run: "{exe} > out"}                         # run is not read by a shell; write it as a list
  go: {run: ["{exee}"]}                           # unknown placeholder {exee} in run; did you mean "{exe}"?
  rust: {run: [{exe}]}                            # put quotes round it: "{exe}"
  python: {time_factor: 0}                        # use a number from 0.01 to 100
  pypy: {base: pyton}                             # did you mean "python"?
problems:
  Bare: {}                                        # has no cases; list them
  Bare: {}                                        # "Bare" appears twice in problems, first on line 17; remove or rename one
  List: [a]                                       # problem List is a list; write it as
  Wall: {cases: cases/b, limits: {wall: 1s}}      # is below the time limit (2 s); set a higher
  Tight: {cases: cases/b, limits: {time:1s}}      # put a space after the colon
  Huge: {cases: cases/b, checker: {tolerance: 1e6}}   # would accept almost any number; did you mean 1e-6?
  NaN: {cases: cases/b, checker: {tolerance: nan}}    # out of range
  Both: {cases: cases/b, checker: {tolerance: 0.1, compare: exact}}   # remove one of the two
  Word: {cases: cases/b, checker: token}          # did you mean "tokens"?
  Classy: {cases: cases/b, class: C}              # there is a class but no signature
  Paths:
    statement: note.txt                           # note.txt does not exist; did you mean "notes.txt"?
    cases:
      - case/a                                    # did you mean "cases/a"?
      - cases\a                                   # forward slashes
      - cases/*.zip                               # nothing matches cases/*.zip
      - notes.txt                                 # is not a file of cases; name a folder
      - empty.jsonl                               # no cases in empty.jsonl
      - {path: cases/a, input: x}                 # make it two entries
      - {input: x}                                # the case has no "output"; add it
      - {name: x, input: x, output: x}
      - {name: x, input: x, output: x}            # the case name "x" is already used at judge.yaml:37; rename one
    solutions:
      - src/s.c
      - src/s.c                                   # is already listed on line 40; list it once
      - src/s.pas                                 # is in no known language; name one
      - src                                       # no one file in it starts the program
      - {expect: WA}                              # has no path; add
      - {path: src/s.py, expect: JE}              # use one of: AC, WA, TLE, MLE, OLE, RE, CE
      - {path: src/s2.cpp, expect: []}            # expect is empty; name a verdict
      - {path: src/s10.cpp, language: cobol}      # there is no language "cobol"; use one of: c, cpp
  Typed:
    signature: int f(int a)
    solutions: src/s.c                            # a class problem needs C++, Java, Python or Go
    cases:
      - {args: [1, 2], expected: 1}               # args has 2 items, but ` + "`int f(int a)`" + ` takes 1; write one item
      - {args: [4294967296], expected: 1}         # 4294967296
      - {args: [1], expected: one}                # one
      - {input: x, output: x}                     # its cases have args and expected, not input
  Unknown: {signature: "int f(set<int> a)", cases: cases/b}           # set
  a-b: {signature: "int f()", cases: {args: [], expected: 1}}         # cannot be the name of a class; name the class with
  Lone: {cases: lone}
`

func TestEveryFaultComesAtOnceInOrder(t *testing.T) {
	_, _, err := load(t, faulty)
	if err == nil {
		t.Fatal("it loaded")
	}
	var want [][2]string
	for i, line := range strings.Split(faulty, "\n") {
		if _, comment, ok := strings.Cut(line, " # "); ok {
			want = append(want, [2]string{fmt.Sprintf("judge.yaml:%d: ", i+1), comment})
		}
	}
	want = append(want, [2]string{"lone/1.in: ", "this input has no answer; add 1.ans or 1.out beside it"})
	got := strings.Split(err.Error(), "\n")
	if len(got) != len(want) {
		t.Fatalf("got %d faults, want %d:\n%v", len(got), len(want), err)
	}
	for i, fault := range got {
		if !strings.HasPrefix(fault, want[i][0]) || !strings.Contains(fault, want[i][1]) {
			t.Errorf("got %s\nwant %s", fault, want[i])
		}
	}
}

func TestFaultsThatEndReading(t *testing.T) {
	for _, c := range []struct {
		manifest string
		line     int
		cure     string
	}{
		{"# nothing\n", 1, "the manifest is empty; `gavel init`"},
		{"version: 1\n", 1, "there are no problems; list them"},
		{"future: x\nversion: 2\n", 2, "or upgrade Gavel"},
		{"- a\n", 1, "the manifest is a list"},
		{"problems:\n\tP: {}\n", 2, "indent with spaces, not tabs"},
		{"version: 1\nproblems: a: b\n", 2, "put quotes round text"},
		{"version: 1\nproblems:\n  P:\n    solutions:\n      - *.cpp\n", 5, "put quotes round text"},
		{"version: 1\nproblems:\n  P: *nowhere\n", 3, "unknown anchor 'nowhere'"},
		{"version: 1\n\nproblems: \x00\n", 3, "remove it"},
		{"version:\u00a01\nproblems:\n", 1, "no-break space"},
		{"```yaml\nversion: 1\n```\n", 1, "remove the Markdown fence"},
		{"version: 1\n---\nversion: 1\n", 2, "remove the `---`"},
		{"version: 1\n# caf\xe9\n", 2, "save the file as UTF-8"},
	} {
		_, _, err := load(t, c.manifest)
		if got := fmt.Sprint(err); !strings.HasPrefix(got, fmt.Sprintf("judge.yaml:%d: ", c.line)) || !strings.Contains(got, c.cure) ||
			strings.Contains(got, "\n") {
			t.Errorf("%q: got %v\nwant one fault on line %d with %q", c.manifest, err, c.line, c.cure)
		}
	}
}

func TestAliasesThatExplodeOrLoop(t *testing.T) {
	tower := func(base, format string) string {
		levels := []string{"&a0 " + base}
		for i := 1; i < 12; i++ {
			levels = append(levels, fmt.Sprintf(format, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9)))
		}
		return strings.Join(levels, ", ")
	}
	for manifest, want := range map[string]string{
		"problems: {P: {signature: int f(int a), cases: {expected: 1, args: [" + tower("[1]", "&a%d [%s]") + "]}}}": "use fewer aliases",
		"limits: {<<: [" + tower("{time: 1s}", "&a%d {<<: [%s]}") + "]}":                                            "use fewer aliases",
		"limits: {<<: [" + tower("{time: 1s, time: 2s}", "&a%d {<<: [%s]}") + "]}":                                  "use fewer aliases",
		"problems: {P: {signature: int f(int a), cases: {expected: 1, args: &a [*a, *a]}}}": "" +
			"an alias inside its own anchor",
		"problems: &a {<<: [*a, *a]}": "an alias inside its own anchor",
	} {
		if _, _, err := load(t, manifest); !strings.Contains(fmt.Sprint(err), want) || strings.Count(err.Error(), "\n") > 1 {
			t.Errorf("%.80s: got %.400v, want %q", manifest, err, want)
		}
	}
}
