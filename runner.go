// Gavel is a local online judge. Run "gavel help", or see README.md.
package main

import (
	"embed"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/gavel/gavel/judge/cli"
)

//go:embed judge.yaml cases solutions
var builtin embed.FS

func main() {
	// A large run's heap is cases and results that live to its end, so it need not double.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(30)
	}
	// The ballast is never touched, so it takes no memory. The collector counts it
	// all the same, and so seldom runs while the heap is small.
	ballast := make([]byte, 20<<20)
	status := cli.Main(os.Args, builtin)
	runtime.KeepAlive(ballast)
	os.Exit(status)
}
