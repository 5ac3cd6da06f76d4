package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
)

const libraryProblems, filesPerProblem, casesPerProblem, numbersPerCase = 20, 5, 5, 100_000

// Each problem asks for the sum of some numbers.
const (
	libraryGenerator = `#include <stdio.h>
#include <stdlib.h>
#include "../params.h"
int main(int, char **argv) { for (long long i = 0; i < COUNT; i++) printf("%lld\n", i * (PROBLEM + atoi(argv[1]))); }
`
	libraryReference = `#include <stdio.h>
int main() { long long x, sum = 0; while (scanf("%lld", &x) == 1) sum += x; printf("%lld\n", sum); }
`
	libraryChecker = `#include "testlib.h"
int main(int, char **argv) { return numberIn(argv[2]) != numberIn(argv[3]); }
`
	libraryCommon = `#include <stdio.h>
long long numberIn(const char *path) { long long n; return fscanf(fopen(path, "r"), "%lld", &n) == 1 ? n : -1; }
`
	verificationFile = `// competitive-verifier: PROBLEM https://judge.yosupo.jp/problem/sum%d
#include "../template.hpp"
#include "../part%d.hpp"
int main() {
    vector<long long> all;
    for (long long x; scanf("%%lld", &x) == 1;) all.push_back(x);
    printf("%%lld\n", total(all));
}
`
	libraryPart = `// %s
long long total(const vector<long long> &all) {
    for (volatile int i = 0; i < %d; i++);
    return accumulate(all.begin(), all.end(), 0LL);
}
`
)

// writeLibrary writes a clone with some problems, and a library whose parts are each used by some of its verification files.
func (p project) writeLibrary(problems, files, cases, numbers int) {
	p.write("judge.yaml", "library_checker: clone")
	p.write("template.hpp", "#include <bits/stdc++.h>\nusing namespace std;\n")
	p.write("clone/common/testlib.h", libraryCommon)
	for problem := range problems {
		folder := fmt.Sprintf("clone/math/sum%d/", problem)
		hashes := map[string]string{}
		for seed := range cases {
			var input strings.Builder
			sum := 0
			for i := range numbers {
				fmt.Fprintln(&input, i*(problem*cases+seed))
				sum += i * (problem*cases + seed)
			}
			hashes[fmt.Sprintf("random_%02d.in", seed)] = fmt.Sprintf("%x", sha256.Sum256([]byte(input.String())))
			hashes[fmt.Sprintf("random_%02d.out", seed)] = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, sum)))
		}
		published, err := json.Marshal(hashes)
		check(err)
		p.write(folder+"hash.json", string(published))
		const info = "timelimit = 5\n[[tests]]\nname = 'random.cpp'\nnumber = %d\n[params]\nCOUNT = %d\nPROBLEM = %d\n"
		p.write(folder+"info.toml", fmt.Sprintf(info, cases, numbers, problem*cases))
		p.write(folder+"gen/random.cpp", libraryGenerator)
		p.write(folder+"sol/correct.cpp", fmt.Sprintf("// %d\n%s", problem, libraryReference))
		p.write(folder+"checker.cpp", libraryChecker)
		p.write(fmt.Sprintf("part%d.hpp", problem), fmt.Sprintf(libraryPart, "", 0))
		for file := range files {
			p.write(fmt.Sprintf("verify/%d_%d.cpp", problem, file), fmt.Sprintf(verificationFile, problem, (problem+file)%problems))
		}
	}
}

func library(p project) {
	p.writeLibrary(libraryProblems, filesPerProblem, casesPerProblem, numbersPerCase)
	verify := p.gavel("verify")
	first := verify().Seconds()
	var unchanged, edited []float64
	for round := range *rounds {
		unchanged = append(unchanged, verify().Seconds())
		p.write("part0.hpp", fmt.Sprintf(libraryPart, fmt.Sprint("edit ", round), 0))
		edited = append(edited, verify().Seconds())
	}
	row := func(name string, seconds []float64, most float64) {
		printRow(name, median(seconds)/first, "x", target{most: most}, fmt.Sprintf("%.2f s, %.1f s", median(seconds), first))
	}
	row("100 verification files, unchanged, against the first run", unchanged, 0.02)
	row("one header edited, which 5 of them use", edited, 0.1)
}

// countedGate edits the header before every run, so that no count comes from the cache.
func countedGate(p project) {
	const steps, runs = 10_000_000, 20
	p.writeLibrary(1, 1, 1, 10)
	p.write("template.hpp", "#include <cstdio>\n#include <numeric>\n#include <vector>\nusing namespace std;\n")
	p.write("part0.hpp", fmt.Sprintf(libraryPart, "", steps))
	p.gavel("verify", "--count-instructions", "--json", "base.json")()
	defer p.busyCores()()
	failures := func(steps int) (count float64) {
		for run := range runs {
			p.write("part0.hpp", fmt.Sprintf(libraryPart, fmt.Sprint("edit ", run), steps))
			count += p.failures(1, "verify", "--count-instructions", "--baseline", "base.json", "--max-slowdown", "0.5%")
		}
		return count
	}
	printRow("counts on busy cores: of 20 with 1% more work, caught", failures(steps*1.01), "", target{least: runs}, "")
	printRow("counts on busy cores: of 20 with no more work, passed", runs-failures(steps), "", target{least: runs}, "")
}
