package main

import (
	"fmt"
	"os"
	"strings"
)

// longLivedEngine builds a program outside the checkout, as a user of the Go package would.
func longLivedEngine(p project) {
	checkout, err := os.Getwd()
	check(err)
	source, err := programs.ReadFile("programs/submit/main.go")
	check(err)
	p.write("main.go", string(source))
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(name)
		check(err)
		p.write(name, string(content))
	}
	const module = "github.com/gavel/gavel"
	p.run("go", "mod", "edit", "-module", "submit", "-require", module+"@v0.0.0", "-replace", module+"="+checkout)
	p.run("go", "build", "-o", "submit")
	var memory, heap, descriptors [2]float64
	for i, line := range strings.Split(p.run("./submit"), "\n") {
		_, err := fmt.Sscan(line, &memory[i], &heap[i], &descriptors[i])
		check(err)
	}
	printRow("memory after 10,000 submissions / after 1,000", memory[1]/memory[0], "x", target{most: 1.1},
		fmt.Sprintf("%.0f KB, %.0f KB; live heap %.0f KB, %.0f KB", memory[1], memory[0], heap[1], heap[0]))
	printRow("  descriptors", descriptors[1]/descriptors[0], "x", target{most: 1.1}, fmt.Sprintf("%.0f, %.0f", descriptors[1], descriptors[0]))
}
