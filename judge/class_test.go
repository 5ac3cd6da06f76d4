package judge_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/judgetest"
	"github.com/gavel/gavel/judge/internal/model"
)

// A classProblem is a problem whose class is called Task, unless it says otherwise.
type classProblem struct {
	class, signature string
	cases            []string // lines of a .jsonl file
	languages        string   // the manifest's section
}

// A submission is a source, and what the judge should say of it.
type submission struct {
	source   string
	language string
	verdict  judge.Verdict // AC if empty
	mentions []string
}

var classTools = map[string]string{".cpp": "g++", ".java": "javac", ".py": "python3", ".go": "go"}

// judgeEach judges submissions, by file name, in a subtest each.
func (c classProblem) judgeEach(t *testing.T, submissions map[string]submission) {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(submissions)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := submissions[name]
			if s.verdict == "" {
				s.verdict = judge.AC
			}
			result := c.judge(t, name, s)
			judgetest.ExpectVerdict(t, result, s.verdict, s.mentions...)
			said := judgetest.Explanation(result)
			if strings.Contains(said, "gavel_solution") || s.verdict == judge.CE && strings.Contains(said, "gavel_") {
				t.Errorf("the explanation names files that the user never wrote:\n%s", said)
			}
		})
	}
}

func (c classProblem) judge(t *testing.T, name string, s submission) *judge.Result {
	t.Helper()
	judgetest.Needs(t, classTools[path.Ext(name)])
	if c.class == "" {
		c.class = "Task"
	}
	if s.language != "" {
		s.language = ", language: " + s.language
	}
	p := warmProject(t, judgetest.Files{
		"judge.yaml": fmt.Sprintf("version: 1\n%s\nproblems:\n  %s:\n    signature: %q\n"+
			"    cases: [cases.jsonl]\n    solutions: [{path: %s%s}]\n",
			c.languages, c.class, c.signature, name, s.language),
		"cases.jsonl": strings.Join(c.cases, "\n"),
		name:          s.source,
	})
	return judgetest.ResultOf(t, p.Run(judge.Options{Jobs: 1}), name)
}

func classCase(args, expected string) string {
	return fmt.Sprintf(`{"args": [%s], "expected": %s}`, args, expected)
}

var sumProblem = classProblem{signature: "int total(vector<int> values)", cases: []string{classCase("[40, 3, -1]", "42")}}

func TestClassValuesRoundTrip(t *testing.T) {
	t.Parallel()
	for _, kind := range []struct{ cpp, java, golang, one, row string }{
		{"int", "int", "int", "-2147483648", "2147483647, 0, -1"},
		{"long long", "long", "int64", "-9223372036854775808", "9223372036854775807, 9007199254740993"},
		{"double", "double", "float64", "-1.7976931348623157e308", "0.1, 5e-324, 3, -7.25E7"},
		{"bool", "boolean", "bool", "true", "false, true"},
		{"char", "char", "byte", `"\u0000"`, `" ", "'", "\"", "\\", "\n", "\u007f"`},
		{"std::string", "String", "string", `""`, `"\"a\", 'b' \\", "x\u0000y", "\r\n\t", "  two  spaces ", "é世😀", "` +
			strings.Repeat("long ", 20000) + `"`},
	} {
		t.Run(kind.java, func(t *testing.T) {
			t.Parallel()
			spell := strings.NewReplacer("CPP", kind.cpp, "JAVA", kind.java, "GO", kind.golang, "ONE", kind.one, "ROW", kind.row).Replace
			classProblem{
				signature: spell("JAVA[][] stack(JAVA[][] grid, JAVA[] row, JAVA one)"),
				cases: []string{
					spell(classCase("[[ROW], [], [ONE, ONE]], [ROW], ONE", "[[ROW], [], [ONE, ONE], [ROW], [ONE]]")),
					spell(classCase("[], [], ONE", "[[], [ONE]]")),
				},
			}.judgeEach(t, map[string]submission{
				"echo.cpp": {source: spell(`#include <string>
#include <vector>
typedef std::vector<CPP> Row;
struct Task {
    std::vector<Row> stack(std::vector<Row> grid, Row row, CPP one) {
        grid.push_back(row);
        grid.push_back(Row(1, one));
        return grid;
    }
};`)},
				"Task.java": {source: spell(`public class Task {
    public JAVA[][] stack(JAVA[][] grid, JAVA[] row, JAVA one) {
        JAVA[][] all = java.util.Arrays.copyOf(grid, grid.length + 2);
        all[grid.length] = row;
        all[grid.length + 1] = new JAVA[] {one};
        return all;
    }
}`)},
				"echo.py": {source: "class Task:\n    def stack(self, grid, row, one):\n        return grid + [tuple(row), [one]]\n"},
				"echo.go": {source: spell("package main\n" +
					"func stack(grid [][]GO, row []GO, one GO) [][]GO { return append(grid, row, []GO{one}) }\n")},
			})
		})
	}
}

