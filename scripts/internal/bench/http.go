package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	httpClients = 64
	httpSamples = 640
	httpToken   = "bench"
)

// httpSample gives a source that no other sample has, and its verdict. Every fourth is wrong.
func httpSample(i int) (source, verdict string) {
	if i%4 == 0 {
		return fmt.Sprintf("print(%d)\n", -i), "WA"
	}
	return fmt.Sprintf("print(sum(map(int, input().split())))  # %d\n", i), "AC"
}

// manyClients judges the same samples over HTTP and with gavel score. Each starts with an empty cache.
func manyClients(p project) {
	p.write("judge.yaml", `problems: {Sum: {cases: [{input: "1 2", output: "3"}, {input: "5 7", output: "12"}]}}`)
	var samples bytes.Buffer
	for i := range httpSamples {
		source, _ := httpSample(i)
		check(json.NewEncoder(&samples).Encode(map[string]string{"task_id": "Sum", "language": "python", "solution": source}))
	}
	p.write("samples.jsonl", samples.String())
	score := func() time.Duration {
		check(os.RemoveAll(p.path("cache")))
		check(os.RemoveAll(p.path("scores.jsonl")))
		return p.timed(*gavelPath, "score", "samples.jsonl", "--sandbox", "require", "--out", "scores.jsonl")()
	}
	mistakes := 0
	serve := func() time.Duration {
		check(os.RemoveAll(p.path("cache")))
		start := time.Now()
		address, stop := p.serveAPI()
		mistakes += postSamples(address)
		stop()
		return time.Since(start)
	}
	compare("samples a second: 64 HTTP clients / gavel score", target{least: 0.8}, min(*rounds, 3), score, serve)
	total := float64(httpSamples * min(*rounds, 3))
	printRow("  right answers", 100*(total-float64(mistakes))/total, "%", target{least: 100}, fmt.Sprintf("%d wrong or missing", mistakes))
}

func (p project) serveAPI(flags ...string) (address string, stop func()) {
	server := p.command(append([]string{*gavelPath, "serve", "--api", "--listen", "127.0.0.1:0"}, flags...)...)
	server.Env = append(server.Env, "GAVEL_TOKEN="+httpToken)
	server.Stderr = os.Stderr
	printed, err := server.StdoutPipe()
	check(err)
	check(server.Start())
	line, err := bufio.NewReader(printed).ReadString('\n')
	check(err)
	words := strings.Fields(line)
	return words[len(words)-1], func() {
		check(server.Process.Signal(syscall.SIGTERM))
		check(server.Wait())
	}
}

// postSamples returns how many answers were wrong or missing.
func postSamples(address string) (mistakes int) {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: httpClients}, Timeout: 5 * time.Minute}
	defer client.CloseIdleConnections()
	failures := make([]error, httpSamples)
	var clients sync.WaitGroup
	for first := range httpClients {
		clients.Go(func() {
			for i := first; i < httpSamples; i += httpClients {
				failures[i] = postSample(client, address, i)
			}
		})
	}
	clients.Wait()
	for i, err := range failures {
		if err != nil {
			log.Printf("sample %d: %v", i, err)
			mistakes++
		}
	}
	return mistakes
}

func postSample(client *http.Client, address string, i int) error {
	source, want := httpSample(i)
	var result struct{ Verdict string }
	request := object{"language": "python", "source": source, "problem": "Sum", "fail_fast": true}
	err := post(context.Background(), client, address+"/v1/judge", request, &result)
	if err == nil && result.Verdict != want {
		return fmt.Errorf("the verdict is %q, want %s", result.Verdict, want)
	}
	return err
}

type object = map[string]any

func post(ctx context.Context, client *http.Client, url string, request object, answer any) error {
	body, err := json.Marshal(request)
	check(err)
	prepared, err := http.NewRequestWithContext(ctx, "POST", url, bytes.NewReader(body))
	check(err)
	prepared.Header.Set("Authorization", "Bearer "+httpToken)
	response, err := client.Do(prepared)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return json.NewDecoder(response.Body).Decode(answer)
}
