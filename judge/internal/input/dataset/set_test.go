package dataset

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/gavel/gavel/judge/internal/model"
)

type fields = map[string]any

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func line(value any) string { return string(must(json.Marshal(value))) + "\n" }

func gzipped(content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	io.WriteString(w, content)
	w.Close()
	return packed.String()
}

func tryOpen(t *testing.T, content string) (*Set, error) {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, "problems")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	set, err := Open(t.Context(), path, dir)
	if err == nil {
		t.Cleanup(set.Close)
	}
	return set, err
}

func open(t *testing.T, content string) *Set {
	t.Helper()
	set, err := tryOpen(t, content)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func wantFault(t *testing.T, err error, line int, cause string) {
	t.Helper()
	var fault *model.Fault
	if !errors.As(err, &fault) || fault.Line != line || !strings.Contains(fault.Reason(), cause) {
		t.Errorf("got %v, want a fault at line %d with %q", err, line, cause)
	}
}

func problemOf(t *testing.T, set *Set, id string) *model.Problem {
	t.Helper()
	task, err := set.Task(id)
	if err != nil {
		t.Fatal(err)
	}
	problem, _ := task.Program("", false)
	return problem
}

// casesOf lists the inputs and answers in turn.
func casesOf(problem *model.Problem) []string {
	var contents []string
	for _, c := range problem.Cases {
		for _, blob := range []model.Blob{c.Input, c.Answer} {
			contents = append(contents, string(must(io.ReadAll(must(blob.Open())))))
		}
	}
	return contents
}

func assertion(id any, text string) fields { return fields{"task_id": id, "test_list": []string{text}} }

func TestEveryWayOfSavingGivesTheSameProblems(t *testing.T) {
	t.Parallel()
	const awkward = `assert f("é]}\\", '\"')`
	records := []fields{assertion(1, "assert a"), assertion(2, awkward)}
	lines := line(records[0]) + line(records[1])
	indented := func(value any) string { return string(must(json.MarshalIndent(value, "", " "))) }
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	for name, content := range map[string]string{
		"lines":            lines,
		"no last newline":  strings.TrimSpace(lines),
		"BOM and CRLF":     byteOrderMark + strings.ReplaceAll(lines, "\n", "\r\n\r\n"),
		"joined with BOMs": byteOrderMark + line(records[0]) + byteOrderMark + line(records[1]),
		"UTF-16":           must(utf16.NewEncoder().String(lines)),
		"gzip":             gzipped(byteOrderMark + lines),
		"joined gzip":      gzipped(line(records[0])) + gzipped(line(records[1])),
		"array":            line(records),
		"indented array":   gzipped(indented(records)),
		"indented objects": indented(records[0]) + "\n" + indented(records[1]),
		"exact copy":       lines + line(records[1]),
		"ids of pandas":    strings.ReplaceAll(lines, `:2,`, `:2.0,`),
		"ids of EvalPlus":  strings.ReplaceAll(lines, `:2,`, `:"Mbpp/2",`),
	} {
		set := open(t, content)
		if set.Len() != 2 || len(set.Faults()) > 0 || !set.Has("MBPP/1") || set.Has("3") || set.Has("Other/1") {
			t.Errorf("%s: %d problems, and the faults %v", name, set.Len(), set.Faults())
		}
		if got := problemOf(t, set, "2").Kind.Tests; strings.TrimSpace(got) != awkward {
			t.Errorf("%s: the tests are %q", name, got)
		}
	}
}

func TestABadRecordCostsNoOther(t *testing.T) {
	t.Parallel()
	for bad, cause := range map[string]string{
		`{"task_id": 3, "test_list": ["a`:      "not valid JSON",
		`{"task_id": 3, "test_list": []} {}`:   "not valid JSON",
		`[1, 2]`:                               "not a JSON object",
		`{"title": "x"}`:                       "its fields (title)",
		`{"test_list": []}`:                    "task_id is missing",
		`{"task_id": 1.5, "test_list": []}`:    "a string or a whole number",
		`{"task_id": 3, "task_id": 4}`:         "twice",
		"{\"task_id\": \"\xe9\"}":              "not UTF-8",
		`{"test_list": [], "test": ""}`:        "EvalPlus",
		`{"task_id": "", "test_list": ["ok"]}`: "is empty",
	} {
		set := open(t, line(assertion(1, "a"))+bad+"\n"+line(assertion(2, "b")))
		if set.Len() != 2 || len(set.Faults()) != 1 {
			t.Fatalf("%s: %d problems, and the faults %v", bad, set.Len(), set.Faults())
		}
		wantFault(t, set.Faults()[0], 2, cause)
	}
}

func TestTwoProblemsWithOneIDAreBothRefused(t *testing.T) {
	t.Parallel()
	set := open(t, line(assertion(1, "a"))+line(assertion("1", "b")))
	wantFault(t, set.Faults()[0], 2, "line 1 has another")
	_, err := set.Task("1")
	wantFault(t, err, 2, "line 1 has another")
}

func TestFilesWithoutProblemsSayWhy(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		content, cause string
		line           int
	}{
		{"", "no problems", 0},
		{"[]", "no problems", 0},
		{"{}\r{}\r", "CR alone", 1},
		{"PK\x03\x04rest", "zip", 0},
		{"version https://git-lfs.github.com/spec/v1\n", "git lfs pull", 1},
		{gzipped(line(assertion(1, strings.Repeat("abc", 99))))[:40], "cut short", 1},
		{"PAR1 and no more of it", "Parquet", 1},
	} {
		_, err := tryOpen(t, c.content)
		wantFault(t, err, c.line, c.cause)
	}
}

func TestAnArrayThatIsCutShortIsAFault(t *testing.T) {
	t.Parallel()
	for _, end := range []string{"", ","} {
		set := open(t, "[\n"+line(assertion(1, "a"))+end)
		wantFault(t, errors.Join(set.Faults()...), 3, "closing bracket")
	}
}

func TestAChangedFileIsNotMisread(t *testing.T) {
	t.Parallel()
	set := open(t, line(assertion(1, "a")))
	if err := os.WriteFile(set.path, []byte(line(assertion(1, "b"))), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := set.Task("1")
	wantFault(t, err, 1, "changed")
}

func TestTasksAndTheirSpoolStayBounded(t *testing.T) {
	t.Parallel()
	const tasks = 8
	input := func(id int) string { return strings.Repeat(fmt.Sprint(id), 2*heldBytes) }
	var content strings.Builder
	for id := range tasks {
		content.WriteString(line(fields{"name": id, "public_tests": fields{"input": []string{input(id)}, "output": []string{"ok"}}}))
	}
	content.WriteString(line(assertion("large", strings.Repeat("a", cacheBytes))))
	set := open(t, content.String())
	for range 2 {
		var readers sync.WaitGroup
		for id := range tasks {
			readers.Go(func() {
				problem, _ := must(set.Task(fmt.Sprint(id))).Program("", true)
				if casesOf(problem)[0] != input(id) || must(problem.Cases[0].Input.Digest()) != must(model.Text(input(id)).Digest()) {
					t.Errorf("task %d has the wrong input", id)
				}
			})
		}
		readers.Wait()
		small := must(set.Task("0"))
		large := must(set.Task("large"))
		if must(set.Task("large")) != large || must(set.Task("0")) == small {
			t.Error("a task that fills the cache is not the only one that is kept")
		}
		if set.spool.size != tasks*2*heldBytes {
			t.Errorf("the spool has %d bytes", set.spool.size)
		}
	}
}
