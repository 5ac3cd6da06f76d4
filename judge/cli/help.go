package cli

// The templates of cli/v2 call flags options, and offer h and -v, which are not help and the version here.

const programHelp = `NAME:
   {{.HelpName}} - {{.Usage}}

USAGE:
   {{.UsageText}}
   gavel help [COMMAND]
   gavel --version

DESCRIPTION:
   {{wrap .Description 3}}

COMMANDS:{{template "visibleCommandTemplate" .}}
`

const commandHelp = `NAME:
   {{.HelpName}} - {{.Usage}}

USAGE:
   {{.HelpName}}{{with .ArgsUsage}} {{.}}{{end}} [FLAG ...]

DESCRIPTION:
   {{wrap .Description 3}}

FLAGS:{{template "visibleFlagTemplate" .}}
`
