// Bench measures Gavel against its targets. Each figure is the median of the
// ratios of interleaved runs, so a machine's speed and noise mostly cancel.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var (
	gavelPath = flag.String("gavel", "", "the binary to measure")
	workDir   = flag.String("work", "", "an empty folder to work in")
	rounds    = flag.Int("rounds", 9, "pairs of runs for each ratio")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	groups := []group{
		{"http", manyClients},
		{"cases", tinyCases}, {"edit", editAndJudge}, {"runtimes", runtimes}, {"output", largeOutput}, {"scale", scale},
		{"gate", gateOnBusyCores}, {"rank", ranking}, {"stress", stress}, {"remote", manyMachines}, {"engine", longLivedEngine},
		{"score", scoring}, {"python", forkedPython}, {"cpp", manyCPPSamples}, {"isolated", isolatedTests},
		{"stalls", stalls}, {"rewards", rewards}, {"library", library}, {"counts", countedGate},
		{"cpp-floor", cppFloor}, {"python-floor", pythonFloor}, {"java", javaSamples}, {"start", startUp}, {"folder", flatFolder},
	}
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(groups, func(g group) bool { return g.name == name }) {
			log.Fatalf("there is no group %q", name)
		}
	}
	fmt.Printf("%-58s %9s  %-9s %-6s %s\n", "work", "figure", "target", "", "medians, and the range of ratios")
	for _, g := range groups {
		if flag.NArg() > 0 && !slices.Contains(flag.Args(), g.name) {
			continue
		}
		p := project(filepath.Join(*workDir, g.name))
		check(os.MkdirAll(p.path("tmp"), 0o755))
		g.measure(p)
		check(os.RemoveAll(string(p)))
	}
}

type group struct {
	name    string
	measure func(project)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A project is a folder with a manifest, a cache and a temporary folder.
type project string

func (p project) path(name string) string { return filepath.Join(string(p), name) }

func (p project) write(name, content string) {
	check(os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	check(os.WriteFile(p.path(name), []byte(content), 0o644))
}

func (p project) command(argv ...string) *exec.Cmd {
	c := exec.Command(argv[0], argv[1:]...)
	c.Dir = string(p)
	c.Env = append(os.Environ(), "GAVEL_CACHE="+p.path("cache"), "TMPDIR="+p.path("tmp"))
	return c
}

// run demands success, so that no figure comes from a run that failed.
func (p project) run(argv ...string) string {
	out, err := p.command(argv...).CombinedOutput()
	if err != nil {
		log.Fatalf("%s: %v\n%s", strings.Join(argv, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// A trial does something once, and returns how long the part that counts took.
type trial func() time.Duration

func (p project) timed(argv ...string) trial {
	return func() time.Duration {
		start := time.Now()
		p.run(argv...)
		return time.Since(start)
	}
}

func (p project) gavel(args ...string) trial { return p.timed(gavelRun(args...)...) }

func gavelRun(args ...string) []string {
	return append([]string{*gavelPath, "run", "--sandbox", "require"}, args...)
}

// A target bounds a figure from above, or else from below. The zero target is none.
type target struct{ most, least float64 }

func printRow(name string, figure float64, unit string, t target, remark string) {
	bound := ""
	outcome := ""
	if t != (target{}) {
		bound = fmt.Sprintf("≤ %g %s", t.most, unit)
		outcome = "met"
		if t.least > 0 {
			bound = fmt.Sprintf("≥ %g %s", t.least, unit)
		}
		isOver := t.most > 0 && figure > t.most
		if figure < t.least || isOver {
			outcome = "MISSED"
		}
	}
	fmt.Printf("%-58s %6.3g %-2s  %-9s %-6s %s\n", name, figure, unit, bound, outcome, remark)
}

// compare prints the ratio of a to b. They take turns at going first.
func compare(name string, t target, count int, a, b trial) {
	var as, bs, ratios []float64
	for round := range count {
		var x, y time.Duration
		if round%2 == 0 {
			x, y = a(), b()
		} else {
			y, x = b(), a()
		}
		as = append(as, 1000*x.Seconds())
		bs = append(bs, 1000*y.Seconds())
		ratios = append(ratios, float64(x)/float64(y))
	}
	printRow(name, median(ratios), "x", t,
		fmt.Sprintf("%.0f ms, %.0f ms; %.3g to %.3g", median(as), median(bs), slices.Min(ratios), slices.Max(ratios)))
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
