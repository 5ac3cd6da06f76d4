package dataset

import (
	"encoding/base64"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
)

func TestTestProgramsArePutTogetherAsTheirHarnessesDo(t *testing.T) {
	t.Parallel()
	human := fields{"task_id": "a", "prompt": "import x\ndef f():\n", "entry_point": "f", "test": "T"}
	leet := fields{"task_id": "a", "prompt": "P", "entry_point": "Solution().f", "test": "T", "input_output": []int{}}
	full := fields{"task_id": "a", "test_setup_code": "S", "test_list": []string{"A", "B"}, "challenge_test_list": []string{"C"}}
	sanitized := fields{"task_id": "a", "prompt": "words", "test_imports": []string{"I"}, "test_list": []string{"A"}}
	multiple := func(language, prompt, tests string) fields {
		return fields{"name": "a", "language": language, "prompt": prompt, "tests": tests}
	}
	javaPair := string(must(os.ReadFile("../../engine/language/drivers/pair.java.in")))
	java := multiple("java", "import org.javatuples.*;class P { f() {", " } main() {} }")
	for _, c := range []struct {
		record                  fields
		whole                   bool
		code, program, language string
		seconds                 time.Duration
	}{
		{human, false, "@", "import x\ndef f():\n@\nT\ncheck(f)\n", "python", 3},
		{human, true, "@", "import x\n@\nT\ncheck(f)\n", "python", 3},
		{leet, false, "@", "P\n@\nT\ncheck(Solution().f)\n", "python", 3},
		{leet, true, "@", "P\n@\nT\ncheck(Solution().f)\n", "python", 3},
		{full, false, "@", "@\nS\nA\nB\n", "python", 10},
		{sanitized, false, "@", "I\n@\n\nA\n", "python", 10},
		{multiple("rs", "fn f() {", "}\nT"), false, "@", "fn f() {@\n}\nT", "rust", 5},
		{multiple("rs", "fn f() {", "}\nT"), true, "@", "@\n\nT\n", "rust", 5},
		{multiple("go_test.go", "P", "T"), true, "package a\nimport \"fmt\"", "package a; import \"testing\"\nimport \"fmt\"\nT", "go", 30},
		{multiple("rs", "fn f() {", "}\nT"), true, "fn main () {}", "fn sample_main() {}\n\nT\n", "rust", 5},
		{multiple("go_test.go", "package a\nP", "T"), true, "F", "package a; import \"fmt\"; import \"testing\"\nF\nT", "go", 30},
		{java, false, "@", "class P { f() {@\n } main() {} }", "java", 15},
		{java, false, "Pair", "class P { f() {Pair\n } main() {} }\n" + javaPair, "java", 15},
		{java, true, "class P {} // {1}", "import java.util.*;\nclass P {\n main() {} }\n", "java", 15},
		{java, true, "class P { f() {} }", "import java.util.*;\nclass P { f() {} \n main() {} }\n", "java", 15},
	} {
		task := must(open(t, line(c.record)).Task("a"))
		// An earlier sample must leave no trace.
		task.Program("Pair", !c.whole)
		problem, source := task.Program(c.code, c.whole)
		program := problem.Kind.Prefix + source + "\n" + problem.Kind.Tests
		if program != c.program || task.Language != c.language || problem.Limits.Time != c.seconds*time.Second {
			t.Errorf("%v gave %q in %s with %v, want %q", c.record, program, task.Language, problem.Limits.Time, c.program)
		}
	}
}

func TestProblemsWithCases(t *testing.T) {
	t.Parallel()
	tests := func(input, output string) string { return line([]fields{{"input": input, "output": output}}) }
	live := func(metadata string) fields {
		packed := base64.StdEncoding.EncodeToString(deflate(pickleOf(tests("[3]\n\"a\"\n", "4"))))
		return fields{"question_id": "a", "public_test_cases": tests("1\n2", "3"), "private_test_cases": packed, "metadata": metadata}
	}
	appsRow := func(tests string) fields { return fields{"problem_id": "a", "question": "", "input_output": tests} }
	tokens := result.Checker{Compare: result.Tokens}
	for _, c := range []struct {
		record  fields
		call    model.Call
		checker result.Checker
		cases   []string
	}{
		{live("{}"), model.Call{}, result.Checker{Compare: result.Lines, Numeric: true}, []string{"1\n2", "3", "[3]\n\"a\"\n", "4"}},
		{live(`{"func_name": "f"}`), model.Call{Function: "f", Nodes: true}, tokens, []string{"[1,2]", "3", `[[3],"a"]`, "4"}},
		{
			appsRow(`{"inputs": ["1\n", ["2", "3"]], "outputs": [["4", "5"], "6"]}`),
			model.Call{}, result.Checker{Compare: result.Tokens, Numeric: true}, []string{"1\n", "4\n5", "2\n3", "6"},
		},
		{
			fields{"name": "a", "public_tests": fields{"input": []string{""}, "output": []string{"1000000000000000001"}}}, model.Call{},
			result.Checker{Compare: result.Tokens, IgnoreCase: true, ASCIICase: true, AbsoluteTolerance: 1e-5}, []string{"", "1000000000000000001"},
		},
		{
			appsRow(`{"inputs": ["1"], "outputs": ["0.5"]}`),
			model.Call{}, result.Checker{Compare: result.Tokens, AbsoluteTolerance: 1e-3, RelativeTolerance: 1e-5}, []string{"1", "0.5"},
		},
		{
			appsRow(`{"inputs": ["1", "2"], "outputs": ["0.5", "-1000000"]}`),
			model.Call{}, result.Checker{Compare: result.Tokens, AbsoluteTolerance: 1e-3, RelativeTolerance: 1e-7},
			[]string{"1", "0.5", "2", "-1000000"},
		},
		{
			appsRow(`{"fn_name": "f", "inputs": [[123456789012345678901234567890, null]], "outputs": [[Infinity]]}`),
			model.Call{Function: "f", IntegerKeys: true, WrappedAnswer: true}, tokens,
			[]string{"[123456789012345678901234567890, null]", "[Infinity]"},
		},
	} {
		problem := problemOf(t, open(t, line(c.record)), "a")
		isCall := problem.Kind.Name == model.CallKind
		if problem.Kind.Call != c.call || isCall != (c.call.Function != "") || problem.Checker != c.checker {
			t.Errorf("%v gave %+v and %+v", c.record, problem.Kind, problem.Checker)
		}
		if got := casesOf(problem); !slices.Equal(got, c.cases) {
			t.Errorf("%v gave the cases %q", c.record, got)
		}
	}
}

