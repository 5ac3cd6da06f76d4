package main

import (
	"fmt"
	"strings"
)

// bareRoundTrips passes a byte to and fro between two Python processes.
const bareRoundTrips = `import os, sys
there, back = os.pipe(), os.pipe()
if os.fork() == 0:
    os.close(there[1])
    while os.read(there[0], 100):
        os.write(back[1], b"x")
    os._exit(0)
for _ in range(int(sys.argv[1])):
    os.write(there[1], b"x")
    os.read(back[0], 100)
`

// isolatedTests measures what it costs to keep Python tests out of the solution's process.
func isolatedTests(p project) {
	var tasks, samples strings.Builder
	for i := range 1000 {
		const test = `def check(f):\n    for n in range(8):\n        assert f([n, %[1]d]) == n + %[1]d\n`
		fmt.Fprintf(&tasks, `{"task_id": %[1]d, "entry_point": "f", "prompt": "def f(a):\n", "test": "`+test+`"}`+"\n", i)
		fmt.Fprintf(&samples, `{"task_id": %d, "completion": "    return sum(a)\n"}`+"\n", i)
	}
	p.write("tasks.jsonl", tasks.String())
	p.write("samples.jsonl", samples.String())
	score := []string{*gavelPath, "score", "samples.jsonl", "--problems", "tasks.jsonl", "--jobs", "1"}
	compare("1000 isolated test programs, against shared ones", target{most: 1.7}, min(*rounds, 3),
		p.timed(score...), p.timed(append(score, "--shared-process")...))

	const calls = 100_000
	p.write("judge.yaml", "limits: {time: 1m}\nproblems: {P: {tests: tests.py, solutions: a.py}}\n")
	p.write("tests.py", fmt.Sprintf("for n in range(%d):\n    assert f(n) == n\n", calls))
	p.write("a.py", "def f(n):\n    return n\n")
	p.write("bare.py", bareRoundTrips)
	compare("A call across the boundary, against a bare round trip", target{most: 2}, min(*rounds, 3),
		p.gavel("--rerun"), p.timed("python3", "bare.py", fmt.Sprint(calls)))
}
