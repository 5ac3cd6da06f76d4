package judge_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/gavel/gavel/judge"
)

func ExampleSuite() {
	// judge.Open("judge.yaml") does the same for a project on disk.
	suite, err := judge.OpenFS(fstest.MapFS{
		"judge.yaml": {Data: []byte(`
problems:
  Twice:
    signature: int twice(int n)
    cases:
      - {name: two, args: [2], expected: 4}
      - {name: three, args: [3], expected: 6}
    solutions: [add.go, square.go]
`)},
		"add.go":    {Data: []byte("package main\nfunc twice(n int) int { return n + n }")},
		"square.go": {Data: []byte("package main\nfunc twice(n int) int { return n * n }")},
	})
	if err != nil {
		log.Fatal(err)
	}
	report, err := suite.Run(context.Background(), judge.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range report.Results {
		fmt.Println(result.Solution, result.Verdict)
		for _, c := range result.Cases {
			if c.Verdict != judge.AC {
				fmt.Printf("  case %s: %s\n", c.Name, c.Message)
			}
		}
	}
	fmt.Println("ok:", report.OK)
	// Output:
	// add.go AC
	// square.go WA
	//   case three: expected 6, got 9
	// ok: false
}
