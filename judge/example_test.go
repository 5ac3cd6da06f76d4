package judge_test

import (
	"context"
	"fmt"
	"log"
	"sync"

	"github.com/gavel/gavel/judge"
)

// One engine judges submissions from many goroutines.
func Example() {
	engine, err := judge.NewEngine(judge.Config{Jobs: 2})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	problem := judge.Problem{Name: "Sum", Cases: []judge.Case{
		{Input: "2 2\n", Output: "4\n"},
		{Input: "1 2\n", Output: "3\n"},
	}}
	operators := []string{"+", "*", "+ +", "/ 0 +", "?"}
	results := make([]*judge.Result, len(operators))
	var group sync.WaitGroup
	for i, operator := range operators {
		group.Go(func() {
			source := "a, b = map(int, input().split())\nprint(a " + operator + " b)\n"
			result, err := engine.Judge(context.Background(), problem, judge.Submission{Language: "python", Source: source})
			if err != nil {
				log.Fatal(err)
			}
			results[i] = result
		})
	}
	group.Wait()
	for i, result := range results {
		fmt.Printf("a %s b: %s\n", operators[i], result.Verdict)
	}
	fmt.Println(results[1].Cases[1].Message)
	// Output:
	// a + b: AC
	// a * b: WA
	// a + + b: AC
	// a / 0 + b: RE
	// a ? b: CE
	// line 1, column 1: expected "3", got "2"
}
