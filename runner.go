// Gavel is a local online judge. Run "gavel help", or see README.md.
package main

import (
	"embed"
	"os"

	"github.com/gavel/gavel/judge/cli"
)

//go:embed judge.yaml cases solutions
var builtin embed.FS

func main() {
	os.Exit(cli.Main(os.Args, builtin))
}
