package main

const generatorCPP = "#include <bits/stdc++.h>\nint main(int, char **argv) { std::mt19937 r(atoi(argv[1])); int n = atoi(argv[2]);\n" +
	"  std::cout << r() % n << ' ' << r() % n << '\\n'; }\n"

func stress(p project) {
	p.write("gen.cpp", generatorCPP)
	p.write("brute.cpp", sumCPP)
	p.write("mine.cpp", sumCPP)
	for _, name := range []string{"gen", "brute", "mine"} {
		p.run("g++", "-O2", "-o", name, name+".cpp")
	}
	gavel := p.timed(*gavelPath, "stress", "mine.cpp", "--generator", "gen.cpp",
		"--reference", "brute.cpp", "--count", "1000", "--jobs", "1", "--sandbox", "require")
	gavel()
	loop := p.timed("bash", "-c",
		`for i in {1..1000}; do ./gen $i 100 >in; ./brute <in >want; ./mine <in >got; cmp -s want got || exit 1; done`)
	compare("1000 stress inputs, a shell loop / 1 job", target{least: 2}, (*rounds+1)/2, loop, gavel)
}
