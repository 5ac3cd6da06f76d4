package dataset

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/gavel/gavel/judge/internal/model"
)

func TestShapesOfSamples(t *testing.T) {
	t.Parallel()
	for content, want := range map[string][]string{
		"\r\n" + `{"task_id": 7, "completion": "", "n": 1e999}`: {`2 7 "" false  {"task_id":7,"completion":"","n":1e999}`},
		gzipped(`{"task_id": "a", "completion": "x", "solution": "y", "language": "c"}`): {
			`1 a "y" true c {"task_id":"a","completion":"x","solution":"y","language":"c"}`,
		},
		"[\n" + `{"question_id": "a", "code_list": ["x",` + "\n" + `"y"], "graded_list": [true, true]}]`: {
			`2 a "x" true  {"task_id":"a","question_id":"a","solution":"x"}`,
			`2 a "y" true  {"task_id":"a","question_id":"a","solution":"y"}`,
		},
		"{\n" + `"name": "a", "language": "rs", "completions": ["x"]}`: {
			`1 a "x" false rust {"task_id":"a","name":"a","language":"rs","completion":"x"}`,
		},
	} {
		var got []string
		for s := range Samples(iotest.OneByteReader(strings.NewReader(content)), "f") {
			if s.Err != nil {
				t.Error(s.Err)
			}
			got = append(got, fmt.Sprintf("%d %s %q %t %s %s", s.Line, s.TaskID, s.Code, s.Whole, s.Language, s.Fields))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gave %q", content, got)
		}
	}
}

