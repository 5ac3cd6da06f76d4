package cli

import (
	"slices"

	"github.com/urfave/cli/v2"
)

func (a *app) rankCommand() *cli.Command {
	return &cli.Command{
		Name:      "rank",
		Usage:     "judge many solutions on every case, and print a leaderboard",
		ArgsUsage: "[PROBLEM | FILE | FOLDER ...]",
		Description: `Solutions take turns on each case, and are measured afresh; but a run that was
cut short goes on where it was. Exits 0 however the solutions did.

Examples:
  gavel rank Balance                      the manifest's solutions
  gavel rank Balance entries/ --repeat 5  each source in a folder
  gavel rank --html board.html            every problem, with standings`,
		Flags: slices.Concat([]cli.Flag{
			caseFlag(),
			option("repeat", "run each case `N` times, and take the median"),
			toggle("rerun", "start afresh, even after a run that was cut short"),
		}, judgingFlags(languageOfFiles), overrideFlags(), coordinatorFlags(),
			reportFlags("list every finding under a leaderboard"), projectFlags()),
		Action: a.run,
	}
}