func TestAPPSImportsNumpyOnlyIfItIsUsed(t *testing.T) {
	t.Parallel()
	task := must(open(t, line(fields{"id": 1, "question": "", "input_output": `{"inputs": [""], "outputs": [""]}`})).Task("1"))
	for code, want := range map[string]bool{"np.zeros(3)": true, "inp.split()": false} {
		if problem, _ := task.Program(code, true); strings.Contains(problem.Kind.Prefix, "numpy") != want {
			t.Errorf("%s has the prelude %s", code, problem.Kind.Prefix)
		}
	}
}

// testdata/contests.py wrote the files with pyarrow, which is what Hugging Face uses.
func TestCodeContestsInParquet(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"testdata/snappy.parquet", "testdata/zstd.parquet"} {
		set := open(t, string(must(os.ReadFile(name))))
		if set.Len() != 3 || len(set.Faults()) > 0 {
			t.Fatalf("%s: %d problems, and the faults %v", name, set.Len(), set.Faults())
		}
		sum := problemOf(t, set, "Sum")
		if got := casesOf(sum); !slices.Equal(got, []string{"1 2\n", "3\n", "", "0\n", "é\n", "É\n"}) {
			t.Errorf("%s: the cases are %q", name, got)
		}
		if sum.Limits.Time != 1500*time.Millisecond || sum.Limits.Memory != 96*model.MB || sum.Checker.AbsoluteTolerance != 1e-5 {
			t.Errorf("%s: the terms are %+v and %+v", name, sum.Limits, sum.Checker)
		}
		files := problemOf(t, set, "Files")
		if files.Limits.Time != 10*time.Second || files.Files.Input != "input.txt" || len(files.Cases) != 1 {
			t.Errorf("%s: the second problem is %+v", name, files)
		}
		_, err := set.Task("Untested")
		wantFault(t, err, 3, "no tests")
	}
}

func TestMistakesInsideARecord(t *testing.T) {
	t.Parallel()
	for record, cause := range map[string]string{
		`"entry_point": "f", "test": "T"`:                                   "prompt is missing",
		`"entry_point": "f", "test": 3, "prompt": ""`:                       "test is not a string",
		`"entry_point": "f", "test": "T", "prompt": "", "language": "java"`: "only for Python",
		`"test_list": []`:                                                                           "no tests",
		`"test_list": "assert f()"`:                                                                 "not a list of strings",
		`"question": "", "input_output": ""`:                                                        "no tests",
		`"question": "", "input_output": "{"`:                                                       "input_output: it is not valid JSON",
		`"question": "", "input_output": {"inputs": ["1"], "outputs": []}`:                          "do not pair up",
		`"question": "", "input_output": {"inputs": [null], "outputs": ["1"]}`:                      "neither text",
		`"public_tests": {"input": ["1"], "output": []}`:                                            "do not pair up",
		`"public_tests": {"input": ["1"], "output": ["1"]}, "input_file": "../x"`:                   "not a plain file name",
		`"public_test_cases": "[]", "private_test_cases": "bm90IHpsaWI="`:                           "private_test_cases: its packed cases",
		`"public_test_cases": [{"input": "1"}], "private_test_cases": "[]"`:                         "output is missing",
		`"public_test_cases": "[{\"input\": \"1\", \"output\": \"1\"}", "private_test_cases": "[]"`: "closing bracket",
	} {
		_, err := open(t, `{"task_id": 1, "question_id": 1, "id": 1, "name": 1, `+record+"}").Task("1")
		wantFault(t, err, 1, cause)
	}
}
