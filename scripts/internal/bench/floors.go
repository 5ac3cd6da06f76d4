package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"
	"syscall"
	"time"
)

// pinned keeps a command, and all that it starts, on one core.
func pinned(argv ...string) []string { return append([]string{"taskset", "-c", "0"}, argv...) }

func cppFloor(p project) {
	p.writeProgram("floor")
	p.writeSums("cases", 1000)
	p.write("sum.cpp", sumCPP)
	p.write("judge.yaml", "problems: {Sum: {cases: cases, solutions: sum.cpp}}")
	p.run("g++", "-O2", "-static", "-o", "sum", "sum.cpp")
	p.gavel()()
	judge, floor := gavelRun("--rerun", "--jobs", "1"), []string{"./floor", "cases", "1000", "./sum"}
	compare("1000 C++ cases, pinned / static floor", target{most: 1.25}, *rounds, p.timed(pinned(judge...)...), p.timed(pinned(floor...)...))
	compare("  not pinned", target{most: 1.5}, *rounds, p.timed(judge...), p.timed(floor...))
}

func pythonFloor(p project) {
	const modules = "typing collections re heapq"
	floor, err := programs.ReadFile("programs/forkfloor.py")
	check(err)
	p.write("forkfloor.py", string(floor))
	p.writeSums("cases", 266)
	p.write("judge.yaml", "languages: {python: {program: "+debianPython+"}}\nproblems: {Sum: {cases: cases}}")
	for _, functions := range []int{0, 21} {
		source := "import " + strings.ReplaceAll(modules, " ", ", ") + "\n"
		for i := range functions {
			source += fmt.Sprintf("def step%d(items, limit):\n    best = {}\n    for at, item in enumerate(items):\n"+
				"        if item %% %[1]d < limit and at not in best:\n            best[at] = max(item, best.get(at - 1, 0) + %[1]d)\n"+
				"    return sorted(best.values())[:limit]\n\n", i+1)
		}
		source += sumPython
		p.write("sum.py", source)
		judge := p.timed(pinned(gavelRun("--rerun", "--jobs", "1", "Sum", "sum.py")...)...)
		judge()
		forks := p.timed(pinned(strings.Fields(debianPython + " forkfloor.py cases 266 sum.py " + modules)...)...)
		compare(fmt.Sprintf("266 Python cases, %d lines, pinned / forks", strings.Count(source, "\n")), target{most: 1.5}, *rounds, judge, forks)
	}
}

func javaSample(number int) string {
	return strings.Replace(readerJava, "{\n", fmt.Sprintf("{ int sample%d;\n", number), 1)
}

func javaSamples(p project) {
	p.writeSums("cases", 1)
	p.write("judge.yaml", "problems: {Sum: {cases: cases}}")
	var samples strings.Builder
	for i := range 200 {
		json.NewEncoder(&samples).Encode(map[string]string{"task_id": "Sum", "language": "java", "solution": javaSample(i)})
		p.write(fmt.Sprintf("programs/%d/Reader.java", i), javaSample(i))
	}
	p.write("samples.jsonl", samples.String())
	loop := p.timed(pinned("bash", "-c", "for i in {0..9}; do javac programs/$i/Reader.java || exit 1; done")...)
	score := p.scoreUnder(pinned(), "samples.jsonl")
	compare("200 Java samples, empty cache, pinned / javac", target{most: 0.3}, (*rounds+2)/3, score(1), scaled(loop, 20))
	javaEdits(p)
}

// javaEdits times from the saving of a file to its verdict.
func javaEdits(p project) {
	edits := 1000
	p.write("Reader.java", javaSample(edits))
	watch := p.command(pinned(gavelRun("--watch", "--jobs", "1", "Sum", "Reader.java")...)...)
	output, err := watch.StdoutPipe()
	check(err)
	check(watch.Start())
	defer watch.Wait()
	defer watch.Process.Signal(syscall.SIGINT)
	lines := bufio.NewScanner(output)
	awaitPass := func() {
		for lines.Scan() {
			if strings.Contains(lines.Text(), "as expected") {
				return
			}
		}
		log.Fatal("the watch ended without a pass")
	}
	awaitPass()
	edit := func() time.Duration {
		edits++
		start := time.Now()
		p.write("Reader.java", javaSample(edits))
		awaitPass()
		return time.Since(start)
	}
	edit() // The first may have to start the compiler.
	plain := p.timed(pinned("javac", "programs/0/Reader.java")...)
	compare("a Java edit under --watch, pinned / javac", target{most: 0.3}, *rounds, edit, plain)
}

// firstRelease is the commit with which the start of the command is compared.
const firstRelease = "43778ea"

func startUp(p project) {
	repository, err := os.Getwd()
	check(err)
	p.run("sh", "-c", `git -C "$1" archive "$2" | tar -x && CGO_ENABLED=0 go build -o first .`, "sh", repository, firstRelease)
	hundred := func(program string) trial {
		return p.timed(pinned("bash", "-c", `for i in {1..100}; do "$0" --version >/dev/null || exit 1; done`, program)...)
	}
	compare("gavel --version, pinned / the first release", target{most: 1.1}, *rounds, hundred(*gavelPath), hundred("./first"))
}

func flatFolder(p project) {
	p.write("judge.yaml", "languages: {shell: {extensions: [sh], run: [sh, '{source}']}}")
	each := func(solutions int) trial {
		for i := range solutions {
			stem := fmt.Sprintf("%d/p%dx", solutions, i)
			p.write(stem+".sh", "echo 1")
			p.write(stem+"-1.in", "")
			p.write(stem+"-1.ans", "1")
		}
		run := p.gavel(fmt.Sprint(solutions))
		run()
		return func() time.Duration { return run() * 1000 / time.Duration(solutions) }
	}
	compare("time a solution, 2000 in one folder / 500", target{most: 1.3}, *rounds, each(2000), each(500))
}
