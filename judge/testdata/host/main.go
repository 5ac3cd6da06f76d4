// Host prints the verdict of a solution that passes only if it cannot see the host's variable.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/gavel/gavel/judge"
	_ "github.com/gavel/gavel/judge/testdata/host/settings"
)

func main() {
	engine, err := judge.NewEngine(judge.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	const source = `#!/bin/sh
echo "ok$HOST_SECRET"
grep -s HOST_SECRET /proc/$PPID/environ /proc/$PPID/task/*/environ
exit 0
`
	problem := judge.Problem{Cases: []judge.Case{{Output: "ok"}}, Limits: judge.Limits{Processes: 2}}
	result, err := engine.Judge(context.Background(), problem, judge.Submission{Language: "executable", Source: source})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Verdict)
}
