package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/text"
)

// arrange puts a command line in the only order that cli/v2 reads: the command,
// its flags, then its arguments. With no command, it is run.
func arrange(args []string, commands []*cli.Command) ([]string, error) {
	if len(args) > 0 && slices.Contains([]string{"--version", "version"}, args[0]) {
		return []string{"--version"}, nil
	}
	if len(args) == 1 && slices.Contains([]string{"--help", "-h"}, args[0]) {
		return args, nil
	}
	takesValue := map[string]bool{}
	longName := map[string]string{}
	var names []string
	for _, command := range commands {
		names = append(names, command.Name)
		for _, flag := range command.Flags {
			for _, name := range flag.Names() {
				takesValue[name] = flag.(cli.DocGenerationFlag).TakesValue()
				longName[name] = flag.Names()[0]
			}
		}
	}

	var flags, words, given []string
	lacksValue := ""
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			words = append(words, args[i+1:]...)
			break
		}
		if len(arg) < 2 || arg[0] != '-' {
			words = append(words, arg)
			continue
		}
		if count, ok := strings.CutPrefix(arg, "-j"); ok && count != "" && strings.Trim(count, "0123456789") == "" {
			arg = "-j=" + count // as make takes it
		}
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		// cli/v2 refuses -j beside --jobs, where a later flag should win.
		flags = append(flags, strings.Replace(arg, name, cmp.Or(longName[name], name), 1))
		given = append(given, name)
		if takesValue[name] && !hasValue {
			if i+1 == len(args) || strings.HasPrefix(args[i+1], "--") {
				lacksValue = cmp.Or(lacksValue, arg)
				continue
			}
			i++
			flags = append(flags, args[i])
		}
	}

	if len(words) == 0 {
		words = []string{"run"}
	}
	if words[0] == "help" {
		if len(words) == 1 || words[1] == "help" {
			return []string{"--help"}, nil
		}
		words = words[1:2]
		flags = []string{"--help"}
		given = nil
	}
	at := slices.Index(names, words[0])
	if at < 0 {
		if nearest := text.Nearest(words[0], names); nearest != "" {
			return nil, fmt.Errorf("there is no command %q; did you mean %q?", words[0], nearest)
		}
		return nil, fmt.Errorf("there is no command %q; to judge it, say `gavel run %s`, or see `gavel help`", words[0], text.ShellWords(args))
	}
	known := []string{"--help", "--h"}
	for _, flag := range commands[at].Flags {
		for _, name := range flag.Names() {
			known = append(known, "--"+name)
		}
	}
	for _, name := range given {
		switch nearest := text.Nearest("--"+name, slices.DeleteFunc(slices.Clone(known), func(k string) bool { return len(k) == 3 })); {
		case name == "help" || name == "h":
			return []string{words[0], "--help"}, nil
		case slices.Contains(known, "--"+name):
		case nearest != "":
			return nil, fmt.Errorf("%s has no flag --%s; did you mean %s?", words[0], name, nearest)
		default:
			return nil, fmt.Errorf("%s has no flag --%s; see `gavel help %[1]s`", words[0], name)
		}
	}
	if lacksValue != "" {
		return nil, fmt.Errorf("%s needs a value", lacksValue)
	}
	return slices.Concat(words[:1], flags, []string{"--"}, words[1:]), nil
}

// arguments returns a command's arguments, if there are as many as it takes.
func arguments(c *cli.Context, least, most int) ([]string, error) {
	if c.NArg() < least || c.NArg() > most {
		return nil, fmt.Errorf("usage: gavel %s %s", c.Command.Name, cmp.Or(c.Command.ArgsUsage, "[FLAG ...]"))
	}
	return c.Args().Slice(), nil
}
