package main

import (
	"embed"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

//go:embed programs
var programs embed.FS

const (
	sumCPP   = "#include <bits/stdc++.h>\nusing namespace std;\nint main() { long long a, b; cin >> a >> b; cout << a + b << \"\\n\"; }\n"
	classCPP = "#include <bits/stdc++.h>\nusing namespace std;\nclass Class { public: int count(vector<string> board) {\n" +
		"  int n = 0; for (auto &row : board) n += std::count(row.begin(), row.end(), 'A'); return n; } };\n"
	sumPython   = "a, b = map(int, input().split())\nprint(a + b)\n"
	scannerJava = "public class Scan { public static void main(String[] args) {\n" +
		"  java.util.Scanner in = new java.util.Scanner(System.in); System.out.println(in.nextLong() + in.nextLong()); } }\n"
	readerJava = "import java.io.*;\npublic class Reader { public static void main(String[] args) throws IOException {\n" +
		"  String[] s = new BufferedReader(new InputStreamReader(System.in)).readLine().split(\" \");\n" +
		"  System.out.println(Long.parseLong(s[0]) + Long.parseLong(s[1])); } }\n"
)

func (p project) writeProgram(name string) {
	source, err := programs.ReadFile("programs/" + name + ".c")
	check(err)
	p.write(name+".c", string(source))
	p.run("gcc", "-O2", "-o", name, name+".c")
}

func (p project) writeSums(dir string, count int) {
	for i := range count {
		p.write(fmt.Sprintf("%s/%d.in", dir, i), fmt.Sprintf("%d %d\n", i, 7*i))
		p.write(fmt.Sprintf("%s/%d.ans", dir, i), fmt.Sprintln(8*i))
	}
}

func (p project) floor(count int, argv ...string) trial {
	return p.timed(append([]string{"./floor", "cases", strconv.Itoa(count)}, argv...)...)
}

func tinyCases(p project) {
	p.writeProgram("floor")
	p.writeSums("cases", 1000)
	p.write("sum.cpp", sumCPP)
	p.write("judge.yaml", "problems: {Sum: {cases: cases, solutions: sum.cpp}}")
	p.run("g++", "-O2", "-o", "sum", "sum.cpp")
	p.gavel()()
	floor := p.floor(1000, "./sum")
	oneJob := p.gavel("--rerun", "--jobs", "1")
	loop := p.timed("bash", "-c", `for i in {0..999}; do timeout 2 ./sum <cases/$i.in | cmp -s - cases/$i.ans || exit 1; done`)
	compare("1000 C++ cases, 1 job / floor", target{}, *rounds, oneJob, floor)
	compare("  a timeout and cmp loop / floor", target{}, (*rounds+2)/3, loop, floor)
	compare("1000 C++ cases, 1 job / 2 jobs", target{least: 1.7}, *rounds, oneJob, p.gavel("--rerun", "--jobs", "2"))
	compare("1000 C++ cases, reused / floor", target{most: 0.05}, *rounds, p.gavel(), floor)
}

func editAndJudge(p project) {
	p.writeSums("cases", 266)
	var lines strings.Builder
	for i := range 266 {
		fmt.Fprintf(&lines, `{"args": [["A.N", "N%dA"]], "expected": 2}`+"\n", i)
	}
	p.write("cases.jsonl", lines.String())
	p.write("judge.yaml", "problems: {Stdin: {cases: cases}, Class: {signature: int count(vector<string> board), cases: cases.jsonl}}")
	edits := 0
	for _, kind := range []struct{ problem, source, plainFlag string }{{"Stdin", sumCPP, "-oplain"}, {"Class", classCPP, "-c"}} {
		edit := func() time.Duration {
			edits++
			p.write("mine.cpp", fmt.Sprintf("%sint edit%d;\n", kind.source, edits))
			return p.gavel(kind.problem, "mine.cpp")()
		}
		cold := func() time.Duration {
			check(os.RemoveAll(p.path("cache")))
			return edit()
		}
		// A class has no main, so plain g++ is spared the link.
		plain := p.timed("g++", "-O2", kind.plainFlag, "mine.cpp")
		name := strings.ToLower(kind.problem)
		cold()
		compare("empty cache, then 266 cases, "+name+" / g++ -O2", target{most: 1.4}, *rounds, cold, plain)
		once := edit()
		compare("edit, then 266 cases, "+name+" / g++ -O2", target{most: 0.45}, *rounds, edit, plain)
		printRow("  the one run that also precompiles the header / g++ -O2", float64(once)/float64(plain()), "x", target{}, "")
	}
}

func runtimes(p project) {
	p.writeProgram("floor")
	p.writeSums("cases", 266)
	p.write("sum.py", sumPython)
	p.write("Reader.java", readerJava)
	p.write("Scan.java", scannerJava)
	p.write("judge.yaml", "problems: {Sum: {cases: cases, solutions: [sum.py, '*.java']}}")
	p.run("javac", "Reader.java", "Scan.java")
	p.gavel("--case", "0")()
	python := p.run("python3", "-c", "import sys; print(sys.executable)")
	java := p.run("sh", "-c", `java -XshowSettings:properties -version 2>&1 | sed -n 's/.*java.home = //p'`) + "/bin/java"
	row := func(name string, most float64, file string, bare ...string) {
		compare("266 "+name+", 1 job / bare loop", target{most: most}, (*rounds+2)/3,
			p.gavel("--rerun", "--cold-start", "--jobs", "1", file), p.floor(266, bare...))
	}
	row("Python cases with --cold-start", 1.1, "sum.py", python, "sum.py")
	row("Java cases with BufferedReader", 1, "Reader.java", java, "-cp", ".", "Reader")
	row("Java cases with Scanner", 1, "Scan.java", java, "-cp", ".", "Scan")
}

func largeOutput(p project) {
	p.writeProgram("printer")
	manifest := "limits: {output: 1GB, time: 20s}\nproblems:\n"
	for name, input := range map[string]string{"same": "50 0", "spaces": "50 1", "floats": "50 2", "huge": "500 0"} {
		p.write(name+"/1.in", input)
		p.run("sh", "-c", fmt.Sprintf("echo %s 0 | ./printer >%s/1.ans", strings.Fields(input)[0], name))
		checker := "tokens"
		if name == "floats" {
			checker = "{tolerance: 1e-6}"
		}
		manifest += fmt.Sprintf("  %s: {checker: %s, cases: %[1]s, solutions: printer.c}\n", name, checker)
	}
	p.write("judge.yaml", manifest)
	p.run("sync")
	p.gavel("same")()
	// cmp would stop at the first difference, so it is always given equal bytes.
	pipe := p.timed("sh", "-c", "./printer <same/1.in | cmp - same/1.ans")
	compare("50 MB, identical / solution | cmp", target{most: 2}, *rounds, p.gavel("--rerun", "same"), pipe)
	compare("50 MB, other white space / solution | cmp", target{most: 4}, *rounds, p.gavel("--rerun", "spaces"), pipe)
	compare("50 MB, floats within tolerance / solution | cmp", target{most: 8}, *rounds, p.gavel("--rerun", "floats"), pipe)
	printRow("own memory at 50 MB of output", p.watch(gavelRun("--rerun", "floats")...).megabytes, "MB", target{most: 50}, "")
	printRow("own memory at 500 MB of output", p.watch(gavelRun("--rerun", "huge")...).megabytes, "MB", target{most: 50}, "")
}

func scale(p project) {
	p.writeSums("small", 10_000)
	p.writeSums("large", 100_000)
	p.write("sum.cpp", sumCPP)
	p.write("judge.yaml", "problems: {Small: {cases: small, solutions: sum.cpp}, Large: {cases: large, solutions: sum.cpp}}")
	p.run("sync")
	p.gavel("Small", "--case", "0")()
	var small, large footprint
	each := func(problem string, cases time.Duration, worst *footprint) trial {
		return func() time.Duration {
			seen := p.watch(gavelRun("--rerun", "--json", "report.json", problem)...)
			*worst = footprint{0, max(worst.megabytes, seen.megabytes), max(worst.descriptors, seen.descriptors), worst.left + seen.left}
			return seen.elapsed * 10_000 / cases
		}
	}
	compare("time a case, 100,000 cases / 10,000", target{most: 1.15}, (*rounds+2)/3,
		each("Large", 100_000, &large), each("Small", 10_000, &small))
	printRow("own memory at 100,000 cases", large.megabytes, "MB", target{most: 200}, fmt.Sprintf("%.0f MB at 10,000", small.megabytes))
	printRow("  most open descriptors at 100,000 cases", float64(large.descriptors), "",
		target{}, fmt.Sprintf("%d at 10,000", small.descriptors))
	printRow("  processes and files left behind", float64(large.left), "", target{}, "")
}
