// Submit judges 10,000 different submissions from 50 goroutines on one engine. It prints
// its resident kilobytes, its live heap and its descriptors after 1,000, and after all.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/gavel/gavel/judge"
)

func main() {
	engine, err := judge.NewEngine(judge.Config{Sandbox: "require"})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	for _, span := range [][2]int64{{0, 1000}, {1000, 10000}} {
		var next atomic.Int64
		next.Store(span[0])
		var group sync.WaitGroup
		for range 50 {
			group.Go(func() {
				for n := next.Add(1); n <= span[1]; n = next.Add(1) {
					submit(engine, n)
				}
			})
		}
		group.Wait()
		printUsage()
	}
}

// submit gives each submission a problem of its own. Some are wrong, some are in Python, and some have a checker.
func submit(engine *judge.Engine, n int64) {
	problem := judge.Problem{Name: fmt.Sprint("P", n), Cases: []judge.Case{{Input: "1\n", Output: fmt.Sprint(n + 1)}}}
	if n%7 == 0 {
		checker := fmt.Sprintf("#!/bin/sh\nread -r got <\"$2\"\ntest \"$got\" = %d\n", n+1)
		problem.CustomChecker = &judge.Program{Convention: "testlib", Language: "executable", Source: checker}
	}
	added, want := n, judge.AC
	if n%3 == 0 {
		added, want = 0, judge.WA
	}
	submission := judge.Submission{Language: "executable", Source: fmt.Sprintf("#!/bin/sh\nread -r a\necho $((a + %d)) # %d\n", added, n)}
	if n%10 == 0 {
		submission = judge.Submission{Language: "python", Source: fmt.Sprintf("print(int(input()) + %d)  # %d\n", added, n)}
	}
	result, err := engine.Judge(context.Background(), problem, submission)
	if err != nil || result.Verdict != want {
		log.Fatalf("submission %d: got %+v and %v, want %s", n, result, err, want)
	}
}

func printUsage() {
	debug.FreeOSMemory()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	statm, _ := os.ReadFile("/proc/self/statm")
	var size, resident int
	fmt.Sscan(string(statm), &size, &resident)
	descriptors, _ := os.ReadDir("/proc/self/fd")
	fmt.Println(resident*os.Getpagesize()/1024, stats.HeapAlloc/1024, len(descriptors))
}
