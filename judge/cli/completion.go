package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/text"
)

// The scripts ask `gavel completion --words`, so they never go out of date. If
// its first line is a colon, they add the names of files. After --flag=, the
// offers are for the value alone.
var completionScripts = map[string]string{
	"bash": `_gavel() {
  local offers offer typed=${COMP_WORDS[COMP_CWORD]}
  [ "$typed" = = ] && typed=
  COMPREPLY=()
  offers=$("${COMP_WORDS[0]}" completion --words -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
  while IFS= read -r offer; do
    if [ "$offer" = : ]; then
      while IFS= read -r offer; do COMPREPLY+=("$offer"); done < <(compgen -f -- "$typed")
    elif [ -n "$offer" ]; then
      COMPREPLY+=("$offer")
    fi
  done <<<"$offers"
}
complete -o filenames -F _gavel gavel
`,
	"zsh": `#compdef gavel
_gavel() {
  local -a offers
  offers=(${(f)"$("${words[1]}" completion --words -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  compset -P 1 '-*='
  if [[ ${offers[1]} == : ]]; then
    shift offers
    _files
  fi
  compadd -a offers
}
if [[ ${funcstack[1]} == _gavel ]]; then _gavel "$@"; else compdef _gavel gavel; fi
`,
	"fish": `function __gavel_offers
    set -l words (commandline -opc)
    # Fish knows its own quoting, so it does the matching: all it sends is a flag.
    set -l typed (commandline -ct | string match -r -- '^-[^=]*=?')
    $words[1] completion --words -- $words[2..] "$typed" 2>/dev/null
end
function __gavel_words
    set -l flag (commandline -ct | string match -r -- '^-[^=]*=')
    for offer in (__gavel_offers | string match -v :)
        printf '%s%s\n' "$flag" $offer
    end
end
complete -c gavel -f -a '(__gavel_words)'
complete -c gavel -F -n '__gavel_offers | string match -q :'
`,
}

func (a *app) completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a script with which a shell completes commands, flags and problems",
		ArgsUsage: "bash | zsh | fish",
		Description: `Examples:
  eval "$(gavel completion bash)"   in ~/.bashrc
  eval "$(gavel completion zsh)"    in ~/.zshrc, after compinit
  gavel completion fish | source    in ~/.config/fish/config.fish`,
		Flags: []cli.Flag{&cli.BoolFlag{Name: "words", Hidden: true}},
		Action: func(c *cli.Context) error {
			if c.Bool("words") {
				a.complete(c.Args().Slice())
				return nil
			}
			shell, err := arguments(c, 1, 1)
			if err != nil {
				return err
			}
			if completionScripts[shell[0]] == "" {
				return fmt.Errorf("there is no completion for %q; use bash, zsh or fish", shell[0])
			}
			fmt.Fprint(a.stdout, completionScripts[shell[0]])
			return nil
		},
	}
}

// complete prints what the last of some words could become.
func (a *app) complete(words []string) {
	if words = splitFlagValues(words); len(words) == 0 {
		words = []string{""}
	}
	typed := words[len(words)-1]
	offers, files := a.offers(words[:len(words)-1], typed)
	if files {
		fmt.Fprintln(a.stdout, ":")
	}
	for _, offer := range offers {
		if strings.HasPrefix(offer, typed) && offer != ":" && text.Inert(offer) == offer {
			fmt.Fprintln(a.stdout, offer)
		}
	}
}

// splitFlagValues makes two words of --flag=value, which bash sends as three.
func splitFlagValues(words []string) (parted []string) {
	for i, word := range words {
		switch flag, value, joined := strings.Cut(word, "="); {
		case word == "=" && i > 0 && strings.HasPrefix(words[i-1], "-"):
			if i == len(words)-1 {
				parted = append(parted, "")
			}
		case joined && strings.HasPrefix(flag, "-"):
			parted = append(parted, flag, value)
		default:
			parted = append(parted, word)
		}
	}
	return parted
}

// offers derives the completions from the help: a flag's `FILE`, and the words of a command's ArgsUsage.
func (a *app) offers(before []string, typed string) (offers []string, files bool) {
	commands := a.commands()
	command := commands[0]
	wantsCommand := len(before) == 0 || before[0] == "help"
	if at := slices.IndexFunc(commands, func(c *cli.Command) bool { return slices.Contains(before, c.Name) }); at >= 0 {
		command = commands[at]
	} else if wantsCommand && !strings.HasPrefix(typed, "-") {
		for _, c := range commands {
			offers = append(offers, c.Name)
		}
		return append(offers, "help"), false
	}
	p, err := a.projectOf(before)
	pending := ""
	if len(before) > 0 && strings.HasPrefix(before[len(before)-1], "-") {
		pending = strings.TrimLeft(before[len(before)-1], "-")
	}
	for _, flag := range command.VisibleFlags() {
		name := flag.Names()[0]
		if described := flag.(cli.DocGenerationFlag); described.TakesValue() && slices.Contains(flag.Names(), pending) {
			if name == "lang" && err == nil {
				for _, language := range p.Languages.All {
					offers = append(offers, language.Name)
				}
			}
			choices := map[string]string{"color": "auto always never", "sandbox": "auto require off"}
			return append(offers, strings.Fields(choices[name])...), strings.Contains(described.GetUsage(), "`FILE`")
		}
	}
	switch usage := command.ArgsUsage; {
	case strings.HasPrefix(typed, "-"):
		for _, flag := range command.VisibleFlags() {
			offers = append(offers, "--"+flag.Names()[0])
		}
		return offers, false
	case usage == strings.ToLower(usage):
		return strings.FieldsFunc(usage, func(r rune) bool { return !unicode.IsLetter(r) }), false
	case strings.Contains(usage, "PROBLEM") && err == nil:
		return project.Names(p.Problems), strings.Contains(usage, "FILE")
	}
	return nil, true
}

// projectOf opens the project that an unfinished command line would.
func (a *app) projectOf(words []string) (loose.Target, error) {
	search := loose.Search{Builtin: a.builtin}
	if at := slices.Index(words, "--manifest"); at >= 0 && at+1 < len(words) {
		search.Manifest = words[at+1]
		if rest, ok := strings.CutPrefix(search.Manifest, "~/"); ok {
			search.Manifest = filepath.Join(os.Getenv("HOME"), rest)
		}
	}
	if path, _ := search.ManifestPath(); path == "" || slices.Contains(words, "--builtin") {
		return search.OpenBuiltin()
	}
	return search.Open()
}
