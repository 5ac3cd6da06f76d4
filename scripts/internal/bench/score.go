package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
)

var scoreShrink = flag.Int("score-shrink", 1, "divide the sizes of the group score by this, to try it quickly")

// scoring uses shell samples, which start quickly, so that the judge's own cost shows. No two are the same.
func scoring(p project) {
	p.write("judge.yaml", "languages: {shell: {extensions: [sh], run: [sh, '{source}']}}")
	problems := 1000 / *scoreShrink
	few := 10 * problems
	many := 100 * problems
	p.writeDataSet("small.jsonl", problems, 0)
	short := p.score("small.jsonl", problems, few)
	long := p.score("small.jsonl", problems, many)
	printRow(fmt.Sprintf("own memory, scoring %d samples over %d problems", many, problems), long.megabytes, "MB", target{most: 150},
		fmt.Sprintf("%.0f s; %.0f MB for %d samples", long.elapsed.Seconds(), short.megabytes, few))
	longEach := 1000 * long.elapsed.Seconds() / float64(many)
	shortEach := 1000 * short.elapsed.Seconds() / float64(few)
	printRow(fmt.Sprintf("  time a sample / that of %d", few), longEach/shortEach, "x", target{most: 1.15},
		fmt.Sprintf("%.2f ms, %.2f ms", longEach, shortEach))

	const inputSize = 2 << 20
	p.writeDataSet("large.jsonl", problems, inputSize)
	large := p.score("large.jsonl", problems, problems)
	printRow(fmt.Sprintf("own memory, scoring on a %.1f GB file of problems", float64(problems)*inputSize/(1<<30)), large.megabytes, "MB",
		target{most: 300}, fmt.Sprintf("%.0f s, with a sample for every problem", large.elapsed.Seconds()))
}

func (p project) writeJSONLines(name string, count int, record func(i int) map[string]any) {
	file, err := os.Create(p.path(name))
	check(err)
	out := bufio.NewWriter(file)
	for i := range count {
		check(json.NewEncoder(out).Encode(record(i)))
	}
	check(out.Flush())
	check(file.Close())
}

// writeDataSet writes sums in the format of CodeContests. Each input is followed by about padding bytes that nothing reads.
func (p project) writeDataSet(name string, problems, padding int) {
	const line = "1000000 2000000 3000000 4000000\n"
	unread := strings.Repeat(line, padding/len(line))
	none := map[string]any{"input": []string{}, "output": []string{}}
	p.writeJSONLines(name, problems, func(i int) map[string]any {
		tests := map[string]any{"input": []string{fmt.Sprintf("%d 1\n%s", i, unread)}, "output": []string{fmt.Sprintln(i + 1)}}
		return map[string]any{
			"name": fmt.Sprint("sum", i), "description": "Add two numbers.", "public_tests": tests, "private_tests": none, "generated_tests": none,
		}
	})
}

// score judges some samples with an empty cache, and demands that exactly the right half of them pass.
func (p project) score(dataSet string, problems, samples int) footprint {
	p.writeJSONLines("samples.jsonl", samples, func(i int) map[string]any {
		code := fmt.Sprintf("# %d %s\nread a b\necho $((a + b + %d))\n", i, strings.Repeat("-", 500), i%2)
		return map[string]any{"task_id": fmt.Sprint("sum", i*problems/samples), "solution": code}
	})
	check(os.RemoveAll(p.path("cache")))
	used := p.watch(*gavelPath, "score", "samples.jsonl", "--problems", dataSet, "--lang", "shell", "--sandbox", "require",
		"--out", "results.jsonl")
	if passed := p.run("grep", "-c", `"passed":true`, "results.jsonl"); passed != fmt.Sprint(samples/2) {
		log.Fatalf("%s of %d samples passed, but half of them are right", passed, samples)
	}
	return used
}
