package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"net/http"
	"slices"
	"sync"
	"time"
)

// sleeper is a sample that takes about 2 s and no CPU time. One in twenty kills itself, and one in twenty is a close call:
// it takes over 80% of the wall limit that goes with a time limit of 1 s.
func sleeper(i int) object {
	ending := cmp.Or(map[int]string{3: "os.kill(os.getpid(), 15)", 13: "time.sleep(0.5)"}[i%20], "pass")
	code := fmt.Sprintf("import os, time\ntime.sleep(2)\n%s\nprint(1)  # %d\n", ending, i)
	return object{"solution": code, "problem": object{"verification_info": object{"test_cases": []object{{"input": "", "output": "1"}}}}}
}

// stalls measures how much slow samples hold others up.
func stalls(p project) {
	const jobs, count, seconds = 64, 1920, 2 + 0.5/20
	p.writeJSONLines("samples.jsonl", count, sleeper)
	took := p.timed(*gavelPath, "score", "samples.jsonl", "--jobs", fmt.Sprint(jobs), "--time", "1s")()
	printRow("64 jobs on sleeping samples, against the ideal rate", count*seconds/jobs/took.Seconds(), "x", target{least: 0.85}, took.String())
	besideSleepers(p)
	behindLoops(p)
}

// runCode returns the status of the answer, or "" if there was none.
func runCode(ctx context.Context, address, code string) string {
	var answer struct{ Status string }
	post(ctx, http.DefaultClient, address+"/"+httpToken+"/run_code", object{"language": "python", "code": code}, &answer)
	return answer.Status
}

func demandSuccess(address, code string) {
	if status := runCode(context.Background(), address, code); status != "Success" {
		log.Fatalf("%s got the status %q", code, status)
	}
}

func besideSleepers(p project) {
	address, stop := p.serveAPI("--jobs", "16", "--time", "1s")
	defer stop()
	slowest := func() time.Duration {
		var times []time.Duration
		for range 1000 {
			start := time.Now()
			demandSuccess(address, "print(1)")
			times = append(times, time.Since(start))
		}
		slices.Sort(times)
		return times[len(times)*99/100-1]
	}
	beside := func() time.Duration {
		ctx, cancel := context.WithCancel(context.Background())
		var clients sync.WaitGroup
		defer clients.Wait()
		defer cancel()
		for client := range 8 {
			clients.Go(func() {
				for i := 3 * client; ctx.Err() == nil; i++ {
					post(ctx, http.DefaultClient, address+"/v1/score", object{"samples": []object{sleeper(i)}}, new(any))
				}
			})
		}
		time.Sleep(time.Second)
		return slowest()
	}
	compare("99th percentile beside such samples, against idle", target{most: 3}, min(*rounds, 3), beside, slowest)
}

func behindLoops(p project) {
	const limit = 10 * time.Second // run_code's default
	address, stop := p.serveAPI("--jobs", "2")
	defer stop()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	for range 10 {
		go runCode(ctx, address, "while True: pass")
	}
	time.Sleep(50 * time.Millisecond)
	start := time.Now()
	var right sync.WaitGroup
	for range 10 {
		right.Go(func() { demandSuccess(address, "print(sum(range(10**7)))") })
	}
	right.Wait()
	took := time.Since(start)
	printRow("10 requests behind 10 loops, against the time of a loop", took.Seconds()/limit.Seconds(), "x", target{most: 1}, took.String())
}

// rewards judges the same samples, each with its own problem, in batches over HTTP and with gavel score.
func rewards(p project) {
	var samples []object
	for i := range 1024 {
		source, _ := httpSample(i)
		tests := object{"inputs": []string{fmt.Sprint(i/8, " 0"), "5 7"}, "outputs": []int{i / 8, 12}}
		samples = append(samples, object{"solution": source, "problem": object{"reward_model": object{"ground_truth": tests}}})
	}
	p.writeJSONLines("samples.jsonl", len(samples), func(i int) object { return samples[i] })
	serve := func() time.Duration {
		start := time.Now()
		address, stop := p.serveAPI()
		for batch := range slices.Chunk(samples, 256) {
			var answer struct{ Results []struct{ Reward float64 } }
			check(post(context.Background(), http.DefaultClient, address+"/v1/score", object{"samples": batch}, &answer))
			for i := range batch {
				if _, verdict := httpSample(i); (answer.Results[i].Reward == 1) != (verdict == "AC") {
					log.Fatalf("sample %d of a batch got the reward %g", i, answer.Results[i].Reward)
				}
			}
		}
		stop()
		return time.Since(start)
	}
	compare("samples a second: batches of 256 / gavel score", target{least: 0.85}, min(*rounds, 3),
		p.timed(*gavelPath, "score", "samples.jsonl", "--out", "results.jsonl"), serve)
}