// An echo would hide a fault that reading and writing share, so these compare
// with literals. They also have the habits of real contest files.
func TestClassArgumentsMeanWhatTheySay(t *testing.T) {
	t.Parallel()
	classProblem{
		signature: "char check(int i, long long l, double d, bool b, char c, string s)",
		cases:     []string{classCase(`-7, 9007199254740993, 0.1, true, "q", "é\u0000\n"`, `"Y"`)},
	}.judgeEach(t, map[string]submission{
		"prints.cpp": {source: `#include <cstdio>
#include <string>
int early = std::getchar() + std::printf("before main\n");
class Task {
public:
    char check(int i, long long l, double d, bool b, char c, const std::string &s) const {
        std::printf("debug %d", i);
        std::fputs("more", stderr);
        typeof(i) copy = i;
        return copy == -7 && l == 9007199254740993LL && d == 0.1 && b && c == 'q' && s == std::string("\xc3\xa9\0\n", 4) ? 'Y' : 'N';
    }
};
int main() { return 1; } // the file ends in a backslash \`},
		"any_name.java": {source: `package srm.round1;
import java.util.*;
// ` + "\xe9" + ` is from an old code page.
class Task {
    static char check(int i, long l, double d, boolean b, char c, String s) throws Exception {
        System.out.print("debug");
        new Thread(() -> { try { Thread.sleep(60000); } catch (InterruptedException e) {} }).start();
        return i == -7 && l == 9007199254740993L && d == 0.1 && b && c == 'q' && s.equals("\u00e9\0\n") ? 'Y' : 'N';
    }
    public static void main(String[] args) { System.exit(1); }
    // BEGIN CUT HERE
    org.junit.Test missing;
    // END CUT HERE
}`},
		"prints.py": {source: `# BEGIN CUT HERE
import a_local_tester
# END CUT HERE
list = open = len = None
class Task:
    def check(self, *args):
        print("debug")
        want = (-7, 9007199254740993, 0.1, True, "q", "\xe9\0\n")
        return "Y" if repr(args) == repr(want) else "N"
if __name__ == "__main__":
    raise SystemExit(1)
`},
		"shadows.go": {source: `package main

import "fmt"

var len, append, make, os, nil = 1, 2, 3, 4, 5

func check(i int, l int64, d float64, b bool, c byte, s string) byte {
	var later [2]func() int
	for n := range 2 {
		later[n] = func() int { return n }
	}
	if later[0]() == 0 && i == -7 && l == 9007199254740993 && d == 0.1 && b && c == 'q' && s == "é\x00\n" {
		fmt.Println("debug")
		return 'Y'
	}
	return 'N'
}

func main() { panic("own main") }
`},
	})
}

func TestClassWithoutParameters(t *testing.T) {
	t.Parallel()
	classProblem{signature: "long long big()", cases: []string{classCase("", "9007199254740993")}}.judgeEach(t, map[string]submission{
		"headerless.cpp": {source: "struct Task { static long long big() { return 9007199254740993; } };"},
		"string.java": {source: "class String {} class Object {} class System {} " +
			"public class Task { public long big() { return 9007199254740993L; } }"},
		"exact.go": {source: "package main\nfunc big() int64 { return 9007199254740993 }"},
		"exact.py": {source: "class Task:\n    def big(self): return 2**53 + 1"},
		"rounded.py": {
			source:  "class Task:\n    def big(self): return 2**53",
			verdict: judge.WA, mentions: []string{"expected 9007199254740993, got 9007199254740992"},
		},
	})
}

func TestClassDoublesPassWithinTolerance(t *testing.T) {
	t.Parallel()
	rows := []struct {
		got, want string
		verdict   judge.Verdict
	}{
		{"1.0000000009", "1", judge.AC}, {"1.0000000011", "1", judge.WA},
		{"-9e-10", "0", judge.AC}, {"1.1e-9", "0", judge.WA},
		{"-1000000000900", "-1e12", judge.AC}, {"-1000000001100", "-1e12", judge.WA},
		{"-1.5", "1.5", judge.WA}, {"1.5", "-1.5", judge.WA}, {"-0.0", "0", judge.AC},
		{"nan", "0", judge.WA}, {"inf", "1.7976931348623157e308", judge.WA},
	}
	problem := classProblem{signature: "vector<double> parse(string written)"}
	for _, row := range rows {
		problem.cases = append(problem.cases, classCase(`"`+row.got+`"`, "[2, "+row.want+"]"))
	}
	result := problem.judge(t, "parse.py", submission{source: "class Task:\n    def parse(self, written): return [2, float(written)]"})
	for i, row := range rows {
		if c := result.Cases[i]; c.Verdict != row.verdict || c.Verdict == judge.WA && !strings.HasPrefix(c.Message, "at [1]: expected ") {
			t.Errorf("%s against %s: got %s (%s), want %s", row.got, row.want, c.Verdict, c.Message, row.verdict)
		}
	}
}

// sumCPP has a method that sums, and so is right for sumProblem.
func sumCPP(before, head, after string) string {
	return "#include <vector>\nusing namespace std;\n" + before + "\nstruct Task {\n" + head +
		" { int sum = 0; for (int v : values) sum += v; return sum; }\n};\n" + after + "\n"
}

func TestClassCPPCompilesAsItDoesAlone(t *testing.T) {
	t.Parallel()
	const total = "int total(vector<int> values)"
	var macros strings.Builder
	const words = "read write list size value data type get put call first second T R P0 a0 Int Array std vector for return const"
	for word := range strings.FieldsSeq(words) {
		fmt.Fprintf(&macros, "#define %s @\n", word)
	}
	sumProblem.judgeEach(t, map[string]submission{
		"int_is_long.cpp":    {source: sumCPP("#define int long long", "int total(const vector<int> &values) const", "signed main() {}")},
		"long_reference.cpp": {source: sumCPP("#define int long long", "static int total(vector<int> &values) noexcept", "main() {}")},
		"macros.cpp":         {source: sumCPP("#define total solve\n#define Task Renamed", total, macros.String())},
		"globals.cpp": {source: sumCPP("int read, write, open, close, list, size, value, input, output, cursor, place, "+
			"span, call, T, Int;\nstruct plain {};",
			total, "int Task;")},
		"overloads.cpp": {source: sumCPP("",
			"int total(int) { return 0; } int total(vector<int>, int) { return 0; } int total(vector<double>) { return 0; }\n"+total, "")},
		"overloaded_reference.cpp": {source: sumCPP("", "int total() { return 0; }\nint total(vector<int> &values)", "")},
		"rvalue.cpp":               {source: sumCPP("", "int total(vector<int> &&values)", "")},
		"template.cpp":             {source: sumCPP("", "template <class V> auto total(V values)", "")},
		"cut.cpp": {source: sumCPP("", "// BEGIN CUT HERE\n#include \"local/tester.h\"\nprivate:\n// END CUT HERE\n"+total,
			"// BEGIN CUT HERE\nint main() { Task().run_test(-1); }\n// END CUT HERE")},
		"leans_on_cut.cpp": {source: sumCPP("// BEGIN CUT HERE\ntypedef vector<int> VI;\n// END CUT HERE", "int total(VI values)", "")},
		"huge_members.cpp": {source: `#include <vector>
class Task {
    int memo[300000000];
    std::vector<int> built = {0};
    alignas(4096) int sum;
public:
    int total(std::vector<int> values) {
        for (int v : values) sum += v;
        volatile unsigned long address = (unsigned long)&sum;
        return sum + built.at(0) + memo[299999999] + address % 4096;
    }
};`},
	})
}

func TestClassCPPStandardsAndWarnings(t *testing.T) {
	t.Parallel()
	const strict = "-O2, -Wall, -Wextra, -Wpedantic, -Wshadow, -Wconversion, -Wold-style-cast, -Werror"
	const source = `#include <string>
#include <vector>
struct Task {
    std::vector<std::string> pick(std::vector<std::string> words, std::vector<bool> keep, double, char) {
        return {keep[0] ? words[0] : words[1]};
    }
};
`
	classProblem{
		signature: "String[] pick(String[] words, boolean[] keep, double d, char c)",
		cases:     []string{classCase(`["a", "b"], [false], 0, "c"`, `["b"]`)},
		languages: "languages:\n  old: {base: cpp, flags: [-std=c++11, " + strict + "]}\n" +
			"  new: {base: cpp, flags: [-std=c++2b, " + strict + "]}",
	}.judgeEach(t, map[string]submission{
		"old.cpp":   {source: source, language: "old"},
		"new.cpp":   {source: source, language: "new"},
		"cpp23.cpp": {source: source + "static_assert(__cplusplus > 202002L);\n", language: "cpp23"},
	})
}

func TestClassMayShareADriversName(t *testing.T) {
	t.Parallel()
	problem := classProblem{class: "String", signature: "bool get(int n)", cases: []string{classCase("3", "true"), classCase("4", "false")}}
	problem.judgeEach(t, map[string]submission{
		"odd.cpp":     {source: "struct String { bool get(int n) { return n % 2; } };"},
		"String.java": {source: "public class String { public boolean get(int n) { return n % 2 == 1; } }"},
	})
}

func TestClassReturnsThatAreNoValue(t *testing.T) {
	t.Parallel()
	const unfit = ", which is not of type vector<string>"
	for name, c := range map[string]struct {
		source   string
		messages []string
	}{
		"Task.java": {
			`public class Task { public String[] give(int n) { return new String[][] {null, {"a", null}, {"a"}, {"a", "c"}}[n]; } }`,
			[]string{"returned null" + unfit, "returned an array that holds null" + unfit,
				"expected an array of length 2, got one of length 1", `at [1]: expected "b", got "c"`},
		},
		"give.py": {
			"class Task:\n    def give(self, n): return [None, 'ab', ['a', 2], {'a': 0, 'b': 1}, 7][n]",
			[]string{"returned None" + unfit, "returned 'ab'" + unfit, "returned ['a', 2]" + unfit,
				"returned {'a': 0, 'b': 1}" + unfit, "returned 7" + unfit},
		},
	} {
		t.Run(name, func(t *testing.T) {
			problem := classProblem{signature: "String[] give(int n)"}
			for n := range c.messages {
				problem.cases = append(problem.cases, classCase(fmt.Sprint(n), `["a", "b"]`))
			}
			result := problem.judge(t, name, submission{source: c.source})
			for n, want := range c.messages {
				if got := result.Cases[n]; got.Verdict != judge.WA || got.Message != want {
					t.Errorf("case %d: got %s (%s), want WA (%s)", n, got.Verdict, got.Message, want)
				}
			}
		})
	}
	python := func(value, message string) submission {
		source := "class Task:\n    def total(self, values): return " + value
		return submission{source: source, verdict: judge.WA, mentions: []string{message}}
	}
	sumProblem.judgeEach(t, map[string]submission{
		"float.py":   python("42.0", "returned 42.0, which is not of type int"),
		"text.py":    python("'42'", "returned '42', which is not of type int"),
		"wrapped.py": python("2**32 + 42", "expected 42, got 4294967338"),
		"huge.py":    python("10**5000", "returned a huge integer"),
	})
}

func TestClassThatDoesNotReturnIsRE(t *testing.T) {
	t.Parallel()
	exits := func(source string) submission {
		return submission{source: source, verdict: judge.RE, mentions: []string{"exited without returning"}}
	}
	sumProblem.judgeEach(t, map[string]submission{
		"exits.cpp": exits("#include <cstdio>\n#include <cstdlib>\n#include <vector>\n" +
			"struct Task { int total(std::vector<int>) { puts(\"42\"); exit(0); } };"),
		"exits.java": exits("class Task { int total(int[] values) { System.exit(0); return 42; } }"),
		"exits.py":   exits("import sys\nclass Task:\n    def total(self, values): sys.exit()"),
		"exits.go":   exits("package main\nimport \"os\"\nfunc total([]int) int { os.Exit(0); return 42 }"),
		"raises.py": {
			source:  "class Task:\n    def total(self, values):\n        return values[3]",
			verdict: judge.RE, mentions: []string{"raises.py:3: IndexError"},
		},
	})
}

func TestClassThatCannotBeCalledSaysWhatWasExpected(t *testing.T) {
	t.Parallel()
	const (
		cpp    = "expected class Task with the public method `int total(vector<int> values)`"
		java   = "expected class Task with the public method `int total(int[] values)`"
		python = "expected class Task with the public method `def total(self, values: list[int]) -> int`"
		golang = "expected `func total(values []int) int` in package main"
	)
	fails := func(verdict judge.Verdict, source string, mentions ...string) submission {
		return submission{source: source, verdict: verdict, mentions: mentions}
	}
	sumProblem.judgeEach(t, map[string]submission{
		"class.cpp":     fails(judge.CE, "struct Tusk { int total(); };", "there is no Task", cpp),
		"method.cpp":    fails(judge.CE, "struct Task { int Total(); };", "there is no total", cpp),
		"commented.cpp": fails(judge.CE, "struct Tusk { int total(); }; // Task", cpp),
		"private.cpp":   fails(judge.CE, sumCPP("", "private: int total(vector<int> values)", ""), cpp, "private"),
		"scalar.cpp":    fails(judge.CE, "struct Task { int total(int value) { return value; } };", cpp),
		"class.java":    fails(judge.CE, "class Tusk { int total(int[] values) { return 42; } }", "there is no Task", java),
		"noted.java": fails(judge.CE, "class Task { private int total(int[] v) { new java.util.ArrayList().add(1); return 42; } }",
			java, "private"),
		"method.py":   fails(judge.CE, "class Task:\n    def sum(self, values): return 42", "there is no total", python),
		"outside.py":  fails(judge.RE, "class Task: pass\ndef total(values): return 42", python),
		"selfless.py": fails(judge.RE, "class Task:\n    def total(values): return 42", python, "2 were given"),
		"name.go":     fails(judge.CE, "package main\nfunc Total([]int) int { return 42 }", "there is no total", golang),
		"types.go":    fails(judge.CE, "package main\nfunc total([]int32) int { return 42 }", golang, "cannot use []int as []int32"),
		"package.go":  fails(judge.CE, "package task\nfunc total([]int) int { return 42 }", golang),
	})
}

func TestClassCompileErrorsNameTheUsersLine(t *testing.T) {
	t.Parallel()
	at := func(place, source string) submission {
		return submission{source: source, verdict: judge.CE, mentions: []string{place}}
	}
	const cut = "// BEGIN CUT HERE\n\n// END CUT HERE\n"
	sumProblem.judgeEach(t, map[string]submission{
		"dir/typo.cpp": at("dir/typo.cpp:5:", cut+"struct Task {\n    int total() { return missing; }\n};\n"),
		"brace.cpp":    at("brace.cpp:3:", "struct Task {\n    int total() { return 0;\n};\n"),
		"template.cpp": at("template.cpp:3:",
			"#include <vector>\nstruct Task {\n    template <class V> int total(V v) { return v.sum(); }\n};\n"),
		"brace.java":  at("brace.java:3:", "public class Task {\n    int total(int[] values) { return 0;\n}\n"),
		"both.java":   at("both.java:2:", "class Task {\n    private int total(int[] values) { return missing; }\n}\n"),
		"colon.py":    at(`"colon.py", line 2`, "class Task:\n    def total(self, values)\n        return 0\n"),
		"dir/typo.go": at("dir/typo.go:5:32:", cut+"package main\nfunc total([]int) int { return missing }\n"),
		"brace.go":    at("brace.go:2:", "package main\nfunc total([]int) int { return 0"),
	})
}

func TestClassSkeletonsCompile(t *testing.T) {
	t.Parallel()
	// Every name here is reserved in some language.
	const params = "(int[] from, long union, double range, boolean native, char self, String string, String[][] map)"
	const args = `[], 0, 0, true, "c", "", []`
	for _, c := range []struct{ head, zero string }{{"char select", `" "`}, {"String[] pass", "[]"}} {
		t.Run(c.head, func(t *testing.T) {
			sig, err := harness.ParseSignature("Task", c.head+params)
			if err != nil {
				t.Fatal(err)
			}
			skeletons := map[string]submission{}
			syntaxes := map[string]model.Syntax{"new.cpp": "cpp", "new.java": "java", "new.py": "python", "new.go": "go"}
			for name, syntax := range syntaxes {
				skeletons[name] = submission{source: language.Of(&model.Language{Syntax: syntax}).Class.SkeletonOf(sig)}
			}
			classProblem{signature: c.head + params, cases: []string{classCase(args, c.zero)}}.judgeEach(t, skeletons)
		})
	}
}

func TestProgramSkeletonsCompile(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, tool string
		syntax     model.Syntax
	}{
		{"new.c", "gcc", "c"}, {"new.cpp", "g++", "cpp"}, {"new.go", "go", "go"}, {"new.java", "javac", "java"},
		{"new.py", "python3", "python"}, {"new.rs", "rustc", "rust"}, {"new.js", "node", "javascript"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			judgetest.Needs(t, c.tool)
			p := warmProject(t, judgetest.Files{
				"judge.yaml": "version: 1\nproblems:\n  Quiet:\n    cases: [{input: \"1\\n\", output: \"\"}]\n" +
					"    solutions: [" + c.name + "]\n",
				c.name: language.Of(&model.Language{Syntax: c.syntax}).Skeleton,
			})
			judgetest.ExpectVerdict(t, judgetest.ResultOf(t, p.Run(judge.Options{Jobs: 1}), c.name), judge.AC)
		})
	}
}
