package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// debianPython is the one that has NumPy.
const debianPython = "/usr/bin/python3"

// forkedPython measures what starting the interpreter once is worth.
func forkedPython(p project) {
	p.writeProgram("floor")
	p.writeSums("cases", 266)
	p.write("judge.yaml", "languages: {python: {program: "+debianPython+"}}\nproblems: {Sum: {cases: cases}}")
	for _, row := range []struct {
		imports string
		most    float64
	}{{"typing, collections, re, heapq", 0}, {"numpy", 0.1}} {
		name := "266 Python cases, " + row.imports
		p.write("sum.py", "import "+row.imports+"\n"+sumPython)
		onJobs := func(jobs int) trial { return p.gavel("--rerun", "--jobs", strconv.Itoa(jobs), "Sum", "sum.py") }
		compareJobs(name, row.most, onJobs, scaled(p.floor(38, debianPython, "sum.py"), 7))
	}

	const testPrograms = 1000
	var problems, samples strings.Builder
	for i := range testPrograms {
		id, prompt, body, tests := testProgram(i)
		json.NewEncoder(&problems).Encode(map[string]string{
			"task_id": id, "prompt": prompt, "entry_point": "shift", "canonical_solution": body, "test": tests,
		})
		json.NewEncoder(&samples).Encode(map[string]string{"task_id": id, "completion": body})
		p.write(fmt.Sprintf("programs/%d.py", i), prompt+body+"\n"+tests+"\ncheck(shift)\n")
	}
	p.write("problems.jsonl", problems.String())
	p.write("samples.jsonl", samples.String())
	loop := p.timed("bash", "-c", "for i in {0..199}; do "+debianPython+" programs/$i.py || exit 1; done")
	compareJobs("1000 test programs through score", 0.3, p.scoreAfresh("samples.jsonl", "--problems", "problems.jsonl"), scaled(loop, 5))
}

// testProgram is in the manner of HumanEval, where about one prompt in seven imports from typing.
func testProgram(i int) (id, prompt, body, tests string) {
	prompt = "def shift(numbers):\n    \"\"\"Adds a constant to each number.\"\"\"\n"
	if i%7 == 0 {
		prompt = "from typing import List\n\n\n" + prompt
	}
	tests = "def check(candidate):\n"
	for n := range 7 {
		tests += fmt.Sprintf("    assert candidate([%d, 1]) == [%d, %d]\n", n, n+i, 1+i)
	}
	return fmt.Sprint("T/", i), prompt, fmt.Sprintf("    return [n + %d for n in numbers]\n", i), tests
}

// manyCPPSamples measures scoring where compiling is nearly all of the work.
func manyCPPSamples(p project) {
	p.writeSums("cases", 10)
	p.write("judge.yaml", "problems: {Sum: {cases: cases}}")
	var samples strings.Builder
	for i := range 200 {
		source := fmt.Sprintf("%sint sample%d;\n", sumCPP, i)
		json.NewEncoder(&samples).Encode(map[string]string{"task_id": "Sum", "language": "cpp", "solution": source})
		p.write(fmt.Sprintf("programs/%d.cpp", i), source)
	}
	p.write("samples.jsonl", samples.String())
	loop := p.timed("bash", "-c", "for i in {0..9}; do g++ -O2 -o plain programs/$i.cpp || exit 1; done")
	compareJobs("200 C++ samples through score", 0.35, p.scoreAfresh("samples.jsonl"), scaled(loop, 20))
}

// scoreAfresh scores samples that must all pass, on an empty cache.
func (p project) scoreAfresh(args ...string) func(jobs int) trial { return p.scoreUnder(nil, args...) }

// scoreUnder is scoreAfresh behind another command.
func (p project) scoreUnder(wrapper []string, args ...string) func(jobs int) trial {
	return func(jobs int) trial {
		score := []string{*gavelPath, "score", "--sandbox", "require", "--jobs", strconv.Itoa(jobs), "--out", "out.jsonl"}
		command := slices.Concat(wrapper, score, args)
		return func() time.Duration {
			check(os.RemoveAll(p.path("cache")))
			check(os.RemoveAll(p.path("out.jsonl")))
			took := p.timed(command...)()
			out, err := os.ReadFile(p.path("out.jsonl"))
			if err == nil && strings.Contains(strings.ReplaceAll(string(out), " ", ""), `"passed":false`) {
				err = fmt.Errorf("a sample of %s failed", args[0])
			}
			check(err)
			return took
		}
	}
}

// scaled stands for a long loop of equal steps by a part of it.
func scaled(part trial, times int) trial {
	return func() time.Duration { return part() * time.Duration(times) }
}

func compareJobs(name string, most float64, onJobs func(int) trial, bare trial) {
	count := (*rounds + 2) / 3
	compare(name+" / bare", target{most: most}, count, onJobs(1), bare)
	compare("  1 job / 2 jobs", target{least: 1.7}, count, onJobs(1), onJobs(2))
}
