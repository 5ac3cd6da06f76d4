// Package gotests runs the tests of a test program, and reports as language.Tests describes.
// It is copied into each build. The judge itself does not import it.
package gotests

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
)

// A Test is a test function with its name.
type Test = testing.InternalTest

// An imported package is initialised before any of the solution runs.
var secret = takeSecret()

func takeSecret() []byte {
	secret, _ := io.ReadAll(os.Stdin)
	// The file that is opened next takes the descriptor.
	syscall.Close(0)
	syscall.Open(os.DevNull, syscall.O_RDONLY, 0)
	return secret
}

// Program makes a test of a main function.
func Program(main func()) Test { return Test{Name: "main", F: func(*testing.T) { main() }} }

// Run runs tests whose source starts at a line of a file, and exits.
func Run(file string, firstLine int, tests []Test) {
	// Package testing keeps the stdout that it starts with, so its log is apart from what the solution prints.
	stdout := os.Stdout
	logReader, logWriter, err := os.Pipe()
	if err != nil {
		panic(err)
	}
	os.Stdout = logWriter
	logs := make(chan log)
	go func() { logs <- readLog(logReader, file, firstLine) }()

	var all *testing.T
	var finished atomic.Int64
	runAll := func(t *testing.T) {
		all = t
		os.Stdout = stdout
		for _, test := range tests {
			t.Run(test.Name, func(t *testing.T) {
				test.F(t)
				finished.Add(1)
			})
		}
	}
	report := func(*testing.T) {
		logWriter.Close()
		log := <-logs
		if all.Failed() {
			syscall.Write(3, []byte("failed "+log.failure))
		} else if !log.skipped && int(finished.Load()) == len(tests) {
			syscall.Write(3, secret)
		}
		syscall.Exit(0)
	}
	testing.Init()
	flag.CommandLine.Parse([]string{"-test.v", "-test.run="})
	flag.Set("test.skip", "") // Older versions have no such flag.
	matchAll := func(string, string) (bool, error) { return true, nil }
	testing.Main(matchAll, []Test{{Name: "tests", F: runAll}, {Name: "report", F: report}}, nil, nil)
}

// A log is what package testing has printed.
type log struct {
	failure string // the line and the last message of the first test that failed with one
	skipped bool
}

func readLog(r io.Reader, file string, firstLine int) log {
	var result log
	messages := map[string]string{} // by test
	running := ""
	lines := bufio.NewReader(r)
	for {
		line, err := lines.ReadString('\n')
		if err != nil {
			return result
		}
		words := strings.Fields(line)
		switch {
		case len(words) < 2:
		case words[0] == "===" && len(words) > 2:
			running = words[2]
		case words[0] == "---" && words[1] == "SKIP:":
			result.skipped = true
		case words[0] == "---" && words[1] == "FAIL:" && len(words) > 2 && result.failure == "":
			result.failure = messages[words[2]]
		case strings.HasPrefix(words[0], file+":"):
			number, _ := strconv.Atoi(strings.Trim(words[0][len(file):], ":"))
			messages[running] = fmt.Sprintf("%d\n%.1000s", number-firstLine+1, strings.Join(words[1:], " "))
		}
	}
}