func TestABadSampleCostsNoOther(t *testing.T) {
	t.Parallel()
	for bad, cause := range map[string]string{
		`{`:                                   "not valid JSON",
		`[INFO] started`:                      "not valid JSON",
		`{"task_id": "a", "completion": "x`:   "not valid JSON",
		`"text"`:                              "not a JSON object",
		`{"completion": ""}`:                  "no task_id and no problem",
		`{"task_id": "a"}`:                    "no code",
		`{"task_id": "a", "solution": ["x"]}`: "solution is not a string",
		`{"name": "a", "completions": "x"}`:   "not a list",
		`{"name": "a", "code_list": []}`:      "is empty",
		`{"name": "a", "code": "x"}`:          "generation that failed",
		`{"name": "a", "code_list": [1]}`:     "not a string",
		strings.Repeat("x", MaxSampleBytes+1): "over 64 MB",
	} {
		got := slices.Collect(Samples(strings.NewReader(bad+"\n"+`{"task_id": "b", "completion": "y"}`), "f"))
		if len(got) != 2 || got[1].Err != nil || got[1].Line != 2 || got[1].Code != "y" {
			t.Fatalf("%.50s gave %+v", bad, got)
		}
		wantFault(t, got[0].Err, 1, cause)
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestASampleIsGivenBeforeMoreIsRead(t *testing.T) {
	t.Parallel()
	for _, first := range []string{`{"task_id":1,"solution":""}`, "x", "P", "{}", byteOrderMark + "{}"} {
		given := 0
		pipe := io.MultiReader(strings.NewReader(first+"\n"), readerFunc(func([]byte) (int, error) {
			if given == 0 {
				t.Errorf("%q waited for the next line", first)
			}
			return 0, io.EOF
		}))
		for range Samples(pipe, "-") {
			given++
		}
	}
}

func TestAFailedReadIsNotTheEndOfTheFile(t *testing.T) {
	t.Parallel()
	for _, before := range []string{"", "{", "[", "{}\n", "[{}", "[{},", "[{}]", "{\n\"a\"", "\xef"} {
		// This reader fails once, and then ends.
		failed := false
		input := io.MultiReader(strings.NewReader(before), readerFunc(func([]byte) (int, error) {
			if failed {
				return 0, io.EOF
			}
			failed = true
			return 0, iotest.ErrTimeout
		}))
		got := slices.Collect(Samples(input, "f"))
		if len(got) == 0 || !strings.Contains(got[len(got)-1].Err.Error(), "timeout") {
			t.Errorf("after %q came %+v", before, got)
		}
	}
}

// FuzzRecords holds the scanner to package json, however the text is cut into pieces.
func FuzzRecords(f *testing.F) {
	f.Add([]byte(`[{"a": "\\", "b" : ["\"]", {}]}, {"c":-1}, 2, "x", [3]]`))
	f.Add([]byte("{\n\"a\": 1}\n}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var got []json.RawMessage
		for r := range jsonRecords(bufio.NewReader(iotest.OneByteReader(bytes.NewReader(data))), MaxSampleBytes) {
			got = append(got, bytes.Clone(r.data))
			var want map[string]json.RawMessage
			if object, err := parseObject(r.data); err == nil && json.Unmarshal(r.data, &want) == nil {
				for name, value := range want {
					if !bytes.Equal(object.values[name], value) {
						t.Errorf("the field %q of %s is %s", name, r.data, object.values[name])
					}
				}
			}
		}
		var want []json.RawMessage
		if bytes.HasPrefix(data, []byte("[{")) && json.Unmarshal(data, &want) == nil && fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
			t.Errorf("%s gave %q", data, got)
		}
	})
}

func TestCodeOfAReply(t *testing.T) {
	t.Parallel()
	const code = "def f(n):\n    return n\n"
	const solution = "```python\n" + code + "```\n"
	problem := model.Kind{Name: model.TestKind, Tests: "def check():\n    assert f(1)\ncheck()"}
	for reply, want := range map[string]string{
		"x = 1\n":                                           "x = 1\n",
		"```\na\n```\nor\n```\n  b\n```":                    "  b\n",
		"```py\r\na\r\n```\r\n":                             "a\r\n",
		"````\ns = '''\n```\n'''\n````\n":                   "s = '''\n```\n'''\n",
		"1. Try:\n   ```\n   if a:\n    b\n   ```":          "if a:\n b\n",
		"~~~\na\n~~~":                                       "a\n",
		"```inline``` first\n```\na\n```":                   "a\n",
		"```\na\n```\n```\ncut":                             "a\n",
		"<think>hm</think>```python\na\n```":                "a\n",
		"Here it is: ```c++\na\n```\nDone.":                 "a\n",
		"<answer>```py\na\n```</answer>":                    "a\n",
		"Title\n~~~~~~\n```\na\n```":                        "a\n",
		"```\ncut":                                          "cut",
		solution + "```python\nprint(f(1))\n```":            code,
		solution + "```python\ndef check(): f(1)\n```":      code,
		solution + "```bash\npython a.py\n```\n```\n2\n```": code,
		"```python\nprint(f(1))\n```\n```\n" + code + "```": code,
		solution + "```\ndef f(n) -> the answer\n```":       code,
		solution + "Note\n```python\ndef f(n):\n```":        code,
		"```python\ndef f(n):\n    return n```\nDone.":      code,
		"- ```python\n  def f(n):\n      return n\n  ```":   code,
		"```python\n" + code + "```That is all.":            code,
		"```python\n'''\n    ```\n'''\n```":                 "'''\n    ```\n'''\n",
		"```python\ntag = '<think>'\n```":                   "tag = '<think>'\n",
		"<think>\n```python\ndef f(\n</think>\n" + solution: code,
		"<think>\n" + solution + "but wait":                 "",
		solution + "</think>It cannot be done.":             "It cannot be done.",
		code + "```":                                        code,
		code + "```\nThat is all.\n":                        code,
		"    return 1\n```\nThat is all.\n":                 "    return 1\n",
		"Here:\n```\n    return 1\n":                        "    return 1\n",
	} {
		if got, _ := CodeOf(reply, problem, func(label string) bool { return label != "bash" }); got != want {
			t.Errorf("%q gave %q, want %q", reply, got, want)
		}
	}
}
